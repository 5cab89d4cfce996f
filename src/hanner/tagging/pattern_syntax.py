"""Spell a pattern for RE2 so that it means what it does in Python."""

import re
import sys
import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np

from hanner.errors import HannerError
from hanner.features.characters import text_of

_WIDE = re.compile("[０-９Ａ-Ｚａ-ｚ]")
_EITHER_WIDTH = [
    ord(c) + shift for c in map(chr, range(128)) if c.isalnum() for shift in (0, 0xFEE0)
]
_ESCAPE = r"\\(?:u\w{4}|U\w{8}|x\w\w|[xNpP]\{[^}]*\}|.)"
_TOKEN = re.compile(
    rf"\\Q.*?(?:\\E|\Z)|{_ESCAPE}|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]"
    r"|\(\?(?:<?[=!]|P=|[>#(])?|(?:[*+?]|\{\d+\}|\{\d*,\d*\})[?+]?|.",
    re.DOTALL | re.ASCII,
)
_MEMBER = re.compile(rf"(\[:\^?\w+:\]|{_ESCAPE}|.)(?:-({_ESCAPE}|.))?", re.DOTALL | re.ASCII)
_CODE = re.compile(r"\\[uUx]\{?([0-9a-fA-F]+)\}?")
_SETS = (r"\w", r"\W", r"\s", r"\S", r"\d", r"\D")
_MISSING = {
    **dict.fromkeys(("(?=", "(?!", "(?<=", "(?<!"), "it has no lookahead or lookbehind"),
    **dict.fromkeys(("(?P=", "(?(", *(rf"\{n}" for n in range(1, 10))), "it has no backreference"),
    "(?>": "it has no atomic group",
    "(?#": "it has no comment",
    r"\C": "a match must be whole characters",
}


class Translated(NamedTuple):
    source: str
    is_lazy: bool
    keeps_width: bool
    """Whether it tells full-width letters and digits from half-width ones."""


def narrowed(text: str) -> str:
    return _WIDE.sub(lambda wide: chr(ord(wide[0]) - 0xFEE0), text)


@cache
def _ranges(escape: str) -> str:
    """The members of one of Python's sets. RE2's own are ASCII."""
    runs = re.finditer(escape + "+", text_of(np.arange(sys.maxunicode + 1)))
    return "".join(rf"\x{{{run.start():x}}}-\x{{{run.end() - 1:x}}}" for run in runs)


def _point(token: str) -> int | None:
    """The code point that an escape gives by number or by name."""
    if token.startswith("\\N{"):
        try:
            return ord(unicodedata.lookup(token[3:-1]))
        except (KeyError, TypeError):
            raise HannerError(f"no character is named {token[3:-1]}") from None
    return int(code[1], 16) if (code := _CODE.fullmatch(token)) else None


def _character(token: str) -> str:
    if (point := _point(token)) is not None:
        return rf"\x{{{point:x}}}"
    return token[1] if len(token) == 2 and token[0] == "\\" and not token.isascii() else token


def _is_about_width(low: str, high: str = "") -> bool:
    """Whether it takes in letters or digits by their codes, or as part of a wider range."""
    ends = [end for end in (low, high) if end]
    points = [_point(end) if len(end) > 1 else ord(end) for end in ends]
    if points[0] is None or points[-1] is None:
        return False
    if all(len(end) == 1 and narrowed(end).isascii() for end in ends):
        return False
    return any(points[0] <= point <= points[-1] for point in _EITHER_WIDTH)


def _set(token: str) -> tuple[str, bool]:
    opening = "[^" if token.startswith("[^") else "["
    parts, keeps_width = [], False
    for low, high in _MEMBER.findall(token[len(opening) : -1]):
        keeps_width |= _is_about_width(low, high)
        ends = [_ranges(end) if end in _SETS else _character(end) for end in (low, high) if end]
        parts.append((r"\-" if low in _SETS or high in _SETS else "-").join(ends))
    return opening + "".join(parts) + "]", keeps_width


def translated(pattern: str) -> Translated:
    parts, is_lazy, keeps_width = [], False, False
    for token in _TOKEN.findall(pattern):
        if token in _MISSING:
            raise HannerError(_MISSING[token])
        if len(token) > 1 and token[0] in "*+?{":
            if token[-1] == "+":
                raise HannerError("it has no possessive quantifier")
            is_lazy |= token[-1] == "?"
            parts.append(token.replace("{,", "{0,"))
        elif token in _SETS or (len(token) > 1 and token[0] == "["):
            source, is_about_width = _set(f"[{token}]" if token in _SETS else token)
            keeps_width |= is_about_width
            parts.append(source)
        elif token.startswith(r"\Q"):
            parts.append(token.removesuffix(r"\E") + r"\E")
        else:
            keeps_width |= _is_about_width(token)
            parts.append(r"\z" if token == r"\Z" else _character(token))
    source = "".join(parts)
    return Translated(source if keeps_width else narrowed(source), is_lazy, keeps_width)
