"""The pretraining pipeline's `params.yaml`, checked."""

from typing import Any

from hanner.model.validation import Checked, NonNegative, Size, validate
from pipeline.params import Seed, read_yaml
from pipeline.pretraining import paths


class Bert(Checked):
    name: str
    layers: Size
    characters: Size


class Pretraining(Checked):
    tag_weight: NonNegative
    least_word_count: Size
    settings: dict[str, Any]


class General(Checked):
    repeats: dict[str, Size]
    model_labelled: list[str]
    model_labelled_sentences: Size
    varied: Size
    rolls: Size
    settings: dict[str, Any]


class Tuning(Checked):
    characters: dict[str, Size]
    settings: dict[str, Any]


class Params(Checked):
    seed: Seed
    device: str
    text: dict[str, Size]
    bert: Bert
    words: Size
    repeats: dict[str, Size]
    regressed: Size
    teacher: dict[str, Any]
    backbone: Pretraining
    general: General
    tuning: Tuning
    unlabelled: dict[str, Size]


def load() -> Params:
    return validate(Params, read_yaml(paths.PARAMS))
