"""Choose the texts that are most worth labelling next."""

import logging
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from hanner.corpus.pieces import pieces
from hanner.runtime.engine import Engine

logger = logging.getLogger(__name__)

_OPENING_COST = 10
"""Reading a text at all costs about as much as labelling so many characters."""
_ALIKE = 0.5
"""Texts are near-duplicates if they share so much of their runs of three letters."""
_REMEMBERED, _COMPARED = 16, 8
_NOT_LETTERS = re.compile(r"[\W_]+")


def doubts(engine: Engine, texts: Sequence[str]) -> np.ndarray:
    """For each text, the negative log of the probability that its whole tagging is right."""
    parts = [(i, text[p.start : p.end]) for i, text in enumerate(texts) for p in pieces(text)]
    lengths, totals = [len(part) for _, part in parts], np.zeros(len(texts))
    for batch in engine.batches(lengths):
        owners, sentences = zip(*(parts[index] for index in batch), strict=True)
        np.add.at(totals, list(owners), engine.doubts(sentences))
    return totals


class _Seen:
    """Each run remembers only its latest texts, so a template that all share costs no more."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys: list[str] = []
        self._having = defaultdict[str, deque[int]](lambda: deque(maxlen=_REMEMBERED))
        for key in keys:
            self.add(key)

    def add(self, key: str) -> None:
        for run in _runs(key):
            self._having[run].append(len(self._keys))
        self._keys.append(key)

    def has_one_like(self, key: str) -> bool:
        runs = _runs(key)
        shared = Counter(chain.from_iterable(self._having.get(run, ()) for run in runs))
        others = (_runs(self._keys[index]) for index, _ in shared.most_common(_COMPARED))
        return any(
            2 * len(runs.keys() & other) >= _ALIKE * (len(runs) + len(other)) for other in others
        )


def _runs(key: str) -> dict[str, None]:
    """In order, so that ties fall the same way in every process."""
    key = re.sub(r"\d+", "0", key)
    return dict.fromkeys(key[start : start + 3] for start in range(max(len(key) - 2, 1)))


def suggest(engine: Engine, pool: Sequence[str], count: int, labelled: Sequence[str]) -> list[int]:
    """Places in `pool`, by the model's doubt for each character of work.

    Near-duplicates, of each other or of what is `labelled`, come only once nothing else is left.
    """

    def keys(texts: Sequence[str]) -> list[str]:
        folded = engine.featuriser.characters.folding.texts(texts, digits=False)
        return [_NOT_LETTERS.sub("", text) for text in folded]

    done, new = {"", *keys(labelled)}, dict[str, int]()
    for place, key in enumerate(keys(pool)):
        if key not in done:
            new.setdefault(key, place)
    candidates, texts = list(new), [pool[place] for place in new.values()]
    worth = doubts(engine, texts) / (np.array([len(text) for text in texts]) + _OPENING_COST)
    seen, chosen, alike = _Seen(done), list[int](), list[int]()
    for key in (candidates[index] for index in np.argsort(-worth, kind="stable")):
        if len(chosen) == count:
            break
        if seen.has_one_like(key):
            alike.append(new[key])
        else:
            chosen.append(new[key])
            seen.add(key)
    if len(chosen) < count:
        logger.warning(
            "the pool has only %d new texts that are unlike each other; %d near-duplicates follow",
            *(len(chosen), min(len(alike), count - len(chosen))),
        )
    return (chosen + alike)[:count]
