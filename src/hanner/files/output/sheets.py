"""Tagged texts for a spreadsheet, with a row for each entity. Users' text stays text."""

import csv
import io
import json
import pickle
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from tempfile import TemporaryFile
from typing import IO, Any

from hanner.errors import HannerError
from hanner.files.headings import ENTITY_COLUMNS
from hanner.files.output.records import Tagged, beside

_FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_MAX_ROWS, _MAX_CELL, _MAX_EXACT = 1_048_576, 32_767, 10**15


def _others(result: Tagged) -> dict[str, Any]:
    whole = {result.column: result.text} if result.column else {}
    return beside({**(result.fields or {}), **whole}, ENTITY_COLUMNS)


def _entity_rows(number: int, result: Tagged, names: Iterable[str]) -> Iterator[list[Any]]:
    others = _others(result)
    cells = [_flat(others.get(name)) for name in names]
    for entity in result.entities:
        mention, score = result.text[entity.start : entity.end], getattr(entity, "score", "")
        yield [number, entity.start, entity.end, entity.label, mention, score, *cells]
    if result.column and not result.entities:
        yield [number, *[""] * (len(ENTITY_COLUMNS) - 1), *cells]


def _flat(value: Any) -> str | int | float:
    """Excel keeps 15 digits of a number, which is too few for an id."""
    if isinstance(value, str) or (type(value) in (int, float) and abs(value) < _MAX_EXACT):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _rows(results: Iterable[Tagged]) -> Iterator[list[Any]]:
    """The header, and then the rest."""
    results = iter(results)
    first = next(results, None)
    results = chain([first] if first else [], results)
    names: dict[str, None] = {}
    with TemporaryFile() as spool:
        if first and (first.fields is not None or first.column):
            # The last record may still bring a new column.
            count = 0
            for result in results:
                names |= dict.fromkeys(_others(result))
                pickle.dump(result, spool)
                count += 1
            spool.seek(0)
            results = (pickle.load(spool) for _ in range(count))
        yield [*ENTITY_COLUMNS, *names]
        for number, result in enumerate(results, 1):
            yield from _entity_rows(number, result, names)


def as_cell(value: Any) -> Any:
    return "'" + value if isinstance(value, str) and _FORMULA_START.match(value) else value


def as_delimited(results: Iterable[Tagged], delimiter: str) -> Iterator[str]:
    for index, row in enumerate(_rows(results)):
        line = io.StringIO()
        if not index:  # without the byte-order mark, Excel would garble the Chinese
            line.write("\ufeff" + delimiter.join(ENTITY_COLUMNS))
            row = row[len(ENTITY_COLUMNS) :]
            line.write(delimiter if row else "")
        # Quoting all text keeps a ; or a tab from starting a cell where Excel splits at those.
        writer = csv.writer(line, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(as_cell, row))
        yield line.getvalue()


def write_xlsx(results: Iterable[Tagged], stream: IO[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("entities")

    def typed(value: Any) -> Any:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        value = _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
        if len(value.encode("utf-16-le")) > 2 * _MAX_CELL:
            raise HannerError(f"an XLSX cell holds {_MAX_CELL:,} characters; write .csv or .jsonl")
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"  # never a formula
        return cell

    try:
        for index, row in enumerate(_rows(results)):
            if index == _MAX_ROWS:
                raise HannerError(f"an XLSX sheet holds {_MAX_ROWS:,} rows; write .csv or .jsonl")
            sheet.append(list(map(typed, row)))
    except BaseException:
        sheet.close()
        raise
    book.save(stream)
