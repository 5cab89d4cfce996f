"""The B, M, E and S word sets of each character (CLGP Eq. 2–5)."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from hanner.features.characters import Arrays, Ints
from hanner.features.latin import unbroken
from hanner.features.trie import Trie

SETS = "BMES"


def set_of(offsets: Ints, lengths: Ints) -> Ints:
    """The index in SETS of a character that lies so far into a word so long."""
    is_last = offsets == lengths - 1
    return np.where(offsets == 0, is_last * 3, is_last + 1)


class WordSets(NamedTuple):
    """One item for each character of each matched word. A slot is `position * 4 + set`."""

    words: Ints
    slots: Ints
    weights: np.ndarray


@dataclass(frozen=True)
class Rows:
    """A vector for each word, in int8 with a scale of its own."""

    values: np.ndarray
    scales: np.ndarray

    @classmethod
    def quantised(cls, vectors: np.ndarray) -> Self:
        scales = np.maximum(np.abs(vectors).max(axis=1), 1e-9).astype(np.float32) / 127
        return cls(np.rint(vectors / scales[:, None]).astype(np.int8), scales)

    def __getitem__(self, words: Ints) -> np.ndarray:
        vectors = self.values.take(words, axis=0).astype(np.float32)
        vectors *= self.scales.take(words)[:, None]
        return vectors


@dataclass(frozen=True)
class Lexicon:
    trie: Trie
    frequencies: np.ndarray
    rows: Rows | None = None

    def __len__(self) -> int:
        return len(self.frequencies)

    def word_sets(self, folded: Ints, pooling: str, *, whole_latin: bool = False) -> WordSets:
        matches = self.trie.match(folded)
        if whole_latin:
            matches = unbroken(matches, folded)
        match, offset = matches.characters()
        words, positions = matches.words[match], matches.starts[match] + offset
        slots = positions * 4 + set_of(offset, matches.lengths[match])
        if pooling == "mean":
            weights = 1 / np.bincount(slots)[slots]
        elif pooling == "frequency":  # SoftLexicon normalises over all four sets
            frequencies = self.frequencies[words]
            weights = 4 * frequencies / np.bincount(positions, frequencies)[positions]
        else:  # Eq. 6 has the character's own vector in place of S
            weights = slots % 4 != 3
        return WordSets(words, slots, weights.astype(np.float32))

    def to_arrays(self) -> Arrays:
        rows = vars(self.rows) if self.rows else {}
        return {**self.trie.to_arrays(), "frequencies": self.frequencies, **rows}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        rows = Rows(arrays["values"], arrays["scales"]) if "values" in arrays else None
        return cls(Trie.from_arrays(arrays), arrays["frequencies"], rows)
