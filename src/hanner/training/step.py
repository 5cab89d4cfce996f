"""One optimisation step. Nothing in it waits for the device."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from hanner.model.inputs import Batch
from hanner.training.devices import Worker
from hanner.training.muon import Muon
from hanner.training.settings import TrainingSettings

_TABLES = ("learned.weight", "character.weight", "letters.weight", "attributes")
"""A batch touches few of their rows, so they are no matrices to Muon."""


def _optimiser(
    objective: nn.Module, settings: TrainingSettings, autocast: torch.dtype | None
) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float, bool], list[Tensor]] = {}
    for name, parameter in objective.named_parameters():
        if parameter.requires_grad:
            path = name.split(".")
            rate = settings.lr * (1 if "backbone" in path else settings.head_lr_factor)
            rate = settings.bert_lr if ".bert.encoder." in name else rate
            decays = parameter.ndim > 1 and "crf" not in path
            is_layer = not (name.endswith(_TABLES) or {"head", "encoder"} & set(path))
            orthogonal = settings.optimiser == "muon" and decays and is_layer
            key = (rate, settings.weight_decay * decays, orthogonal)
            groups.setdefault(key, []).append(parameter)
    options = [
        {"params": group, "lr": rate, "peak_lr": rate, "weight_decay": decay, "orthogonal": muon}
        for (rate, decay, muon), group in groups.items()
    ]
    if settings.optimiser == "adadelta":
        return torch.optim.Adadelta(options, foreach=True)
    if settings.optimiser == "muon":
        return Muon(options, torch.bfloat16 if autocast == torch.bfloat16 else torch.float32)
    return torch.optim.AdamW(options, fused=True)


class Stepper:
    """The optimiser, its schedule, and a running average of the weights.

    `objective` gives a batch's loss. Its weights outside a part named `backbone` are heads.
    """

    def __init__(
        self,
        objective: nn.Module,
        settings: TrainingSettings,
        worker: Worker,
        total_steps: int,
        autocast: torch.dtype | None = None,
    ) -> None:
        self.settings, self.worker, self.total_steps = settings, worker, total_steps
        self.objective = objective.to(worker.device)
        if worker.world > 1:
            self.objective = DistributedDataParallel(objective, forward_sync_buffers=False)
        self.optimiser = _optimiser(objective, settings, autocast)
        self.scaler = torch.GradScaler(worker.device.type, enabled=autocast == torch.float16)
        self.parameters: list[Tensor] = [p for p in objective.parameters() if p.requires_grad]
        self.average = [p.detach().clone() for p in self.parameters if settings.averaging]
        self.steps = 0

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
        if state["scaler"]:  # only fp16 has one, and the run may have begun in another precision
            self.scaler.load_state_dict(state["scaler"])
        self.average = [tensor.to(self.worker.device) for tensor in state["average"]]
        self.steps = state["steps"]
