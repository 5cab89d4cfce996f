"""Unlabelled input: a text a line, or JSON lines with a `text` field."""

import io
from collections.abc import Iterator
from typing import Any

from hanner.errors import HannerError, quote, unknown
from hanner.reading import line_blocks, parse_json

TEXT_FORMATS = ("text", "jsonl")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


def record_of(line: str, name: str, number: int, field: str = "text") -> dict[str, Any]:
    if line.startswith("["):
        raise HannerError(f"{name}, line {number}: a JSON array; give one object a line")
    record = parse_json(line, name, number) if line.strip() else {field: ""}
    if not (isinstance(record, dict) and isinstance(record.get(field), str)):
        raise HannerError(f'{name}, line {number}: no "{field}" string in {quote(line)}')
    return record


def text_blocks(
    stream: io.BufferedIOBase, name: str, *, format: str | None = None, encoding: str | None = None
) -> Iterator[list[str]]:
    """Texts in the groups in which they arrive. A blank line is an empty text."""
    format = format or ("jsonl" if name.lower().endswith(JSON_SUFFIXES) else "text")
    if format not in TEXT_FORMATS:
        raise unknown("input format", format, TEXT_FORMATS)
    for lines in line_blocks(stream, name, encoding):
        yield [record_of(line, name, n)["text"] if format == "jsonl" else line for n, line in lines]
