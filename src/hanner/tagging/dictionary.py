"""Terms that must, or must not, be entities."""

import logging
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self, TypeAlias

from hanner.document import Span
from hanner.errors import HannerError, quote
from hanner.features.characters import Folding
from hanner.tagging.ordinary_words import straddles
from hanner.tagging.patterns import MARK, Patterns
from hanner.tagging.phrases import BLOCK, Phrases
from hanner.tagging.terms import FORBIDDEN, entry, name_label, read_terms

logger = logging.getLogger(__name__)


class Dictionary:
    """Maps terms to labels. The label `O`, or None, forbids a term.

    A term that starts with `re:` is a regular expression.
    """

    def __init__(self, terms: Mapping[str, str | None]) -> None:
        self.terms = dict(entry(term, label) for term, label in terms.items())

    @classmethod
    def read(
        cls, path: str | os.PathLike[str], encoding: str | None = None, *, label: str | None = None
    ) -> Self:
        """Reads a dictionary's file. With a `label`, it is a list of words that all get it."""
        return cls(read_terms(Path(path), encoding, label))

    def for_model(self, labels: Collection[str]) -> "Dictionary":
        """With a segmenter's nr, ns and nt as PER, LOC and ORG, unless the model has those tags."""
        renamed = {
            label: label if label in labels else name_label(label)
            for label in set(self.terms.values())
        }
        return _of_checked({term: renamed[label] for term, label in self.terms.items()})


def _of_checked(terms: dict[str, str]) -> Dictionary:
    dictionary = Dictionary({})
    dictionary.terms = terms
    return dictionary


_Source: TypeAlias = Dictionary | Mapping[str, str | None] | str | os.PathLike[str]
DictionaryLike: TypeAlias = _Source | Sequence[_Source]
"""A file may be named as `LABEL=path`. Among several dictionaries, a later one wins."""


def _sources(given: DictionaryLike | None) -> Sequence[_Source]:
    if isinstance(given, Sequence) and not isinstance(given, str):
        return given
    return [] if given is None else [given]


def _label_and_file(source: str | os.PathLike[str]) -> tuple[str | None, Path]:
    label, _, name = os.fspath(source).replace("＝", "=", 1).partition("=")
    if not (label and name) or Path(source).exists() or Path(label).name != label:
        return None, Path(source)
    return label, Path(name).expanduser()  # a shell leaves ~ alone after =


def dictionary_files(given: DictionaryLike | None) -> list[Path]:
    return [_label_and_file(s)[1] for s in _sources(given) if isinstance(s, str | os.PathLike)]


def _opened(source: _Source) -> Dictionary:
    if isinstance(source, Dictionary):
        return source
    if isinstance(source, Mapping):
        return Dictionary(source)
    if not isinstance(source, str | os.PathLike):
        raise HannerError(f"a dictionary is a file or a mapping of terms, not {quote(source)}")
    label, path = _label_and_file(source)
    return Dictionary.read(path, label=label)


def as_dictionary(given: DictionaryLike | None) -> Dictionary | None:
    terms: dict[str, str] = {}
    for added in (_opened(source).terms for source in _sources(given)):
        if changed := [term for term, label in added.items() if terms.get(term, label) != label]:
            logger.warning(
                "a later dictionary gives %d terms another label: %s is %s, not %s",
                *(len(changed), quote(changed[0]), added[changed[0]], terms[changed[0]]),
            )
        terms |= added
    return _of_checked(terms) if terms else None


class Constraints(NamedTuple):
    forced: list[Span]
    forbidden: list[Span]


class Matcher:
    """Finds a dictionary's terms in either script, width or case. Digits must match exactly."""

    def __init__(self, dictionary: Dictionary, folding: Folding) -> None:
        self._folding = folding.translation
        patterns = {t: label for t, label in dictionary.terms.items() if t.startswith(MARK)}
        self._patterns = Patterns(patterns) if patterns else None
        self._as_written = {t: label for t, label in dictionary.terms.items() if t not in patterns}
        folded = folding.texts(self._as_written, digits=False)
        self._as_folded = dict(zip(folded, self._as_written.values(), strict=True))
        self._phrases = Phrases(folded)

    def find(self, text: str) -> Constraints:
        """The leftmost, longest occurrences."""
        blocks = range(0, len(text), BLOCK)
        folded = "".join([text[first : first + BLOCK].translate(self._folding) for first in blocks])
        spans: Iterable[tuple[int, int, str | None]]
        spans = ((start, end, None) for start, end in self._phrases.find(folded))
        if self._patterns and (matches := list(self._patterns.find(text))):
            spans = sorted([*spans, *matches], key=lambda span: (span[0], -span[1]))
        found, position = Constraints([], []), 0
        for start, end, label in spans:
            if start >= position and (label or not straddles(folded, start, end)):
                # Two forms of a term may have two labels, and then the text's own form decides.
                label = label or self._as_written.get(text[start:end])
                label = label or self._as_folded[folded[start:end]]
                kept = found.forbidden if label == FORBIDDEN else found.forced
                kept.append(Span(start, end, label))
                position = end
        return found
