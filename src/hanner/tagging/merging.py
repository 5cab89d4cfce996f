"""Settle between what a dictionary, the rules and the network found in one text."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import TypeVar

from hanner.corpus.nesting import apart, ordered
from hanner.document import Entity, Span
from hanner.rules import IDENTIFIERS, QUANTITIES
from hanner.rules.masked_names import PERSON
from hanner.tagging.dictionary import Constraints
from hanner.tagging.gaps import trimmed
from hanner.tagging.labels import NAME_LABELS, THING_LABELS

S = TypeVar("S", Span, Entity)
_NAMES = (*NAME_LABELS, *THING_LABELS)
_WORDS = re.compile(r"\w.*\w")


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


def _part(text: str, entity: Entity, start: int, end: int) -> Entity:
    return replace(entity, start=start, end=end, text=text[start:end])


def _beside(text: str, name: Entity, ruled: Entity) -> list[Entity]:
    """What is left of a name that ran into a number, as 张三 is of 张三138."""
    sides = ((name.start, ruled.start), (ruled.end, name.end))
    words = (_WORDS.search(text, start, end) for start, end in sides if start < end)
    return [_part(text, name, *match.span()) for match in words if match][:1]


def _settled(text: str, ruled: Entity, others: list[Entity]) -> list[Entity]:
    """What stands where a rule's match overlaps what the network found."""
    first, last = others[0], others[-1]
    reaches_beyond = first.start < ruled.start or last.end > ruled.end
    is_all_names = all(other.label in _NAMES for other in others)
    if first.span == ruled.span:
        return [replace(ruled, score=ruled.score or first.score)]
    if ruled.label in QUANTITIES and first.label == "WORK" and first.span[:2] == ruled.span[:2]:
        return others  # 《昨天》
    is_figure = ruled.label in QUANTITIES and any(map(str.isdigit, ruled.text))
    if (ruled.label in IDENTIFIERS and is_all_names) or (
        is_figure and all(other.label == PERSON for other in others)  # 付5元 is nobody
    ):
        return [ruled, *(part for name in others for part in _beside(text, name, ruled))]
    if ruled.label in IDENTIFIERS:
        return others if reaches_beyond or first.span[:2] == ruled.span[:2] else [ruled]
    if ruled.label == PERSON == first.label == last.label:
        is_counted = ruled.score and text[ruled.end : last.end].isdigit()  # 陈某3次
        if first.start == ruled.start and (is_counted or not reaches_beyond):  # 马 of 马某
            return [replace(ruled, score=ruled.score or first.score)]
        if reaches_beyond and len(others) == 1 and (ruled.score or "某" in ruled.text):  # 黄树|某
            return [_part(text, first, min(first.start, ruled.start), max(first.end, ruled.end))]
    return [ruled] if ruled.score and is_all_names and not reaches_beyond else others


def _with_rules(text: str, found: list[Entity], ruled: list[Entity]) -> list[Entity]:
    """Both lists are in order and apart, and so is the result."""
    kept, done = list[Entity](), 0
    for entity in ruled:
        while done < len(found) and found[done].start < entity.end:
            kept.append(found[done])
            done += 1
        others = list[Entity]()
        while kept and kept[-1].end > entity.start:
            others.insert(0, kept.pop())
        if others:
            kept += sorted(_settled(text, entity, others), key=attrgetter("start"))
        elif entity.score:
            kept.append(entity)
    return kept + found[done:]


def merged(
    text: str, constraints: Constraints, learned: list[Entity], ruled: list[Entity]
) -> list[Entity]:
    """The dictionary comes first. A rule replaces the names inside its match, as 美 in 5美元."""
    if not (constraints.forced or ruled):  # as in most texts
        return _apart(learned) if len(learned) > 1 else learned
    forced = [Entity(*span, text[span.start : span.end], 1.0) for span in constraints.forced]
    if any(constraints):
        ruled = [
            entity
            for entity in ruled
            if not (_first_overlap(forced, entity) or _is_inside(constraints.forbidden, entity))
        ]
    return _with_rules(text, _apart(forced + learned), ruled)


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
        outermost = _with_rules(text, names, ruled)
        lost, ruled = set(names).difference(outermost), _apart(set(outermost).difference(names))
        learned = [
            e for e in learned if e not in lost and not (e.label in _NAMES and _is_inside(ruled, e))
        ]
    found = filter(None, map(trimmed, sorted(learned + ruled, key=attrgetter("score"))))
    best = {entity.span: entity for entity in found if not _defies(constraints, entity)}
    forced = [Entity(*span, text[span.start : span.end], 1.0) for span in constraints.forced]
    return ordered([*best.values(), *filter(None, map(trimmed, forced))])
