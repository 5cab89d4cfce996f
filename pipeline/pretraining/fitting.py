"""The loop of pretraining, which a stopped run takes up from its last checkpoint."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from hanner.corpus.downloads import cache_folder
from hanner.features.characters import Ints
from hanner.features.featuriser import Featuriser
from hanner.files.writing import replacing
from hanner.model.inputs import Batch, to_batch, with_distinct
from hanner.training.devices import Worker, choose_device, flushing_denormals
from hanner.training.digests import digest_of, source_digest
from hanner.training.examples import planned
from hanner.training.loop import read_checkpoint
from hanner.training.settings import TrainingSettings
from hanner.training.step import Stepper
from pipeline.pretraining import params
from pipeline.pretraining.heads import Heads
from pipeline.pretraining.text import Sentence

logger = logging.getLogger("hanner.pipeline")

_CHECKPOINT_STEPS = 250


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


def fit(heads: Heads, lessons: Lessons, settings: TrainingSettings, recipe: object) -> None:
    """`recipe` is whatever else decides the result, so that only the same run resumes."""
    given, size = params.load(), settings.batch_characters
    plan = [batch for e in range(settings.epochs) for batch in lessons.plan(size, given.seed, e)]
    worker = Worker(choose_device(given.device))
    stepper = Stepper(heads.train(), settings, worker, len(plan))
    run = (
        source_digest("features", "model", "training"),
        heads.backbone.settings,
        settings,
        given.seed,
        recipe,
    )
    checkpoint = cache_folder() / "checkpoints" / f"{digest_of((run, lessons.sentences))}.pt"
    if state := read_checkpoint(checkpoint, worker):
        stepper.restore(state)
    with flushing_denormals():
        for start in range(stepper.steps, len(plan), _CHECKPOINT_STEPS):
            started, losses = time.perf_counter(), []
            torch.manual_seed(given.seed + start)
            for indices in plan[start : start + _CHECKPOINT_STEPS]:
                batch = lessons.batch(indices, worker.device)
                losses.append(stepper.step(batch | {"weight": batch["lengths"].sum() / size}))
            with replacing(checkpoint) as draft:
                torch.save(stepper.state(), draft)
            mean, seconds = torch.stack(losses).mean(), time.perf_counter() - started
            logger.info("step %d/%d: loss %.4f, %.0f s", stepper.steps, len(plan), mean, seconds)
    if stepper.average:
        stepper.set_weights(stepper.average)
    heads.cpu().eval()
    checkpoint.unlink()
