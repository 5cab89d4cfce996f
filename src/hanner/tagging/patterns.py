"""A dictionary's regular expressions, which RE2 matches in linear time."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from hanner.corpus.pieces import MAX_ENTITY
from hanner.document import Span
from hanner.errors import HannerError, quote

MARK = "re:"
_BLOCK = 2048
"""Bytes in one search. Unbounded, a pattern could read to the end of the text for each match."""
_LONGEST = 4 * MAX_ENTITY
_NARROW = {ord(char) + 0xFEE0: char for char in map(chr, range(128)) if char.isalnum()}
_SAME_KIND = re.compile(rb"[0-9]{2}|[A-Za-z]{2}")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|.)", re.DOTALL)


def _encoded(text: str) -> bytes:
    return text.translate(_NARROW).encode(errors="surrogatepass")


def compiled(term: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors, options.longest_match = False, True
    # Python and Java spell a code point \u4e00, and RE2 \x{4e00}.
    source = _ESCAPE.sub(lambda m: rf"\x{{{m[1]}}}" if m[1] else m[0], term.removeprefix(MARK))
    try:
        pattern = re2.compile(_encoded(source), options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        raise HannerError(f"{quote(term)} is not a pattern that RE2 takes: {cause}") from None
    if pattern.fullmatch(b""):
        raise HannerError(f"{quote(term)} matches even where there is no text")
    return pattern


def _byte_spans(pattern: Any, data: bytes) -> Iterator[tuple[int, int]]:
    position, cut_at = 0, -1
    while position < len(data):
        limit = position + _BLOCK
        match = pattern.search(data, position, min(limit + _LONGEST + 1, len(data)))
        if not match or match.start() >= limit:
            position = limit
            continue
        start, end = match.span()
        if end - start > _LONGEST or start == cut_at:
            cut_at = end
        elif not any(edge and _SAME_KIND.match(data, edge - 1) for edge in (start, end)):
            yield start, end
        position = max(end, start + 1)


class Patterns:
    def __init__(self, terms: Mapping[str, str]) -> None:
        self._labelled = [(compiled(term), label) for term, label in terms.items()]

    def find(self, text: str) -> Iterator[Span]:
        """Each pattern's matches, but for those inside a longer number or Latin word."""
        data = _encoded(text)
        # A character starts at every byte that does not continue one.
        starts = np.flatnonzero(np.frombuffer(data, np.uint8) & 0xC0 != 0x80)
        for pattern, label in self._labelled:
            for span in _byte_spans(pattern, data):
                start, end = starts.searchsorted(span).tolist()
                if 0 < end - start <= MAX_ENTITY:
                    yield Span(start, end, label)
