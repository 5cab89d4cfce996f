"""Training sentences, and the batches of each epoch."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from hanner.corpus.nesting import layers
from hanner.corpus.pieces import training_pieces
from hanner.corpus.unmarked import Unmarked
from hanner.document import Document, Span, labels_of
from hanner.features.characters import BOUNDARY, Arrays, Ints, code_points
from hanner.features.featuriser import Featuriser, batches
from hanner.model.inputs import Vocabulary, with_distinct
from hanner.model.shape import NetworkSettings
from hanner.runtime.padded import batch_pairs
from hanner.scheme import tag_count, tag_ids
from hanner.training.model_labelled import ModelLabelled
from hanner.training.settings import Settings, TrainingSettings

logger = logging.getLogger(__name__)

MAX_DEPTH = 6
_LEAST_SHARE = 0.005
_REHEARSAL = 2
"""The last kind of sentence, after gold and model-labelled ones."""


def _pieces(documents: Sequence[Document]) -> list[Document]:
    return [p for d in documents for p in training_pieces(d) if p.spans or p.text.strip()]


def _tags(length: int, spans: Sequence[Span], labels: list[str]) -> Ints:
    return tag_ids(length, ((start, end, labels.index(label)) for start, end, label in spans))


def depth_for(documents: Sequence[Document]) -> int:
    """How many CRFs a nested head needs. A depth that few entities reach would only slow it."""
    counts = Counter[int]()
    for document in documents:
        counts.update(dict(enumerate(map(len, layers(document.spans)))))
    depth = 2
    while depth < MAX_DEPTH and counts[depth] > _LEAST_SHARE * counts.total():
        depth += 1
    if deeper := sum(count for index, count in counts.items() if index >= depth):
        logger.warning(
            "%d entities fit none of the model's %d layers, and are not learned", deeper, depth
        )
    return depth


def _layered(piece: Document, labels: list[str], depth: int) -> Ints:
    """(characters, depth)."""
    flat = [*layers(piece.spans), *[list[Span]()] * depth][:depth]
    return np.stack([_tags(len(piece.text), spans, labels) for spans in flat], axis=1)


def frequent_vocabulary(texts: Sequence[str], featuriser: Featuriser, least: int) -> Vocabulary:
    """The characters that occur, and the lexicon's words that occur at least so often."""
    characters, words = [], [np.empty(0, np.int64)]
    for start in range(0, len(texts), 1000):
        chunk = texts[start : start + 1000]
        points = featuriser.characters.folding(code_points("".join(chunk)))
        characters.append(np.unique(featuriser.characters.ids(points)))
        if featuriser.lexicon:
            parted = np.insert(points, np.cumsum([len(text) for text in chunk]), BOUNDARY)
            words.append(featuriser.lexicon.trie.match(parted).words)
    ids, counts = np.unique(np.concatenate(words), return_counts=True)
    seen = np.union1d([0], np.concatenate(characters))
    return Vocabulary(characters=seen, words=ids[counts >= least])


def planned(
    parts: Sequence[Ints], lengths: Sequence[int], size: int, pairs: int, seed: Sequence[int]
) -> list[Ints]:
    """An epoch's batches, each within a part: like lengths, with noise so that batches vary."""
    random = np.random.default_rng(seed)
    plan: list[Ints] = []
    for part in filter(len, parts):
        noisy = np.take(lengths, part) * random.uniform(0.9, 1.1, len(part))
        plan += batches(part[np.argsort(noisy)], lengths, size, pairs)
    return [plan[index] for index in random.permutation(len(plan))]


@dataclass(frozen=True, kw_only=True)
class Material:
    """All that a model learns from."""

    gold: Sequence[Document]
    unmarked: Unmarked = field(default_factory=dict)
    model_labelled: ModelLabelled | None = None
    rehearsal: ModelLabelled | None = None
    """What a parent makes of other text. Each epoch takes the next part of it."""

    def key(self) -> object:
        """What tells this from other material, in any process."""
        unmarked = [sorted(labels) for labels in self.unmarked.values()]
        taught = [part and part.digest() for part in (self.model_labelled, self.rehearsal)]
        return self.gold, unmarked, taught


