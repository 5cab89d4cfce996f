"""Settle between what a dictionary, the rules and the network found in one text."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import TypeVar

from hanner.corpus.nesting import apart, ordered
from hanner.document import Entity, Span
from hanner.tagging.dictionary import Constraints
from hanner.tagging.gaps import trimmed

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


def _is_inside(spans: Sequence[S], entity: Entity) -> bool:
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


def _defies(constraints: Constraints, entity: Entity) -> bool:
    """Whether it is a term under another label, cuts through one, or is inside a forbidden one."""
    edges = (replace(entity, end=entity.start + 1), replace(entity, start=entity.end - 1))
    for term in filter(None, (_first_overlap(constraints.forced, edge) for edge in edges)):
        if (term.start - entity.start) * (term.end - entity.end) > 0 or term[:2] == entity.span[:2]:
            return True
    return _is_inside(constraints.forbidden, entity)


def overlaid(
    text: str, constraints: Constraints, learned: list[Entity], ruled: list[Entity]
) -> list[Entity]:
    """For a nested model, whose entities may hold a term or lie inside one."""
    if ruled:
        names = apart(ordered(entity for entity in learned if entity.label in _NAMES))
        ruled = [entity for entity in _apart(ruled) if not _yields(entity, names)]
        learned = [e for e in learned if e.label not in _NAMES or not _is_inside(ruled, e)]
    found = filter(None, map(trimmed, sorted(learned + ruled, key=attrgetter("score"))))
    best = {entity.span: entity for entity in found if not _defies(constraints, entity)}
    forced = [Entity(*span, text[span.start : span.end], 1.0) for span in constraints.forced]
    return ordered([*best.values(), *filter(None, map(trimmed, forced))])
