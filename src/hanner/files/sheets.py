"""CSV, TSV, XLSX and Parquet files as rows of cells, with titles and headers among them."""

import csv
import io
import logging
import math
import re
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import IO, Any, NamedTuple
from xml.etree.ElementTree import iterparse

from hanner.errors import HannerError, needs, quote, unknown
from hanner.files.headings import TEXT_HEADINGS, named
from hanner.files.reading import (
    DAMAGED,
    MAX_LINE,
    UNDECODED,
    Line,
    Reading,
    line_blocks,
    located,
    office_archive,
    seekable,
    undecodable,
)

logger = logging.getLogger(__name__)

MAX_WORKBOOK_BYTES = 2_000_000_000
_SAMPLE_LINES = 200

Cells = tuple[int, list[Any] | HannerError]
"""A row's number, and its cells or what is wrong with it."""


class Sheet(NamedTuple):
    """A row's place is `place`, a space and its number. Only a workbook's sheets have a `title`."""

    place: str
    rows: Iterator[Cells]
    title: str = ""
    delimiter: str = ""
    header: int | None = None
    """The number of the header row, where the format itself says so."""


class Formula(str):
    """A formula that has no saved value, as it was typed."""


def _dialect(lines: list[str], marks: str) -> tuple[str, int]:
    """The mark that gives the largest share of rows one width, and that width.

    The first mark wins a tie.
    """

    def evidence(mark: str) -> tuple[float, int]:
        widths = [len(row) for row in csv.reader(lines, delimiter=mark) if row]
        width, count = (Counter(n for n in widths if n > 1).most_common(1) or [(1, 0)])[0]
        is_rare = 4 * sum(n > 1 for n in widths) < len(widths) and (width < 4 or count == 1)
        is_stray = not count or is_rare or (count == 1 and mark != marks[0] and widths[0] == 1)
        return (0, 1) if is_stray else (count / len(widths), width)

    best = max(marks, key=lambda mark: evidence(mark)[0])
    return best, evidence(best)[1]


def _delimited(
    head: deque[Line], lines: Iterator[Line], name: str, parse: Callable[..., Any], width: int
) -> Iterator[Cells]:
    taken: list[Line] = []

    def noted() -> Iterator[str]:
        while line := head.popleft() if head else next(lines, None):
            taken.append(line)
            yield line[1] + "\n"

    reader, reread_to, is_told = parse(noted()), 0, False
    delimiter = reader.dialect.delimiter
    while True:
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            (number, line), last = taken[0], taken[-1][0]
            # Not every program doubles a quote, so a cell may simply start with one.
            if number == last and "end of data" not in str(error):
                cells = line.split(delimiter)
            else:
                cause = f"{name}, line {number}: a quote is not closed by line {last}"
                yield number, HannerError(cause)
                if last > reread_to:  # the rows that it swallowed are good; read each twice at most
                    reread_to = last
                    head.extendleft(reversed(taken[1:]))
                    reader = parse(noted())
                continue
        number = taken[0][0]
        if taken[1:] and not is_told and _are_rows(taken, delimiter, width):
            is_told = True
            logger.warning(
                "%s, lines %d to %d: quotes make one row of what looks like several; "
                "if they are part of the texts, double them or save the table as .xlsx",
                *(name, number, taken[-1][0]),
            )
        if any(UNDECODED in line for _, line in taken):
            yield number, undecodable(f"{name}, line {number}")
        else:
            yield number, cells if width > 1 else [delimiter.join(cells)]


def _are_rows(lines: list[Line], delimiter: str, width: int) -> bool:
    return width > 1 and all(line.count(delimiter) == width - 1 for _, line in lines)


def delimited_sheets(
    stream: io.BufferedIOBase, name: str, options: Reading, *, marks: str
) -> Iterator[Sheet]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    lines = chain.from_iterable(line_blocks(stream, name, options.encoding, lenient=True))
    head = deque(islice(lines, _SAMPLE_LINES))
    if stated := head and re.fullmatch(r'"?sep=(.)"?[,;\t]*', head[0][1].strip(" ")):
        head.popleft()
        marks = stated[1]
    sample = [line + "\n" for _, line in head if line.strip()]
    delimiter, width = _dialect(sample, marks)
    first = sample[0].strip() if sample else ""
    is_heading = named([first], [*TEXT_HEADINGS, options.column or "text"])
    if is_heading or (first.endswith("。") and delimiter not in first):
        width = 1  # under a lone heading or sentence, every comma belongs to a text
    is_spaced = width > 1 and first.count(delimiter) == first.count(f"{delimiter} ") > 0
    parse = partial(csv.reader, delimiter=delimiter, strict=True, skipinitialspace=is_spaced)
    rows = _delimited(head, lines, name, parse, width)
    yield Sheet(f"{name}, line", rows, delimiter=delimiter)


class _Layout(NamedTuple):
    """What openpyxl's streaming reader leaves out. Rows and columns count from 1."""

    hidden_rows: set[int]
    hidden_columns: set[int]
    merged_to: dict[tuple[int, int], int]
    unsaved: dict[tuple[int, int], Formula]


