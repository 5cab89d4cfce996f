"""Unlabelled input: a text a line, JSON records, or a table."""

import io
import json
import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from hanner.errors import HannerError, quote, unknown
from hanner.files.headings import SAMPLE_ROWS, is_header, table_records, text_column
from hanner.files.reading import (
    MAX_LINE,
    UNDECODED,
    Line,
    line_blocks,
    located,
    parse_json,
    undecodable,
)
from hanner.files.tables import TABLE_FORMATS, table_format

logger = logging.getLogger(__name__)

TEXT_FORMATS = ("text", "jsonl", *TABLE_FORMATS)
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_BLOCK_ROWS = 1000
_FAULTS_SHOWN = 20


class Row(NamedTuple):
    """A text, its record's other fields, and its own field's name. A plain line has neither."""

    text: str
    fields: Mapping[str, Any] | None = None
    column: str = "text"
    is_table: bool = False


Block = list[Row | HannerError]


@dataclass(frozen=True, kw_only=True)
class TextOptions:
    """With `paragraphs`, a plain text runs on to the next blank line."""

    format: str | None = None
    encoding: str | None = None
    column: str | None = None
    paragraphs: bool = False


def _paragraphs(blocks: Iterator[list[Line]], name: str) -> Iterator[list[Line]]:
    held: list[str] = []
    size = 0
    for lines in chain(blocks, [[(0, "")]]):
        finished = []
        for number, line in lines:
            if line.strip():
                held.append(line)
                last = number
                if (size := size + len(line) + 1) > MAX_LINE:
                    raise HannerError(
                        f"{name}, line {number}: a paragraph over {MAX_LINE:,} characters"
                    )
            elif held:
                finished.append((last, "\n".join(held)))
                held, size = [], 0
        yield finished


def _plain_rows(blocks: Iterator[list[Line]], name: str, options: TextOptions) -> Iterator[Block]:
    for lines in _paragraphs(blocks, name) if options.paragraphs else blocks:
        first = lines[0][1] if lines and lines[0][0] == 1 and not options.format else ""
        if first.startswith('{"') or is_header(re.split('[\t,;"]', first[:1000])):
            kind = "jsonl" if first[0] == "{" else "csv"
            logger.warning("%s is read as a text a line; did you mean --format %s?", name, kind)
        yield [
            undecodable(f"{name}, line {number}") if UNDECODED in line else Row(line)
            for number, line in lines
        ]


def _parsed(text: str, name: str, number: int) -> Any:
    if UNDECODED in text:
        return undecodable(f"{name}, line {number + text.count(chr(10), 0, text.index(UNDECODED))}")
    try:
        return parse_json(text.lstrip("\ufeff"), name, number) if text.strip() else ""
    except HannerError as error:
        return error


def _json_values(blocks: Iterator[list[Line]], name: str) -> Iterator[list[tuple[str, Any]]]:
    """JSON lines as they arrive, or the items of one array."""
    head = next(blocks, [])
    first = next((line.strip() for _, line in head if line.strip()), "")
    if first.startswith("[") or first == "{":
        value = _parsed("\n".join(line for _, line in chain(head, *blocks)), name, 1)
        items = enumerate(value if isinstance(value, list) else [value], 1)
        yield from _in_blocks((f"{name}, record {index}", item) for index, item in items)
    else:
        for lines in chain([head], blocks):
            yield [(f"{name}, line {n}", _parsed(line, name, n)) for n, line in lines]


def _in_blocks(records: Iterator[tuple[str, Any]]) -> Iterator[list[tuple[str, Any]]]:
    return iter(lambda: list(islice(records, _BLOCK_ROWS)), [])


def task_data(record: Any) -> Any:
    """A Label Studio task keeps the user's fields under `data`. Any other record stays as it is."""
    if isinstance(record, dict) and isinstance(record.get("data"), dict) and "text" not in record:
        tools = ("data", "annotations", "completions", "predictions", "drafts")
        return {key: value for key, value in record.items() if key not in tools} | record["data"]
    return record


def row_of(record: Any, column: str, *, is_table: bool = False) -> Row:
    if isinstance(record, str):
        return Row(record, {}, column)
    text = record.get(column) if isinstance(record, dict) else None
    if is_table and not isinstance(text, list | dict):
        text = "" if text is None else str(text)
    if isinstance(text, list) and all(isinstance(token, str) for token in text):
        text = "".join(text)
    if not isinstance(text, str):
        name = json.dumps(column, ensure_ascii=not column.isprintable())
        raise HannerError(f"no {name} string in {quote(record)}")
    return Row(
        text, {key: value for key, value in record.items() if key != column}, column, is_table
    )


def _rows(
    blocks: Iterable[list[tuple[str, Any]]], name: str, wanted: str | None, *, is_table: bool
) -> Iterator[Block]:
    column = None

    def row(place: str, record: Any) -> Row | HannerError:
        if isinstance(record, HannerError):
            return record
        try:
            return row_of(record, column or wanted or "text", is_table=is_table)
        except HannerError as error:
            return HannerError(f"{place}: {error}")

    for block in blocks:
        block = [(p, r if is_table or _has(r, wanted) else task_data(r)) for p, r in block]
        if not column and (sample := [r for _, r in block if isinstance(r, dict)][:SAMPLE_ROWS]):
            with located(name):
                column = _tokens_key(sample[0], wanted) or text_column(sample, wanted)
            if wanted is None and column != "text":
                logger.info("%s: the text is %s", name, quote(column))
        yield [row(*placed) for placed in block]


def _has(record: Any, key: str | None) -> bool:
    return isinstance(record, dict) and key in record


def _tokens_key(record: dict[str, Any], wanted: str | None) -> str | None:
    keys = () if wanted or "text" in record else ("tokens", "words")
    return next((key for key in keys if isinstance(record.get(key), list)), None)


def text_blocks(stream: io.BufferedIOBase, name: str, options: TextOptions) -> Iterator[Block]:
    """Rows and faults, in the groups in which they arrive. A blank line is an empty text."""
    format = options.format or table_format(name)
    format = format or ("jsonl" if name.lower().endswith(JSON_SUFFIXES) else None)
    if format is None and options.column is not None:
        start = stream.peek(64)[:64] if isinstance(stream, io.BufferedReader) else b""
        format = "jsonl" if start.lstrip(b"\xef\xbb\xbf \r\n")[:1] in (b"{", b"[") else "csv"
    if format not in (None, *TEXT_FORMATS):
        raise unknown("input format", format, TEXT_FORMATS)
    if format in TABLE_FORMATS:
        records = table_records(stream, name, format, options.encoding, options.column)
        return _rows(_in_blocks(records), name, options.column, is_table=True)
    blocks = line_blocks(stream, name, options.encoding, lenient=True)
    if format == "jsonl":
        return _rows(_json_values(blocks, name), name, options.column, is_table=False)
    return _plain_rows(blocks, name, options)


def without_faults(blocks: Iterable[Block], *, skip: bool = False) -> Iterator[list[Row]]:
    """Stop at the first fault, after every row before it. With `skip`, report it and go on."""
    skipped = 0
    for block in blocks:
        rows: list[Row] = []
        for row in block:
            if isinstance(row, Row):
                rows.append(row)
            elif not skip:
                yield rows
                raise row
            elif (skipped := skipped + 1) <= _FAULTS_SHOWN:
                logger.warning("skipped %s", row)
        yield rows
    if skipped:
        logger.warning("bad records skipped: %d", skipped)