class Examples:
    """The sentences of the material, kind after kind."""

    def __init__(
        self, material: Material, labels: list[str], featuriser: Featuriser, depth: int = 1
    ) -> None:
        gold = _pieces(material.gold)
        self.featuriser, self._labels, self._depth = featuriser, labels, depth
        self._teachers = (None, material.model_labelled, material.rehearsal)
        kinds = [gold, *(part.documents if part else [] for part in self._teachers[1:])]
        self._bounds = np.cumsum([0, *map(len, kinds)])
        self._sentences = list(chain.from_iterable(kinds))
        self.texts = [sentence.text for sentence in self._sentences]
        self.lengths = [len(text) for text in self.texts]
        self._characters = sum(self.lengths[: self._bounds[_REHEARSAL]])
        self.tags = [
            _tags(len(p.text), p.spans, labels) if depth == 1 else _layered(p, labels, depth)
            for p in gold
        ]
        never = frozenset(labels).difference(labels_of(gold))
        self._unknown = [never | material.unmarked.get(piece, frozenset()) for piece in gold]
        for teacher, kind in zip(self._teachers[1:], kinds[1:], strict=True):
            if teacher:
                self._unknown += [frozenset(labels).difference(teacher.labels)] * len(kind)

    def vocabulary(self, settings: NetworkSettings) -> Vocabulary:
        lookup = (
            self.featuriser if settings.learned_words else replace(self.featuriser, lexicon=None)
        )
        return frequent_vocabulary(self.texts[: self._bounds[_REHEARSAL]], lookup, least=2)

    def batch_characters(self, settings: TrainingSettings) -> int:
        """A small corpus gets small batches, or it would have too few steps to learn in."""
        return max(min(settings.batch_characters, self._characters // settings.min_batches), 1)

    def plan(self, settings: Settings, seed: Sequence[int]) -> list[Ints]:
        """`seed` ends in the epoch's number."""
        *parts, rehearsal = np.split(np.arange(len(self.texts)), self._bounds[1:-1])
        parts.append(rehearsal[seed[-1] :: settings.training.epochs])
        pairs = 4 * batch_pairs(settings.network.global_attention)
        return planned(parts, self.lengths, self.batch_characters(settings.training), pairs, seed)

    def _unjudged(self, batch: Ints, longest: int) -> np.ndarray:
        """(batch, longest, tags): those of each sentence's unknown labels, outside its entities."""
        unjudged = np.zeros((len(batch), longest, tag_count(len(self._labels))), bool)
        for row, index in enumerate(batch):
            unjudged[row, :, 1:] = np.repeat([n in self._unknown[index] for n in self._labels], 4)
            for start, end, _ in self._sentences[index].spans:
                unjudged[row, start:end] = False
        return unjudged

    def arrays(self, batch: Ints) -> Arrays:
        """The inputs and targets of a batch, whose sentences are all of one kind."""
        inputs = with_distinct(self.featuriser([self.texts[index] for index in batch]))
        if any(self._unknown[index] for index in batch):
            inputs["unjudged"] = self._unjudged(batch, inputs["characters"].shape[1])
        kind = np.searchsorted(self._bounds, batch[0], "right") - 1
        if teacher := self._teachers[kind]:
            asked = (batch - self._bounds[kind], self._labels, self._depth)
            if kind == _REHEARSAL:
                inputs["old_scores"] = teacher.scores(*asked)
            return inputs | teacher.targets(*asked)
        tags = np.zeros((*inputs["characters"].shape, *self.tags[batch[0]].shape[1:]), np.int64)
        for row, index in enumerate(batch):
            tags[row, : self.lengths[index]] = self.tags[index]
        return inputs | {"tags": tags}