def _layout(source: IO[bytes], unsaved: set[str]) -> _Layout:
    """`unsaved` are the values that a formula has if nothing has worked it out."""
    from openpyxl.utils.cell import coordinate_to_tuple

    layout, row = _Layout(set(), set(), {}, {}), 0
    for _, node in iterparse(source):
        tag = node.tag.rpartition("}")[2]
        if tag == "c" and len(node) and node[0].tag.endswith("}f") and node.get("t") != "str":
            if node.findtext("{*}v", "") in unsaved and (cell := node.get("r")):
                layout.unsaved[coordinate_to_tuple(cell)] = Formula(f"={node[0].text or ''}")
        elif tag == "row":
            row = int(node.get("r", row + 1))
            if node.get("hidden") in ("1", "true"):
                layout.hidden_rows.add(row)
            node.clear()
        elif tag == "col" and node.get("hidden") in ("1", "true"):
            layout.hidden_columns.update(
                range(int(node.attrib["min"]), int(node.attrib["max"]) + 1)
            )
        elif tag == "mergeCell":
            corners = list(map(coordinate_to_tuple, node.attrib["ref"].split(":")))
            layout.merged_to[corners[0]] = corners[-1][0]
    return layout


def _shown(cell: Any) -> Any:
    if isinstance(cell.value, str):  # a workbook spells control characters in this way
        return re.sub("_x(00[01][0-9A-F])_", lambda found: chr(int(found[1], 16)), cell.value)
    if type(cell.value) is int and re.fullmatch("00+", cell.number_format or ""):
        return str(cell.value).zfill(len(cell.number_format))
    return "" if cell.value is None else cell.value


def _worksheet(sheet: Any, name: str, unsaved: set[str], *, hidden: bool) -> Iterator[Cells]:
    sheet.reset_dimensions()  # some programs state them wrongly
    try:
        with sheet._get_source() as source:
            layout = _layout(source, unsaved)
        if layout.unsaved:
            logger.warning(
                "%s: formulas with no saved value are read as they were typed: %d; "
                "open the file in a spreadsheet and save it again",
                *(name, len(layout.unsaved)),
            )
        told: set[str] = set()
        merged: dict[int, tuple[int, Any]] = {}
        for number, row in enumerate(sheet.rows, 1):
            cells = [layout.unsaved.get((number, n)) or _shown(c) for n, c in enumerate(row, 1)]
            merged = {n: held for n, held in merged.items() if held[0] >= number}
            for column, (_, value) in merged.items():
                cells += [""] * (column - len(cells))
                cells[column - 1] = value
            for column, value in enumerate(cells if layout.merged_to else (), 1):
                if last := layout.merged_to.get((number, column)):
                    merged[column] = last, value
            is_seen = number not in layout.hidden_rows
            seen = [c for n, c in enumerate(cells, 1) if is_seen and n not in layout.hidden_columns]
            what = "columns" if is_seen else "rows"
            if what not in told and len(cells) - cells.count("") > len(seen) - seen.count(""):
                told.add(what)
                outcome = "read too" if hidden else "left out; --hidden reads them"
                logger.warning("%s has hidden %s, which are %s", name, what, outcome)
            if hidden or is_seen:
                yield number, cells if hidden else seen
    except DAMAGED:
        raise HannerError(f"{name} is damaged") from None


def workbook_sheets(stream: io.BufferedIOBase, name: str, options: Reading) -> Iterator[Sheet]:
    """The visible sheets, or the one that is named. A merged cell's value is on all its rows."""
    import openpyxl

    archive = office_archive(stream := seekable(stream), name, "XLSX", MAX_WORKBOOK_BYTES)
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which we do not read
    try:
        sheets: Any = openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets
        # XlsxWriter saves 0 for every formula, and asks the spreadsheet to work them out.
        parts = map(archive.read, {"xl/workbook.xml"} & {*archive.namelist()})
        unsaved = {"", "0"} if any(b'fullCalcOnLoad="1"' in part for part in parts) else {""}
    except DAMAGED:
        raise HannerError(f"{name} is damaged, or is not XLSX at all") from None
    if options.sheet is not None and options.sheet not in (titles := [s.title for s in sheets]):
        with located(name):
            raise unknown("sheet", options.sheet, titles)
    for number, sheet in enumerate(sheets, 1):
        is_seen = options.hidden or sheet.sheet_state == "visible"
        if sheet.title == options.sheet or (options.sheet is None and is_seen):
            place = f"{name}, sheet {quote(sheet.title)}" if sheets[1:] else name
            rows = _worksheet(sheet, place, unsaved, hidden=options.hidden)
            yield Sheet(f"{place}, row", rows, sheet.title)
        elif options.sheet is None:
            logger.warning(
                "%s: sheet %d is hidden, and is left out; --hidden reads it", name, number
            )


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return None if isinstance(value, float) and not math.isfinite(value) else value


def parquet_sheets(stream: io.BufferedIOBase, name: str, options: Reading) -> Iterator[Sheet]:
    with needs("parquet"):
        import pyarrow as pa
        import pyarrow.parquet as pq

    def rows() -> Iterator[Cells]:
        try:
            file = pq.ParquetFile(seekable(stream))
            yield 0, file.schema_arrow.names
            records = chain.from_iterable(batch.to_pylist() for batch in file.iter_batches(1000))
            yield from enumerate((_plain(list(record.values())) for record in records), 1)
        except (pa.ArrowInvalid, OSError):
            raise HannerError(f"{name} is not a Parquet file, or is cut short") from None

    yield Sheet(f"{name}, row", rows(), header=0)
