"""One optimisation step. Nothing in it waits for the device."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from hanner.features.characters import Ints
from hanner.model.inputs import Batch, to_batch
from hanner.model.network import Network
from hanner.training.devices import Worker
from hanner.training.examples import Examples

_LOSS_CHARACTERS = 32
"""The loss is reported and clipped per this many characters, about a sentence."""


class Objective(nn.Module):
    def __init__(self, network: Network, autocast: torch.dtype | None) -> None:
        super().__init__()
        self.network, self.autocast = network, autocast

    def forward(self, batch: Batch) -> Tensor:
        crf, lengths = self.network.crf, batch["lengths"]
        with torch.autocast(lengths.device.type, self.autocast, self.autocast is not None):
            emissions = self.network(batch)
        if "tags" in batch:
            loss = crf.loss(emissions, batch["tags"], lengths)
        else:
            loss = crf.soft_loss(emissions, batch["marginals"], batch["moves"], lengths)
        return loss * batch["weight"]


def _optimiser(network: Network) -> torch.optim.Optimizer:
    settings = network.settings
    groups: dict[tuple[float, float], list[Tensor]] = {}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            rate = settings.bert_lr if name.startswith("bert.") else settings.lr
            decays = parameter.ndim > 1 and not name.startswith("crf.")
            groups.setdefault((rate, settings.weight_decay * decays), []).append(parameter)
    options = [
        {"params": parameters, "lr": rate, "peak_lr": rate, "weight_decay": decay}
        for (rate, decay), parameters in groups.items()
    ]
    if settings.optimiser == "adadelta":
        return torch.optim.Adadelta(options, foreach=True)
    return torch.optim.AdamW(options, fused=True)


class Stepper:
    """The optimiser, its schedule, and a running average of the weights."""

    def __init__(self, network: Network, worker: Worker, total_steps: int) -> None:
        self.settings, self.worker, self.total_steps = network.settings, worker, total_steps
        autocast = worker.autocast_type(self.settings)
        self.objective: nn.Module = Objective(network.to(worker.device), autocast)
        if worker.world > 1:
            self.objective = DistributedDataParallel(self.objective, forward_sync_buffers=False)
        self.optimiser = _optimiser(network)
        self.scaler = torch.GradScaler(worker.device.type, enabled=autocast == torch.float16)
        self.parameters: list[Tensor] = [p for p in network.parameters() if p.requires_grad]
        self.average = [p.detach().clone() for p in self.parameters if self.settings.averaging]
        self.steps = 0

    def share(self, examples: Examples, batch: Ints) -> Batch:
        """This worker's part of a batch, weighted so that the workers' mean is the whole."""
        rank, world = self.worker.rank, self.worker.world
        mine = batch[rank::world]
        # A worker left without a sentence still has to join the exchange of gradients.
        tensors = to_batch(examples.arrays(mine if len(mine) else batch[:1]), self.worker.device)
        size = max(examples.batch_characters(self.settings), _LOSS_CHARACTERS)
        weight = world * _LOSS_CHARACTERS / size * bool(len(mine))
        return tensors | {"weight": torch.tensor(weight, device=self.worker.device)}

    def _schedule(self) -> float:
        """Linear warm-up, then linear decay to zero."""
        warmup = self.settings.warmup * self.total_steps
        rising = (self.steps + 1) / max(warmup, 1)
        return min(rising, 1, (self.total_steps - self.steps) / (self.total_steps - warmup))

    def step(self, batch: Batch) -> Tensor:
        self.optimiser.zero_grad()
        loss = self.objective(batch)
        self.scaler.scale(loss).backward()
        self.scaler.unscale_(self.optimiser)
        nn.utils.clip_grad_norm_(self.parameters, self.settings.clip, foreach=True)
        for group in self.optimiser.param_groups:
            group["lr"] = group["peak_lr"] * self._schedule()
        self.scaler.step(self.optimiser)
        self.scaler.update()
        self.steps += 1
        if self.average:
            decay = min(self.settings.averaging, self.steps / (self.steps + 9))
            with torch.no_grad():
                torch._foreach_lerp_(self.average, self.parameters, 1 - decay)
        return loss.detach()

    def weights(self) -> list[Tensor]:
        return [parameter.detach().clone() for parameter in self.parameters]

    def set_weights(self, weights: list[Tensor]) -> None:
        with torch.no_grad():
            torch._foreach_copy_(self.parameters, weights)

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """Put the averaged weights in the network for the length of the block."""
        if not self.average:
            yield
            return
        current = self.weights()
        self.set_weights(self.average)
        yield
        self.set_weights(current)

    def state(self) -> dict[str, Any]:
        return {
            "weights": [parameter.detach() for parameter in self.parameters],
            "average": self.average,
            "optimiser": self.optimiser.state_dict(),
            "scaler": self.scaler.state_dict(),
            "steps": self.steps,
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.set_weights(state["weights"])
        self.optimiser.load_state_dict(state["optimiser"])
        self.scaler.load_state_dict(state["scaler"])
        self.average = [tensor.to(self.worker.device) for tensor in state["average"]]
        self.steps = state["steps"]
