"""From texts to the network's inputs, for training and tagging alike."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hanner.features.characters import BOUNDARY, Arrays, Characters, Ints, code_points, text_of
from hanner.features.latin import letter_rows
from hanner.features.lexicon import Lexicon
from hanner.features.pinyin import Pinyin
from hanner.features.segmentation import segment

_PAIRING = 1_114_117
"""A prime above every code point, so that no two pairs give one number."""


@dataclass(frozen=True, kw_only=True)
class Featuriser:
    characters: Characters
    lexicon: Lexicon | None = None
    pooling: str = "mean"
    latin_trigrams: int = 0
    bigrams: int = 0
    pinyin: Pinyin | None = None
    segmentation: bool = False
    states: Callable[[str], np.ndarray] | None = None

    def __call__(self, texts: Sequence[str]) -> Arrays:
        """`lengths` (batch), `characters`, `bigrams`, `readings` and `segments` (batch, longest);
        `letters` (batch, longest, 2); `words`, `slots` and `weights` (items); `word_vectors`
        (items, width); and `states` (batch, longest, width), as far as the model uses them."""
        lengths = np.array([len(text) for text in texts])
        longest = int(lengths.max())
        # One more column, so that even the longest text ends in a boundary.
        points = np.full((len(texts), longest + 1), BOUNDARY)
        filled = np.arange(longest + 1) < lengths[:, None]
        points[filled] = code_points("".join(texts))
        grid = self.characters.folding(points)

        inputs = {"lengths": lengths, "characters": self.characters.ids(grid[:, :-1])}
        if self.latin_trigrams:
            letters = letter_rows(points.ravel(), grid.ravel(), self.latin_trigrams)
            inputs["letters"] = np.ascontiguousarray(letters.reshape(*grid.shape, 2)[:, :-1])
        if self.bigrams:
            inputs["bigrams"] = (grid[:, :-1] * _PAIRING + grid[:, 1:]) % self.bigrams
        if self.pinyin:
            readings = self.pinyin.readings(grid.ravel()).reshape(grid.shape)
            inputs["readings"] = np.ascontiguousarray(readings[:, :-1])
        if self.lexicon:
            words, slots, weights = self.lexicon.word_sets(
                grid.ravel(), self.pooling, whole_latin=bool(self.latin_trigrams)
            )
            slots -= slots // (4 * (longest + 1)) * 4
            inputs |= {"words": words, "slots": slots, "weights": weights}
            if self.lexicon.rows:
                # No word with a ready row is a single character, so S needs no slot.
                inputs |= {"word_vectors": self.lexicon.rows[words], "slots": slots - slots // 4}
        if self.states:
            states = np.concatenate([self.states(text) for text in texts])
            inputs["states"] = np.zeros((len(texts), longest, states.shape[1]), np.float16)
            inputs["states"][filled[:, :-1]] = states
        if self.segmentation:
            inputs["segments"] = np.zeros((len(texts), longest), np.int64)
            for row, length in enumerate(lengths):
                inputs["segments"][row, :length] = segment(text_of(grid[row, :length]))
        return inputs


def batches(order: Ints, lengths: Sequence[int], characters: int, pairs: int) -> Iterator[Ints]:
    """Cut `order` into batches of at most so many padded characters, and pairs of characters.

    Pairs are what attention costs. A text over either limit is a batch of its own.
    """
    first = longest = 0
    for position, index in enumerate(order.tolist()):
        longest = max(longest, lengths[index])
        size = (position - first + 1) * longest
        if position > first and (size > characters or size * longest > pairs):
            yield order[first:position]
            first, longest = position, lengths[index]
    if len(order):
        yield order[first:]
