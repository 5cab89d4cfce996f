"""A text a line, with its entities marked inside it or listed after it."""

import html
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from hanner.corpus.offsets import Convention, Mention
from hanner.corpus.options import CorpusOptions, Notes
from hanner.corpus.spans import Marked, from_marked
from hanner.document import Document, Span
from hanner.errors import HannerError, quote
from hanner.files.reading import Lines, located


class _Marks(NamedTuple):
    """A label is the group of whichever pattern has one."""

    opening: str
    closing: str
    text: Callable[[str], str] = str
    labels: dict[str, str] | None = None


_NAME = r"[^\s{}\[\]<>:#*]{1,40}"
_MARKS = {
    "enamex": _Marks(
        r'<ENAMEX\b[^<>]*?\bTYPE="([^"<>]*)"[^<>]*>',
        "</ENAMEX>",
        lambda words: html.unescape("".join(re.sub("</?DOC[^<>]*>", "", words).split())),
        {"PERSON": "PER", "LOC": "LOC", "ORG": "ORG", "GPE": "GPE"},
    ),
    "boson": _Marks(rf"\{{\{{({_NAME})[:：] ?", r"\}\}"),
    "yedda": _Marks(r"\[[@$]", rf"#({_NAME})\*\]"),
    "elements": _Marks(r"<([A-Z][A-Z_.-]+)>", r"</[A-Z][A-Z_.-]+>"),
}
INLINE_FORMATS = (*_MARKS, "pipes")
_PIPED_SPAN = re.compile(r"\s*(\d{1,9})\s+(\d{1,9})\s+(\S+)\s*")


def inline_format(lines: Lines) -> str | None:
    sample = "\n".join(line[:10_000] for line in lines.sample)
    if re.search(r"\|\|\|\d+\s+\d+\s+\S+\|\|\|", sample):
        return "pipes"
    if sample.startswith("<DOC"):
        return "enamex"
    for name, marks in _MARKS.items():
        if re.search(marks.opening, sample) and re.search(marks.closing, sample):
            return name
    return None


def _unmarked(line: str, marks: _Marks) -> Document:
    pattern = re.compile(f"(?P<opens>{marks.opening})|{marks.closing}")
    is_named_first = re.compile(marks.opening).groups > 0
    parts: list[str] = []
    spans: list[Span] = []
    opened: list[tuple[int, str | None, str]] = []
    position = length = 0
    for mark in pattern.finditer(line):
        if not (mark["opens"] or opened):
            if mark[0] == "}}":
                continue
            raise HannerError(f"{quote(mark[0])} closes nothing")
        parts.append(marks.text(line[position : mark.start()]))
        position, length = mark.end(), length + len(parts[-1])
        if mark["opens"]:
            opened.append((length, mark[2] if is_named_first else None, mark[0]))
        else:
            start, label, _ = opened.pop()
            label = mark[2] if label is None else label
            if start < length and (kept := marks.labels.get(label) if marks.labels else label):
                spans.append(Span(start, length, kept))
    if opened:
        raise HannerError(f"{quote(opened[-1][2])} is never closed")
    return Document("".join([*parts, marks.text(line[position:])]), tuple(sorted(set(spans))))


def _piped(line: str, notes: Notes) -> Marked:
    text, *items = line.split("|||")
    mentions = []
    for item in filter(str.strip, items):
        if not (match := _PIPED_SPAN.fullmatch(item)):
            raise HannerError(f"{quote(item)} is not a start, an end and a label")
        if int(match[1]) == int(match[2]) + 1:
            notes.repairs["empty spans dropped"] += 1
        else:
            mentions.append(Mention(*match.groups()))
    return Marked(text, mentions, Convention(inclusive=True))


def read_inline(lines: Lines, path: Path, options: CorpusOptions, notes: Notes) -> list[Document]:
    documents, records = [], []
    for number, line in lines.filled():
        with located(path, number):
            if notes.format == "pipes":
                records.append((f"{path}, line {number}", _piped(line, notes)))
            elif (document := _unmarked(line, _MARKS[notes.format])).text:
                documents.append(document)
    return documents + from_marked(records, notes, options.offsets)
