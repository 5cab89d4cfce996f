"""How a network learns. docs/research/parameters.md is made from these docstrings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

from hanner.errors import unknown
from hanner.model.shape import Dropouts, NetworkSettings
from hanner.model.validation import Count, NonNegative, Positive, Share, Size, validate


class TrainingSettings(Dropouts):
    bert_frozen: bool = False
    """Whether to freeze all of BERT"""
    bert_frozen_layers: Count = 0
    """How many of BERT's lowest layers to freeze, with its embeddings"""
    optimiser: Literal["adamw", "muon", "adadelta"] = "adamw"
    """`adamw`; `muon`, which orthogonalises the steps of the backbone's layers; or `adadelta`,
    whose usual `lr` is 1"""
    lr: Positive = 0.002
    """The peak learning rate"""
    head_lr_factor: Positive = 1.0
    """How many times faster the head learns"""
    bert_lr: Positive = 0.00003
    """BERT's peak learning rate"""
    weight_decay: NonNegative = 0.01
    """The weight decay of matrices"""
    warmup: Share = 0.05
    """The share of steps in which the rate rises; it then falls linearly to zero"""
    clip: Positive = 5.0
    """The largest gradient norm"""
    averaging: Share = 0.99
    """The decay of a running average of the weights, which is scored and kept; 0 for none"""
    epochs: Size = 10
    """The number of epochs; the one that is best on dev is kept"""
    name_lists: Count = 0
    """How many made-up lists of the corpus's `PER` names, with no separators, to add to it"""
    batch_characters: Size = 560
    """The number of characters in a batch, padding included"""
    min_batches: Size = 32
    """Batches are made smaller until an epoch has at least this many"""
    precision: Literal["auto", "fp32", "bf16"] = "auto"
    """`fp32`, `bf16`, or `auto`: mixed precision on CUDA, and on processors with AVX-512 BF16 for
    BERT, for layers of 256 and wider, and for batches of 4,000 characters and more"""


NAMES = [*NetworkSettings.model_fields, *TrainingSettings.model_fields]


@dataclass(frozen=True)
class Settings:
    """Presets, overrides and manifests name both kinds in one flat mapping."""

    network: NetworkSettings
    training: TrainingSettings

    @classmethod
    def from_flat(cls, values: Mapping[str, Any]) -> Self:
        for name in values:
            if name not in NAMES:
                raise unknown("parameter", name, NAMES)
        shaping = {name: v for name, v in values.items() if name in NetworkSettings.model_fields}
        rest = {name: value for name, value in values.items() if name not in shaping}
        return cls(validate(NetworkSettings, shaping), validate(TrainingSettings, rest))

    def flat(self) -> dict[str, Any]:
        return self.network.model_dump() | self.training.model_dump()

    def changed(self, **values: Any) -> Self:
        return self.from_flat(self.flat() | values)
