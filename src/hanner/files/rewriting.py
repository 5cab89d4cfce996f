"""Pass every text in a file through a function, and write the file again in its own form."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from hanner.errors import HannerError
from hanner.files.formats import FORMATS, format_of
from hanner.files.headings import SAMPLE_ROWS
from hanner.files.json_records import json_values
from hanner.files.output.records import as_text, json_line
from hanner.files.output.sheets import write_xlsx
from hanner.files.reading import MAX_LINE, Reading, decoded_blocks
from hanner.files.sheets import Sheet
from hanner.files.tables import as_table


class Piece(NamedTuple):
    """A line, a cell, a JSON key or value, or a document. `heading` is its column's, or its key."""

    text: str
    heading: str = ""


Change = Callable[[Piece], str]


def _changed(value: Any, heading: str, change: Change) -> Any:
    """A number or a date that does not change keeps its type."""
    if isinstance(value, HannerError):
        raise value
    if isinstance(value, list):
        return [_changed(item, heading, change) for item in value]
    if isinstance(value, dict):
        changed: dict[str, Any] = {}
        for key, item in value.items():
            name = _changed(key, "", change)
            while name in changed:
                name += "_"
            changed[name] = _changed(item, key, change)
        return changed
    if value is None or isinstance(value, bool) or value == "":
        return value
    text = value if isinstance(value, str) else as_text(value)
    return value if (new := change(Piece(text, heading))) == text else new


def _rows(sheet: Sheet, options: Reading, change: Change) -> Iterator[list[Any]]:
    head = list(islice(sheet.rows, 2 * SAMPLE_ROWS + (options.header or 0)))
    header = as_table(sheet._replace(rows=iter(head)), options).header
    headings: list[Any] = []
    for _, cells in chain(head, sheet.rows):
        if isinstance(cells, HannerError):
            raise cells
        pairs = zip(cells, chain(headings, [""] * len(cells)), strict=False)
        yield [_changed(cell, str(heading), change) for cell, heading in pairs]
        headings = header if cells is header else headings


def _lines(stream: io.BufferedIOBase, name: str, options: Reading) -> Iterator[tuple[str, str]]:
    """Each line, or each paragraph, and the line ends after it exactly as they are."""
    ends = r"((?:\r?\n[^\S\r\n]*)+\r?\n)" if options.paragraphs else r"([\r\n]+)"
    rest = ""
    for block in decoded_blocks(stream, name, options.encoding):
        *parts, rest = [rest + block] if options.whole else re.split(ends, rest + block)
        if len(rest) > MAX_LINE:
            raise HannerError(f"{name} has a text of over {MAX_LINE:,} characters")
        yield from zip(parts[::2], parts[1::2], strict=True)
    yield rest, ""


def _parts(path: Path, options: Reading, change: Change) -> Iterator[Any]:
    """A table's sheets, each with its changed rows, or else the strings of the changed file."""
    name, format = str(path), FORMATS[format_of(path, options.format) or "text"]
    with path.open("rb") as stream:
        if format.kind == "table":
            for sheet in format.read(stream, name, options):
                title = re.sub(r"[\[\]*?:/\\]", "_", _changed(sheet.title, "", change))[:31]
                yield sheet._replace(title=title), _rows(sheet, options, change)
        elif format.kind == "json":
            for number, value in chain.from_iterable(json_values(stream, name, options.encoding)):
                value = _changed(value, "", change)
                if not number:
                    yield json.dumps(value, ensure_ascii=False, indent=2) + "\n"
                else:
                    yield "\n" if value == "" else json_line(value)
        elif format.kind == "document":
            yield _changed(format.read(stream, name, options).text, "", change) + "\n"
        else:
            for text, end in _lines(stream, name, options):
                yield _changed(text, "", change) + end


def pieces(path: Path, options: Reading) -> Iterator[Piece]:
    """All that `rewrite` would pass to its function, in the same order. No piece is empty."""
    seen: list[Piece] = []

    def note(piece: Piece) -> str:
        seen.append(piece)
        return piece.text

    for part in _parts(path, options, note):
        for _ in [part] if isinstance(part, str) else part[1]:
            yield from seen
            seen.clear()
    yield from seen


def written_suffix(path: Path, options: Reading) -> str:
    """Documents come out as plain text, and Parquet as CSV."""
    format = format_of(path, options.format) or "text"
    changed = {"parquet": ".csv", "xlsx": ".xlsx"}.get(format, path.suffix)
    return ".txt" if FORMATS[format].kind == "document" else changed


def rewrite(path: Path, options: Reading, change: Change, out: TextIO) -> None:
    """Only what went through `change` is written: no comment, link, property or hidden cell."""
    parts = _parts(path, options, change)
    if format_of(path, options.format) == "xlsx":
        write_xlsx(((sheet.title, rows) for sheet, rows in parts), out.buffer)
        return
    for part in parts:
        if isinstance(part, str):
            out.write(part)
        else:
            out.write("\ufeff")  # for Excel
            csv.writer(out, delimiter=part[0].delimiter or ",").writerows(part[1])
