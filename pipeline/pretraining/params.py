"""The pretraining pipeline's `params.yaml`, checked."""

from typing import Any

from hanner.model.validation import Checked, NonNegative, Share, Size, validate
from pipeline.params import Seed, read_yaml
from pipeline.pretraining import paths


class Bert(Checked):
    name: str
    imitated_layer: Size


class Mixture(Checked):
    characters: dict[str, Size]
    settings: dict[str, Any]


class Pretraining(Checked):
    characters: Size | None
    state_weight: NonNegative
    least_word_count: Size
    settings: dict[str, Any]


class Params(Checked):
    seed: Seed
    device: str
    bert: Bert
    tuning: Mixture
    text: dict[str, Size]
    regressed: Size
    words: Size
    hidden_names: Share
    backbone: Pretraining
    general: Mixture


def load() -> Params:
    return validate(Params, read_yaml(paths.PARAMS))
