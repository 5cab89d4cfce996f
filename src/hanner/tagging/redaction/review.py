"""A page that shows what was hidden, and what nearly was."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from hanner.document import Span
from hanner.files.rewriting import Piece, Source
from hanner.tagging.redaction.findings import Finding
from hanner.tagging.redaction.redactor import Redacted

_CONTEXT = 30
_MOST_TEXT = 200_000
"""Characters shown in full. The tables cover all of the input."""
_BREAKS = re.compile(r"\s+")


class Mention(NamedTuple):
    """The first one of its text."""

    label: str
    score: float
    file: str
    before: str
    after: str


class Shown(NamedTuple):
    file: str
    text: str
    spans: list[Span]


class Review:
    """It holds each distinct span once, so it does not grow with the input."""

    def __init__(self) -> None:
        self._hidden: dict[str, Mention] = {}
        self._doubts: dict[str, Mention] = {}
        self._counts = Counter[str]()
        self._texts: list[Shown] = []
        self._size = 0

    def _note(self, table: dict[str, Mention], file: str, text: str, found: Finding) -> str:
        start, end, label, score = found
        if (name := text[start:end]) not in table:
            sides = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
            table[name] = Mention(label, score, file, *(_BREAKS.sub(" ", side) for side in sides))
        return name

    def watch(self, source: Source, piece: Piece, result: Redacted) -> None:
        file = source.path.name
        self._counts.update(self._note(self._hidden, file, piece.text, f) for f in result.hidden)
        for found in result.doubts:
            self._note(self._doubts, file, piece.text, found)
        self._size += len(piece.text) + _CONTEXT
        if self._size <= _MOST_TEXT:
            spans = [Span(*found[:3]) for found in result.hidden]
            spans += (Span(found.start, found.end, "?") for found in result.doubts)
            self._texts.append(Shown(file, piece.text, sorted(spans)))

    def page(self) -> Iterator[str]:
        from hanner.files.output.pages import render

        return render(
            "review.html",
            doubts=sorted(self._doubts.items(), key=lambda item: -item[1].score),
            hidden=sorted(self._hidden.items(), key=lambda item: item[1].score),
            counts=self._counts,
            texts=self._texts,
            is_cut=self._size > _MOST_TEXT,
        )
