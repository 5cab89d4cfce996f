"""A tagging network's loss, and each worker's share of it."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import torch
from torch import Tensor, nn

from hanner.features.characters import Ints
from hanner.model.inputs import Batch, to_batch
from hanner.model.network import Network
from hanner.training.devices import Worker
from hanner.training.examples import Examples
from hanner.training.settings import Settings, TrainingSettings
from hanner.training.step import Stepper
from hanner.training.targets import loss

_LOSS_CHARACTERS = 32
"""The loss is reported and clipped per this many characters, about a sentence."""


@contextmanager
def _without_dropout(network: Network) -> Iterator[None]:
    """With dropout, a rehearsal would move even a network that still equals its parent."""
    for module in network.eval().modules():
        if isinstance(module, nn.RNNBase):
            module.train()  # or cuDNN keeps nothing for the backward pass
    yield
    network.train()


class _Objective(nn.Module):
    def __init__(self, network: Network, autocast: torch.dtype | None) -> None:
        super().__init__()
        self.network, self.autocast = network, autocast

    def forward(self, batch: Batch) -> Tensor:
        device = batch["lengths"].device.type
        with (
            torch.autocast(device, self.autocast, self.autocast is not None),
            _without_dropout(self.network) if "old_scores" in batch else nullcontext(),
        ):
            emissions = self.network(batch)
        return loss(self.network.head.crfs, emissions, batch) * batch["weight"]


def stepper_for(network: Network, settings: Settings, worker: Worker, total_steps: int) -> Stepper:
    autocast = worker.autocast_type(settings)
    return Stepper(_Objective(network, autocast), settings.training, worker, total_steps, autocast)


def share(examples: Examples, batch: Ints, settings: TrainingSettings, worker: Worker) -> Batch:
    """This worker's part of a batch, weighted so that the workers' mean is the whole."""
    mine = batch[worker.rank :: worker.world]
    # A worker left without a sentence still has to join the exchange of gradients.
    tensors = to_batch(examples.arrays(mine if len(mine) else batch[:1]), worker.device)
    size = max(examples.batch_characters(settings), _LOSS_CHARACTERS)
    weight = worker.world * _LOSS_CHARACTERS / size * bool(len(mine))
    return tensors | {"weight": torch.tensor(weight, device=worker.device)}
