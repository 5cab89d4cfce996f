"""Close the gaps that layout puts inside words, and find the way back to the text as given."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hanner.document import Entity
from hanner.features.characters import Ints, code_points, text_of

_BLANKS = re.compile(r"\s+")
_BREAK = re.compile(r"\r\n|[\n\r\u2028]")
_SPACES = " \t\u3000\xa0"
_LONE_HAN = re.compile(rf"[{_SPACES}][\u3400-\u9fff](?!\S)")
_LATIN = re.compile("[A-Za-z0-9]")
_NUMBER_ALONE = re.compile(r"\d{7,32}\s{0,8}?(?:[\r\n]|\Z)")
_LEAST_HAN = 3


class Closed(NamedTuple):
    text: str
    places: np.ndarray | None = None
    """Each character's offset in the text as given, unless that is the same."""

    def restored(self, entity: Entity, given: str) -> Entity:
        if self.places is None:
            return entity
        start, end = int(self.places[entity.start]), int(self.places[entity.end - 1]) + 1
        return replace(entity, start=start, end=end, text=given[start:end])


def _is_latin(points: Ints) -> np.ndarray:
    lower = points | 0x20
    return (lower >= ord("a")) & (lower <= ord("z")) | (points >= ord("0")) & (points <= ord("9"))


def _spacing(points: Ints) -> Ints:
    """The places of the spaces in stretches that have one after every Han character."""
    is_blank = np.strings.isspace(points.astype(np.uint32).view("U1"))
    starts, ends = np.flatnonzero(np.diff(is_blank, prepend=True, append=True)).reshape(-1, 2).T
    others = np.cumsum((points < ord("!")) | (points > ord("~")))
    is_lone, first = ends - starts == 1, points[starts]
    is_token = is_lone | (others[ends - 1] == others[starts]) & (first >= ord("!")) & (first < 127)
    gaps = ends[:-1]
    is_joint = is_token[:-1] & is_token[1:] & (starts[1:] - gaps == 1)
    is_joint &= np.isin(points[gaps], code_points(_SPACES))
    stretches = np.append(0, np.cumsum(~is_joint))
    han = np.bincount(stretches, is_lone & (first >= 0x3400) & (first <= 0x9FFF))
    gaps = gaps[is_joint & (han[stretches[1:]] >= _LEAST_HAN)]
    # A space stays beside a Latin word. In "2 0 2 5 年", neither side is one.
    latin = np.pad(_is_latin(points), 2)
    return gaps[~(latin[gaps + 1] & latin[gaps + 3] & (latin[gaps] | latin[gaps + 4]))]


def _keeps_a_space(text: str, start: int, end: int) -> bool:
    """For a line break between Latin words, but not inside a number that was wrapped."""
    before, after = text[max(start - 2, 0) : start], text[end : end + 2]
    if not (_LATIN.fullmatch(before[-1:]) and _LATIN.match(after)):
        return False
    if before[-1].isdigit() and after[0].isdigit():
        return bool(_NUMBER_ALONE.match(text, end))  # a list has one on each line
    return any(len(_LATIN.findall(side)) == 2 for side in (before, after))


def closed(text: str, *, lines: bool, spaces: bool) -> Closed:
    """`lines` closes single line breaks with their indentation; a blank line ends a paragraph."""
    spaces = spaces and bool(_LONE_HAN.search(text))
    if not (spaces or (lines and _BREAK.search(text))):
        return Closed(text)
    points, kept = code_points(text), np.ones(len(text), bool)
    if spaces:
        kept[_spacing(points)] = False
    for gap in _BLANKS.finditer(text) if lines else ():
        if len(_BREAK.findall(gap[0])) == 1:
            start, end = gap.span()
            points[start] = ord(" ")
            kept[start + _keeps_a_space(text, start, end) : end] = False
    return Closed(text_of(points[kept]), np.flatnonzero(kept))


def trimmed(entity: Entity) -> Entity | None:
    """Without blanks at its ends, or None if it has nothing else."""
    mention = entity.text.strip()
    if len(mention) == len(entity.text):
        return entity
    start = entity.end - len(entity.text.lstrip())
    return replace(entity, start=start, end=start + len(mention), text=mention) if mention else None
