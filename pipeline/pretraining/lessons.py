"""Sentences with a target for each character, and training heads on them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from hanner.features.characters import Ints
from hanner.features.featuriser import Featuriser
from hanner.model.inputs import Batch, to_batch, with_distinct
from hanner.training.devices import Worker, choose_device, flushing_denormals
from hanner.training.examples import planned
from hanner.training.loop import Loop, checkpoint_path
from hanner.training.settings import TrainingSettings
from hanner.training.step import Stepper
from pipeline.pretraining import params
from pipeline.pretraining.heads import Heads
from pipeline.pretraining.shards import code_of
from pipeline.pretraining.text import Sentence


@dataclass(frozen=True)
class Lessons:
    sentences: Sequence[Sentence]
    featuriser: Featuriser
    targets: Callable[[Sentence], np.ndarray]

    def plan(self, size: int, *seed: int) -> list[Ints]:
        lengths = [len(sentence.text) for sentence in self.sentences]
        return planned([np.arange(len(lengths))], lengths, size, 10**9, seed)

    def batch(self, indices: Ints, device: torch.device) -> Batch:
        chosen = [self.sentences[index] for index in indices]
        inputs = with_distinct(self.featuriser([sentence.text for sentence in chosen]))
        return to_batch(inputs | {"targets": np.vstack([*map(self.targets, chosen)])}, device)

    def teach(
        self, heads: Heads, settings: TrainingSettings, files: Iterable[Path], *run: object
    ) -> None:
        """`files` and `run` are whatever else decides the result, so that only this run resumes."""
        given, size = params.load(), settings.batch_characters
        plans = [self.plan(size, given.seed, epoch) for epoch in range(settings.epochs)]
        worker, files = Worker(choose_device(given.device)), [*files, *code_of(Heads, Lessons)]
        checkpoint = checkpoint_path(heads, files, settings, given.seed, self.sentences, run)

        def weighted(indices: Ints) -> Batch:
            batch = self.batch(indices, worker.device)
            return batch | {"weight": batch["lengths"].sum() / size}

        stepper = Stepper(heads, settings, worker, sum(map(len, plans)))
        with flushing_denormals():
            Loop(
                stepper=stepper, plans=plans, batch=weighted, seed=given.seed, checkpoint=checkpoint
            ).run()
        heads.cpu().eval()
        checkpoint.unlink()
