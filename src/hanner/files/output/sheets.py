"""Rows for a spreadsheet, and tagged texts as a row for each entity. Users' text stays text."""

import csv
import datetime
import io
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from tempfile import TemporaryFile
from typing import IO, Any

from hanner.document import Entity, Span
from hanner.errors import HannerError, quote
from hanner.files.headings import ENTITY_COLUMNS
from hanner.files.output.records import Tagged, beside, surveyed, to_json
from hanner.files.reading import as_text

LONG_CELL = 500
"""A longer cell is not repeated for each entity, so that the output grows as the input does."""
_CONTEXT = 100
_SENTENCE_END = re.compile(r"[。！？!?]+[”’」』]?|[\r\n]+")
_FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-][0-9][0-9,]*(\.[0-9]+)?([eE][+-]?[0-9]+|%)?")
_NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_MAX_ROWS, _MAX_CELL, _MAX_EXACT = 1_048_576, 32_767, 10**15
_TIMES = (datetime.date, datetime.time, datetime.timedelta)


def sentence_of(text: str, entity: Span | Entity) -> str:
    """The entity's sentence, or as much of it as lies near."""
    start, end = max(entity.start - _CONTEXT, 0), entity.end + _CONTEXT
    before = [mark.end() for mark in _SENTENCE_END.finditer(text, start, entity.start)]
    after = _SENTENCE_END.search(text, entity.end, end)
    return text[before[-1] if before else start : after.end() if after else end].strip()


def _others(result: Tagged) -> dict[str, Any]:
    """The columns after the entity's own."""
    ours: dict[str, Any] = {"page": None} if result.pages else {}
    ours |= {result.column: result.text} if result.column else {}
    others = beside(result.fields, ours) | ours
    return beside(others, ENTITY_COLUMNS)


def _entity_rows(number: int, result: Tagged, names: Sequence[str]) -> Iterator[list[Any]]:
    others = _others(result)
    column = list(others)[-1] if result.column else None
    is_cut = len(result.text) > LONG_CELL or result.is_whole
    for index, item in enumerate(result.record()["entities"]):
        if column and is_cut:
            others[column] = sentence_of(result.text, result.entities[index])
        if result.pages:
            others["page"] = item["page"]
        yield [number, *map(item.get, ENTITY_COLUMNS[1:]), *map(others.get, names)]
        if not index:
            others = {k: v for k, v in others.items() if len(str(v)) <= LONG_CELL}
    if column and not result.entities:
        others[column] = None if result.is_whole else result.text
        yield [number, *[None] * (len(ENTITY_COLUMNS) - 1), *map(others.get, names)]


def entity_rows(results: Iterable[Tagged]) -> Iterator[list[Any]]:
    """The header, and then the rest."""
    results = iter(results)
    first = next(results, None)
    results, names = chain([first] if first else [], results), list[str]()
    if first and (first.fields is not None or first.column):
        names, results = surveyed(results, _others)
    yield [*ENTITY_COLUMNS, *names]
    for number, result in enumerate(results, 1):
        yield from _entity_rows(number, result, names)


def _is_number(value: Any) -> bool:
    """Excel keeps 15 digits of a number, which is too few for an id."""
    return type(value) in (int, float) and abs(value) < _MAX_EXACT


def _written(value: Any) -> str:
    if isinstance(value, str) or value is None:
        return value or ""
    return to_json(value) if isinstance(value, list | dict | bool) else as_text(value)


def as_cell(value: Any) -> Any:
    if _is_number(value):
        return value
    text = _written(value)
    return "'" + text if _FORMULA_START.match(text) and not _NUMBER.fullmatch(text) else text


def as_delimited(rows: Iterable[Sequence[Any]], delimiter: str) -> Iterator[str]:
    line = io.StringIO()
    # Quoting all text keeps a ; or a tab from starting a cell where Excel splits at those.
    writer = csv.writer(line, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    for index, row in enumerate(rows):
        writer.writerow(map(as_cell, row))
        text = line.getvalue()
        line.truncate(line.seek(0))
        if not index:
            # Without the byte-order mark, Excel would garble the Chinese. Readers that keep the
            # mark would not see a quote after it as one.
            bare = re.sub(r'^("\w+"[,\t\r])+', lambda run: run[0].replace('"', ""), text)
            text = "\ufeff" + bare
        yield text


def _check_length(text: str, place: str) -> None:
    if len(text) > _MAX_CELL // 2 and len(text.encode("utf-16-le", "replace")) > 2 * _MAX_CELL:
        raise HannerError(
            f"{place} has {len(text):,} characters, but an XLSX cell holds {_MAX_CELL:,} "
            "characters; write .csv or .jsonl"
        )


def fitting(results: Iterable[Tagged]) -> Iterator[Tagged]:
    """Refuse a cell that a workbook cannot hold as soon as it comes, and not after all the rest."""
    for number, result in enumerate(results, 1):
        cells = dict(result.fields or {})
        if result.column and not (result.entities or result.is_whole):
            cells[result.column] = result.text
        for name, value in cells.items():
            _check_length(_written(value), f"{quote(name)} in row {number} of the records")
        yield result


def write_xlsx(sheets: Iterable[tuple[str, Iterable[Sequence[Any]]]], stream: IO[bytes]) -> None:
    """Each sheet is a title and rows. Dates, numbers and booleans stay what they are."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def typed(value: Any) -> Any:
        is_time = isinstance(value, _TIMES) and not getattr(value, "tzinfo", None)
        if is_time and isinstance(value, datetime.datetime) and value.time() == datetime.time():
            return value.date()
        if is_time or isinstance(value, bool) or _is_number(value):
            return value
        if not (text := _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", _written(value))):
            return None
        _check_length(text, f"a cell in row {number}")
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # never a formula
        return cell

    book = Workbook(write_only=True)
    for title, rows in sheets:
        sheet = book.create_sheet(title)
        try:
            for number, row in enumerate(rows, 1):
                if number > _MAX_ROWS:
                    raise HannerError(f"an XLSX sheet holds {_MAX_ROWS:,} rows; write .csv")
                sheet.append(list(map(typed, row)))
        finally:
            sheet.close()
    with TemporaryFile() as whole:  # an archive cannot be left half-written without a traceback
        book.save(whole)
        whole.seek(0)
        shutil.copyfileobj(whole, stream)
