"""Terms that must, or must not, be entities."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from hanner.corpus.document import Span
from hanner.corpus.pieces import MAX_ENTITY
from hanner.errors import HannerError
from hanner.features.characters import BOUNDARY, Folding, Ints, code_points
from hanner.features.trie import Trie
from hanner.tagging.terms import FORBIDDEN, entry, read_terms

_BLOCK = 1 << 16


class Dictionary:
    """Maps terms to labels. The label `O`, or None, forbids a term."""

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
