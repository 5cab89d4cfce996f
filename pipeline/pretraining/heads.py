"""Several heads on one backbone, each with a target for every character."""

from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from hanner.document import Document
from hanner.model.backbone import Backbone
from hanner.model.inputs import Batch, mask_of
from hanner.scheme import tag_count, tag_ids
from pipeline.pretraining.conventions import (
    AS_GENERAL,
    GENERAL,
    head_labels,
    relabelled,
    training_sentences,
)
from pipeline.pretraining.text import Sentence


@cache
def tag_columns() -> dict[str, slice]:
    """Where each head's tags are, among those of all."""
    columns, start = {}, 0
    for name, labels in head_labels().items():
        columns[name] = slice(start, start + tag_count(len(labels)))
        start = columns[name].stop
    return columns


def all_tags() -> int:
    return tag_columns()[GENERAL].stop


@cache
def _gold(corpus: str) -> dict[str, Document]:
    return {document.text: document for document in training_sentences(corpus)}


def with_gold(sentence: Sentence, shares: np.ndarray) -> np.ndarray:
    """`shares` (characters, all tags), with a labelled sentence's own tags for its two heads."""
    if sentence.source not in AS_GENERAL:
        return shares
    own, shares = _gold(sentence.source)[sentence.text], shares.copy()
    general = relabelled(own, AS_GENERAL[sentence.source])
    for head, document in ((sentence.source, own), (GENERAL, general)):
        labels = head_labels()[head]
        tags = tag_ids(len(own.text), ((s, e, labels.index(name)) for s, e, name in document.spans))
        shares[:, tag_columns()[head]] = np.eye(tag_count(len(labels)))[tags]
    return shares


class Heads(nn.Module):
    """A softmax over each head's tags, and a regression on `regressed` numbers.

    A batch's `targets` are the shares of all tags, and then those numbers. A head whose shares
    are zero learns nothing from that sentence.
    """

    def __init__(self, backbone: Backbone, regressed: int, tag_weight: float) -> None:
        super().__init__()
        self.backbone, self.tag_weight = backbone, tag_weight
        self.output = nn.Linear(backbone.width, all_tags() + regressed)

    def predictions(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """For one character after another: the log share of each tag, and the regression."""
        outputs = self.output(self.backbone(batch)[mask_of(batch)])
        sizes = [columns.stop - columns.start for columns in tag_columns().values()]
        *scores, regression = outputs.split([*sizes, outputs.shape[1] - sum(sizes)], dim=1)
        return torch.cat([head.log_softmax(dim=1) for head in scores], dim=1), regression

    def losses(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The cross-entropy of all heads for a character, and the mean squared error."""
        log_shares, regression = self.predictions(batch)
        shares, states = batch["targets"].float().tensor_split([all_tags()], dim=1)
        error = (regression - states).square().sum() / max(states.numel(), 1)
        return -(shares * log_shares).sum() / len(shares), error

    def forward(self, batch: Batch) -> Tensor:
        entropy, error = self.losses(batch)
        return (self.tag_weight * entropy + error) * batch["weight"]
