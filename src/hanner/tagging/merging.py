"""Settle between what a dictionary, the rules and the network found in one text."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import TypeVar

from hanner.corpus.document import Entity, Span
from hanner.tagging.dictionary import Constraints

S = TypeVar("S", Span, Entity)


def _apart(entities: Iterable[Entity]) -> list[Entity]:
    """Neighbouring windows may disagree about an entity on their border; the earlier wins."""
    kept: list[Entity] = []
    for entity in sorted(entities, key=attrgetter("start")):
        if not kept or entity.start >= kept[-1].end:
            kept.append(entity)
    return kept


def _first_overlap(spans: Sequence[S], entity: Entity) -> S | None:
    index = bisect_left(spans, entity.start + 1, key=attrgetter("end"))
    return spans[index] if index < len(spans) and spans[index].start < entity.end else None


def _is_inside(spans: Sequence[S], entity: Entity, *, by: int) -> bool:
    """Whether a span covers the entity, and is longer by at least so much."""
    span = _first_overlap(spans, entity)
    if span is None or span.start > entity.start or span.end < entity.end:
        return False
    return span.end - span.start - len(entity.text) >= by


def merged(
    text: str, constraints: Constraints, learned: list[Entity], ruled: list[Entity]
) -> list[Entity]:
    """The dictionary comes first, and then a rule, unless it matched inside a name: 五月天."""
    forced = [Entity(*span, text[span.start : span.end], 1.0) for span in constraints.forced]
    found = _apart(forced + learned)
    if not ruled:
        return found
    ruled = [
        entity
        for entity in _apart(ruled)
        if not _first_overlap(forced, entity)
        and not _is_inside(constraints.forbidden, entity, by=0)
        and not _is_inside(found, entity, by=1)
    ]
    return _apart(ruled + [entity for entity in found if not _first_overlap(ruled, entity)])
