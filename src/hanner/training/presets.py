"""The presets that name a system. `presets.yaml` has their values."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from hanner.errors import unknown
from hanner.model.validation import Checked, validate
from hanner.training.settings import NAMES, Settings


class Preset(Checked):
    about: str
    pretrained: bool = False
    """Whether it starts from the shipped backbone and its tables."""
    teacher: str | None = None
    """For a preset that learns from a teacher, the teacher's usual preset."""
    settings: dict[str, Any] = {}  # noqa: RUF012
    datasets: dict[str, dict[str, Any]] = {}  # noqa: RUF012


@cache
def presets() -> dict[str, Any]:
    return dict(yaml.safe_load(Path(__file__).with_name("presets.yaml").read_text("utf-8")))


def preset(model: str) -> Preset:
    models = presets()["models"]
    if model not in models:
        raise unknown("model", model, models)
    return validate(Preset, models[model])


def resolve(
    model: str = "clgp-small",
    dataset: str = "custom",
    overrides: Mapping[str, Any] | None = None,
) -> Settings:
    """A preset's settings for a dataset. An override of None changes nothing."""
    chosen = preset(model)
    given = {n: v for n, v in (overrides or {}).items() if v is not None or n not in NAMES}
    general = presets()["datasets"].get(dataset, {})
    return Settings.from_flat(general | chosen.settings | chosen.datasets.get(dataset, {}) | given)


def continued(parent: Settings, overrides: Mapping[str, Any]) -> Settings:
    """The settings to go on from a model with. Its epochs suited its corpus, not the next."""
    return parent.changed(**{"epochs": resolve().training.epochs, **overrides})
