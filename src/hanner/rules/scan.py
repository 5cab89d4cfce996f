"""Run the rules over a text: one search finds the places where any could start."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterable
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
    english_dates,
    eras,
    figure_dates,
    masked_names,
    offsets,
    relative_dates,
    times,
)
from hanner.rules.numerals import DIGITS, FIGURES, NUMERALS, SPOKEN
from hanner.rules.rule import CODE, GAP, LONG, PUNCTUATED, Context, Match, Rule

# Where two rules fit at one place, the earlier wins.
_QUANTITIES = (amounts, eras, dates, figure_dates, english_dates, times, relative_dates, offsets)
_MODULES = (addresses, *_QUANTITIES, digit_strings, codes, accounts, masked_names)
_RULES = [rule for module in _MODULES for rule in module.RULES]

_PLANE = 0x10000
_KEPT = [*map(ord, "\n\r\t\u2028，²³¹"), *range(0x2070, 0x20A0), *range(0x2460, 0x2500)]
"""Folding would let a match cross a line, and make ①2021年 a year of five digits."""
_LOOK_ALIKES = {
    "-": "‐‑‒–−",
    "~": "〜",
    ":": "∶",
    "·": "•・‧∙",
    "〇": "○◯ΟοОо",
    "贰": "弍",
    "叁": "叄弎",
}
_STRIDE = 20_000
_STARTS = f"{FIGURES}{NUMERALS}幺{ascii_lowercase}"

# An anchor is a number or a Latin word. These patterns begin after its first character.
# The look-aheads name what rules are chosen by: the unit after the number, and its shape.
_IN_AN_AMOUNT = "|".join(
    [
        rf"[\d{NUMERALS}兆几多余来]",
        r"[.,， ](?=\d)(?<=[\d万亿千].)",  # 38,500.5
        " (?=[万亿千百])",  # 3.5 万
        "个(?=亿)",
        "、(?=[二三四五六七八九][十百千万])",  # 三、四百元
        rf"点(?=[\d{DIGITS}]{{1,8}}+[万亿兆元美个%])",  # 三点五亿
        "[kw](?=[元块美人r])",  # 30w元
    ]
)
_AMOUNT = f"(?:{_IN_AN_AMOUNT}){{0,40}}+"
_UNIT = rf"(?={_AMOUNT}(?: ?[-~—至到]{{1,2}} ?(?=[\d{NUMERALS}几]){_AMOUNT})?{GAP}(?P<unit>.?))"


def _shape(name: str, pattern: str) -> str:
    return f"(?=(?P<{name}>{pattern}))?"


_MOBILE = r"1[3-9]\d{9}(?!\d)"
_ID = r"\d{6}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dx](?!\d)"
# After a list's number or a slash, these start a new thing and do not go on with the number.
_NEW_START = rf"(?:19|20)\d\d(?: ?年|[-/.]\d\d?[-/.]\d)|\d\d?月\d|(?<!\b0\.)(?:{_MOBILE}|{_ID})"
_FIGURES = "".join(
    [
        _shape("punctuated", r"\d{0,3}+ ?[-/.:·—] ?\d++(?![%万亿元])"),
        _shape("long", rf"(?:[ \-.)—·]{{0,3}}+[\d*×{SPOKEN}]){{4}}"),
        _shape("code", r"[\d._+: \-]{0,40}+(?:[a-z@#]|\([\da]\))"),
        r"\d*+",
        rf"(?:(?:\.|[-,:/](?!\d{{7}}))(?!{_NEW_START})\d++){{0,10000}}+",  # 1.2.3
        rf"(?:[a-z][a-z\d]*+|[万亿千百]++[\d{NUMERALS}]*+)?",  # 5g, 3万8千
    ]
)
_NUMERALS = "".join(
    [
        _shape("spoken", rf"(?:[ ，、,\-]?[\d{SPOKEN}]){{4}}"),
        f"[{NUMERALS}幺]*+",
        f"(?:点[{DIGITS}]++[{NUMERALS}幺]*+)?",
    ]
)
_NO_LABEL = r"(?<!tel)(?<!\bip)"
"""After these words a number starts afresh."""
_LATIN = "".join(
    [
        _shape(
            "mixed", r"[a-z]{0,63}+(?:[\d@_+#]|[.:'\-][a-z\d/:]| @|[\[(]at|(?<![a-z]{3}) \d{3})"
        ),
        "[a-z]*+",
        rf"(?:(?!(?:{_MOBILE}|\d{{17}}[\dx])(?![\da-z])){_NO_LABEL}[a-z\d]*+)?",  # iphone15
        rf"(?:{_NO_LABEL}[-_](?!\d{{7}})\d++(?![年月日元万亿%]|\.\d)(?:[-.]\d++)*+)?",  # covid-19
    ]
)


def _class(characters: Iterable[str]) -> str:
    return f"[{re.escape(''.join(sorted(set(characters))))}]"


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
    units = _class(unit for rule in _RULES for unit in rule.units if len(unit) == 1)
    is_used = rf"(?={units}|[\d{NUMERALS}幺兆几多余来至到~—历， \-])"
    kinds = [
        rf"(?<=[\d{NUMERALS}幺])(?:(?<=\d)|{is_used}){_UNIT}(?:(?<=\d){_FIGURES}|{_NUMERALS})",
        f"(?<=[a-z]){_LATIN}",
        f"(?<={_class(word for word in words if len(word) == 1)})",
    ]
    # Few words go on with a digit or a Latin letter, so pairing them apart saves false starts.
    pairs = [word for word in words if len(word) == 2 and word[0] not in _STARTS]
    for seconds in (FIGURES, NUMERALS, ascii_lowercase, None):
        group = [w for w in pairs if (w[1] in seconds if seconds else w[1] not in _STARTS)]
        kinds.append(f"(?<={_class(w[0] for w in group)})(?={_class(w[1] for w in group)})")
    firsts = _class([*_STARTS, *(word[0] for word in words)])
    return re.compile(f"{firsts}(?:{'|'.join(kinds)})", re.ASCII)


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
        for plain, others in _LOOK_ALIKES.items():
            self._folded[[*map(ord, others)]] = ord(plain)
        self._folded[0xD800:0xE000] = _PLANE - 1  # lone surrogates would not decode

    def folded(self, text: str) -> str:
        points = np.frombuffer(text.encode("utf-32", "surrogatepass"), np.uint32, offset=4)
        return codecs.utf_32_le_decode(self._folded.take(points, mode="clip").data)[0]

    def find(self, text: str, today: date | None = None) -> list[Entity]:
        """In order, and apart. A masked name that the network must confirm has the score 0."""
        return _entities(Context(self.folded(text), text, today))
