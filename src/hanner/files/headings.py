"""Find a table's header, and the column that has the texts."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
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
_SURVEY = re.compile(r"[您你请]|^Q?\d")
_FORM_FIELD = re.compile(r"[\u3400-\u9fff]{2,8}[:：]")
_YEAR = re.compile(r"(19|20)\d\d\D{0,3}(\d\d?月?)?")
SENTENCE_LENGTH = 8
_SURE_VOTE = 3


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
    prose = [name for name in chinese if mean(map(len, texts[name])) >= SENTENCE_LENGTH]
    # A short cell is the text only if no list or object beside it holds more.
    nested = ((n, str(r[n])) for r in records for n in r if isinstance(r[n], list | dict))
    inner = (name for name, value in nested if len(HAN.findall(value)) >= SENTENCE_LENGTH)
    candidates = {*prose, *named(names, TEXT_HEADINGS)} or {*chinese, *inner} or {*names}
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
    if cell[-1] in "。！" and not _QUESTION.search(cell):
        return -4
    if below.count(cell) > len(below) / 4:
        return -2
    are_codes = bool(below) and all("9" in (s := _shape(other)) and len(s) < 9 for other in below)
    if _HEADING.fullmatch(cell) or named([cell], TEXT_HEADINGS):
        return _SURE_VOTE if are_codes else 2
    if _YEAR.fullmatch(cell) and not (below and all(map(_YEAR.fullmatch, below))):
        return int(are_codes)
    if "9" in _shape(cell) and _shape(cell) in (map(_shape, below) if below else ("9", "a9")):
        return -4
    if _SENTENCE.search(cell):
        return 0 if _QUESTION.search(cell) else -2
    is_translated = cell.isidentifier() and cell.isascii() and all(map(HAN.search, below))
    return _SURE_VOTE if are_codes or (below and is_translated) else 0


def _votes(rows: list[list[str]], index: int, wanted: str | None) -> int:
    """One word such as 问题 or text may be data, so it falls short of `_SURE_VOTE`."""
    row = rows[index]
    below = [other for other in rows[index + 1 :] if other != row]  # joined files repeat a header
    columns = [[other[column] for other in below if other[column]] for column in range(len(row))]
    votes = sum(map(_vote, row, columns))
    above_longest = max(zip(row, columns, strict=True), key=lambda pair: len("".join(pair[1])))[0]
    is_named = named(row, [wanted]) if wanted else named([above_longest], TEXT_HEADINGS)
    return votes + _SURE_VOTE * bool(is_named and (votes >= 0 or wanted))


def find_header(sample: list[list[Any]], wanted: str | None) -> tuple[int, bool | None]:
    """Where a table starts, below any titles, and whether that row names the columns.

    None says that it may, but that too little speaks for it.
    """
    width = max(map(len, sample))
    rows = [[str(cell).strip() for cell in row] + [""] * (width - len(row)) for row in sample]
    filled = [sum(map(bool, row)) for row in rows]
    votes = cache(partial(_votes, rows, wanted=wanted))
    # A bank's statement may have more lines of title than rows.
    wide = next((index for index, count in enumerate(filled) if count > 1), 0)
    body = rows[wide:] if votes(wide) >= _SURE_VOTE else rows
    # The first column may be a data frame's index, which has no heading.
    usual = [n for n in range(1, width) if 2 * sum(bool(row[n]) for row in body) > len(body)]
    usual = usual or [n for n in range(1, width) if rows[-1][n] and len(rows) < 6]
    start = None
    for index, row in enumerate(rows):
        fields = sum(bool(_FORM_FIELD.match(cell)) for cell in row)
        is_title = filled[index] == 1 and bool(usual) and bool(row[0])
        if wanted and named(row, [wanted]) and not is_title and (start is None or votes(index) > 0):
            return index, True
        if is_title or (2 * fields > filled[index] and votes(index) < _SURE_VOTE):
            continue
        is_full = all(row[n] for n in usual)
        is_wide = filled[index] > 1 and (votes(index) < 0 or 2 * filled[index] > len(usual))
        # Headings of groups of columns stand above the columns' own.
        is_above = not is_full and index + 1 < len(rows) and votes(index + 1) >= _SURE_VOTE
        if start is None and (is_full or is_wide) and not is_above:
            start = index
        elif start is not None and votes(index) > _SURE_VOTE and named(row, TEXT_HEADINGS):
            return index, True
        # No row below one of data is the header, whatever words it holds.
        if start is not None and not (index < start + 2 and (wanted or not votes(index))):
            break
    start = start or 0
    if votes(start) >= _SURE_VOTE:
        return start, True
    if usual:
        asked = [cell for cell in rows[start] if cell.endswith(("?", "？"))]
        is_remark = len(asked) == 1 and not _SURVEY.search(asked[0])
        return start, None if votes(start) >= is_remark else False
    # Above one column, only a short and usual word is surely a heading.
    cell = max(rows[start], key=len)
    return start, votes(start) > 0 and (len(cell) <= 4 or None)
