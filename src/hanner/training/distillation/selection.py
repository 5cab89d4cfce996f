"""The sentences that a teacher may label: each once, and none with dev or test text in it."""

import logging
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from hanner.corpus.pieces import training_pieces
from hanner.document import Document
from hanner.features.characters import Folding

logger = logging.getLogger(__name__)

SHORTEST = 6
"""A sentence of fewer letters turns up in others by chance, so only its equal is left out."""
RUN = 16
"""So many letters in a row are a quotation, even if the rest of the sentence differs."""

_NOT_LETTERS = re.compile(r"[\W_]+")


def _keys(texts: Iterable[str], folding: Folding) -> list[str]:
    """The folded letters and digits that texts are compared by."""
    return [_NOT_LETTERS.sub("", text) for text in folding.texts(texts, digits=False)]


def _sentences(texts: Iterable[str]) -> list[str]:
    return [piece.text.strip() for text in texts for piece in training_pieces(Document(text))]


class Sieve:
    """Lets each sentence through once, unless it quotes one of `texts`."""

    def __init__(self, texts: list[str], folding: Folding) -> None:
        self._folding, self._passed = folding, {""}
        # Runs cross the ends of sentences, since another file may break its lines elsewhere.
        wholes = _keys(texts, folding)
        self._runs = sorted({key[i : i + RUN] for key in wholes for i in range(len(key))})
        self._quotations = {run for run in self._runs if len(run) == RUN}
        self._quotations |= {key[:RUN] for key in _keys(_sentences(texts), folding)}
        self._openings = {quotation[:SHORTEST] for quotation in self._quotations}

    def _has_part(self, key: str) -> bool:
        index = bisect_left(self._runs, key)
        return index < len(self._runs) and self._runs[index].startswith(key)

    def _overlaps(self, key: str) -> bool:
        if len(key) < SHORTEST:
            return key in self._quotations
        return self._has_part(key) or any(
            key[start : start + length] in self._quotations
            for start in range(len(key) - SHORTEST + 1)
            if key[start : start + SHORTEST] in self._openings
            for length in range(SHORTEST, RUN + 1)
        )

    def allows(self, sentences: Sequence[str]) -> list[bool]:
        return [not self._overlaps(key) for key in _keys(sentences, self._folding)]

    def new(self, sentences: Sequence[str]) -> Iterator[str]:
        for key, sentence in zip(_keys(sentences, self._folding), sentences, strict=True):
            if key not in self._passed and not self._overlaps(key):
                self._passed.add(key)
                yield sentence


def select(
    texts: Iterable[str], *, exclude: Iterable[str], labelled: Iterable[str], folding: Folding
) -> list[str]:
    """The sentences of `texts` that are not `labelled` already, and quote nothing in `exclude`."""
    known = {"", *_keys(_sentences(labelled), folding)}
    sentences = _sentences(texts)
    pairs = zip(_keys(sentences, folding), sentences, strict=True)
    new = {key: text for key, text in pairs if key not in known}
    kept = list(Sieve(list(exclude), folding).new(list(new.values())))
    logger.info(
        "left out %d of %d unlabelled sentences, which hold dev or excluded text",
        *(len(new) - len(kept), len(new)),
    )
    return kept
