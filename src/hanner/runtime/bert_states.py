"""A frozen int8 BERT as a feature: one state for each character."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from hanner.features.characters import BOUNDARY, Folding, Ints, code_points
from hanner.runtime.onnx_session import open_session

_HIDDEN = -10_000.0
_PACKED_CHARACTERS = 96


def by_length(
    compute: Callable[[list[str]], np.ndarray], texts: Sequence[str], characters: int
) -> Iterator[np.ndarray]:
    """The result for each text, computed in batches of one length and about so many characters."""
    results: dict[str, np.ndarray] = {}
    for length, group in groupby(sorted(texts, key=len), key=len):
        alike, size = list(group), max(characters // length, 1)
        for batch in (alike[i : i + size] for i in range(0, len(alike), size)):
            results |= dict(zip(batch, compute(batch).astype(np.float16), strict=True))
    return map(results.__getitem__, texts)


class FrozenBert:
    """Runs a graph that `hanner.model.quantised_bert` wrote. Each character is one token."""

    def __init__(self, graph: Path, folding: Folding) -> None:
        self._session, self._folding = open_session(graph), folding
        self.width: int = self._session.get_outputs()[0].shape[-1]
        tokens = self._session.get_modelmeta().custom_metadata_map["tokens"].split("\n")
        self._opening, self._closing = tokens.index("[CLS]"), tokens.index("[SEP]")
        # The second row is for a letter or digit that continues a word.
        self._ids = np.full((2, BOUNDARY), tokens.index("[UNK]"), np.int32)
        for index, token in enumerate(tokens):
            if len(token) == 1:
                self._ids[0, ord(token)] = index
            elif len(token) == 3 and token.startswith("##"):
                self._ids[1, ord(token[2])] = index
        self._is_latin = np.array([chr(point).isalnum() for point in range(128)] + [False])

    def _tokens(self, texts: Sequence[str]) -> Ints:
        points = self._folding(code_points("".join(texts)), digits=False).reshape(len(texts), -1)
        latin = self._is_latin[np.minimum(points, 128)]
        continues = latin & np.pad(latin[:, :-1], ((0, 0), (1, 0)))
        return self._ids[continues.astype(np.int64), points].astype(np.int64)

    def _run(self, tokens: Ints, positions: Ints, visible: np.ndarray) -> np.ndarray:
        ends = (self._opening, self._closing)
        inputs = {
            "tokens": np.pad(tokens, ((0, 0), (1, 1)), constant_values=ends),
            "positions": positions,
            "bias": np.where(visible, 0, _HIDDEN).astype(np.float32)[None, None],
        }
        return self._session.run(None, inputs)[0][:, 1:-1]

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, length, width), for texts of one length.

        The texts share their int8 scales, so only a text alone always gets the same states.
        """
        size = len(texts[0]) + 2
        return self._run(self._tokens(texts), np.arange(size), np.ones((size, size), bool))

    def of(self, text: str) -> np.ndarray:
        return self([text])[0].astype(np.float16)

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        """The mean state of each word alone."""
        return np.stack([*by_length(self._packed, words, _PACKED_CHARACTERS)])

    def _packed(self, words: Sequence[str]) -> np.ndarray:
        """Words of one length share one [CLS] and [SEP], but do not see each other."""
        count, length = len(words), len(words[0])
        owners = np.pad(np.arange(count).repeat(length), 1, constant_values=-1)
        positions = np.array([0, *list(range(1, length + 1)) * count, length + 1])
        visible = (owners[:, None] == owners) | (owners == -1)
        states = self._run(self._tokens(words).reshape(1, -1), positions, visible)
        return states.reshape(count, length, -1).mean(axis=1)
