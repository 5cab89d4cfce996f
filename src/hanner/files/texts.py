"""Texts to tag, from the records of any files."""

import io
import json
import logging
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple, cast

from hanner.errors import HannerError, quote
from hanner.files.formats import FORMATS, files_under, format_of, records
from hanner.files.headings import text_column
from hanner.files.json_records import TOKENS, is_pair, task_data
from hanner.files.reading import Placed, Reading, as_text, located
from hanner.files.sheets import Formula

logger = logging.getLogger(__name__)

STANDARD_INPUT = Path("-")
_FAULTS_SHOWN = 20


class Row(NamedTuple):
    """A text, its record's other fields, and its own field's name. A plain line has neither.

    If `is_shown`, a table of entities has the text under that name. `pages` are the offsets at
    which a PDF's text turns to a page, each with that page's number. A text that `is_whole` is
    all of its file.
    """

    text: str
    fields: Mapping[str, Any] | None = None
    column: str = "text"
    is_shown: bool = False
    pages: Sequence[tuple[int, int]] = ()
    is_whole: bool = False
    file: str | None = None
    today: date | None = None


Block = list[Row | HannerError]


def _flat(record: Mapping[str, Any]) -> dict[str, Any]:
    """With the fields of inner objects under names such as post.body."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        inner = _flat(value).items() if isinstance(value, dict) else ()
        flat |= {f"{key}.{name}": item for name, item in inner} or {key: value}
    return flat


def row_of(record: Any, column: str, *, is_table: bool = False) -> Row:
    if isinstance(record, str):
        return Row(record, {}, column)
    if is_pair(record):
        return Row(record[0], record[1], column)
    if isinstance(record, dict) and column not in record:
        record = _flat(record)
    text = record.get(column) if isinstance(record, dict) else None
    if isinstance(text, Formula):
        raise HannerError("the text is a formula with no saved value; open the file and save it")
    if is_table and not isinstance(text, list | dict):
        text = "" if text is None else as_text(text)
    if isinstance(text, list) and all(isinstance(token, str) for token in text):
        text = "".join(text)
    if not isinstance(text, str):
        name = json.dumps(column, ensure_ascii=not column.isprintable())
        raise HannerError(f"no {name} string in {quote(record)}")
    fields = dict(record)
    fields.pop(column, None)
    return Row(text, fields, column, is_table)


def _column(sample: list[dict[str, Any]], wanted: str | None) -> str:
    """Inner objects are searched only if the records' own fields do not settle it."""
    for key in () if wanted or "text" in sample[0] else TOKENS:
        if isinstance(sample[0].get(key), list):
            return key
    with suppress(HannerError):
        column = text_column(sample, wanted)
        if not any(isinstance(record.get(column), dict) for record in sample):
            return column
    return text_column(list(map(_flat, sample)), wanted)


def record_rows(
    blocks: Iterable[list[Placed]], name: str, wanted: str | None, *, is_table: bool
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
        if not is_table and wanted != "data":
            block = [(p, r if type(r) is dict and wanted in r else task_data(r)) for p, r in block]
        if not column and (sample := [r for _, r in block if isinstance(r, dict)]):
            with located(name):
                column = _column(sample, wanted)
            if wanted is None and column != "text":
                logger.info("%s: the text is %s", name, quote(column))
        yield [row(*placed) for placed in block]


def text_blocks(stream: io.BufferedIOBase, name: str, options: Reading) -> Iterator[Block]:
    """Rows and faults, in the groups in which they arrive. A blank line is an empty text."""
    format = format_of(name, options.format) or "text"
    if format == "text" and options.column is not None and not options.format:
        start = stream.peek(64)[:64] if isinstance(stream, io.BufferedReader) else b""
        format = "jsonl" if start.lstrip(b"\xef\xbb\xbf \r\n")[:1] in (b"{", b"[") else "csv"
    kind, blocks = FORMATS[format].kind, records(stream, name, format, options)
    if kind in ("json", "table"):
        return record_rows(blocks, name, options.column, is_table=kind == "table")
    if kind == "text" and not options.whole:
        return ([Row(r) if isinstance(r, str) else r for _, r in block] for block in blocks)
    return ([_whole(record, name) for _, record in block] for block in blocks)


def _whole(record: Any, name: str) -> Row | HannerError:
    if isinstance(record, HannerError):
        return record
    text, pages = (record, ()) if isinstance(record, str) else record
    return Row(text, None, "sentence", is_shown=True, pages=pages, is_whole=True, file=name)


def _file_blocks(path: Path, options: Reading) -> Iterator[Block]:
    if path == STANDARD_INPUT:
        yield from text_blocks(cast(io.BufferedIOBase, sys.stdin.buffer), "standard input", options)
    else:
        with path.open("rb") as stream:
            yield from text_blocks(stream, str(path), options)


class Inputs:
    """Files and folders of texts. Unless there is just one file, each row names its own."""

    def __init__(self, paths: Sequence[Path], options: Reading) -> None:
        found = (files_under(path) if path.is_dir() else [path] for path in paths)
        self.files = list(dict.fromkeys(file for files in found for file in files))
        self._options, self._is_one = options, len(paths) == 1 and not paths[0].is_dir()
        for file in set(self.files) - {STANDARD_INPUT}:
            file.stat()  # a mistyped name should not wait for the files before it

    def blocks(self) -> Iterator[Block]:
        if self._is_one:
            yield from _file_blocks(self.files[0], self._options)
            return
        for file in self.files:
            name, options = str(file), self._options
            try:
                if format_of(file, options.format) == "text":  # --column is for the tables
                    options = replace(options, column=None)
                for block in _file_blocks(file, options):
                    yield [r._replace(file=name) if isinstance(r, Row) else r for r in block]
            except HannerError as error:
                yield [error]
            except OSError as error:
                yield [HannerError(f"{name}: {error.strerror}")]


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
