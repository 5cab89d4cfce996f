"""Muon (Jordan and others, 2024) for a backbone's matrices, and AdamW for all else.

torch's own Muon always works in bf16, which most processors only emulate.
"""

from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.95
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_ITERATIONS = 5
_ADAM_RMS = 0.2
"""Steps are scaled to about the size of AdamW's, so that one rate serves both."""


def orthogonalised(matrix: Tensor) -> Tensor:
    """The matrix with every singular value brought near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    a, b, c = _NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix


class Muon(torch.optim.AdamW):
    """Groups that are `orthogonal` take Muon's step, whose products are in `dtype`."""

    def __init__(self, groups: list[dict[str, Any]], dtype: torch.dtype) -> None:
        super().__init__(groups, fused=True)
        self._dtype = dtype

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in filter(lambda group: group["orthogonal"], self.param_groups):
            for weight in filter(lambda weight: weight.grad is not None, group["params"]):
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                self.state[weight].setdefault("step", torch.zeros(()))  # AdamW looks for it
                gradient = weight.grad.nan_to_num(0, 0, 0)  # fp16 may overflow
                ahead = gradient.lerp(momentum.lerp_(gradient, 1 - _MOMENTUM), _MOMENTUM)
                update = orthogonalised(ahead.flatten(1).to(self._dtype))
                rate = group["lr"] * _ADAM_RMS * max(update.shape) ** 0.5
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_(update.reshape(weight.shape), alpha=rate)
                weight.grad = None  # so that AdamW passes over it
        super().step()
