"""Time a network in torch: an epoch beside that of a plain loop, and tagging."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

from hanner.model.inputs import mask_of, to_batch
from hanner.tagging.tagger import Tagger
from hanner.training.devices import Worker
from hanner.training.examples import Examples
from hanner.training.objective import share, stepper_for
from hanner.training.storage import Model, eager_engine
from pipeline.benchmarks import peers
from pipeline.benchmarks.timing import spread, throughputs

_PRODUCTS = ("mm", "convolution", "rnn_layer")
_WARM_UP_STEPS = 10


def tagging_rate(model: Model, texts: Sequence[str], repeats: int) -> int:
    """Characters a second where the network lies, as when it is a teacher or is scored on dev."""
    system = peers.ours(Tagger(eager_engine(model.network, model.featuriser())))
    return round(throughputs({"torch": system}, texts, repeats=repeats, at_least=0.5)["torch"])


def _plain_epoch(model: Model, examples: Examples, steps: int, limit: int | None) -> None:
    """Shuffled batches, both CNNs at every position, pytorch-crf's loss, and fp32."""
    network, settings = model.network, model.settings.training
    optimiser = torch.optim.AdamW(network.parameters(), settings.lr)
    order = np.random.default_rng(0).permutation(len(examples.texts))
    for indices in np.array_split(order, steps)[:limit]:
        arrays = {k: v for k, v in examples.arrays(indices).items() if not k.endswith("_distinct")}
        batch = to_batch(arrays, network.head.output.weight.device)
        optimiser.zero_grad()
        (-network.head.crf(network(batch), batch["tags"], mask_of(batch), "mean")).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), settings.clip)
        optimiser.step()


def compare(model: Model, examples: Examples, worker: Worker, repeats: int) -> dict[str, Any]:
    """Both loops take the same number of steps, with one forward and backward pass in each."""
    network, settings = model.network.train(), model.settings
    plan = examples.plan(settings, (0,))
    stepper = stepper_for(network, settings, worker, total_steps=len(plan) * (repeats + 2))

    def ours(limit: int | None) -> None:
        for batch in [
            share(examples, indices, settings.training, worker) for indices in plan[:limit]
        ]:
            stepper.step(batch)

    loops: dict[str, Callable[[int | None], None]] = {
        "hanner": ours,
        "plain": lambda limit: _plain_epoch(model, examples, len(plan), limit),
    }
    seconds: dict[str, list[float]] = {name: [] for name in loops}
    for limit in [_WARM_UP_STEPS, *[None] * repeats]:
        for name, loop in loops.items():
            started = time.perf_counter()
            loop(limit)
            network.head.output.bias.sum().item()  # wait for the device
            seconds[name].append(time.perf_counter() - started)

    with torch.profiler.profile() as profiler:
        ours(2 * _WARM_UP_STEPS)
    spent = {event.key: event.self_cpu_time_total for event in profiler.key_averages()}
    products = sum(time for key, time in spent.items() if any(part in key for part in _PRODUCTS))
    return {
        "epoch_seconds": {name: spread(times[1:], 1) for name, times in seconds.items()},
        "share_in_products": round(products / sum(spent.values()), 3),
    }
