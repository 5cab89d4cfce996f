"""BERT's word pieces, with the case and the spaces that they lose."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from hanner.corpus.downloads import pinned_revision
from hanner.errors import needs
from hanner.features.characters import Arrays
from hanner.features.variants import build_folding

_CASES = 4
SHAPES = 2 * _CASES
"""No capitals, a first capital, all capitals or a mixture; each with or without a space before."""
PARTS = 5
"""A character is in no piece, or is the middle, the start, the end or the whole of one."""
# BERT's vocabulary lacks these marks, which often stand around a name.
_KNOWN_MARKS = str.maketrans("“”‘’—–…", "「」『』--.")


def _case(piece: str) -> int:
    if piece == piece.lower():
        return 0
    return 1 if piece.istitle() else 2 if piece.isupper() else 3


def padded(rows: Sequence[np.ndarray]) -> np.ndarray:
    grid = np.zeros((len(rows), max(map(len, rows)), *rows[0].shape[1:]), rows[0].dtype)
    for index, row in enumerate(rows):
        grid[index, : len(row)] = row
    return grid


class Tokens:
    def __init__(self, tokenizer: Any) -> None:
        """`tokenizer` is one of the library `tokenizers`."""
        self.tokenizer, self._folding = tokenizer, build_folding()

    @classmethod
    def of_encoder(cls, name: str) -> Self:
        with needs("bert"):
            from transformers import AutoTokenizer
        loaded = AutoTokenizer.from_pretrained(name, revision=pinned_revision(name))
        return cls(loaded.backend_tokenizer)

    def of(self, text: str) -> Arrays:
        """`tokens` and `shapes` for each piece; `owners` and `parts` for each character."""
        (folded,) = self._folding.texts([text], digits=False)
        encoding = self.tokenizer.encode(folded.translate(_KNOWN_MARKS))
        shapes = np.zeros(len(encoding.ids), np.int64)
        owners, parts = np.zeros((2, len(text)), np.int64)
        for index, (start, end) in enumerate(encoding.offsets):
            if start < end:
                shapes[index] = _case(text[start:end]) + _CASES * text[start - 1 : start].isspace()
                owners[start:], parts[start:end] = index, 1
                parts[start] += 1
                parts[end - 1] += 2
        return {
            "tokens": np.array(encoding.ids),
            "shapes": shapes,
            "owners": owners,
            "parts": parts,
        }

    def __call__(self, texts: Sequence[str]) -> Arrays:
        """Those, padded, with the `lengths` of the texts and which tokens are `visible`."""
        each = [self.of(text) for text in texts]
        inputs = {name: padded([arrays[name] for arrays in each]) for name in each[0]}
        visible = padded([np.ones_like(arrays["tokens"]) for arrays in each])
        return inputs | {"visible": visible, "lengths": np.array([len(text) for text in texts])}
