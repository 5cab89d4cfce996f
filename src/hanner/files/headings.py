"""Find a table's header, and the column that has the texts."""

import io
import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from statistics import mean, median_high
from typing import Any

from hanner.errors import HannerError, quote
from hanner.files.tables import parquet_records, sheet_rows

logger = logging.getLogger(__name__)

SAMPLE_ROWS = 50
ENTITY_COLUMNS = ("record", "start", "end", "label", "text", "score")
"""Those of the tables that we write, where `text` is a mention."""
_SURE = ("text", "文本")
_LIKELY = (*_SURE, "sentence", "content", "body", "text_a", "正文", "内容", "句子", "原文")
_HAN = re.compile("[\u3400-\u9fff]")
_VALUE = re.compile(r"[\d\s.:/-]+|.*[，。！？].*|.*[\u3400-\u9fff]{10}.*", re.DOTALL)
_SENTENCE_LENGTH = 8

Placed = tuple[str, dict[str, Any] | HannerError]


def _named(names: Iterable[Any], wanted: Iterable[str]) -> list[str]:
    found = {str(name).strip().casefold(): name for name in names}
    return [found[key] for name in wanted if (key := name.strip().casefold()) in found]


def is_header(cells: Sequence[Any]) -> bool:
    return bool(_named(cells, _LIKELY))


def text_column(records: Sequence[Mapping[str, Any]], wanted: str | None) -> str:
    """The column that is `wanted`, or else the one plain candidate."""
    names = list(dict.fromkeys(chain.from_iterable(records)))
    if tuple(names[: len(ENTITY_COLUMNS)]) == ENTITY_COLUMNS:
        names = names[len(ENTITY_COLUMNS) :] or names
        if (own := f"input_{wanted or 'text'}") in names:
            return own
    if wanted in names:
        return wanted
    if found := _named(names, _SURE if wanted is None else [wanted]):
        return found[0]
    listed = ", ".join(quote(name, 30) for name in names[:30]) or "none"
    if wanted is not None:
        raise HannerError(f"there is no column {quote(wanted)}; the columns are {listed}")
    texts = {n: [r[n] for r in records if isinstance(r.get(n), str) and r[n]] for n in names}
    chinese = [name for name in names if any(map(_HAN.search, texts[name]))]
    prose = [name for name in chinese if mean(map(len, texts[name])) >= _SENTENCE_LENGTH]
    likely = _named(names, _LIKELY)
    candidates = {*prose, *likely} or {*chinese} or {*names}
    if len(candidates) != 1:
        raise HannerError(f"cannot tell which column is the text; give --column one of {listed}")
    return candidates.pop()


def _filled(cells: Sequence[Any]) -> int:
    return sum(bool(str(cell).strip()) for cell in cells)


def _has_values(cells: Sequence[Any]) -> bool:
    return any(_VALUE.fullmatch(str(cell)) for cell in cells)


def _header(rows: list[list[Any]], wanted: str | None) -> tuple[int, bool]:
    """Where the table starts, below any title, and whether that row names the columns."""
    width = median_high(map(_filled, rows))
    # A data frame's index has no heading.
    start = next(i for i, row in enumerate(rows) if 2 * (_filled(row) + (row[0] == "")) > width)
    for index, row in enumerate(rows):
        is_named = _named(row, [wanted]) if wanted is not None else is_header(row)
        if is_named and (index <= start or not _has_values(row)):
            return index, True
    return start, width > 1 and not _has_values(rows[start])


def _names(header: Sequence[Any]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = str(cell).strip() or f"column{number}"
        while name in names:
            name += f"_{number}"
        names[name] = None
    return list(names)


def table_records(
    stream: io.BufferedIOBase, name: str, format: str, encoding: str | None, column: str | None
) -> Iterator[Placed]:
    """Each row below the header by its columns' names, or what is wrong with it."""
    if format == "parquet":
        yield from parquet_records(stream, name)
        return
    everything = sheet_rows(stream, name, format, encoding)
    rows = (row for row in everything if isinstance(row[1], HannerError) or _filled(row[1]))
    head = list(islice(rows, SAMPLE_ROWS))
    sample = [cells for _, cells in head if isinstance(cells, list)]
    header: list[Any] = []
    if sample:
        index, is_named = _header(sample, column)
        del head[: [cells for _, cells in head].index(sample[index]) + is_named]
        header = sample[index] if is_named else [""] * len(sample[index])
        if not is_named:
            logger.warning("%s seems to have no header, so its first row is a text too", name)
    for place, cells in chain(head, rows):
        if isinstance(cells, HannerError):
            yield place, cells
        elif format != "xlsx" and _filled(cells[len(header) :]):
            cause = f"{len(cells)} cells under {len(header)} columns; quote a text that has"
            yield place, HannerError(f"{place}: {cause} the delimiter, or use --format text")
        else:
            headings = header + [""] * (len(cells) - len(header))
            columns = zip(_names(headings), headings, cells + [""] * len(header), strict=False)
            yield (
                place,
                {key: cell for key, heading, cell in columns if heading != "" or cell != ""},
            )
