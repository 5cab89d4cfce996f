"""Terms that must, or must not, be entities."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from hanner.corpus.pieces import MAX_ENTITY
from hanner.document import Span
from hanner.errors import HannerError
from hanner.features.characters import BOUNDARY, Folding, Ints, code_points
from hanner.features.trie import Trie
from hanner.tagging.patterns import MARK, Patterns
from hanner.tagging.terms import FORBIDDEN, entry, read_terms

_BLOCK = 1 << 16


class Dictionary:
    """Maps terms to labels. The label `O`, or None, forbids a term.

    A term that starts with `re:` is a regular expression.
    """

    def __init__(self, terms: Mapping[str, str | None]) -> None:
        self.terms = dict(entry(term, label) for term, label in terms.items())

    @classmethod
    def read(cls, path: str | os.PathLike[str], encoding: str | None = None) -> Self:
        return cls(read_terms(Path(path), encoding))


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
        patterns = {t: label for t, label in dictionary.terms.items() if t.startswith(MARK)}
        terms = {t: label for t, label in dictionary.terms.items() if t not in patterns}
        self._patterns = Patterns(patterns) if patterns else None
        folded_terms = folding.texts(terms, digits=False)
        for folded, (term, label) in zip(folded_terms, terms.items(), strict=True):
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
        spans = [*self._terms_in(text), *(self._patterns.find(text) if self._patterns else ())]
        found, position = Constraints([], []), 0
        for span in sorted(spans, key=lambda span: (span.start, -span.end)):
            if span.start >= position:
                (found.forbidden if span.label == FORBIDDEN else found.forced).append(span)
                position = span.end
        return found

    def _terms_in(self, text: str) -> Iterator[Span]:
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
                yield Span(start, end, self._labels[word])
            position = max([position + _BLOCK, *ends[-1:]])
