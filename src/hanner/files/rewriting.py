"""Pass every text in a file through a function, and write the file again in its own form."""

import codecs
import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from hanner.errors import HannerError
from hanner.files.formats import FORMATS, format_of
from hanner.files.headings import SAMPLE_ROWS
from hanner.files.json_records import json_values
from hanner.files.output.parquet import write_parquet
from hanner.files.output.records import json_line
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

PASSAGE = 8000
# In order of preference. A line end alone comes last, since it may lie inside a wrapped name.
_PASSAGE_ENDS = [re.compile(rf"(?s:.+){end}") for end in (r"\n\r?\n", "[。！？][\r\n]*", "[\r\n]")]
_NOT_IN_TITLES = str.maketrans("[]*?:/\\", "【】＊？：／＼")
_LONGEST_TITLE = 31


class Piece(NamedTuple):
    """A passage of text, a cell, a sheet's name, or a JSON key or value.

    `heading` is its column's, or its key. `column` counts a row's cells from 1.
    """

    text: str
    heading: str = ""
    column: int = 0
    is_number: bool = False


Change = Callable[[Piece], str | int | float]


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
    if len(text) > PASSAGE:
        return "".join(str(change(Piece(part, heading, column))) for part in passages([text]))
    new = change(Piece(text, heading, column, isinstance(value, int | float)))
    return value if new == text else new


def _rows(sheet: Sheet, options: Reading, change: Change) -> Iterator[list[Any]]:
    head = list(islice(sheet.rows, 2 * SAMPLE_ROWS + (options.header or 0)))
    header = as_table(sheet._replace(rows=iter(head)), options).header
    headings: list[str] = []
    for _, cells in chain(head, sheet.rows):
        if isinstance(cells, HannerError):
            raise cells
        pairs = enumerate(zip(cells, chain(headings, [""] * len(cells)), strict=False), 1)
        yield [_changed(cell, change, heading, column) for column, (cell, heading) in pairs]
        headings = list(map(str, header)) if cells is header else headings


def _parts(source: Source, change: Change) -> Iterator[Any]:
    """A table's sheets, each with its changed rows, or else the strings of the changed file."""
    name, format, options = str(source.path), FORMATS[source.format], source.options
    with source.opened() as stream:
        if format.kind == "table":
            for sheet in format.read(stream, name, options):
                title = str(_changed(sheet.title, change)).translate(_NOT_IN_TITLES)
                yield sheet._replace(title=title[:_LONGEST_TITLE]), _rows(sheet, options, change)
        elif format.kind == "json":
            for number, value in chain.from_iterable(json_values(stream, name, options.encoding)):
                value = _changed(value, change)
                if not number:
                    yield json.dumps(value, ensure_ascii=False, indent=2) + "\n"
                else:
                    yield "\n" if value == "" else json_line(value)
        else:
            if format.kind == "document":
                blocks = iter([format.read(stream, name, options).text + "\n"])
            else:
                blocks = decoded_blocks(stream, name, options.encoding)
            yield from (str(change(Piece(passage))) for passage in passages(blocks))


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


def _mark_and_line_end(source: Source) -> tuple[str, str]:
    """As the file has them. Excel needs a byte-order mark on a table that was not UTF-8 before."""
    kind = FORMATS[source.format].kind
    with source.opened() as stream:
        head = stream.read(BLOCK_BYTES)
    encoding = "utf-8" if kind != "table" else source.options.encoding or detect_encoding(head)
    is_marked = head.startswith(codecs.BOM_UTF8) and kind != "document"
    is_marked |= not encoding.lower().startswith(("utf-8", "utf8", "ascii"))
    is_bare = b"\n" in head and not head.partition(b"\n")[0].endswith((b"\r", b"\r\0"))
    return "\ufeff" * is_marked, "\n" if is_bare else "\r\n"


def rewrite(source: Source, change: Change, out: TextIO) -> None:
    """Only what went through `change` is written: no comment, link, property or hidden cell."""
    parts = _parts(source, change)
    if source.format == "xlsx":
        write_xlsx(((sheet.title, rows) for sheet, rows in parts), out.buffer)
        return
    if source.format == "parquet":
        for _, rows in parts:
            write_parquet(rows, out.buffer)
        return
    mark, end = _mark_and_line_end(source)
    out.write(mark)
    for part in parts:
        if isinstance(part, str):
            out.write(part)
        else:
            csv.writer(out, delimiter=part[0].delimiter or ",", lineterminator=end).writerows(
                part[1]
            )
