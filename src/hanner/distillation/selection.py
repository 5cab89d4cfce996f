"""The sentences that a teacher may label: each once, and none with dev or test text in it."""

import logging
import re
from collections.abc import Iterable

from hanner.corpus.document import Document
from hanner.corpus.pieces import training_pieces
from hanner.features.characters import Folding

logger = logging.getLogger(__name__)

SHORTEST = 6
"""A sentence of fewer letters turns up in others by chance, so only its equal is left out."""
RUN = 16
"""So many letters in a row are a quotation, even if the rest of the sentence differs."""

_NOT_LETTERS = re.compile(r"[\W_]+")


def _sentences(texts: Iterable[str], folding: Folding) -> dict[str, str]:
    """Each distinct sentence, with the folded letters and digits that it is compared by."""
    found = list(
        dict.fromkeys(
            piece.text.strip() for text in texts for piece in training_pieces(Document(text))
        )
    )
    folded = folding.texts(found, digits=False)
    return {text: _NOT_LETTERS.sub("", key) for text, key in zip(found, folded, strict=True)}


class _Excluded:
    def __init__(self, keys: Iterable[str]) -> None:
        self._runs = {key[i : i + RUN] for key in keys for i in range(max(len(key) - RUN, 0) + 1)}
        self._openings = {run[:SHORTEST] for run in self._runs}

    def occur_in(self, key: str) -> bool:
        return key in self._runs or any(
            key[start : start + length] in self._runs
            for start in range(len(key) - SHORTEST + 1)
            if key[start : start + SHORTEST] in self._openings
            for length in range(SHORTEST, RUN + 1)
        )


def select(
    texts: Iterable[str], *, exclude: Iterable[str], labelled: Iterable[str], folding: Folding
) -> list[str]:
    """The sentences of `texts` that are not `labelled` already, and quote nothing in `exclude`."""
    known = {"", *_sentences(labelled, folding).values()}
    new = {key: text for text, key in _sentences(texts, folding).items() if key not in known}
    excluded = _Excluded(_sentences(exclude, folding).values())
    kept = [text for key, text in new.items() if not excluded.occur_in(key)]
    logger.info(
        "left out %d of %d unlabelled sentences, which hold dev or excluded text",
        *(len(new) - len(kept), len(new)),
    )
    return kept
