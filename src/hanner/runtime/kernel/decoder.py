"""A model's CRFs, laid out for `decoder.c`. Every network's scores become entities here."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hanner.features.characters import Arrays
from hanner.runtime.kernel import library
from hanner.runtime.kernel.library import Batch, Field, Struct, address
from hanner.scheme import BEGIN, END, INSIDE, SINGLE, tag_count

OUTSIDE, FORBIDDEN = -1, -2
"""In place of a constraint's label: nothing is tagged there, or nothing wholly inside it."""
LOWEST_FLOOR = 0.001

Constraint = tuple[int, int, int, int]
"""A text's place in its batch, a start, an end and a label's index."""
ScoredSpan = tuple[int, int, int, int, float]
"""Those four, and the probability of exactly that span."""

_SPAN = np.dtype("i4, i4, i4, i4, f8")
_LARGEST_MOVE = 30
"""Its exponential, and sums of them, fit a float. No CRF that trained well comes near it."""


class Found(NamedTuple):
    """In order of text and start. A nested model's depths follow each other, and may repeat."""

    best: list[ScoredSpan]
    rivals: list[ScoredSpan]
    """The spans off the best path whose probability reaches the floor."""


def _direction(start: np.ndarray, moves: np.ndarray, first: int, last: int) -> list[Field]:
    firsts, singles, lasts, insides = (
        np.arange(part, len(start), 4) for part in (first, SINGLE, last, INSIDE)
    )
    opening, closing = np.r_[firsts, 0, singles], np.r_[0, singles, lasts]
    between = np.ascontiguousarray(moves[np.ix_(closing, opening)])
    return [
        np.r_[opening, lasts, insides].astype(np.int32),
        start[opening],
        between,
        np.exp(between.astype(np.float64)).astype(np.float32),
        np.stack([(between - row).max(axis=1) for row in between]),
        np.stack([moves[a, b] for a in (firsts, insides) for b in (lasts, insides)]),
    ]


def _crf(arrays: Arrays, depth: str, labels: int, stride: int) -> Struct:
    tags = tag_count(labels)
    start, moves, end = (
        library.checked(name, arrays[name].clip(-_LARGEST_MOVE, _LARGEST_MOVE), np.float32, *shape)
        for name, shape in [
            (f"start{depth}", [tags]),
            (f"moves{depth}", [tags, tags]),
            (f"end{depth}", [tags]),
        ]
    )
    rightward, leftward = _direction(start, moves, BEGIN, END), _direction(end, moves.T, END, BEGIN)
    return Struct([labels, stride, *rightward, *leftward])


class Decoder:
    """`arrays` has `start`, `moves` and `end`, and the same with 1, 2… for a nested model."""

    def __init__(self, arrays: Arrays, labels: int) -> None:
        if labels < 1:
            raise ValueError("there are no labels")
        depths = ["", *map(str, range(1, len(arrays) // 3))]
        self._labels, self._kernel = labels, library.kernel()
        self.width = len(depths) * tag_count(labels)
        self.crfs = [_crf(arrays, depth, labels, self.width) for depth in depths]

    def __call__(
        self,
        scores: np.ndarray,
        lengths: Sequence[int],
        constraints: Sequence[Constraint] = (),
        floor: float | None = None,
    ) -> Found:
        """`scores` are (characters, width). `constraints` are in order, and overwrite scores."""
        return self._decode(scores, Batch(lengths), constraints, floor, 0)

    def doubts(self, scores: np.ndarray, lengths: Sequence[int]) -> np.ndarray:
        """For each text, the negative log of its best path's probability."""
        doubts = np.zeros(len(lengths))
        self._decode(scores, Batch(lengths), (), None, doubts)
        return doubts

    def _checked(self, constraints: Sequence[Constraint], lengths: Sequence[int]) -> np.ndarray:
        for text, start, end, label in constraints:
            if not (0 <= start < end <= lengths[text] and FORBIDDEN <= label < self._labels):
                raise ValueError(f"the constraint {start, end, label} does not fit its text")
        return np.array(constraints, np.intp)

    def _decode(
        self,
        scores: np.ndarray,
        batch: Batch,
        constraints: Sequence[Constraint],
        floor: float | None,
        doubts: Field,
    ) -> Found:
        if scores.shape != (batch.characters, self.width):
            raise ValueError(f"scores are {scores.shape}, not {batch.characters, self.width}")
        if floor is not None and not LOWEST_FLOOR <= floor <= 1:
            raise ValueError(f"the floor must be from {LOWEST_FLOOR} to 1, not {floor}")
        scores, found = np.ascontiguousarray(scores, np.float32), Found([], [])
        given = self._checked(constraints, batch.lengths) if constraints else 0
        best = np.empty(batch.characters, _SPAN)
        rivals = np.empty(batch.characters * int(1 / floor), _SPAN) if floor else 0
        for depth, crf in enumerate(self.crfs):
            decoding = Struct([len(constraints), given, doubts, best, rivals, 0, 0])
            size = self._kernel.hanner_decoder_scratch(crf.words, batch.longest)
            scratch = np.empty(size, np.uint8)
            self._kernel.hanner_decode(
                crf.words,
                address(scores) + depth * tag_count(self._labels) * scores.itemsize,
                batch.bounds,
                len(batch.lengths),
                batch.longest,
                floor or 1,
                decoding.words,
                address(scratch),
            )
            found.best.extend(best[: decoding.words[-2]].tolist())
            if isinstance(rivals, np.ndarray):
                found.rivals.extend(rivals[: decoding.words[-1]].tolist())
        return found
