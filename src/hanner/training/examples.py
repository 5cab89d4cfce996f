"""Training sentences, and the batches of each epoch."""

from collections.abc import Sequence

import numpy as np

from hanner.corpus.document import Document
from hanner.corpus.pieces import training_pieces
from hanner.features.characters import Arrays, Ints
from hanner.features.featuriser import Featuriser, batches
from hanner.model.inputs import Vocabulary, with_distinct
from hanner.settings import Settings
from hanner.tagging.decoding import tag_ids
from hanner.tagging.engine import batch_pairs
from hanner.training.model_labelled import ModelLabelled


class Examples:
    """The gold sentences, and after them the model-labelled ones."""

    def __init__(
        self,
        documents: Sequence[Document],
        labels: list[str],
        featuriser: Featuriser,
        model_labelled: ModelLabelled | None = None,
    ) -> None:
        pieces = [p for d in documents for p in training_pieces(d) if p.spans or p.text.strip()]
        index = {label: position for position, label in enumerate(labels)}
        self.featuriser = featuriser
        self._labels, self._model_labelled = labels, model_labelled
        taught = model_labelled.documents if model_labelled else []
        self.texts = [piece.text for piece in (*pieces, *taught)]
        self.lengths = [len(text) for text in self.texts]
        self._characters = sum(self.lengths)
        self.tags = [
            tag_ids(len(piece.text), ((s, e, index[label]) for s, e, label in piece.spans))
            for piece in pieces
        ]

    def vocabulary(self, settings: Settings) -> Vocabulary:
        """The characters that occur, and the words that occur more than once."""
        characters, words = [], [np.empty(0, np.int64)]
        lookup = Featuriser(
            characters=self.featuriser.characters,
            lexicon=self.featuriser.lexicon if settings.learned_words else None,
        )
        for batch in batches(np.argsort(self.lengths), self.lengths, 50_000, 10**9):
            inputs = lookup([self.texts[index] for index in batch])
            characters.append(np.unique(inputs["characters"]))
            if "words" in inputs:
                words.append(inputs["words"][np.isin(inputs["slots"] % 4, (0, 3))])
        ids, counts = np.unique(np.concatenate(words), return_counts=True)
        return Vocabulary(
            characters=np.union1d([0], np.concatenate(characters)), words=ids[counts > 1]
        )

    def batch_characters(self, settings: Settings) -> int:
        """A small corpus gets small batches, or it would have too few steps to learn in."""
        return max(min(settings.batch_characters, self._characters // settings.min_batches), 1)

    def plan(self, settings: Settings, seed: Sequence[int]) -> list[Ints]:
        """An epoch's batches: sentences of like length, with noise so that batches vary."""
        random = np.random.default_rng(seed)
        gold, taught = np.split(np.arange(len(self.texts)), [len(self.tags)])
        size, pairs = self.batch_characters(settings), 4 * batch_pairs(settings.model_dump())
        planned: list[Ints] = []
        for part in (gold, taught) if len(taught) else (gold,):
            noisy = np.take(self.lengths, part) * random.uniform(0.9, 1.1, len(part))
            planned += batches(part[np.argsort(noisy)], self.lengths, size, pairs)
        return [planned[index] for index in random.permutation(len(planned))]

    def arrays(self, batch: Ints) -> Arrays:
        """The inputs and targets of a batch, which is all gold or all model-labelled."""
        inputs = with_distinct(self.featuriser([self.texts[index] for index in batch]))
        if self._model_labelled and batch[0] >= len(self.tags):
            return inputs | self._model_labelled.targets(batch - len(self.tags), self._labels)
        inputs["tags"] = np.zeros_like(inputs["characters"])
        for row, index in enumerate(batch):
            inputs["tags"][row, : self.lengths[index]] = self.tags[index]
        return inputs
