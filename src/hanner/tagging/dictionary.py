"""Terms that must, or must not, be entities."""

import csv
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from hanner.corpus.document import Span
from hanner.corpus.pieces import MAX_ENTITY
from hanner.corpus.spans import check_label
from hanner.errors import HannerError, quote
from hanner.features.characters import BOUNDARY, Folding, Ints, code_points
from hanner.features.trie import Trie
from hanner.reading import located, read_lines

FORBIDDEN = "O"
_BLOCK = 1 << 16
_TERM_HEADINGS = {"term", "word", "text", "name", "entity", "词", "词语", "词条", "实体", "名称"}
_LABEL_HEADINGS = {"label", "tag", "type", "标签", "类别", "类型"}


def _entry(term: object, label: object) -> tuple[str, str]:
    if not isinstance(term, str) or not 0 < len(term.strip()) <= MAX_ENTITY:
        raise HannerError(f"a term must have 1 to {MAX_ENTITY} characters, unlike {quote(term)}")
    return term.strip(), FORBIDDEN if label in (None, "o") else check_label(label)


def _fields(line: str, delimiter: str | None) -> list[str]:
    """A line's cells. One without the file's delimiter parts at its last space or comma."""
    if len(line) > 1000:
        raise HannerError(f"{quote(line)} is too long for a term and a label")
    if delimiter and delimiter in line:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        return [cell.strip() for cell in cells if cell.strip()]
    match = re.fullmatch(r"(.*?)\s*[\s,，;]\s*([^\s,，;]+)[\s,;]*", line)
    return list(match.groups()) if match else [line]


def _headed_columns(fields: list[str]) -> list[int] | None:
    names = [field.lower() for field in fields]
    places = [
        next((index for index, name in enumerate(names) if name in headings), -1)
        for headings in (_TERM_HEADINGS, _LABEL_HEADINGS)
    ]
    return None if -1 in places else places


def _read_terms(path: Path, encoding: str | None) -> dict[str, str]:
    lines = [(number, line.strip()) for number, line in read_lines(path, encoding)]
    lines = [(n, line) for n, line in lines if line.strip(",;#") and not line.startswith("# ")]
    common = (mark for mark in "\t,;" if 2 * sum(mark in line for _, line in lines) > len(lines))
    delimiter = next(common, None)
    columns = None
    terms: dict[str, str] = {}
    for number, line in lines:
        with located(path, number):
            fields = _fields(line, delimiter)
            if not terms and not columns and (columns := _headed_columns(fields)):
                continue
            if len(fields) > 2 and not columns and delimiter != "\t":
                raise HannerError(
                    f"{quote(line)} has {len(fields)} cells; quote the term, "
                    "or add a header row that names 'term' and 'label'"
                )
            if len(fields) <= max(columns or [1]):
                raise HannerError(f"expected a term, a tab and a label, not {quote(line)}")
            term, label = _entry(*(fields[index] for index in columns or (0, 1)))
            if terms.setdefault(term, label) != label:
                raise HannerError(f"{quote(term)} is both {terms[term]} and {label}")
    return terms


class Dictionary:
    """Maps terms to labels. The label `O`, or None, forbids a term."""

    def __init__(self, terms: Mapping[str, str | None]) -> None:
        self.terms = dict(_entry(term, label) for term, label in terms.items())

    @classmethod
    def read(cls, path: str | os.PathLike[str], encoding: str | None = None) -> Self:
        return cls(_read_terms(Path(path), encoding))


DictionaryLike: TypeAlias = Dictionary | Mapping[str, str | None] | str | os.PathLike[str]


def as_dictionary(source: DictionaryLike) -> Dictionary:
    if isinstance(source, Dictionary):
        return source
    return Dictionary(source) if isinstance(source, Mapping) else Dictionary.read(source)


class Constraints(NamedTuple):
    forced: list[Span]
    forbidden: list[Span]


def _is_latin(points: Ints) -> np.ndarray:
    return (points >= ord("a")) & (points <= ord("z")) | (points >= ord("0")) & (points <= ord("9"))


class Matcher:
    """Finds a dictionary's terms in either script, width or case. Digits must match exactly."""

    def __init__(self, dictionary: Dictionary, folding: Folding) -> None:
        self._folding = folding
        entries: dict[str, tuple[str, str]] = {}
        folded_terms = folding.texts(dictionary.terms, digits=False)
        for folded, (term, label) in zip(folded_terms, dictionary.terms.items(), strict=True):
            first, first_label = entries.setdefault(folded, (term, label))
            if first_label != label:
                raise HannerError(
                    f"the dictionary has {first!r} as {first_label} and {term!r} as {label}, "
                    "but they are forms of one term"
                )
        self._labels = [label for _, label in entries.values()]
        self._trie = Trie.build(list(entries))

    def find(self, text: str) -> Constraints:
        """The leftmost, longest occurrences."""
        found = Constraints([], [])
        position = 0
        while position < len(text):
            # One character of context on each side shows whether a Latin word goes on.
            before = text[position - 1] if position else " "
            block = before + text[position : position + _BLOCK + MAX_ENTITY + 1]
            points = np.append(self._folding(code_points(block), digits=False), BOUNDARY)
            latin = _is_latin(points)
            inside_word = np.append(False, latin[:-1] & latin[1:])
            matches = self._trie.match(points)
            usable = (matches.starts > 0) & (matches.starts <= _BLOCK)
            usable &= ~inside_word[matches.starts] & ~inside_word[matches.starts + matches.lengths]
            starts, lengths, words = matches.select(usable).leftmost_longest()
            starts = starts + position - 1
            ends = (starts + lengths).tolist()
            for start, end, word in zip(starts.tolist(), ends, words.tolist(), strict=True):
                label = self._labels[word]
                spans = found.forbidden if label == FORBIDDEN else found.forced
                spans.append(Span(start, end, label))
            position = max([position + _BLOCK, *ends[-1:]])
        return found
