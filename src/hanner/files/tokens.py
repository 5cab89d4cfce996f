"""JSON and CSV as they were typed, so that a value can change while all around it stays."""

import ast
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from hanner.errors import HannerError
from hanner.files.reading import MAX_LINE, MAX_NESTING

_JSON = re.compile(
    r"""(?P<string>"(?:[^"\\\n]++|\\.?)*+"?|'(?:[^'\\\n]++|\\.?)*+'?)"""
    r"""|(?P<open>[\[{(])|(?P<close>[\]})])|(?P<gap>[\s\ufeff,:]++)|[^\s"'\[\]{}(),:]++"""
)
NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,99})(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_CONSTANTS = frozenset(
    ["true", "false", "null", "NaN", "Infinity", "-Infinity", "True", "False", "None"]
)
_LINE_SEPARATORS = {point: f"\\u{point:04x}" for point in (0x85, 0x2028, 0x2029)}
_LONGEST_PATH = 120


def _matches(pattern: re.Pattern[str], blocks: Iterable[str], name: str) -> Iterator[re.Match[str]]:
    """`pattern` must match at every place. What reaches a block's end may go on in the next."""
    rest = ""
    for block in chain(blocks, [None]):
        text, rest = rest + (block or ""), ""
        for match in pattern.finditer(text):
            if block is not None and match.end() == len(text):
                rest = match[0]
                break
            if match[0]:
                yield match
        if len(rest) > MAX_LINE:
            raise HannerError(f"{name} has a value of over {MAX_LINE:,} characters")


class Value(NamedTuple):
    """A JSON key, string or number. `path` has the keys above it, with slashes between them.

    `column` is its place in an array that lies in an array, as a table's rows do. `siblings` is
    for a key only: all those of one object share it.
    """

    typed: str
    text: str
    path: str
    column: int
    siblings: dict[str, str] | None

    @property
    def is_number(self) -> bool:
        return self.typed[0] not in "\"'"

    def retyped(self, text: str, *, escapes: bool) -> str:
        """A string in this value's place, with its kind of quotes and escapes."""
        escapes |= self.typed.isascii() and not self.text.isascii()
        typed = json.dumps(text, ensure_ascii=escapes).translate(_LINE_SEPARATORS)
        if self.typed[0] == "'":
            return repr(text)
        return typed.replace("/", "\\/") if "\\/" in self.typed else typed


class _Level:
    """An array or object that is open."""

    def __init__(self, bracket: str, path: str, *, is_row: bool) -> None:
        self.closing, self.is_row = {"[": "]", "{": "}", "(": ")"}[bracket], is_row
        self.path = self.inner_path = path
        self.count = 0
        self.keys: dict[str, str] = {}

    def value(self, typed: str, text: str) -> Value:
        if self.closing == "}" and self.count % 2:
            self.inner_path = (f"{self.path}/{text}" if self.path else text)[-_LONGEST_PATH:]
            return Value(typed, text, "", 0, self.keys)
        return Value(typed, text, self.inner_path, self.count * self.is_row, None)


def _meant(typed: str) -> str:
    if typed[0] not in "\"'":
        if not NUMBER.fullmatch(typed):
            raise ValueError
        return typed
    if "\\" not in typed and len(typed) > 1 and typed[-1] == typed[0]:
        return typed[1:-1]
    return str(json.loads(typed, strict=False) if typed[0] == '"' else ast.literal_eval(typed))


def json_tokens(blocks: Iterable[str], name: str) -> Iterator[str | Value]:
    """Of one value, of JSON lines, or of what Python prints. A plain string holds no data."""
    levels, line, first_line = [_Level("[", "", is_row=False)], 1, 1
    try:
        for match in _matches(_JSON, blocks, name):
            typed, kind, level = match[0], match.lastgroup, levels[-1]
            level.count += kind not in ("gap", "close")
            if kind == "gap":
                line += typed.count("\n")
            elif kind == "open":
                first_line = first_line if len(levels) > 1 else line
                is_row = typed != "{" and level.closing != "}"
                levels.append(_Level(typed, level.inner_path, is_row=is_row))
                if len(levels) > MAX_NESTING + 1:
                    raise HannerError(f"{name}, line {line}: JSON nested over {MAX_NESTING} deep")
            elif kind == "close":
                is_unpaired = typed == "}" and level.count % 2
                if levels.pop().closing != typed or is_unpaired or not levels:
                    raise ValueError
            elif typed not in _CONSTANTS:
                yield level.value(typed, _meant(typed))
                continue
            yield typed
    except (ValueError, SyntaxError):
        raise HannerError(f"{name}, line {line}: not valid JSON, or cut short") from None
    if len(levels) > 1:
        raise HannerError(f"{name}, line {first_line}: not valid JSON, or cut short")


class Cell(NamedTuple):
    """`lead` is the space before a quoted cell, and `end` the delimiter or line end after it."""

    text: str
    lead: str | None
    end: str

    def retyped(self, text: str, delimiter: str) -> str:
        needs_quotes = text != self.text and any(mark in text for mark in (delimiter, "\r", "\n"))
        if self.lead is None and not needs_quotes:
            return text + self.end
        return (self.lead or "") + '"' + text.replace('"', '""') + '"' + self.end


def delimited_rows(blocks: Iterable[str], name: str, delimiter: str) -> Iterator[list[Cell]]:
    mark = re.escape(delimiter)
    pattern = re.compile(
        rf'(?P<cell>(?:(?P<lead> *+)"(?P<quoted>(?:[^"]++|"")*+)(?P<closed>")?)?'
        rf"(?P<bare>[^{mark}\r\n]*+))(?P<end>{mark}|\r\n?|\n|\Z)"
    )
    row, line = list[Cell](), 1
    for match in _matches(pattern, blocks, name):
        cell, lead, quoted, closed, bare, end = match.groups()
        if closed and not bare:
            row.append(Cell(quoted.replace('""', '"'), lead, end))
        elif "\n" in cell:
            raise HannerError(f"{name}, line {line}: a quote is not closed")
        else:  # not every program doubles a quote, so a cell may simply start with one
            row.append(Cell(cell, None, end))
        line += match[0].count("\n")
        if end != delimiter:
            yield row
            row = []
    yield row
