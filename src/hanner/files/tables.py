"""From the rows of sheets to records, by their columns' names."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from hanner.errors import HannerError, quote
from hanner.files.headings import SAMPLE_ROWS, TEXT_HEADINGS, find_header, named, text_column
from hanner.files.reading import Placed, Reading, as_text, located
from hanner.files.sheets import Cells, Sheet

logger = logging.getLogger(__name__)


class Table(NamedTuple):
    """A sheet's rows that are not empty, in three parts. `header` is empty if there is none."""

    titles: list[Cells]
    header: list[Any]
    rows: Iterator[Cells]
    is_doubtful: bool = False


def _is_filled(cells: Sequence[Any]) -> bool:
    return any(str(cell).strip() for cell in cells)


def as_table(sheet: Sheet, options: Reading) -> Table:
    rows = (row for row in sheet.rows if isinstance(row[1], HannerError) or _is_filled(row[1]))
    number = options.header if sheet.header is None else sheet.header
    head = list(islice(rows, SAMPLE_ROWS + (number or 0)))
    sample = {index: cells for index, (_, cells) in enumerate(head) if isinstance(cells, list)}
    if not sample or number == 0 != sheet.header:
        return Table([], [], chain(head, rows))
    is_header: bool | None = True
    if number is None:
        place, is_header = find_header(list(sample.values()), options.column)
        start = list(sample)[place]
    elif (start := next((i for i in sample if head[i][0] == number), -1)) < 0:
        hint = "; --sheet reads one alone" * (", sheet " in sheet.place and not options.sheet)
        raise HannerError(f"{sheet.place} {number} is empty, so it cannot be the --header{hint}")
    header = [] if is_header is False else sample[start]
    faults = [row for row in head[:start] if isinstance(row[1], HannerError)]
    titles = [row for row in head[:start] if isinstance(row[1], list)]
    return Table(titles, header, chain(faults, head[start + bool(header) :], rows), not is_header)


def _names(header: Sequence[Any]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = as_text(cell).strip() or f"column{number}"
        while name in names:
            name += f"_{number}"
        names[name] = None
    return list(names)


def _records(sheet: Sheet, table: Table) -> Iterator[Placed]:
    names, width = _names(table.header), len(table.header)
    for number, cells in table.rows:
        place = f"{sheet.place} {number}"
        if isinstance(cells, HannerError):
            yield place, cells
            continue
        width = width or len(cells)
        if sheet.delimiter and _is_filled(cells[width:]):
            cause = f"{len(cells)} cells under {width} columns; quote a text that has"
            yield place, HannerError(f"{place}: {cause} the delimiter, or use --format text")
            continue
        if len(cells) > len(names):
            names = _names(table.header + [""] * (len(cells) - len(table.header)))
        columns = zip_longest(names, table.header, cells, fillvalue="")
        yield place, {key: cell for key, heading, cell in columns if heading != "" or cell != ""}


def _announce(sheet: Sheet, table: Table) -> None:
    name = sheet.place.rpartition(",")[0]
    hint = "name the header's row with --header, or give --header 0 if there is none"
    if table.titles:
        first, last = table.titles[0][0], table.titles[-1][0]
        rows = f"{first}" if first == last else f"{first} to {last}"
        logger.warning("%s %s: left out as a title; if that is wrong, %s", sheet.place, rows, hint)
    if table.is_doubtful and table.header:
        shown = quote(", ".join(map(str, table.header)))
        logger.warning("%s: %s is taken for the header; if it is not, give --header 0", name, shown)
    elif table.is_doubtful:
        logger.warning(
            "%s seems to have no header, so its first row is read too; see --header", name
        )


class _Found(NamedTuple):
    sheet: Sheet
    table: Table
    sample: list[dict[str, Any]]
    records: Iterator[Placed]


def _column(found: _Found, wanted: str | None) -> str | None:
    try:
        return text_column(found.sample, wanted)
    except HannerError:
        return None


def _with_text(sheets: list[_Found], name: str, wanted: str | None) -> list[_Found]:
    """Notes and lists of codes lie beside the sheets of texts, which share a heading."""

    def weight(found: _Found) -> tuple[bool, bool, int]:
        is_usual = bool(named([_column(found, wanted)], [wanted] if wanted else TEXT_HEADINGS))
        return is_usual, not found.table.is_doubtful, len(str(found.sample))

    with located(name):
        column = text_column(max(sheets, key=weight).sample, wanted)
    kept = [found for found in sheets if _column(found, column)]
    logger.info("%s: reading the sheets %s", name, ", ".join(repr(f.sheet.title) for f in kept))
    if others := ", ".join(repr(found.sheet.title) for found in sheets if found not in kept):
        logger.warning(
            "%s: left out the sheets with no column %r: %s; --sheet reads one", name, column, others
        )

    def labelled(found: _Found) -> Iterator[Placed]:
        own = _column(found, column)
        for place, record in found.records:
            if isinstance(record, dict):
                record = {column if key == own else key: cell for key, cell in record.items()}
                record = {"_sheet" if "sheet" in record else "sheet": found.sheet.title} | record
            yield place, record

    return [found._replace(records=labelled(found)) for found in kept] if kept[1:] else kept


def table_records(sheets: Iterable[Sheet], name: str, options: Reading) -> Iterator[Placed]:
    """Each row below a header, from every sheet that has the text's column."""
    filled = []
    for sheet in sheets:
        records = _records(sheet, table := as_table(sheet, options))
        if head := list(islice(records, SAMPLE_ROWS)):
            sample = [record for _, record in head if isinstance(record, dict)]
            filled.append(_Found(sheet, table, sample, chain(head, records)))
        elif table.header:
            logger.warning("%s: nothing is below the header; give --header 0 if it is a text", name)
    for found in _with_text(filled, name, options.column) if filled[1:] else filled:
        _announce(found.sheet, found.table)
        yield from found.records
