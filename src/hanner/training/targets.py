"""What a CRF head learns from: gold tags, partly known tags, or another CRF's probabilities.

Each loss is a negative log-likelihood, summed over the batch.
"""

import torch
from torch import Tensor
from torch.nn import functional as F

from hanner.model.crf import CRF
from hanner.model.inputs import Batch
from hanner.scheme import IMPOSSIBLE

UNKNOWN = -1
"""In partial tags, a character that may have any."""


def gold_loss(crf: CRF, emissions: Tensor, tags: Tensor, lengths: Tensor) -> Tensor:
    """`tags` are O (0) past each length."""
    scores = crf.chain(emissions, lengths)
    path = F.pad(tags, (0, 1)).T
    moves = crf.transitions.flatten().gather(0, (path[:-1] * crf.num_tags + path[1:]).flatten())
    gold = scores.gather(2, path[..., None]).sum() + moves.sum()
    return crf.log_partition(scores) - gold


def partial_loss(crf: CRF, emissions: Tensor, tags: Tensor, lengths: Tensor) -> Tensor:
    """Of all the paths that agree with `tags` wherever those are known."""
    allowed = F.one_hot(tags.clamp(min=0), crf.num_tags).bool() | (tags == UNKNOWN)[..., None]
    agreeing = crf.chain(emissions.masked_fill(~allowed, IMPOSSIBLE), lengths)
    return crf.log_partition(crf.chain(emissions, lengths)) - crf.log_partition(agreeing)


def soft_loss(
    crf: CRF, emissions: Tensor, marginals: Tensor, moves: Tensor, lengths: Tensor
) -> Tensor:
    """The mean of `gold_loss` over all paths, each weighted by its probability in another CRF."""
    scores = crf.chain(emissions, lengths)
    expected = (scores * marginals).sum() + (crf.transitions * moves).sum()
    return crf.log_partition(scores) - expected


def loss(crfs: list[CRF], emissions: Tensor, batch: Batch) -> Tensor:
    """By whichever kind of target the batch has. Several CRFs learn from gold tags alone."""
    if len(crfs) > 1:
        depths = zip(crfs, emissions.chunk(len(crfs), dim=2), batch["tags"].unbind(2), strict=True)
        return torch.stack([gold_loss(*depth, batch["lengths"]) for depth in depths]).sum()
    (crf,) = crfs
    if "tags" in batch:
        return gold_loss(crf, emissions, batch["tags"], batch["lengths"])
    if "partial_tags" in batch:
        return partial_loss(crf, emissions, batch["partial_tags"], batch["lengths"])
    return soft_loss(crf, emissions, batch["marginals"], batch["moves"], batch["lengths"])
