"""Pass every text in a file through a function, and write the file again in its own form."""

import codecs
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from hanner.errors import HannerError
from hanner.files.formats import FORMATS, format_of
from hanner.files.headings import SAMPLE_ROWS
from hanner.files.output.parquet import write_parquet
from hanner.files.output.sheets import write_xlsx
from hanner.files.reading import (
    BLOCK_BYTES,
    MAX_LINE,
    Reading,
    as_text,
    decoded_blocks,
    detect_encoding,
)
from hanner.files.sheets import Sheet
from hanner.files.tables import as_table
from hanner.files.tokens import Value, delimited_rows, json_tokens

PASSAGE = 8000
# In order of preference. A line end alone comes last, since it may lie inside a wrapped name.
_PASSAGE_ENDS = [re.compile(rf"(?s:.+){end}") for end in (r"\n\r?\n", "[。！？][\r\n]*", "[\r\n]")]
_NOT_IN_TITLES = str.maketrans("[]*?:/\\", "【】＊？：／＼")
_LONGEST_TITLE = 31
_ESCAPED_CHINESE = re.compile(r"(?<!\\)\\u[3-9fF]")


class Piece(NamedTuple):
    """A passage of text, a cell, a sheet's name, or a JSON key or value.

    `heading` is its column's, or its key. `column` counts a row's cells from 1.
    """

    text: str
    heading: str = ""
    column: int = 0
    is_number: bool = False


class Number(str):
    """A new text that is to be written as a number, where the format has those."""


Change = Callable[[Piece], str]


class Source(NamedTuple):
    """A file that can be read twice. One that cannot, such as a pipe, has a `copy`."""

    path: Path
    options: Reading
    copy: io.BufferedIOBase | None = None

    @property
    def format(self) -> str:
        return format_of(self.path, self.options.format) or "text"

    @property
    def written_format(self) -> str:
        """Documents come out as plain text."""
        return "text" if FORMATS[self.format].kind == "document" else self.format

    @property
    def written_suffix(self) -> str:
        is_same = self.written_format == self.format != "xlsx"
        return self.path.suffix if is_same else FORMATS[self.written_format].suffixes[0]

    @contextmanager
    def opened(self) -> Iterator[io.BufferedIOBase]:
        if self.copy:
            self.copy.seek(0)
            yield self.copy
        else:
            with self.path.open("rb") as stream:
                yield stream


def passages(blocks: Iterable[str]) -> Iterator[str]:
    """The same text in parts of some thousand characters, which end where sentences do."""
    held, size = list[str](), 0
    for block in blocks:
        start = 0
        while len(block) - start + size > PASSAGE and start < len(block):
            stop = start + PASSAGE
            cut = next(filter(None, (end.match(block, start, stop) for end in _PASSAGE_ENDS)), None)
            held.append(block[start : cut.end() if cut else stop])
            start, size = start + len(held[-1]), size + len(held[-1])
            if cut:
                yield "".join(held)
                held, size = [], 0
            elif size > MAX_LINE:
                raise HannerError(f"a text runs for over {MAX_LINE:,} characters without a break")
        held.append(block[start:])
        size += len(held[-1])
    if size:
        yield "".join(held)


def _changed_text(piece: Piece, change: Change) -> str:
    if len(piece.text) > PASSAGE:
        return "".join(change(piece._replace(text=part)) for part in passages([piece.text]))
    return piece.text and change(piece)


def _changed(value: Any, change: Change, heading: str = "", column: int = 0) -> Any:
    """A number or a date that does not change keeps its type."""
    if isinstance(value, HannerError):
        raise value
    if isinstance(value, list):
        return [_changed(item, change, heading, column) for item in value]
    if isinstance(value, dict):
        changed: dict[str, Any] = {}
        for key, item in value.items():
            name = str(_changed(key, change))
            while name in changed:
                name += "_"
            changed[name] = _changed(item, change, f"{heading}/{key}" if heading else key)
        return changed
    if value is None or isinstance(value, bool) or value == "":
        return value
    text = str(value) if isinstance(value, str) else as_text(value)
    new = _changed_text(Piece(text, heading, column, isinstance(value, int | float)), change)
    return value if new == text else json.loads(new) if isinstance(new, Number) else new


