"""Sentences from several sources, and epochs that take a quota of each."""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hanner.document import Document, Span
from hanner.errors import HannerError
from hanner.features.characters import Ints
from hanner.training.examples import planned
from hanner.training.settings import TrainingSettings


class Sentence(NamedTuple):
    source: str
    text: str
    spans: tuple[Span, ...] = ()
    """Those of a labelled corpus, with the labels that it was published with."""

    @property
    def document(self) -> Document:
        return Document(self.text, self.spans)


def sizes(sentences: Sequence[Sentence]) -> dict[str, int]:
    """The characters of each source."""
    counts: dict[str, int] = {}
    for source, text, _ in sentences:
        counts[source] = counts.get(source, 0) + len(text)
    return dict(sorted(counts.items()))


def _turns(indices: list[int], lengths: list[int], quota: int, seed: int) -> Iterator[list[int]]:
    """For each epoch, the next so many characters. No sentence comes again before all have come."""
    chance, turn, size = random.Random(seed), [], 0
    while True:
        for index in chance.sample(indices, len(indices)):
            turn.append(index)
            if (size := size + lengths[index]) >= quota:
                yield turn
                turn, size = [], 0


def plans_by_quota(
    sentences: Sequence[Sentence], quotas: Mapping[str, int], settings: TrainingSettings, seed: int
) -> list[list[Ints]]:
    """The batches of each epoch, which has so many characters of each source."""
    lengths, turns = [len(sentence.text) for sentence in sentences], []
    for source, quota in quotas.items():
        if not (indices := [i for i, s in enumerate(sentences) if s.source == source]):
            raise HannerError(f"{source} has no sentence to learn from")
        turns.append(_turns(indices, lengths, quota, seed))
    size, plans = settings.batch_characters, []
    for epoch in range(settings.epochs):
        chosen = np.concatenate([next(each) for each in turns])
        plans.append(planned([chosen], lengths, size, 10**9, (seed, epoch)))
    return plans
