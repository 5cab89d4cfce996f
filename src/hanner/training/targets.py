"""What a CRF head learns from: gold tags, or another CRF's probabilities.

Each loss is a negative log-likelihood, summed over the batch.
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from hanner.model.crf import CRF
from hanner.model.inputs import Batch, mask_of
from hanner.scheme import IMPOSSIBLE

_DRIFT_WEIGHT = 3.0


def gold_loss(crf: CRF, emissions: Tensor, tags: Tensor, lengths: Tensor) -> Tensor:
    """`tags` are O (0) past each length."""
    scores = crf.chain(emissions, lengths)
    path = F.pad(tags, (0, 1)).T
    moves = crf.transitions.flatten().gather(0, (path[:-1] * crf.num_tags + path[1:]).flatten())
    gold = scores.gather(2, path[..., None]).sum() + moves.sum()
    return crf.log_partition(scores) - gold


def soft_loss(
    crf: CRF, emissions: Tensor, marginals: Tensor, moves: Tensor, lengths: Tensor
) -> Tensor:
    """The mean of `gold_loss` over all paths, each weighted by its probability in another CRF."""
    scores = crf.chain(emissions, lengths)
    expected = (scores * marginals).sum() + (crf.transitions * moves).sum()
    return crf.log_partition(scores) - expected


def drift(layers: Sequence[Tensor], batch: Batch) -> Tensor:
    """The squared distance from a parent's scores. Probabilities show a drift too late."""
    old = batch["old_scores"]
    counted = old.isfinite() & mask_of(batch)[..., None]
    distances = (torch.stack([*layers][: len(old)]).float() - old).masked_fill(~counted, 0)
    return _DRIFT_WEIGHT * distances.square().sum() / counted[0, 0, 0].sum()


def loss(crfs: list[CRF], emissions: Tensor, batch: Batch) -> Tensor:
    """By whichever kind of target the batch has, summed over a nested head's layers.

    A tag that is `unjudged` takes no part, so it is neither taught nor untaught there.
    """
    layers, lengths = emissions.chunk(len(crfs), dim=2), batch["lengths"]
    drifted = drift(layers, batch) if "old_scores" in batch else 0
    if "unjudged" in batch:
        layers = tuple(layer.float().masked_fill(batch["unjudged"], IMPOSSIBLE) for layer in layers)
    if "tags" in batch:
        gold = zip(crfs, layers, torch.atleast_3d(batch["tags"]).unbind(2), strict=True)
        return torch.stack([gold_loss(*layer, lengths) for layer in gold]).sum()
    taught = zip(crfs, layers, batch["marginals"], batch["moves"], strict=False)
    return torch.stack([soft_loss(*layer, lengths) for layer in taught]).sum() + drifted
