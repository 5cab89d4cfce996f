"""Hyperparameters, and the presets that name a system."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from hanner.errors import HannerError, unknown

Count = Annotated[int, Field(ge=0)]
Size = Annotated[int, Field(ge=1)]
Share = Annotated[float, Field(ge=0, lt=1)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]


class Checked(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Settings(Checked):
    """The values are in `presets.yaml`, and their meanings in docs/parameters.md."""

    embeddings: str
    width: Size
    pooling: Literal["mean", "frequency", "sum"]
    learned_words: bool
    glyph_channels: Annotated[int, Field(ge=2)]
    segmentation: bool
    fusion: Literal["concat", "self", "CG+LP", "CL+GP", "CP+GL"]
    heads: Size
    scaled_attention: bool
    residual: bool
    keep_word_sets: bool
    fused_width: Count
    bert: str
    bert_frozen: bool
    bert_frozen_layers: Count
    local: Literal["none", "cnn", "attention"]
    window: Size
    encoder: Literal["lstm", "gru", "cnn", "transformer", "none"]
    hidden: Size
    layers: Size
    global_attention: Count

    dropout: Share
    vector_dropout: Share
    character_dropout: Share
    word_dropout: Share
    optimiser: Literal["adamw", "adadelta"]
    lr: Positive
    bert_lr: Positive
    weight_decay: NonNegative
    warmup: Share
    clip: Positive
    averaging: Share
    epochs: Size
    batch_characters: Size
    min_batches: Size
    precision: Literal["auto", "fp32", "bf16"]

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if sorted(self.embeddings) != sorted(set(self.embeddings) & set("CLGP")):
            raise ValueError(
                f"embeddings must be distinct letters of CLGP, not {self.embeddings!r}"
            )
        if not self.embeddings and not self.bert:
            raise ValueError("a model needs embeddings or bert")
        if self.fusion != "concat" and self.width % self.heads:
            raise ValueError(f"heads ({self.heads}) must divide width ({self.width})")
        if self.encoder == "transformer" and 2 * self.hidden % self.heads:
            raise ValueError(f"heads ({self.heads}) must divide twice hidden ({self.hidden})")
        if self.window % 2 == 0:
            raise ValueError(f"window must be odd, not {self.window}")
        return self


ARCHITECTURE = list(Settings.model_fields)[: list(Settings.model_fields).index("dropout")]
"""The settings that shape the network, which a continued model keeps."""

M = TypeVar("M", bound=BaseModel)


def validate(schema: type[M], values: object) -> M:
    """Check values against a schema, and report the first fault in one line."""
    try:
        return schema.model_validate(values)
    except ValidationError as error:
        faults = error.errors()
        fault = next((f for f in faults if f["type"] == "extra_forbidden"), faults[0])
        name = ".".join(map(str, fault["loc"]))
        if fault["type"] == "extra_forbidden":
            section: Any = schema
            for key in fault["loc"][:-1]:
                section = section.model_fields[key].annotation
            raise unknown("parameter", fault["loc"][-1], section.model_fields) from None
        if fault["type"] == "missing":
            raise HannerError(f"the parameter {name} is missing") from None
        cause = fault["msg"].removeprefix("Value error, ")
        if name:
            cause = f"the parameter {name} is {fault['input']!r}: {cause[0].lower()}{cause[1:]}"
        raise HannerError(cause) from None


@cache
def presets() -> dict[str, Any]:
    return dict(yaml.safe_load(Path(__file__).with_name("presets.yaml").read_text("utf-8")))


def is_distilled(model: str) -> bool:
    return model.endswith("-distilled")


def resolve(
    model: str = "clgp", dataset: str = "custom", overrides: Mapping[str, Any] | None = None
) -> Settings:
    """A preset's settings for a dataset. An override of None changes nothing."""
    book = presets()
    if model not in book["models"]:
        raise unknown("model", model, book["models"])
    preset = dict(book["models"][model])
    for_dataset = preset.pop("datasets", {}).get(dataset, {})
    given = {
        name: value
        for name, value in (overrides or {}).items()
        if value is not None or name not in Settings.model_fields
    }
    general = book["defaults"] | book["datasets"].get(dataset, {})
    return validate(Settings, general | preset | for_dataset | given)
