"""Stretches of a text that are to be hidden, and how overlapping ones become one."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from hanner.rules import IDENTIFIERS, rule

PERSON, PLACE, BODY = "PER", "LOC", "ORG"


class Pattern(rule.Pattern):
    @cached_property
    def fullmatch(self) -> Callable[..., rule.Match | None]:
        return re.compile(self.source, re.ASCII).fullmatch

    @cached_property
    def finditer(self) -> Callable[..., Iterator[rule.Match]]:
        return re.compile(self.source, re.ASCII).finditer


class Finding(NamedTuple):
    """`score` is the network's probability, or 1 for what a rule or a repetition found."""

    start: int
    end: int
    label: str
    score: float = 1.0


class Findings(NamedTuple):
    """What one text shows by itself.

    `kept` is in order and apart: dates, amounts and forbidden terms. `doubts` nearly were hidden.
    """

    hidden: list[Finding]
    kept: list[Finding]
    doubts: list[Finding]


def touching(spans: Sequence[Finding], start: int, end: int) -> Finding | None:
    """The first of `spans`, which are in order and apart, that overlaps a stretch."""
    index = bisect_left(spans, start + 1, key=attrgetter("end")) if spans else 0
    return spans[index] if index < len(spans) and spans[index].start < end else None


def is_inside(spans: Sequence[Finding], inner: Finding) -> bool:
    outer = touching(spans, inner.start, inner.end)
    return outer is not None and outer.start <= inner.start and inner.end <= outer.end


def _weight(finding: Finding) -> float:
    return (finding.end - finding.start) * finding.score * (1 + (finding.label in IDENTIFIERS))


def united(findings: Iterable[Finding]) -> list[Finding]:
    """In order and apart, with nothing uncovered. The levels of an address become one place."""
    if len(ordered := sorted(findings)) < 2:
        return ordered
    result, weight = list[Finding](), 0.0
    for found in ordered:
        last = result[-1] if result else None
        if last and (found.start < last.end + (found.label == last.label == PLACE)):
            lead = found if _weight(found) > weight else last
            result[-1] = Finding(last.start, max(last.end, found.end), lead.label, lead.score)
            weight = max(weight, _weight(found))
        else:
            result.append(found)
            weight = _weight(found)
    return result