def _rows(sheet: Sheet, options: Reading, change: Change) -> Iterator[list[Any]]:
    head = list(islice(sheet.rows, 2 * SAMPLE_ROWS + (options.header or 0)))
    header = as_table(sheet._replace(rows=iter(head)), options).header
    headings: list[str] = []
    for _, cells in chain(head, sheet.rows):
        if isinstance(cells, HannerError):
            raise cells
        pairs = enumerate(zip(cells, chain(headings, repeat("")), strict=False), 1)
        yield [_changed(cell, change, heading, column) for column, (cell, heading) in pairs]
        headings = list(map(str, header)) if cells is header else headings


def _json(blocks: Iterator[str], name: str, change: Change) -> Iterator[str]:
    head = next(blocks, "")
    escapes = head.isascii() and bool(_ESCAPED_CHINESE.search(head))
    for token in json_tokens(chain([head], blocks), name):
        yield token if isinstance(token, str) else _json_value(token, change, escapes=escapes)


def _json_value(value: Value, change: Change, *, escapes: bool) -> str:
    new = _changed_text(Piece(value.text, value.path, value.column, value.is_number), change)
    if new == value.text:
        return value.typed
    if value.siblings is not None:  # asterisks may make two keys alike
        while value.siblings.setdefault(new, value.text) != value.text:
            new = f"{new}_{len(value.siblings)}"
    elif isinstance(new, Number):
        return new
    return value.retyped(new, escapes=escapes)


def _delimited(source: Source, change: Change) -> Iterator[str]:
    name, options = str(source.path), source.options
    with source.opened() as stream:
        sheet = next(FORMATS[source.format].read(stream, name, options))
        header = [cell.strip() for cell in as_table(sheet, options).header]
    with source.opened() as stream:
        blocks, headings = decoded_blocks(stream, name, options.encoding), list[str]()
        for row in delimited_rows(blocks, name, sheet.delimiter):
            pairs = enumerate(zip(row, chain(headings, repeat("")), strict=False), 1)
            yield "".join(
                cell.retyped(_changed_text(Piece(cell.text, heading, n), change), sheet.delimiter)
                for n, (cell, heading) in pairs
            )
            if not headings and [cell.text.strip() for cell in row] == header:
                headings = header


def _parts(source: Source, change: Change) -> Iterator[Any]:
    """A workbook's titles, each with its changed rows, or else the strings of the changed file."""
    name, format, options = str(source.path), FORMATS[source.format], source.options
    if format.kind == "table" and not format.is_binary:
        yield from _delimited(source, change)
        return
    with source.opened() as stream:
        if format.kind == "table":
            for sheet in format.read(stream, name, options):
                title = str(_changed(sheet.title, change)).translate(_NOT_IN_TITLES)
                yield title[:_LONGEST_TITLE], _rows(sheet, options, change)
        elif format.kind == "json":
            yield from _json(decoded_blocks(stream, name, options.encoding), name, change)
        else:
            if format.kind == "document":
                blocks = iter([format.read(stream, name, replace(options, rows=True)).text + "\n"])
            else:
                blocks = decoded_blocks(stream, name, options.encoding)
            yield from (change(Piece(passage)) for passage in passages(blocks))


def pieces(source: Source) -> Iterator[Piece]:
    """All that `rewrite` would pass to its function, in the same order. No piece is empty."""
    seen: list[Piece] = []

    def note(piece: Piece) -> str:
        seen.append(piece)
        return piece.text

    for part in _parts(source, note):
        for _ in [part] if isinstance(part, str) else part[1]:
            yield from seen
            seen.clear()
    yield from seen


def _byte_order_mark(source: Source) -> str:
    """As the file has it. Excel also needs one on a table that was not UTF-8 before."""
    kind = FORMATS[source.format].kind
    with source.opened() as stream:
        head = stream.read(BLOCK_BYTES)
    encoding = "utf-8" if kind != "table" else source.options.encoding or detect_encoding(head)
    is_marked = head.startswith(codecs.BOM_UTF8) and kind != "document"
    is_marked |= not encoding.lower().startswith(("utf-8", "utf8", "ascii"))
    return "\ufeff" * is_marked


def rewrite(source: Source, change: Change, out: TextIO) -> None:
    """Only what went through `change` is written: no comment, link, property or hidden cell."""
    parts = _parts(source, change)
    if source.format == "xlsx":
        write_xlsx(parts, out.buffer)
    elif source.format == "parquet":
        for _, rows in parts:
            write_parquet(rows, out.buffer)
    else:
        out.write(_byte_order_mark(source))
        out.writelines(parts)
