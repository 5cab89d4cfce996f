"""The rows of CSV, TSV, XLSX and Parquet files, as cells."""

import csv
import datetime
import io
import logging
import math
import re
import warnings
import zipfile
from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from hanner.errors import HannerError, needs
from hanner.files.reading import MAX_LINE, UNDECODED, Line, line_blocks, undecodable

logger = logging.getLogger(__name__)

TABLE_FORMATS = ("csv", "tsv", "xlsx", "parquet")
MAX_WORKBOOK_BYTES = 2_000_000_000
_SUFFIXES = {f".{name}": name for name in TABLE_FORMATS} | {".xlsm": "xlsx", ".tab": "tsv"}

Cells = tuple[str, list[Any] | HannerError]
"""A row's place in its file, and its cells or what is wrong with it."""


def table_format(name: str) -> str | None:
    suffix = Path(name).suffix.lower()
    if suffix in (".xls", ".ods", ".et", ".numbers"):
        raise HannerError(f"cannot read {name}; save it as .xlsx or .csv")
    return _SUFFIXES.get(suffix)


def _delimiter(lines: list[str], usual: str) -> str:
    """The mark that gives most rows one width. A single column takes the usual one."""

    def agreeing(mark: str) -> int:
        widths = Counter(len(row) for row in csv.reader(lines, delimiter=mark) if len(row) > 1)
        count = max(widths.values(), default=0)
        return count if mark == usual or any(mark in line for line in lines[:1]) or count > 1 else 0

    return max(dict.fromkeys(usual + "\t,;"), key=agreeing)


def _delimited(lines: Iterator[Line], name: str, usual: str) -> Iterator[Cells]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    head = deque(islice(lines, 50))
    if stated := head and re.fullmatch(r'"?sep=(.)"?[,;\t]*', head[0][1].strip(" ")):
        head.popleft()
    delimiter = (
        stated[1] if stated else _delimiter([line for _, line in head if line.strip()], usual)
    )
    parted = [delimiter in line for _, line in head if line.strip()]
    is_one_column = 4 * sum(parted) < len(parted)
    taken: list[Line] = []

    def noted() -> Iterator[str]:
        while line := head.popleft() if head else next(lines, None):
            taken.append(line)
            yield line[1] + "\n"

    reader, reread_to = csv.reader(noted(), delimiter=delimiter, strict=True), 0
    while True:
        taken.clear()
        cells: list[str] | None = None
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            # Not every program doubles a quote, so a cell may simply start with one.
            if len(taken) == 1 and "end of data" not in str(error):
                cells = taken[0][1].split(delimiter)
        place = f"{name}, line {taken[0][0]}"
        if cells is None:
            yield place, HannerError(f"{place}: a quote is not closed by line {taken[-1][0]}")
            # The rows that it swallowed are good; read each twice at most.
            if taken[-1][0] > reread_to:
                reread_to = taken[-1][0]
                head.extendleft(reversed(taken[1:]))
                reader = csv.reader(noted(), delimiter=delimiter, strict=True)
        elif any(UNDECODED in line for _, line in taken):
            yield place, undecodable(place)
        else:
            yield place, [delimiter.join(cells)] if is_one_column else cells


def _plain(value: Any) -> Any:
    """A value that JSON can hold."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return value if isinstance(value, str | int | float | None) else str(value)


def _shown(cell: Any) -> Any:
    if isinstance(cell.value, int) and re.fullmatch("00+", cell.number_format or ""):
        return str(cell.value).zfill(len(cell.number_format))
    if isinstance(cell.value, str):  # a workbook spells control characters in this way
        return re.sub("_x(00[01][0-9A-F])_", lambda found: chr(int(found[1], 16)), cell.value)
    return "" if cell.value is None else _plain(cell.value)


def _workbook(stream: io.BufferedIOBase, name: str) -> Iterator[Cells]:
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(stream).filelist) > MAX_WORKBOOK_BYTES:
            raise HannerError(f"{name} unpacks to over {MAX_WORKBOOK_BYTES:,} bytes")
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            book: Any = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        for sheet in book:
            sheet.reset_dimensions()  # some programs state them wrongly
        sheets = [s for s in book if s.sheet_state == "visible" and any(map(any, s.values))]
        if len(sheets) > 1:
            logger.warning("%s has several sheets; only %r is read", name, sheets[0].title)
        for number, row in enumerate(sheets[0].rows if sheets else (), 1):
            yield f"{name}, row {number}", list(map(_shown, row))
    except (zipfile.BadZipFile, KeyError, SyntaxError, OSError):
        raise HannerError(f"{name} is not an XLSX file, or is cut short or locked") from None


def parquet_records(stream: io.BufferedIOBase, name: str) -> Iterator[tuple[str, dict[str, Any]]]:
    with needs("parquet"):
        import pyarrow as pa
        import pyarrow.parquet as pq
    try:
        batches = pq.ParquetFile(_seekable(stream)).iter_batches(1000)
        for number, row in enumerate(chain.from_iterable(b.to_pylist() for b in batches), 1):
            yield f"{name}, row {number}", _plain(row)
    except (pa.ArrowInvalid, OSError):
        raise HannerError(f"{name} is not a Parquet file, or is cut short") from None


def _seekable(stream: io.BufferedIOBase) -> io.BufferedIOBase:
    return stream if stream.seekable() else io.BytesIO(stream.read())


def sheet_rows(
    stream: io.BufferedIOBase, name: str, format: str, encoding: str | None
) -> Iterator[Cells]:
    """Every row of a CSV, TSV or XLSX file, with titles and empty rows among them."""
    if format == "xlsx":
        return _workbook(_seekable(stream), name)
    lines = chain.from_iterable(line_blocks(stream, name, encoding, lenient=True))
    return _delimited(lines, name, "," if format == "csv" else "\t")
