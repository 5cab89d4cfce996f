"""Decode a batch under a dictionary's constraints."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from hanner.document import Span
from hanner.features.characters import Ints
from hanner.runtime.decoding import Found
from hanner.runtime.engine import Engine
from hanner.scheme import IMPOSSIBLE, tag_ids
from hanner.tagging.dictionary import Constraints


def within(constraints: Constraints, start: int, end: int) -> Constraints:
    """The constraints that touch `start:end`, counted from `start`."""

    def moved(spans: list[Span]) -> list[Span]:
        first = bisect_left(spans, start + 1, key=lambda span: span.end)
        touching = spans[first : bisect_left(spans, (end,))]
        return [Span(span.start - start, span.end - start, span.label) for span in touching]

    return Constraints(moved(constraints.forced), moved(constraints.forbidden))


def _pin(emissions: np.ndarray, span: Span, labels: list[str]) -> None:
    """Leave one way through the span: its label's tags, or O if it is cut or has no tags."""
    start, end = max(span.start, 0), min(span.end, len(emissions))
    is_taggable = span.label in labels and (start, end) == (span.start, span.end)
    entity = [(0, end - start, labels.index(span.label))] if is_taggable else []
    emissions[start:end] = IMPOSSIBLE
    emissions[np.arange(start, end), tag_ids(end - start, entity)] = 0


def decode_constrained(
    engine: Engine, emissions: np.ndarray, lengths: Ints, constraints: Sequence[Constraints]
) -> Found:
    for row, (forced, _) in enumerate(constraints):
        for span in forced:
            _pin(emissions[row, : lengths[row]], span, engine.labels)
    # A longer name may contain a forbidden term, so a term is shut out only once it is tagged.
    while True:
        found = engine.decoder(emissions, lengths)
        tagged = [
            (row, span)
            for row, start, end in zip(*(column.tolist() for column in found[:3]), strict=True)
            for span in constraints[row].forbidden
            if span.start <= start and end <= span.end
        ]
        if not tagged:
            return found
        for row, span in tagged:
            _pin(emissions[row, : lengths[row]], span, [])
