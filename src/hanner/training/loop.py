"""Epochs: train, score on dev, keep the best, and leave a checkpoint to resume from."""

import logging
import math
import pickle
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from rich.console import Console
from rich.progress import track

from hanner.corpus.splits import can_choose
from hanner.document import Document
from hanner.errors import HannerError
from hanner.evaluation.scores import predict, score
from hanner.features.characters import Ints
from hanner.files.writing import replacing
from hanner.model.inputs import Batch
from hanner.model.network import Network
from hanner.tagging.tagger import Tagger
from hanner.training.devices import Worker
from hanner.training.examples import Examples
from hanner.training.objective import share, stepper_for
from hanner.training.settings import Settings
from hanner.training.step import Stepper
from hanner.training.storage import eager_engine

logger = logging.getLogger(__name__)

_RESIDENT = 256


class Epoch(NamedTuple):
    epoch: int
    loss: float
    dev_f1: float
    seconds: float


def best_epoch(history: Sequence[Epoch]) -> Epoch:
    """Of equals, the latest."""
    return max(history, key=lambda epoch: (epoch.dev_f1, epoch.epoch))


def kept_epoch(history: Sequence[Epoch], dev: Sequence[Document]) -> Epoch:
    return best_epoch(history) if can_choose(dev) else history[-1]


def read_checkpoint(path: Path, worker: Worker) -> dict[str, Any] | None:
    state = None
    if worker.rank == 0 and path.exists():
        try:
            state = torch.load(path, "cpu", weights_only=True)
        except (RuntimeError, OSError, EOFError, pickle.UnpicklingError):
            logger.warning("the checkpoint %s is damaged; starting again", path)
    shared = [state]
    if worker.world > 1:  # other machines have no copy of the file
        torch.distributed.broadcast_object_list(shared)
    return shared[0]


def _prepared(stepper: Stepper, examples: Examples, plan: list[Ints]) -> Iterator[Batch]:
    """Many batches go to the device together, so that few steps wait for a copy."""
    resident = 1 if stepper.worker.device.type == "cpu" else _RESIDENT
    for start in range(0, len(plan), resident):
        batches = plan[start : start + resident]
        yield from [share(examples, batch, stepper.settings, stepper.worker) for batch in batches]


def fit(
    network: Network,
    examples: Examples,
    dev: Sequence[Document],
    *,
    settings: Settings,
    seed: int,
    worker: Worker,
    checkpoint: Path,
) -> list[Epoch]:
    """Train, and leave the kept epoch's weights in the first worker's network."""
    epochs = settings.training.epochs
    plans = [examples.plan(settings, (seed, epoch)) for epoch in range(epochs)]
    stepper = stepper_for(network, settings, worker, total_steps=sum(map(len, plans)))
    history: list[Epoch] = []
    best = []
    if state := read_checkpoint(checkpoint, worker):
        stepper.restore(state["stepper"])
        history, best = [Epoch(*row) for row in state["history"]], state["best"]
        logger.info("resuming after epoch %d", len(history))

    # In fp32, scoring dev with BERT would take a fifth of an epoch.
    dev_precision = worker.autocast_type(settings) if settings.network.tunes_bert else None
    console = Console(stderr=True)
    for epoch in range(len(history), epochs):
        started = time.perf_counter()
        # Seeding each epoch afresh makes a resumed run the same as an unbroken one.
        torch.manual_seed(np.random.SeedSequence((seed, epoch, worker.rank)).generate_state(1)[0])
        network.train()
        progress = track(
            _prepared(stepper, examples, plans[epoch]),
            f"epoch {epoch + 1}/{epochs}",
            total=len(plans[epoch]),
            console=console,
            transient=True,
            disable=worker.rank > 0 or not console.is_terminal,
        )
        loss = torch.stack([stepper.step(batch) for batch in progress]).mean().item()
        if not math.isfinite(loss):
            raise HannerError(f"the loss became {loss} in epoch {epoch + 1}; lower lr")
        if worker.rank > 0:
            continue
        with stepper.averaged():
            tagger = Tagger(eager_engine(network, examples.featuriser, dev_precision))
            f1 = score(dev, predict(tagger, dev))["f1"]
            history.append(Epoch(epoch + 1, loss, f1, time.perf_counter() - started))
            if kept_epoch(history, dev) is history[-1]:
                best = stepper.weights()
        with replacing(checkpoint) as draft:
            rows = [tuple(row) for row in history]
            torch.save({"stepper": stepper.state(), "history": rows, "best": best}, draft)
        scored = f", dev F1 {100 * f1:.2f}" if dev else ""
        seconds = history[-1].seconds
        logger.info("epoch %d/%d: loss %.3f%s, %.0f s", epoch + 1, epochs, loss, scored, seconds)
    if best:
        stepper.set_weights(best)
    return history
