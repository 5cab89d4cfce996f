"""Dropout that draws a byte for each number, where torch's CPU kernel draws eight."""

import torch
from torch import Tensor, nn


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
