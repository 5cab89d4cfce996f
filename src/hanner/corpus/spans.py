"""Check the character offsets that labelling tools export, and repair what can be."""

import re
from collections import Counter
from itertools import accumulate
from typing import Any, NamedTuple

from hanner.corpus.document import Document, Span
from hanner.errors import HannerError, quote


class Mention(NamedTuple):
    """A span as a file gives it, unchecked. `text` is None where the format has none."""

    start: Any
    end: Any
    label: Any
    text: Any = None


Marked = tuple[Any, list[Mention]]
"""A text and its mentions, as a file gives them."""

FROM_UTF16 = "texts whose UTF-16 offsets were converted"


def check_label(label: object) -> str:
    if not isinstance(label, str) or not label.strip():
        raise HannerError(f"a label must be a name, not {quote(label)}")
    if len(label.strip().splitlines()) > 1 or "\t" in label.strip():
        raise HannerError(f"the label {quote(label)} has a tab or a line break in it")
    return label.strip()


def _offset(value: object) -> int:
    """A trip through a spreadsheet or a data frame turns 3 into 3.0 or "3"."""
    match = re.fullmatch(r"(-?[0-9]{1,15})(\.0+)?", str(value))
    if not match:
        raise HannerError(f"offsets must be whole numbers, not {quote(value)}")
    return int(match[1])


def _fault(text: str, mentions: list[Mention]) -> str | None:
    for start, end, _, mention in mentions:
        if not 0 <= start < end:
            return f"the span {start}–{end} is empty or negative"
        if end > len(text):
            return f"the span {start}–{end} runs past the end of the text ({len(text)} characters)"
        if mention is not None and text[start:end] != mention:
            return f"the span {start}–{end} is {quote(text[start:end])}, not {quote(mention)}"
    return None


def _recounted(text: str, mentions: list[Mention], widths: list[int]) -> list[Mention] | None:
    """The mentions in code points, if they fit a text whose characters count `widths` each."""
    index = {offset: point for point, offset in enumerate(accumulate(widths, initial=0))}
    moved = [m._replace(start=index.get(m.start, -1), end=index.get(m.end, -1)) for m in mentions]
    return None if _fault(text, moved) else moved


def from_mentions(
    text: object, mentions: list[Mention], repairs: Counter[str], *, likely_utf16: bool = False
) -> Document:
    if not isinstance(text, str):
        raise HannerError(f"the text must be a string, not {quote(text)}")
    mentions = [m._replace(start=_offset(m.start), end=_offset(m.end)) for m in mentions]
    if (fault := _fault(text, mentions)) or likely_utf16:
        # Tools that run in a browser count a character outside the basic plane twice.
        moved = _recounted(text, mentions, [1 + (char > "\uffff") for char in text])
        if moved is None and fault:
            raise HannerError(fault)
        if moved and moved != mentions:
            repairs[FROM_UTF16] += 1
            mentions = moved

    spans = dict.fromkeys(Span(m.start, m.end, check_label(m.label)) for m in mentions)
    taken = bytearray(len(text))
    kept = []
    for span in sorted(spans, key=lambda span: (span.start - span.end, span.start)):
        # Longer spans come first, so any that overlaps this one covers one of its ends.
        if taken[span.start] or taken[span.end - 1]:
            repairs["overlapping spans dropped for the longest"] += 1
        else:
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
            kept.append(span)
    return Document(text, tuple(sorted(kept)))
