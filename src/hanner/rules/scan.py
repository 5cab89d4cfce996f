"""Run the rules over a text: one search finds the places where any could start."""

import codecs
import re
from collections import defaultdict
from datetime import date
from functools import cache, lru_cache
from string import ascii_lowercase

import numpy as np

from hanner.document import Entity
from hanner.features.characters import Folding
from hanner.rules import (
    accounts,
    addresses,
    amounts,
    codes,
    dates,
    digit_strings,
    eras,
    figure_dates,
    masked_names,
    relative_dates,
    times,
)
from hanner.rules.numerals import DIGITS, NUMERALS, SPOKEN
from hanner.rules.rule import CODE, LONG, PUNCTUATED, Context, Match, Rule

# Where two rules fit at one place, the earlier wins.
_QUANTITIES = (amounts, eras, dates, figure_dates, relative_dates, times)
_MODULES = (addresses, *_QUANTITIES, digit_strings, codes, accounts, masked_names)
_RULES = [rule for module in _MODULES for rule in module.RULES]

_PLANE = 0x10000
_KEPT = [*map(ord, "\n\r\t\u2028，²³¹"), *range(0x2070, 0x20A0), *range(0x2460, 0x2500)]
"""Folding would let a match cross a line, and make ①2021年 a year of five digits."""
_STRIDE = 20_000

# The parts of an anchor, each after its first character. The look-aheads name what rules are chosen
# by: the character after the whole amount or range, and the shape of what starts here.
_NUMERAL = f"[{NUMERALS}幺]"
_AMOUNT = rf"(?:[\d{NUMERALS}兆几多余来]|[.,， ](?=\d)(?<=\d.)| (?=[万亿千百])|个(?=亿)|点(?=[{DIGITS}]{{1,8}}+[万亿兆元美个])|[kw](?=[元块美人r]))"
_UNIT = rf"(?={_AMOUNT}{{0,40}}+(?: ?[-~—–〜至到]{{1,2}} ?{_AMOUNT}{{1,40}}+)? ?(?P<unit>.?))"
# After a list's number or a slash, these start a new thing and do not go on with the number.
_NEW_START = r"(?:19|20)\d\d(?: ?年|[-/.]\d\d?[-/.]\d)|\d\d?月\d|(?<!\b0\.)1[3-9]\d{9}(?!\d)"
_FIGURES = (
    rf"(?=(?P<punctuated>\d{{0,3}}+ ?[-/.:∶] ?\d))?(?=(?P<long>(?:[ \-.)–—·]{{0,3}}+[\d*×{SPOKEN}]){{4}}))?"
    r"(?=(?P<code>[\d._+: \-]{0,40}+(?:[a-z@#]|\([\da]\))))?"
    rf"\d*+(?:(?:[.,:/∶]|-(?!\d{{7}}))(?!{_NEW_START})\d++){{0,10000}}+(?:[a-z][a-z\d]*+|[万亿千百]++[\d{NUMERALS}]*+)?"
)
_NUMERALS = (
    rf"(?=(?P<spoken>(?:[ ，、,\-]?[\d{SPOKEN}]){{4}}))?{_NUMERAL}*+(?:点[{DIGITS}]++{_NUMERAL}*+)?"
)
_LATIN = (
    r"(?=(?P<mixed>[a-z]{0,63}+(?:[\d@_+#]|[.:\-][a-z\d/:]| @|[\[(]at|(?<![a-z]{3}) \d{3})))?"
    r"[a-z]*+(?:(?!1[3-9]\d{9}(?![\da-z])|\d{17}[\dx](?![\da-z]))(?<!tel)[a-z\d]*+)?"
    r"(?:(?<!tel)[-_](?!\d{7})\d++(?![年月日元万亿%]|\.\d)(?:[-.]\d++)*+)?"
)


