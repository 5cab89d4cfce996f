"""A rule is a pattern, the places where it is worth trying, and a function that reads its match.

Patterns see folded text: simplified, half-width and in lower case. Every repeat in them is
bounded, so that time stays linear.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from hanner.document import Entity

Match = re.Match[str]

HAN = r"\u3400-\u9fff"
TO = r" ?(?:[-~—至到]|--|——) ?"
GAP = " {0,3}"
"""The blanks that a form leaves around the parts of a date."""

PUNCTUATED = "punctuated"
"""A shape: figures with a mark between them, as in 8:30 and 2023-05."""
LONG = "long"
"""A shape: five digits or more, perhaps in groups or spoken."""
CODE = "code"
"""A shape: letters that are mixed with digits or marks, as in E1234 and example.com."""


class Pattern:
    """A regular expression that is compiled at its first use, since most texts need few."""

    def __init__(self, source: str) -> None:
        self.source = source

    @cached_property
    def match(self) -> Callable[..., Match | None]:
        return re.compile(self.source, re.ASCII).match

    @cached_property
    def search(self) -> Callable[..., Match | None]:
        return re.compile(self.source, re.ASCII).search


class Before(Pattern):
    """Words that end at a given offset, or at most `gap` characters earlier in the same clause.

    Stating the `longest` word makes the search quicker.
    """

    def __init__(self, source: str, gap: int = 0, longest: int = 12) -> None:
        super().__init__(rf"(?:{source})[^，。;!?\n]{{0,{gap}}}\Z")
        self._reach = longest + gap

    def __call__(self, text: str, offset: int) -> bool:
        return self.search(text, max(offset - self._reach, 0), offset) is not None


class Known(NamedTuple):
    """What a date says."""

    year: int | None = None
    month: int | None = None
    day: int | None = None


_JOINER = Pattern(rf"(?: ?\([^()]{{1,4}}\))?起?(?:{TO}|[、和及或与/])\Z")


@dataclass(slots=True)
class Context:
    """One text, and what the rules have found in it so far."""

    text: str
    given: str
    today: date | None
    last: Entity | None = None
    date: Known = Known()  # noqa: RUF009 (a tuple)
    date_end: int = -1

    def entity(
        self, start: int, end: int, label: str, value: str | None = None, unit: str | None = None
    ) -> Entity:
        return Entity(start, end, label, self.given[start:end], 1.0, value, unit)

    def adjoins(self, start: int, label: str | None = None, gap: int = 0) -> bool:
        """Whether the last entity ends at `start`, or at most `gap` characters before it."""
        last = self.last
        return last is not None and start - last.end <= gap and label in (None, last.label)

    def continues(self, start: int, label: str) -> bool:
        """Whether `start` goes on with a range or list that the last entity began."""
        last = self.last
        if last is None or last.label != label or start - last.end > 10:
            return False
        return _JOINER.match(self.text, last.end, start) is not None


Reader = Callable[[Match, Context], Entity | None]


class Rule(NamedTuple):
    pattern: Pattern
    read: Reader
    words: frozenset[str]
    """It is tried where one of these stands: its first two characters, or its only one."""
    units: frozenset[str]
    """It is also tried at a number that one of these characters follows, or that has this shape."""


class RuleList(list[Rule]):
    def add(
        self, pattern: str, *, words: Iterable[str] = (), units: Iterable[str] = ()
    ) -> Callable[[Reader], Reader]:
        def register(read: Reader) -> Reader:
            starts = frozenset(word[:2] for word in words)
            self.append(Rule(Pattern(pattern), read, starts, frozenset(units)))
            return read

        return register


def pairs(firsts: str, seconds: str) -> list[str]:
    return [first + second for first in firsts for second in seconds]


def either(words: Iterable[str]) -> str:
    """A pattern for the longest of these that fits."""
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
