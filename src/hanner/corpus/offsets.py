"""The ways in which files count offsets, and which of them a record's spans fit."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, product
from typing import Any, NamedTuple

from hanner.errors import HannerError, quote, unknown


class Mention(NamedTuple):
    """A span as a file gives it, unchecked. Either `end` or `text` may be None."""

    start: Any
    end: Any
    label: Any
    text: Any = None


class Convention(NamedTuple):
    units: str = "code-points"
    inclusive: bool = False


def _graphemes(text: str) -> list[str]:
    import regex

    return regex.findall(r"\X", text)


def _split(pattern: str) -> Callable[[str], list[str]]:
    return re.compile(pattern, re.DOTALL).findall


def _one(_: str) -> int:
    return 1


def _utf16(part: str) -> int:
    return 1 + (part > "\uffff")


class _Units(NamedTuple):
    about: str
    parts: Callable[[str], Iterable[str]]
    width: Callable[[str], int]
    needs_mention: bool = True


UNITS = {
    "code-points": _Units("code point", iter, _one, needs_mention=False),
    "utf-16": _Units("UTF-16", iter, _utf16, needs_mention=False),
    "graphemes": _Units("grapheme", _graphemes, _one, needs_mention=False),
    "crlf-once": _Units("CRLF-as-one", _split(r"\r\n|."), _one),
    "utf-16-crlf-once": _Units("UTF-16 and CRLF-as-one", _split(r"\r\n|."), _utf16),
    "lf-twice": _Units("LF-as-CRLF", iter, lambda char: 1 + (char == "\n")),
    "collapsed-spaces": _Units("collapsed-space", _split(r"[ \t\r\n]+|."), _one),
    "no-mark": _Units("uncounted byte-order mark", iter, lambda char: char != "\ufeff"),
    "utf-8": _Units("UTF-8", iter, lambda char: len(char.encode(errors="surrogatepass"))),
}
OFFSETS = ("code-points", "utf-16", "graphemes", "crlf-once", "inclusive")


def named_convention(name: str) -> Convention:
    spellings = {re.sub("[-_]|s$", "", known): known for known in OFFSETS}
    known = spellings.get(re.sub("[-_ ]|s$", "", name.lower()))
    if not known:
        raise unknown("kind of offsets", name, OFFSETS)
    return Convention(inclusive=True) if known == "inclusive" else Convention(known)


def whole_number(value: object) -> int:
    """A trip through a spreadsheet or a data frame turns 3 into 3.0 or "3"."""
    match = re.fullmatch(r"(-?[0-9]{1,15})(\.0+)?", str(value))
    if not match:
        raise HannerError(f"offsets must be whole numbers, not {quote(value)}")
    return int(match[1])


def is_same(found: str, mention: object) -> bool:
    """Tools trim and collapse the blanks of a mention."""
    return found == mention or "".join(found.split()) == "".join(str(mention).split()) != ""


def fault(text: str, mentions: Iterable[Mention]) -> str | None:
    for start, end, _, mention in mentions:
        if start == end >= 0:
            return (
                f"the span {start}–{end} is empty; if ends are inclusive, use --offsets inclusive"
            )
        if not 0 <= start < end:
            return f"the span {start}–{end} is empty or negative"
        if end > len(text):
            return f"the span {start}–{end} runs past the end of the text ({len(text)} characters)"
        if mention is not None and not is_same(text[start:end], mention):
            return f"the span {start}–{end} is {quote(text[start:end])}, not {quote(mention)}"
    return None


def recounted(
    text: str, mentions: Sequence[Mention], convention: Convention, tokens: Sequence[str] = ()
) -> list[Mention]:
    """The mentions in code points, with -1 for an offset at no character. Tokens count as one."""
    units, index = UNITS[convention.units], None
    if tokens or (mentions and convention.units != "code-points"):
        parts = list(tokens or units.parts(text))
        counts = accumulate(map(_one if tokens else units.width, parts), initial=0)
        index = dict(zip(counts, accumulate(map(len, parts), initial=0), strict=True))

    def moved(offset: int) -> int:
        return offset if index is None else index.get(offset, -1)

    return [
        m._replace(
            start=moved(m.start),
            end=moved(m.start) + len(m.text)
            if m.end is None
            else moved(m.end + convention.inclusive),
        )
        for m in mentions
    ]


def alternatives(usual: Convention, mentions: Sequence[Mention]) -> Iterator[Convention]:
    """Mentions can prove any convention. Without them, only a browser's units are likely."""
    if all(mention.text is not None for mention in mentions):
        ends = (usual.inclusive, not usual.inclusive)
        return (Convention(*pair) for pair in product(UNITS, ends))
    return (usual._replace(units=name) for name, units in UNITS.items() if not units.needs_mention)