@cache
def _by_word() -> dict[str, tuple[Rule, ...]]:
    found = defaultdict[str, tuple[Rule, ...]](tuple)
    for rule in _RULES:
        for word in rule.words:
            found[word] += (rule,)
    return dict(found)


@cache
def _anchors() -> re.Pattern[str]:
    """Matches a whole number, a whole Latin word, or the first character of a rule's word.

    Where no rule fits, the search goes on after the match, so nothing starts inside a number.
    It opens with one class of characters, which `re` skips to quickly.
    """
    words = _by_word()
    firsts, seconds, alone, units = (
        re.escape("".join(sorted(set(characters))))
        for characters in (
            (word[0] for word in words),
            (word[1:] for word in words if word[0] not in NUMERALS + ascii_lowercase),
            (word for word in words if len(word) == 1),
            (unit for rule in _RULES for unit in rule.units if len(unit) == 1),
        )
    )
    is_used = rf"(?=[\d{NUMERALS}幺{units}兆几多余来至到~—历， 、\-])"
    return re.compile(
        rf"[\da-z{NUMERALS}幺{firsts}](?:(?<=[\d{NUMERALS}幺])(?:(?<=\d)|{is_used}){_UNIT}(?:(?<=\d){_FIGURES}|{_NUMERALS})"
        rf"|(?<=[a-z]){_LATIN}|(?=[{seconds}])|(?<=[{alone}]))",
        re.ASCII,
    )


@lru_cache(4096)
def _by_number(unit: str | None, *shapes: bool) -> tuple[Rule, ...]:
    keys = {
        unit,
        *(key for key, fits in zip((PUNCTUATED, LONG, CODE), shapes, strict=True) if fits),
    }
    return tuple(rule for rule in _RULES if not keys.isdisjoint(rule.units))


def _next_anchor(text: str, position: int) -> Match | None:
    """No search is long, since other threads wait for it."""
    anchors = _anchors()
    while position + 2 * _STRIDE < len(text):
        anchor = anchors.search(text, position, position + 2 * _STRIDE)
        if anchor and anchor.start() < position + _STRIDE:
            return anchors.match(text, anchor.start())  # a number may go on past the window
        position += _STRIDE
    return anchors.search(text, position)


def _entities(context: Context) -> list[Entity]:
    text, by_word, found, position = context.text, _by_word(), [], 0
    search = _anchors().search if len(text) <= 2 * _STRIDE else _next_anchor
    while anchor := search(text, position):
        start, position = anchor.span()
        rules = by_word.get(text[start : start + 2]) or by_word.get(text[start], ())
        if anchor.lastindex:
            unit, punctuated, long, code, spoken, mixed = anchor.groups()
            if unit is not None and text[start - 1 : start] == "第" and not long:
                continue
            shaped = _by_number(unit, bool(punctuated), bool(long or spoken), bool(code or mixed))
            rules = rules + shaped if mixed is None else shaped + rules
        for pattern, read, _, _ in rules:
            if (match := pattern.match(text, start)) and (entity := read(match, context)):
                found.append(entity)
                context.last, position = entity, entity.end
                break
    return found


class Rules:
    """All the rules. They read either script and either width, by a model's `folding`."""

    def __init__(self, folding: Folding) -> None:
        pairs = folding.pairs[(folding.pairs < _PLANE).all(axis=1)]
        self._folded = np.arange(_PLANE, dtype="<u4")
        self._folded[pairs[:, 0]] = pairs[:, 1]
        self._folded[_KEPT] = _KEPT
        self._folded[0xD800:0xE000] = _PLANE - 1  # lone surrogates would not decode

    def folded(self, text: str) -> str:
        points = np.frombuffer(text.encode("utf-32", "surrogatepass"), np.uint32, offset=4)
        return codecs.utf_32_le_decode(self._folded.take(points, mode="clip").data)[0]

    def find(self, text: str, today: date | None = None) -> list[Entity]:
        """In order, and apart. A masked name that the network must confirm has the score 0."""
        return _entities(Context(self.folded(text), text, today))
