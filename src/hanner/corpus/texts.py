"""Unlabelled input: a text a line, or JSON lines with a `text` field."""

import io
from collections.abc import Iterator
from itertools import chain
from typing import Any

from hanner.errors import HannerError, quote, unknown
from hanner.reading import MAX_LINE, Line, line_blocks, parse_json

TEXT_FORMATS = ("text", "jsonl")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


def record_of(line: str, name: str, number: int, field: str = "text") -> dict[str, Any]:
    if line.startswith("["):
        raise HannerError(f"{name}, line {number}: a JSON array; give one object a line")
    record = parse_json(line, name, number) if line.strip() else {field: ""}
    if not (isinstance(record, dict) and isinstance(record.get(field), str)):
        raise HannerError(f'{name}, line {number}: no "{field}" string in {quote(line)}')
    return record


def _paragraphs(blocks: Iterator[list[Line]], name: str) -> Iterator[list[Line]]:
    held: list[str] = []
    size = 0
    for lines in chain(blocks, [[(0, "")]]):
        finished = []
        for number, line in lines:
            if line.strip():
                held.append(line)
                if (size := size + len(line) + 1) > MAX_LINE:
                    raise HannerError(
                        f"{name}, line {number}: a paragraph over {MAX_LINE:,} characters"
                    )
            elif held:
                finished.append((number, "\n".join(held)))
                held, size = [], 0
        yield finished


def text_blocks(
    stream: io.BufferedIOBase,
    name: str,
    *,
    format: str | None = None,
    encoding: str | None = None,
    paragraphs: bool = False,
) -> Iterator[list[str]]:
    """Texts in the groups in which they arrive. A blank line is an empty text.

    With `paragraphs`, a plain text runs on to the next blank line instead.
    """
    format = format or ("jsonl" if name.lower().endswith(JSON_SUFFIXES) else "text")
    if format not in TEXT_FORMATS:
        raise unknown("input format", format, TEXT_FORMATS)
    blocks = line_blocks(stream, name, encoding)
    for lines in _paragraphs(blocks, name) if paragraphs and format == "text" else blocks:
        yield [record_of(line, name, n)["text"] if format == "jsonl" else line for n, line in lines]
