"""Choose the texts that are most worth labelling next."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from hanner.corpus.pieces import pieces
from hanner.runtime.engine import Engine

logger = logging.getLogger(__name__)

_OPENING_COST = 10
"""Reading a text at all costs about as much as labelling so many characters."""
_ALIKE = 0.5
"""Texts are near-duplicates if they share so much of their runs of three letters."""
_NOT_LETTERS = re.compile(r"[\W_]+")


def doubts(engine: Engine, texts: Sequence[str]) -> np.ndarray:
    """For each text, the negative log of the probability that its whole tagging is right."""
    parts = [(i, text[p.start : p.end]) for i, text in enumerate(texts) for p in pieces(text)]
    lengths, totals = [len(part) for _, part in parts], np.zeros(len(texts))
    for batch in engine.batches(lengths):
        owners, sentences = zip(*(parts[index] for index in batch), strict=True)
        inputs = engine.featuriser(sentences)
        found = engine.decoder.doubts(engine.emissions(inputs), inputs["lengths"])
        np.add.at(totals, list(owners), found)
    return totals


class _Seen:
    def __init__(self, keys: Iterable[str]) -> None:
        self._sizes: list[int] = []
        self._having: defaultdict[str, list[int]] = defaultdict(list)
        for key in keys:
            self.add(key)

    @staticmethod
    def _runs(key: str) -> set[str]:
        key = re.sub(r"\d+", "0", key)
        return {key[start : start + 3] for start in range(max(len(key) - 2, 1))}

    def add(self, key: str) -> None:
        runs = self._runs(key)
        for run in runs:
            self._having[run].append(len(self._sizes))
        self._sizes.append(len(runs))

    def has_one_like(self, key: str) -> bool:
        runs = self._runs(key)
        shared = Counter(index for run in runs for index in self._having.get(run, ()))
        return any(2 * n >= _ALIKE * (len(runs) + self._sizes[i]) for i, n in shared.items())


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
