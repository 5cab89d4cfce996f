"""Close the gaps that layout puts inside words, and find the way back to the text as given."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hanner.document import Entity

_BLANKS = re.compile(r"\s+")
_BREAK = re.compile(r"\r\n|[\n\r\u2028]")
_TOKEN = r"(?:[!-~]++|\S)(?!\S)"
_SPACED_OUT = re.compile(rf"(?<!\S){_TOKEN}(?:[ \t\u3000\xa0]{_TOKEN}){{2,}}+")
_LATIN = re.compile("[A-Za-z0-9]")
_NUMBER_ALONE = re.compile(r"\d{7,32}\s{0,8}?(?:[\r\n]|\Z)")
_LEAST_HAN = 3

Gap = tuple[int, int]


class Closed(NamedTuple):
    text: str
    places: np.ndarray | None = None
    """Each character's offset in the text as given, unless that is the same."""

    def restored(self, entity: Entity, given: str) -> Entity:
        if self.places is None:
            return entity
        start, end = int(self.places[entity.start]), int(self.places[entity.end - 1]) + 1
        return replace(entity, start=start, end=end, text=given[start:end])


def _wrapping(text: str) -> Iterator[Gap]:
    """Single line breaks, with their indentation. A blank line ends a paragraph."""
    return (m.span() for m in _BLANKS.finditer(text) if len(_BREAK.findall(m[0])) == 1)


def _spacing(text: str) -> Iterator[Gap]:
    """The spaces of stretches that have one after every Han character."""
    for run in _SPACED_OUT.finditer(text):
        if sum("\u3400" <= char <= "\u9fff" for char in run[0]) >= _LEAST_HAN:
            yield from (match.span() for match in _BLANKS.finditer(text, *run.span()))


def _keeps_a_space(text: str, start: int, end: int) -> bool:
    """Between Latin words, but not inside a number that was wrapped or spaced out."""
    before, after = text[max(start - 2, 0) : start], text[end : end + 2]
    if not (_LATIN.fullmatch(before[-1:]) and _LATIN.match(after)):
        return False
    if before[-1].isdigit() and after[0].isdigit() and _BREAK.search(text, start, end):
        return bool(_NUMBER_ALONE.match(text, end))  # a list has one on each line
    # In "2 0 2 5 年", neither side is a word.
    return any(len(_LATIN.findall(side)) == 2 for side in (before, after))


def closed(text: str, *, lines: bool, spaces: bool) -> Closed:
    if not ((lines or spaces) and _BLANKS.search(text)):
        return Closed(text)
    gaps = sorted([*(_wrapping(text) if lines else ()), *(_spacing(text) if spaces else ())])
    if not gaps:
        return Closed(text)
    kept, parts, position = np.ones(len(text), bool), [], 0
    for start, end in gaps:
        space = " " * _keeps_a_space(text, start, end)
        parts += [text[position:start], space]
        kept[start + len(space) : end] = False
        position = end
    return Closed("".join([*parts, text[position:]]), np.flatnonzero(kept))


def trimmed(entity: Entity) -> Entity | None:
    """Without blanks at its ends, or None if it has nothing else."""
    mention = entity.text.strip()
    if len(mention) == len(entity.text):
        return entity
    start = entity.end - len(entity.text.lstrip())
    return replace(entity, start=start, end=start + len(mention), text=mention) if mention else None
