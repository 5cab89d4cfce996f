"""Find a table's header, and the column that has the texts."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from statistics import mean
from typing import Any

from hanner.errors import HannerError, quote

SAMPLE_ROWS = 50
ENTITY_COLUMNS = ("record", "start", "end", "label", "text", "score", "value", "unit")
"""Those of the tables that we write, where `text` is a mention."""
_SURE = ("text", "文本")
TEXT_HEADINGS = (*_SURE, "sentence", "content", "body", "text_a", "正文", "内容", "句子", "原文")
HAN = re.compile("[\u3400-\u9fff]")
_HEADING = re.compile(
    r"id|.{0,6}(文本|正文|内容|句子|原文|评论|评价|标题|摘要|留言|消息|描述|说明|备注|简介|意见|"
    r"反馈|问题|微博|新闻|地址|姓名|名称|类型|类别|标签|序号|编号|日期|时间)",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"[。！]|[\u3400-\u9fff，]{10}")
_QUESTION = re.compile(r"[?？]|^\d+[.、．]\D|^Q\d|^请|[:：]$")
_FORM_FIELD = re.compile(r"[\u3400-\u9fff]{2,8}[:：]")
_YEAR = re.compile(r"(19|20)\d\d\D{0,3}(\d\d?月?)?")
_SENTENCE_LENGTH = 8


def named(names: Iterable[Any], wanted: Iterable[str]) -> list[str]:
    found = {str(name).strip().casefold(): name for name in names}
    return [found[key] for name in wanted if (key := name.strip().casefold()) in found]


def text_column(records: Sequence[Mapping[str, Any]], wanted: str | None) -> str:
    """The column that is `wanted`, or else the one plain candidate."""
    names = list(dict.fromkeys(chain.from_iterable(records)))
    if tuple(names[:6]) == ENTITY_COLUMNS[:6]:
        names = [name for name in names if name not in ENTITY_COLUMNS] or names
        if (own := f"input_{wanted or 'text'}") in names:
            return own
    if wanted in names:
        return wanted
    if found := named(names, _SURE if wanted is None else [wanted]):
        return found[0]
    listed = ", ".join(quote(name, 30) for name in names[:30]) or "none"
    if wanted is not None:
        raise HannerError(f"there is no column {quote(wanted)}; the columns are {listed}")
    texts = {n: [r[n] for r in records if isinstance(r.get(n), str) and r[n]] for n in names}
    chinese = [name for name in names if any(map(HAN.search, texts[name]))]
    prose = [name for name in chinese if mean(map(len, texts[name])) >= _SENTENCE_LENGTH]
    candidates = {*prose, *named(names, TEXT_HEADINGS)} or {*chinese} or {*names}
    if len(candidates) != 1:
        raise HannerError(f"cannot tell which column is the text; give --column one of {listed}")
    return candidates.pop()


def _shape(cell: str) -> str:
    """What ids, dates and numbers of one kind have in common."""
    return re.sub(r"-?\d[\d.,]*", "9", re.sub("[A-Za-z]+", "a", cell))


def _vote(cell: str, below: list[str]) -> int:
    """Above 0 if a cell looks like the heading of those below it, and below 0 if like one more."""
    if not cell:
        return 0
    if below.count(cell) > len(below) / 4:
        return -2
    if _HEADING.fullmatch(cell) or named([cell], TEXT_HEADINGS):
        return 3
    if _YEAR.fullmatch(cell) and not (below and all(map(_YEAR.fullmatch, below))):
        return 0
    if "9" in _shape(cell) and _shape(cell) in (map(_shape, below) if below else ("9", "a9")):
        return -4
    if _SENTENCE.search(cell):
        return 0 if _QUESTION.search(cell) else -2
    are_codes = all("9" in (s := _shape(other)) and len(s) < 9 for other in below)
    is_translated = cell.isidentifier() and cell.isascii() and all(map(HAN.search, below))
    return 2 if below and (are_codes or is_translated) else 0


def _votes(rows: list[list[str]], index: int) -> int:
    below = [row for row in rows[index + 1 :] if row != rows[index]]  # joined files repeat a header
    return sum(
        _vote(cell, [row[column] for row in below if row[column]])
        for column, cell in enumerate(rows[index])
    )


def find_header(sample: list[list[Any]], wanted: str | None) -> tuple[int, bool | None]:
    """Where a table starts, below any titles, and whether that row names the columns.

    None says that it may: nothing in it speaks for or against.
    """
    width = max(map(len, sample))
    rows = [[str(cell).strip() for cell in row] + [""] * (width - len(row)) for row in sample]
    # The first column may be a data frame's index, which has no heading.
    usual = [n for n in range(1, width) if 2 * sum(bool(row[n]) for row in rows) > len(rows)]
    usual = usual or [n for n in range(1, width) if rows[-1][n] and len(rows) < 6]
    start = None
    for index, row in enumerate(rows):
        filled = sum(map(bool, row))
        is_title = filled == 1 and bool(usual) and bool(row[0])
        votes = _votes(rows, index)
        is_named = named(row, [wanted] if wanted else TEXT_HEADINGS) and not is_title
        if is_named and (votes > 0 or (start is None and (wanted or not votes))):
            return index, True
        if is_title or 2 * sum(bool(_FORM_FIELD.match(cell)) for cell in row) > filled:
            continue
        is_full = all(row[n] for n in usual)
        if start is None and (is_full or (filled > 1 and (votes < 0 or 2 * filled > len(usual)))):
            start = index
        if start is not None and not is_full and index + 1 < len(rows) and votes >= 0:
            # Headings of groups of columns stand above the columns' own.
            start = None if _votes(rows, index + 1) > 0 else start
        # No row below one of data is the header, whatever words it holds.
        if start is not None and (votes < 0 or index >= start + 2 or (votes > 0 and not wanted)):
            break
    start = start or 0
    votes = _votes(rows, start)
    if usual:
        return start, votes > 0 if votes else None
    # Above one column, only a short and usual word is surely a heading.
    cell = max(rows[start], key=len)
    return start, votes > 0 and ((len(cell) <= 4 and bool(_HEADING.fullmatch(cell))) or None)
