"""Read a dictionary file's terms and labels."""

import logging
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from hanner.corpus.pieces import MAX_ENTITY
from hanner.corpus.spans import check_label
from hanner.errors import HannerError, quote
from hanner.files.formats import FORMATS, format_of, read_sheets
from hanner.files.reading import Reading, located, read_lines
from hanner.files.sheets import Sheet
from hanner.tagging.patterns import MARK, compiled
from hanner.tagging.term_lines import Row, labelled_rows, listed_rows

logger = logging.getLogger(__name__)

FORBIDDEN = "O"
_SEGMENTER_TAG = re.compile(r"(n[rst])(?:[a-z]?\d?|fg|c[bfh])")
_NAME_LABELS = {"nr": "PER", "ns": "LOC", "nt": "ORG"}
_TERM_HEADINGS = (
    *("term", "词", "词语", "词条", "word", "entity", "实体", "name", "名称"),
    r".{0,8}(名称|名稱|全称|全稱|姓名|名字|术语|術語|关键词|關鍵詞|词汇|实体名?|實體|詞[語條]?)",
    r"(\w+[ _])?(term|word|name|keyword|phrase)s?"
    "|(公司|企业|机构|产品|商品|药品|药物|通用|品|人|地)名",
    *(".{0,8}(简称|簡稱)", "text"),
)
_LABEL_HEADINGS = (
    *("label", "标签", "tag", "type", "类别", "类型"),
    r".{0,8}(标签|標籤|类型|類型|类别|類別|分类|分類|种类|词性)",
    r"(\w+[ _]?)?(label|type)s?|(\w+[ _])?(tag|category|class)",
)
"""Both are in order of preference."""
_NOTE_HEADINGS = ("备注|说明|notes?|comments?",)
_TITLE_ROWS = 10
_NUMBER = re.compile(r"[\d.]+")


class _Header(NamedTuple):
    row: int
    term: int
    label: int | None


def entry(term: object, label: object) -> tuple[str, str]:
    if isinstance(term, str) and term.strip().startswith(MARK):
        compiled(term.strip())
    elif not isinstance(term, str) or not 0 < len(term.strip()) <= MAX_ENTITY:
        raise HannerError(f"a term must have 1 to {MAX_ENTITY} characters, unlike {quote(term)}")
    return term.strip(), FORBIDDEN if label in (None, "o") else check_label(label)


def name_label(label: str) -> str:
    """PER, LOC or ORG for a segmenter's tag such as nr or nsf. Any other label stays."""
    return _NAME_LABELS[tag[1]] if (tag := _SEGMENTER_TAG.fullmatch(label)) else label


def _has_content(line: str) -> bool:
    return bool(line.strip().strip(",;#")) and not line.lstrip().startswith("# ")


def _filled_rows(sheet: Sheet, delimiter: str) -> Iterator[Row]:
    for number, cells in sheet.rows:
        if isinstance(cells, HannerError):
            raise cells
        texts = ["" if cell is None else str(cell).strip() for cell in cells]
        if _has_content("".join(texts)):
            yield Row(f"{sheet.place} {number}", texts, delimiter)


def _tables(path: Path, encoding: str | None, *, is_labelled: bool) -> list[list[Row]]:
    """The rows of each sheet, or of a plain file."""
    name = format_of(path) or "text"
    if (format := FORMATS[name]).kind == "document":
        raise HannerError(f"cannot read {path} as a dictionary; save it as .txt, .csv or .xlsx")
    if format.kind == "table":
        sheets = read_sheets(path, Reading(encoding=encoding))
        tables = [list(_filled_rows(sheet, "," if name == "csv" else "\t")) for sheet in sheets]
        rows = list(chain.from_iterable(tables))
        # A plain list may have a table's suffix, and its patterns need no quotes around commas.
        if format.is_binary or (
            any(len(row.cells) > is_labelled for row in rows)
            and not any(row.cells[0].startswith(MARK) for row in rows)
        ):
            return tables
    numbered = read_lines(path, encoding)
    lines = [(f"{path}, line {n}", line) for n, line in numbered if _has_content(line)]
    parted = labelled_rows(lines) if is_labelled else listed_rows(lines)
    return [[row._replace(cells=[cell.strip() for cell in row.cells]) for row in parted]]


def _column(names: Sequence[str], headings: Sequence[str]) -> int | None:
    places = (i for h in headings for i, name in enumerate(names) if re.fullmatch(h, name))
    return next(places, None)


def _word_columns(rows: Sequence[Row]) -> list[int]:
    """The columns that are not empty, serial numbers or frequencies."""
    cells = (item for row in rows[:100] for item in enumerate(row.cells))
    return sorted({index for index, cell in cells if cell and not _NUMBER.fullmatch(cell)})


