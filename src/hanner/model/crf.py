"""pytorch-crf's CRF with illegal BIOES moves forbidden, and a faster partition function."""

from typing import Any, Self

import numpy as np
import torch
import torchcrf
from torch import Tensor
from torch.nn import functional as F

from hanner.features.characters import Arrays
from hanner.scheme import IMPOSSIBLE, legal_moves, tag_count

_RESCALE_EVERY = 4


def _marginals(scores: Tensor, moves: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Forward-backward over (steps, batch, tags) with no mask.

    Returns each chain's log partition, each tag's marginal, and the expected count of each move.
    """
    peaks = scores.amax(dim=2, keepdim=True)
    weights, passes = (scores - peaks).double().exp(), moves.double().exp()
    # Both directions advance in one product a step.
    messages = torch.stack([weights, weights.flip(0)], dim=1)
    both_ways = torch.stack([passes, passes.T])
    steps = messages.unbind()
    scales = []
    for step in range(1, len(steps)):
        steps[step].mul_(torch.bmm(steps[step - 1], both_ways))
        if step % _RESCALE_EVERY == 0:
            scales.append(steps[step].sum(dim=2, keepdim=True))
            steps[step].div_(scales[-1])
    scales.append(steps[-1].sum(dim=2, keepdim=True))
    log_partition = (torch.stack(scales)[:, 0].log().sum(dim=0) + peaks.sum(dim=0))[:, 0]

    before, after = messages[:-1, 0], messages[:, 1].flip(0)[1:]
    onward = after @ passes.T
    before = before / (before * onward).sum(dim=2, keepdim=True)
    last = messages[-1:, 0] / scales[-1][:1]
    counts = passes * (before.flatten(0, 1).T @ after.flatten(0, 1))
    # Denormal gradients would slow every product that they reach.
    marginals = F.threshold(torch.cat([before * onward, last]), 1e-12, 0)
    return log_partition, marginals.float(), counts.float()


class _LogPartition(torch.autograd.Function):
    """Its gradients are the marginals, so autograd need not record the recursion."""

    @staticmethod
    def forward(ctx: Any, scores: Tensor, moves: Tensor) -> Tensor:
        log_partition, *gradients = _marginals(scores, moves)
        ctx.save_for_backward(*gradients)
        return log_partition.sum().float()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, ...]:
        return tuple(gradient * saved for saved in ctx.saved_tensors)


class CRF(torchcrf.CRF):
    """Illegal moves start at IMPOSSIBLE. No path takes them, so no gradient moves them."""

    def __init__(self, labels: int) -> None:
        super().__init__(tag_count(labels), batch_first=True)
        scores = (self.start_transitions, self.transitions, self.end_transitions)
        for parameter, legal in zip(scores, legal_moves(labels), strict=True):
            parameter.data[~torch.from_numpy(legal)] = IMPOSSIBLE

    def chain(self, emissions: Tensor, lengths: Tensor) -> Tensor:
        """(longest + 1, batch, tags), running on through O tags, so that no step needs a mask."""
        scores = F.pad(emissions.float().transpose(0, 1), (0, 0, 0, 0, 0, 1))
        steps = torch.arange(len(scores), device=scores.device)[:, None, None]
        padding = (torch.arange(self.num_tags, device=scores.device) > 0) * IMPOSSIBLE
        ending = self.end_transitions - self.transitions[:, 0]
        lengths = lengths[:, None]
        scores = scores + (steps == 0) * self.start_transitions + (steps == lengths - 1) * ending
        return torch.where(steps < lengths, scores, padding)

    def log_partition(self, chain: Tensor) -> Tensor:
        """Summed over the batch."""
        return _LogPartition.apply(chain, self.transitions)

    @torch.no_grad()
    def expectations(self, emissions: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Each tag's marginal, and the expected count of each move."""
        return _marginals(self.chain(emissions, lengths), self.transitions)[1:]

    @classmethod
    def from_arrays(cls, *, start: np.ndarray, moves: np.ndarray, end: np.ndarray) -> Self:
        with torch.random.fork_rng(devices=[]):
            crf = cls(len(start) // 4)
        named = {"start_transitions": start, "transitions": moves, "end_transitions": end}
        crf.load_state_dict({name: torch.from_numpy(array) for name, array in named.items()})
        return crf

    def to_arrays(self) -> Arrays:
        """What `Decoder` takes."""
        named = {
            "start": self.start_transitions,
            "moves": self.transitions,
            "end": self.end_transitions,
        }
        return {name: value.detach().cpu().numpy().copy() for name, value in named.items()}
