"""Fold code points, one to one, and number them."""

from collections.abc import Iterable
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Arrays = dict[str, np.ndarray]

CODE_POINTS = 0x110000
BOUNDARY = CODE_POINTS
"""Not a code point, so no match crosses it. It also pads."""
RARE_HAN = 0xFDD0
"""A noncharacter, so no font has it."""


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)


def text_of(points: np.ndarray) -> str:
    return points.astype(np.uint32).tobytes().decode("utf-32-le", "surrogatepass")


class Folding:
    """Maps width, case, radical and script variants to one form. Offsets never change."""

    def __init__(self, pairs: np.ndarray) -> None:
        if pairs.shape[1:] != (2,) or np.any((pairs < 0) | (pairs >= CODE_POINTS)):
            raise ValueError("a folding must be pairs of code points")
        self.pairs = pairs
        self.table = np.arange(CODE_POINTS + 1, dtype=np.int32)
        self.table[pairs[:, 0]] = pairs[:, 1]

    @cached_property
    def translation(self) -> dict[int, int]:
        """For `str.translate`. It leaves digits as they are."""
        return dict(self.pairs.tolist())

    def __call__(self, points: Ints, *, digits: bool = True) -> Ints:
        folded = self.table[points].astype(np.int64)
        if digits:
            folded[(folded > ord("0")) & (folded <= ord("9"))] = ord("0")
        return folded

    def texts(self, texts: Iterable[str], *, digits: bool = True) -> list[str]:
        texts = list(texts)
        folded = text_of(self(code_points("".join(texts)), digits=digits))
        ends = np.cumsum([len(text) for text in texts], dtype=np.int64).tolist()
        return [folded[end - len(text) : end] for text, end in zip(texts, ends, strict=True)]


class Characters:
    """The model's character set. Id 0 stands for padding and for every character outside it.

    A set that has `RARE_HAN` gives that id to the Han characters outside it.
    """

    def __init__(self, folding: Folding, points: np.ndarray) -> None:
        self.folding = folding
        self.points = points
        self.table = np.zeros(CODE_POINTS + 1, np.int32)
        for stand_in in np.flatnonzero(points == RARE_HAN):
            self.table[0x3400:0xA000] = self.table[0x20000:0x32400] = stand_in + 1
        self.table[points] = np.arange(1, len(points) + 1)

    def __len__(self) -> int:
        return len(self.points) + 1

    def ids(self, folded: np.ndarray) -> Ints:
        return self.table[folded].astype(np.int64)

    def to_arrays(self) -> Arrays:
        return {"folding": self.folding.pairs, "points": self.points}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(Folding(arrays["folding"]), arrays["points"])