def _header(rows: Sequence[Row], *, is_labelled: bool) -> _Header | None:
    """The row that names the columns. Only a title, which fills less of its row, may be above."""
    widths = [sum(map(bool, row.cells)) for row in rows[:_TITLE_ROWS]]
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        # A heading may carry a hint, as in 名称（必填）.
        names = [re.sub(r"[(（].*|[*:：]", "", cell).strip().lower() for cell in row.cells]
        term, label = _column(names, _TERM_HEADINGS), _column(names, _LABEL_HEADINGS)
        is_first = all(width < widths[index] for width in widths[:index])
        below = rows[index + 1 : index + 100]
        if label is not None and any(row.cells[label] in other.cells for other in below):
            continue
        if term is None and label is not None and is_first:
            notes = (label, _column(names, _NOTE_HEADINGS))
            others = [column for column in _word_columns(below) if column not in notes]
            term = others[0] if len(others) == 1 else None
        if term is None or term == label:
            continue
        if label is not None or (not is_labelled and (is_first or index < 3)):
            return _Header(index, term, label)
    return None


def _check_whole(row: Row, width: int) -> None:
    for cell in row.cells if row.delimiter in (",", ";") else ():
        if cell.startswith(MARK) and (len(row.cells) > width or re.search(r"\{\d+$", cell)):
            raise HannerError(
                f"the pattern {quote(cell)} may be cut at {row.delimiter!r}; quote it"
            )


def _under_header(row: Row, header: _Header, width: int) -> tuple[str, str]:
    _check_whole(row, width)
    cells = row.cells + [""] * width
    return cells[header.term], "" if header.label is None else cells[header.label]


def _without_header(row: Row, *, is_bare: bool) -> tuple[str, str]:
    """After tabs a note may follow the label, unless a number suggests otherwise."""
    _check_whole(row, len(row.cells))
    cells = list(filter(None, row.cells))
    if len(cells) > 2 and (row.delimiter != "\t" or any(map(str.isdigit, cells[:2]))):
        raise HannerError(
            f"the line has {len(cells)} cells; quote the term, "
            "or add a header row that names 'term' and 'label'"
        )
    if len(cells) < 2 and not (row.may_lack_label or is_bare):
        raise HannerError(f"expected a term, a tab and a label, not {quote(''.join(cells))}")
    return cells[0], cells[1] if cells[1:] and not _NUMBER.fullmatch(cells[1]) else ""


def _list_header(rows: Sequence[Row]) -> _Header:
    """Where a list without a header has its words."""
    first, *others = _word_columns(rows) or [0]
    if any(
        not "".join(row.cells[column : column + 1]).isascii() for row in rows for column in others
    ):
        raise HannerError(
            f"{rows[0].place}: several columns have words; head the right one with 'term'"
        )
    return _Header(-1, first, others[0] if others else None)


def _entries(rows: Sequence[Row], label: str | None) -> Iterator[tuple[str, str, str | None]]:
    """Each row's place, term and label. That is None where a file may go without one."""
    header = _header(rows, is_labelled=not label) or (_list_header(rows) if label else None)
    if header:
        width = max((len(row.cells) for row in rows[: header.row + 1 or None]), default=0)
        for row in rows[header.row + 1 :]:
            with located(row.place):
                term, own = _under_header(row, header, width)
            if term or (own and not label):
                yield row.place, term, label if label and own.upper() != FORBIDDEN else own
        return
    is_bare = all(sum(map(bool, row.cells)) < 2 for row in rows)
    for row in rows:
        with located(row.place):
            term, own = _without_header(row, is_bare=is_bare)
        yield row.place, term, own or None


def read_terms(path: Path, encoding: str | None, label: str | None = None) -> dict[str, str]:
    """A `label` is given to every term that the file does not forbid."""
    terms: dict[str, str] = {}
    unlabelled = 0
    for rows in _tables(path, encoding, is_labelled=not label):
        for place, term, given in _entries(rows, label):
            if given is None:
                unlabelled += 1
                continue
            with located(place):
                term, own = entry(term, given)
                if name_label(terms.setdefault(term, own)) != name_label(own):
                    raise HannerError(f"{quote(term)} is both {terms[term]} and {own}")
    if not terms:
        hint = f"; to give its words one, name it as LABEL={path}" if unlabelled else ""
        logger.warning("%s has no term with a label, so it changes nothing%s", path, hint)
    elif unlabelled:
        logger.warning(
            "%s: left out %d terms that have a frequency or nothing in place of a label",
            path,
            unlabelled,
        )
    # A word or two of GBK can also be valid UTF-8, for accented Latin or Cyrillic letters.
    if not encoding and "\x7f" < max("".join(terms), default="") < "\u0800":
        logger.warning("%s has no Chinese in it; if it is GBK, save it as UTF-8", path)
    return terms
