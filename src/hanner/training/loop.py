"""The one loop of training and pretraining. A stopped run goes on from its checkpoint."""

import hashlib
import logging
import math
import pickle
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from rich.console import Console
from rich.progress import Progress as ProgressBar
from torch import Tensor, nn

from hanner.corpus.downloads import cache_folder
from hanner.errors import HannerError
from hanner.features.characters import Ints
from hanner.files.writing import replacing
from hanner.model.inputs import Batch
from hanner.training.digests import source_digest
from hanner.training.step import Stepper

logger = logging.getLogger(__name__)

STRETCH = 128
"""Steps between two chances to save. Their batches go to a GPU together, so that few steps wait."""
CHECKPOINT_SECONDS = 120.0


class Epoch(NamedTuple):
    epoch: int
    loss: float
    dev_f1: float
    seconds: float


def kept_epoch(history: Sequence[Epoch], *, by_dev: bool) -> Epoch:
    """The best on dev, and of equals the latest; or else the last."""
    return max(history, key=lambda epoch: (epoch.dev_f1 * by_dev, epoch.epoch))


def checkpoint_path(network: nn.Module, files: Iterable[Path], *run: object) -> Path:
    """Named by the code, the first weights, `files` and `run`, so that only that run resumes."""
    code = source_digest("corpus", "features", "model", "training")
    digest = hashlib.sha256(ascii((code, run)).encode())
    for path in files:
        digest.update(path.read_bytes())
    for tensor in network.state_dict().values():
        digest.update(tensor.numpy().tobytes())
    return cache_folder() / "checkpoints" / f"{digest.hexdigest()[:24]}.pt"


@dataclass
class _Progress:
    """What a checkpoint holds besides the stepper. The last three are of the unfinished epoch."""

    history: list[Epoch] = field(default_factory=list)
    best: list[Tensor] = field(default_factory=list)
    losses: list[float] = field(default_factory=list)
    seconds: float = 0.0
    random_states: list[Tensor] = field(default_factory=list)

    def save(self, path: Path, stepper: Stepper) -> None:
        plain = vars(self) | {"history": [tuple(row) for row in self.history]}
        # Given a path, torch would report a full disk as a failed assertion.
        with replacing(path) as draft, draft.open("wb") as stream:
            torch.save(plain | {"stepper": stepper.state()}, stream)

    @classmethod
    def resumed(cls, path: Path, stepper: Stepper) -> "_Progress":
        shared: list[dict[str, Any]] = [{}]
        if stepper.worker.rank == 0 and path.exists():
            try:
                shared = [torch.load(path, "cpu", weights_only=True)]
            except (RuntimeError, OSError, EOFError, pickle.UnpicklingError):
                logger.warning("the checkpoint %s is damaged; starting again", path)
        if stepper.worker.world > 1:  # other machines have no copy of the file
            torch.distributed.broadcast_object_list(shared)
        if not (state := shared[0]):
            return cls()
        stepper.restore(state.pop("stepper"))
        logger.info("resuming after step %d of %d", stepper.steps, stepper.total_steps)
        return cls([Epoch(*row) for row in state.pop("history")], **state)


@dataclass(frozen=True, kw_only=True)
class Loop:
    stepper: Stepper
    plans: Sequence[Sequence[Ints]]
    """For each epoch, the examples of each batch."""
    batch: Callable[[Ints], Batch]
    seed: int
    checkpoint: Path
    """The caller removes it, once the result is safe."""
    dev_f1: Callable[[], float] | None = None
    by_dev: bool = False
    """Whether that score chooses the epoch to keep."""

    def run(self) -> list[Epoch]:
        """Train, and leave the kept epoch's weights in the first worker's network."""
        progress = _Progress.resumed(self.checkpoint, self.stepper)
        for epoch in range(len(progress.history), len(self.plans)):
            self._train(epoch, progress)
            if self.stepper.worker.rank == 0:
                self._close(epoch, progress)
            else:
                progress.losses.clear()
        if progress.best:
            self.stepper.set_weights(progress.best)
        return progress.history if self.stepper.worker.rank == 0 else []

    def _train(self, epoch: int, progress: _Progress) -> None:
        stepper, worker, plan = self.stepper, self.stepper.worker, self.plans[epoch]
        torch.manual_seed(
            np.random.SeedSequence((self.seed, epoch, worker.rank)).generate_state(1)[0]
        )
        if progress.losses:
            worker.set_random_state(progress.random_states[worker.rank])
        stepper.objective.train()
        console, done = Console(stderr=True), len(progress.losses)
        is_shown = worker.rank == 0 and console.is_terminal
        saved = last = time.perf_counter()
        with ProgressBar(console=console, transient=True, disable=not is_shown) as bar:
            name = f"epoch {epoch + 1}/{len(self.plans)}"
            task = bar.add_task(name, total=len(plan), completed=done)
            for start in range(done, len(plan), STRETCH):
                batches, losses = map(self.batch, plan[start : start + STRETCH]), []
                for batch in batches if worker.device.type == "cpu" else list(batches):
                    losses.append(stepper.step(batch))
                    bar.advance(task)
                progress.losses += torch.stack(losses).tolist()
                if not math.isfinite(loss := sum(progress.losses[start:]) / len(losses)):
                    raise HannerError(f"the loss became {loss} in epoch {epoch + 1}; lower lr")
                progress.random_states, now = worker.random_states(), time.perf_counter()
                progress.seconds, last = progress.seconds + now - last, now
                if worker.rank == 0 and now - saved >= CHECKPOINT_SECONDS:
                    progress.save(self.checkpoint, stepper)
                    saved, done = now, len(progress.losses)
                    logger.info("%s, step %d/%d: loss %.3f", name, done, len(plan), loss)

    def _close(self, epoch: int, progress: _Progress) -> None:
        started, loss = time.perf_counter(), float(np.mean(progress.losses))
        with self.stepper.averaged():
            f1 = self.dev_f1() if self.dev_f1 else 0.0
            seconds = progress.seconds + time.perf_counter() - started
            progress.history.append(Epoch(epoch + 1, loss, f1, seconds))
            if kept_epoch(progress.history, by_dev=self.by_dev) is progress.history[-1]:
                progress.best = self.stepper.weights()
        progress.losses, progress.seconds = [], 0.0
        progress.save(self.checkpoint, self.stepper)
        scored = f", dev F1 {100 * f1:.2f}" if self.dev_f1 else ""
        epochs = len(self.plans)
        logger.info("epoch %d/%d: loss %.3f%s, %.0f s", epoch + 1, epochs, loss, scored, seconds)
