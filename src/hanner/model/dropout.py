"""Dropout that draws a byte for each number, where torch's CPU kernel draws eight."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode


class Dropout(nn.Module):
    """The rate is rounded down to a 256th."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.dropped = int(rate * 256)

    def forward(self, vectors: Tensor) -> Tensor:
        if not (self.training and self.dropped):
            return vectors
        count = vectors.numel()
        words = torch.empty(count // 8 + 1, dtype=torch.int64, device=vectors.device)
        draws = words.random_(-(2**63), None).view(torch.uint8)[:count].view(vectors.shape)
        kept = draws.to(vectors.dtype).ge_(self.dropped)
        return vectors * kept.mul_(256 / (256 - self.dropped))


class InPlaceOfTorchDropout(TorchFunctionMode):
    """Within it, layers that are not ours use `Dropout`."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func is nn.functional.dropout:
            return Dropout(kwargs["p"]).train(kwargs["training"])(args[0])
        return func(*args, **(kwargs or {}))
