"""Spans that overlap: their order, and how they part into flat layers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from hanner.document import Document, Entity, Span

S = TypeVar("S", bound=Span | Entity)


def ordered(spans: Iterable[S]) -> list[S]:
    """By start, and then longest first."""
    return sorted(spans, key=lambda span: (span.start, -span.end, span.label))


def distinct(spans: Iterable[Span]) -> tuple[Span, ...]:
    """By offsets. Labels of one span stay in their order, since a flat corpus keeps the first."""
    return tuple(sorted(dict.fromkeys(spans), key=lambda span: span[:2]))


def is_flat(spans: Sequence[Span | Entity]) -> bool:
    return all(span.end <= after.start for span, after in pairwise(spans))


def apart(spans: Sequence[S], *, longest: bool = True) -> list[S]:
    """Spans that do not overlap, in order. The longest win, or else the shortest."""
    if is_flat(spans):
        return list(spans)
    taken, kept = bytearray(max(span.end for span in spans)), []
    sign = 1 if longest else -1
    for span in sorted(spans, key=lambda span: (sign * (span.start - span.end), span.start)):
        if taken.find(1, span.start, span.end) < 0:
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
            kept.append(span)
    return ordered(kept)


def flattened(document: Document) -> Document:
    spans = document.spans
    return document if is_flat(spans) else replace(document, spans=tuple(apart(spans)))


def layers(spans: Sequence[Span]) -> list[list[Span]]:
    """The outermost spans, the innermost, and then those between from the inside out.

    A span that stands alone is in both the first two, so neither has to guess what surrounds it.
    """
    found = [apart(spans), apart(spans, longest=False)]
    rest = ordered(set(spans).difference(*found))
    while rest:
        found.append(apart(rest, longest=False))
        rest = ordered(set(rest) - set(found[-1]))
    return found


def inner(spans: Sequence[Span]) -> list[Span]:
    """Those that lie within a longer one."""
    found, reach = [], (0, 0)
    for span in spans:
        if span.end > reach[1]:
            reach = span[:2]
        elif span[:2] != reach:
            found.append(span)
    return found


def covers(spans: Sequence[Span]) -> list[Span]:
    """The stretches that overlapping spans make together."""
    joined: list[Span] = []
    for span in spans:
        if joined and span.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(span.end, joined[-1].end))
        else:
            joined.append(span)
    return joined
