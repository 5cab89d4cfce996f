"""Settle between what a dictionary, the rules and the network found in one text."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import TypeVar

from hanner.corpus.document import Entity, Span
from hanner.tagging.dictionary import Constraints

S = TypeVar("S", Span, Entity)
_NAMES = ("PER", "LOC", "ORG")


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


def _is_inside(spans: Sequence[Span], entity: Entity) -> bool:
    span = _first_overlap(spans, entity)
    return span is not None and span.start <= entity.start and entity.end <= span.end


def _yields(entity: Entity, found: list[Entity]) -> bool:
    """A rule's match gives way to a name that reaches beyond it, and to a user's own label."""
    index = bisect_left(found, entity.start + 1, key=attrgetter("end"))
    while index < len(found) and (other := found[index]).start < entity.end:
        if other.start < entity.start or other.end > entity.end or other.label not in _NAMES:
            return True
        index += 1
    return False


def merged(
    text: str, constraints: Constraints, learned: list[Entity], ruled: list[Entity]
) -> list[Entity]:
    """The dictionary comes first. A rule replaces the names inside its match, as 美 in 5美元."""
    forced = [Entity(*span, text[span.start : span.end], 1.0) for span in constraints.forced]
    found = _apart(forced + learned)
    if not ruled:
        return found
    ruled = [
        entity
        for entity in _apart(ruled)
        if not (
            _first_overlap(forced, entity)
            or _is_inside(constraints.forbidden, entity)
            or _yields(entity, found)
        )
    ]
    return _apart(ruled + [entity for entity in found if not _first_overlap(ruled, entity)])
