"""A GRU that trains faster on a CPU, where torch has no fused kernel for it."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class _Recurrence(torch.autograd.Function):
    """Each loop holds only what depends on the step before; the rest is done for all at once."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        steps, size, width = *inputs.shape[:2], weight.shape[1]
        states = inputs.new_zeros((steps + 1, size, width))
        carried = bias.expand(steps, size, -1).clone()
        gates, news = (part.clone() for part in inputs.split([2 * width, width], dim=2))
        for before, after, both, gate, new in zip(
            states, states[1:], carried, gates, news, strict=False
        ):
            both.addmm_(before, weight.T)
            reset, update = gate.add_(both[:, :-width]).sigmoid_().chunk(2, dim=1)
            torch.lerp(new.addcmul_(reset, both[:, -width:]).tanh_(), before, update, out=after)
        ctx.save_for_backward(weight, states, carried[..., -width:], gates, news)
        return states[1:]

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        weight, states, carried, gates, news = ctx.saved_tensors
        resets, updates = gates.chunk(2, dim=2)
        # How a state moves with each of the three products of the state before it.
        by_input = (1 - updates) * (1 - news * news)
        by_new = by_input * resets
        by_update = (states[:-1] - news) * updates * (1 - updates)
        slopes = torch.stack([by_new * carried * (1 - resets), by_update, by_new], dim=2)
        totals = F.pad(gradient, (0, 0, 0, 0, 1, 0)).contiguous()
        steps = zip(totals, totals[1:], slopes, updates, strict=False)
        for before, after, slope, update in reversed(list(steps)):
            before.addcmul_(after, update).addmm_(slope.mul_(after[:, None]).flatten(1), weight)
        products = slopes.flatten(2).flatten(0, 1)
        of_weight, of_bias = products.T @ states[:-1].flatten(0, 1), products.sum(dim=0)
        slopes[:, :, 2] = by_input * totals[1:]
        return slopes.flatten(2), of_weight, of_bias


class GRU(nn.GRU):
    """One layer, from a zero state."""

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:  # type: ignore[override]
        if not self.training or vectors.device.type != "cpu":
            return super().forward(vectors)
        input_weight, weight, input_bias, bias = self.parameters()
        inputs = F.linear(vectors, input_weight, input_bias).float()
        with torch.autocast("cpu", enabled=False):
            states = _Recurrence.apply(inputs, weight, bias)
        return states, states[-1:]
