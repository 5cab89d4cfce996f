"""What a cell's place says of it: its column's heading, its JSON key, or the cell before it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache

from hanner.files.rewriting import Piece
from hanner.tagging.redaction.fields import (
    HEADING,
    NOTHING,
    OTHER_HEADING,
    Field,
    field_of,
    fits,
    is_heading,
)
from hanner.tagging.redaction.findings import BODY, PERSON, PLACE, Finding, Pattern
from hanner.tagging.redaction.people import may_be_a_name

_NOT_A_HEADING = Pattern("是否|有无|^(?:has|is) ")
_THINGS = Pattern(
    r"(?:^|[ /])(?:item|product|good|sku|tool|function|file|model|category|tag|商品)s?[ /_]?name\Z"
)
_DECORATION = re.compile(r"\(.*?\)|【.*?】|[\d*:?#.、]+|(?<![a-z]) +| +(?![a-z])")
_CAPITALISED = Pattern(r"[A-Z][a-z]+(?:,? [A-Z][a-z]*\.?){0,2}\Z|[A-Z]+[ /][A-Z]+\Z")
_ROOM = Pattern(r"[a-z]?\d{3,4}\Z")
_LONGEST_HEADING, _LONGEST_VALUE, _MOST_COLUMNS = 24, 200, 4096
_MARKS = "|\t,"
_TYPED_CELL = {
    mark: Pattern(rf'(?:^|(?<=[{mark}]))(?: ?"((?:[^"]|"")*+)"(?=[{mark}]|\Z)|([^{mark}]*+))')
    for mark in _MARKS
}


class Columns:
    """Follows the cells of one file in order.

    A table's own header is sure evidence. A heading anywhere higher in the column, or in the cell
    before, is weaker: forms and second tables have those, but so may a cell of data.
    """

    def __init__(self, fold: Callable[[str], str]) -> None:
        self._fold = fold
        self._above: dict[int, Field] = {}
        self._before: Field | None = None
        self._typed: tuple[str, list[str]] = "|", []
        self._field_of = lru_cache(_MOST_COLUMNS)(self._read)
        self._people = Counter[tuple[str, int]]()
        """Above 0 for a column in which over a quarter of the cells are people."""

    def _read(self, heading: str) -> Field | None:
        path = self._fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", heading[-_LONGEST_VALUE:]))
        if _THINGS.search(path):
            return None
        *outer, last = path.split("/")
        words = _DECORATION.sub("", re.sub(r"[_\-\s]+", " ", last)).strip()
        if words == "name" and outer and self._field_of(outer[-1].removesuffix("s")):
            return self._field_of(f"{outer[-1].removesuffix('s')} name".replace("user", "real"))
        match = HEADING.search(words[-_LONGEST_HEADING:])
        if match and match[0].isascii() and words[: match.start()][-1:].encode().isalpha():
            match = None  # hotel is no tel
        if match and not _NOT_A_HEADING.search(words):
            return field_of(match)
        # All that lies inside an address is part of it, but not all that lies inside a person.
        around = self._field_of("/".join(outer)) if outer else None
        is_own = around and (around.label != PERSON or words in ("value", "text", "first", "last"))
        return around and around._replace(is_sure=around.is_sure and bool(is_own))

    def count(self, piece: Piece, hidden: list[Finding]) -> None:
        """A column in which the network finds many people is one of names, whatever its heading."""
        place = piece.heading, piece.column
        if any(place) and (place in self._people or len(self._people) < _MOST_COLUMNS):
            is_person = any(f[:3] == (0, len(piece.text), PERSON) for f in hidden)
            self._people[place] += 3 if is_person else -1

    def is_label(self, piece: Piece) -> bool:
        """Whether a cell is only a heading, which the network may take for a name, as in 楼栋."""
        return len(piece.text) <= _LONGEST_HEADING and bool(HEADING.match(self._fold(piece.text)))

    def findings(self, piece: Piece) -> Iterator[Finding]:
        if cell := self._cell(piece):
            yield cell
        elif any(mark in piece.text for mark in _MARKS) and "\n" in piece.text:
            yield from self._typed_table(piece.text)

    def _typed_table(self, text: str) -> Iterator[Finding]:
        """A table inside a text: in Markdown, or pasted from a spreadsheet."""
        for line in re.finditer("[^\r\n]+", text):
            mark, headings = self._typed
            cells = _cells(line[0], mark)
            is_next = 2 * sum(is_heading(self._fold(cell)) for _, cell in cells) > len(cells)
            if is_next or not len(cells) == len(headings) > 1:
                own_mark = max(_MARKS, key=line[0].count)
                cells = _cells(line[0], own_mark) if own_mark in line[0] else []
                texts, headings = [text for _, text in cells], [""] * len(cells)
                is_short = all(len(text) <= _LONGEST_HEADING for text in texts)
                if not (is_short and any(map(self._field_of, texts))):
                    if mark not in line[0]:  # one ragged row does not end a table
                        self._typed = mark, []
                    continue
                self._typed = own_mark, texts
                self._above.clear()
            for column, (heading, (start, cell)) in enumerate(zip(headings, cells, strict=True), 1):
                if found := self._cell(Piece(cell, heading, column)):
                    start += line.start()
                    yield found._replace(start=start + found.start, end=start + found.end)

    def _cell(self, piece: Piece) -> Finding | None:
        """All of a cell, if its place says what it is."""
        if not (piece.column or piece.heading):
            self._above.clear()  # a sheet's name or a key starts another table
            return None
        text = piece.text.strip()
        is_word = len(text) <= _LONGEST_HEADING // 2 and not text[:2].isdigit()
        own = self._field_of(text) if is_word else None
        before, above = self._before if piece.column != 1 else None, self._above.get(piece.column)
        self._before = own
        if own and piece.column:
            self._above[piece.column] = own
        headed = self._field_of(piece.heading) if piece.heading else None
        if not headed and self._people[piece.heading, piece.column] > 0:
            headed = Field(PERSON, False)
        if not (headed or before or above) or len(text) > _LONGEST_VALUE:
            return None
        value = self._fold(text)
        if NOTHING.match(value) or is_heading(value.rstrip(":")):
            return None
        labels = [headed.label] if headed and _is_under(headed, value, text) else []
        # A price may follow the product 手机.
        if not OTHER_HEADING.match(self._fold(piece.heading)):
            labels += (f.label for f in (before, above) if f and _is_beside(f, value))
        start = piece.text.index(text)
        return Finding(start, start + len(text), labels[0]) if labels else None


def _cells(line: str, mark: str) -> list[tuple[int, str]]:
    """Each with its offset, and without its quotes."""
    found = _TYPED_CELL[mark].finditer(line) if mark in line else ()
    return [(cell.start(cell.lastindex or 0), cell[cell.lastindex or 0]) for cell in found]


def _is_under(field: Field, value: str, given: str) -> bool:
    if field.label == PERSON and (may_be_a_name(value) or _CAPITALISED.match(given)):
        return True
    return (field.is_sure and _may_be(field.label, value)) or fits(field.label, value)


def _is_beside(field: Field, value: str) -> bool:
    if field.is_sure and field.label == PERSON:
        return may_be_a_name(value.replace(" ", ""))
    return fits(field.label, value) or (field.label == PLACE and bool(_ROOM.match(value)))


def _may_be(label: str, value: str) -> bool:
    """A column 手机 may also hold makes of telephone, and 联系方式 the word 微信."""
    if label in (PERSON, PLACE, BODY, "ACCOUNT", "EMAIL"):
        return True
    return sum(char.isdigit() or char in "零〇一幺二三四五六七八九*" for char in value) >= 4
