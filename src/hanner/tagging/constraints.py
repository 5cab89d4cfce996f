"""A dictionary's matches in a text, as the decoder's constraints on one piece of it."""

from bisect import bisect_left
from collections.abc import Iterator

from hanner.corpus.pieces import Piece
from hanner.document import Span
from hanner.runtime.kernel.decoder import FORBIDDEN, OUTSIDE, Constraint
from hanner.tagging.dictionary import Constraints


def _touching(spans: list[Span], piece: Piece) -> list[Span]:
    first = bisect_left(spans, piece.start + 1, key=lambda span: span.end)
    return spans[first : bisect_left(spans, (piece.end,))]


def constraints_on(
    place: int, piece: Piece, matches: Constraints, labels: list[str]
) -> Iterator[Constraint]:
    """A term that the piece cuts, or whose label has no tags, is only kept clear of entities."""
    for spans in matches:
        for span in _touching(spans, piece):
            start, end = max(span.start, piece.start), min(span.end, piece.end)
            is_taggable = span.label in labels and (start, end) == span[:2]
            label = labels.index(span.label) if is_taggable else OUTSIDE
            label = FORBIDDEN if spans is matches.forbidden else label
            yield place, start - piece.start, end - piece.start, label
