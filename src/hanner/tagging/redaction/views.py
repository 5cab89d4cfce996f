"""Other readings of a text, in which names that layout or escapes have broken up are whole."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_INVISIBLE = (
    "\xad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufe00-\ufe0f\ufeff\u20e3"
)
_OBSCURED = re.compile(
    rf"[{_INVISIBLE}]+|\\u(?P<json>[0-9a-fA-F]{{4}})|&#(?:[xX](?P<hex>[0-9a-fA-F]{{2,5}})|(?P<ten>[0-9]{{2,6}}));"
    r"|(?P<url>%[eE][0-9a-fA-F](?:%[89abAB][0-9a-fA-F]){2})"
)
_SEAM = re.compile(r"(?<=[\w@.·-])[ \t]{0,2}(?:\r\n?|\n)[ \t\u3000]{0,8}(?=[\w@.·-])")
_SHORTEST_WRAP = 8
_HAN_REACH, _LATIN_REACH = 14, 40


class View(NamedTuple):
    """`starts` and `ends` place each character in the text as given, unless that is the same."""

    text: str
    starts: Sequence[int] = ()
    ends: Sequence[int] = ()

    def given(self, start: int, end: int) -> tuple[int, int]:
        return (self.starts[start], self.ends[end - 1]) if self.starts else (start, end)


def _meant(escape: re.Match[str]) -> str:
    if escape["url"]:
        return bytes.fromhex(escape["url"].replace("%", "")).decode(errors="replace")[0]
    if digits := escape["json"] or escape["hex"]:
        return chr(int(digits, 16))
    return chr(int(escape["ten"])) if escape["ten"] else ""


def plain(text: str) -> View:
    r"""Without invisible characters, and with `\u5f20`, `&#24352;` and `%E5%BC%A0` read as 张."""
    if not _OBSCURED.search(text):
        return View(text)
    parts, starts, ends, position = list[str](), list[int](), list[int](), 0
    for escape in [*_OBSCURED.finditer(text), None]:
        stop = escape.start() if escape else len(text)
        parts.append(text[position:stop])
        starts += range(position, stop)
        ends += range(position + 1, stop + 1)
        if escape and (char := _meant(escape)):
            parts.append(char)
            starts.append(stop)
            ends.append(escape.end())
        position = escape.end() if escape else stop
    return View("".join(parts), starts, ends)


class Seam(NamedTuple):
    """The end of one line joined to the start of the next, at `joint`."""

    text: str
    joint: int
    before: int
    after: int

    def given(self, start: int, end: int) -> tuple[int, int]:
        """For a span across the joint."""
        return self.before - self.joint + start, self.after - self.joint + end


def seams(text: str) -> Iterator[Seam]:
    """One for each line break that may have cut a name or a number."""
    if "\n" not in text and "\r" not in text:
        return
    for gap in _SEAM.finditer(text):
        before, after = gap.span()
        is_latin = text[before - 1].isascii() or text[before - 1].isdigit()
        is_latin &= text[after].isascii() or text[after].isdigit()
        reach = _LATIN_REACH if is_latin else _HAN_REACH
        left = text[max(before - reach, 0) : before].splitlines()[-1]
        if is_latin or len(left) >= _SHORTEST_WRAP:
            yield Seam(left + text[after : after + reach].splitlines()[0], len(left), before, after)
