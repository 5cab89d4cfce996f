"""A dictionary's regular expressions, which RE2 matches in linear time."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from hanner.corpus.pieces import MAX_ENTITY
from hanner.document import Span
from hanner.errors import HannerError, quote
from hanner.tagging.pattern_syntax import Translated, narrowed, translated

MARK = "re:"
_BLOCK = 2048
"""Bytes in one search. Unbounded, a pattern could read to the end of the text for each match."""
_LONGEST = 4 * MAX_ENTITY
_MEMORY = 64 << 20
_SAME_KIND = re.compile("[0-9]{2}|[A-Za-z]{2}")


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _program(source: str, *, longest: bool) -> Any:
    import re2

    options = re2.Options()
    options.log_errors, options.never_capture = False, True
    options.longest_match, options.max_mem = longest, _MEMORY
    try:
        return re2.compile(_encoded(source), options)
    except re2.error as error:
        raise HannerError(error.args[0].decode(errors="replace")[:100]) from None


def compiled(term: str) -> tuple[Any, Translated]:
    try:
        syntax = translated(term.removeprefix(MARK))
        program = _program(syntax.source, longest=not syntax.is_lazy)
    except HannerError as cause:
        raise HannerError(f"{quote(term)} is not a pattern that RE2 takes: {cause}") from None
    if program.fullmatch(b""):
        raise HannerError(f"{quote(term)} matches even where there is no text")
    return program, syntax


def _byte_spans(program: Any, data: bytes) -> Iterator[tuple[int, int]]:
    position, cut_at = 0, -1
    while position < len(data):
        limit = position + _BLOCK
        match = program.search(data, position, min(limit + _LONGEST + 1, len(data)))
        if not match or match.start() >= limit:
            position = limit
            continue
        start, end = match.span()
        if end - start > _LONGEST or start == cut_at:
            cut_at = end
        else:
            yield start, end
        position = max(end, start + 1)


def _spans(program: Any, data: bytes) -> Iterator[tuple[int, int]]:
    position = characters = 0
    for first, last in _byte_spans(program, data):
        if first < last:
            start = characters + len(data[position:first].decode(errors="surrogatepass"))
            characters = start + len(data[first:last].decode(errors="surrogatepass"))
            position = last
            yield start, characters


class Patterns:
    def __init__(self, terms: Mapping[str, str]) -> None:
        self._labelled = [(*compiled(term), label) for term, label in terms.items()]
        self._keeps_width = any(syntax.keeps_width for _, syntax, _ in self._labelled)
        # Most short texts match nothing, and one search for all the patterns shows that.
        sources = [f"(?:{syntax.source})" for _, syntax, _ in self._labelled]
        is_small = sum(program.programsize for program, _, _ in self._labelled) < _MEMORY // 64
        self._any = _program("|".join(sources), longest=False) if is_small else None

    def find(self, text: str) -> Iterator[Span]:
        """Each pattern's matches, but for those inside a longer number or Latin word."""
        narrow = narrowed(text)
        data = _encoded(narrow)
        as_given = _encoded(text) if self._keeps_width else data
        if self._any and data == as_given and not self._any.search(data):
            return
        for program, syntax, label in self._labelled:
            for start, end in _spans(program, as_given if syntax.keeps_width else data):
                is_cut = any(edge and _SAME_KIND.match(narrow, edge - 1) for edge in (start, end))
                if end - start <= MAX_ENTITY and not is_cut:
                    yield Span(start, end, label)
