"""What a user's options ask to train from, and with which teacher."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from hanner.document import Document
from hanner.errors import HannerError
from hanner.model.shape import NetworkSettings
from hanner.runtime.manifest import Manifest
from hanner.runtime.shipped import BACKBONE, SHIPPED, locate
from hanner.training.destination import Destination
from hanner.training.distillation.lesson import is_new, lesson
from hanner.training.loop import Epoch
from hanner.training.presets import continued, preset, resolve
from hanner.training.resources import Resources
from hanner.training.settings import Settings
from hanner.training.storage import Model, load_model
from hanner.training.train import checked_labels, train

logger = logging.getLogger(__name__)


class Start(NamedTuple):
    settings: Settings
    parent: Model | None = None
    resources: Resources | None = None


class Teaching(NamedTuple):
    teacher: Path
    texts: Sequence[str]
    excluded: Sequence[str]
    copies: int

    @classmethod
    def checked(cls, teacher: Path, *rest: Any) -> Self:
        if not is_new(teacher):
            Manifest.read(locate(teacher))
        return cls(teacher, *rest)


def default_model(overrides: Mapping[str, Any], resources: str | None, *, is_taught: bool) -> str:
    """The shipped backbone, unless the options ask for what it is not."""
    shaping = [
        name for name in overrides if name in NetworkSettings.model_fields.keys() - {"nested"}
    ]
    if shaping and not resources:
        logger.info("--set %s shapes a network, so clgp trains from nothing", shaping[0])
    if resources or shaping:
        return "clgp-distilled" if is_taught else "clgp"
    return "pretrained-distilled" if is_taught else "pretrained"


def start_of(
    model: str | None,
    resources: str | None,
    init: Path | None,
    overrides: Mapping[str, Any],
    *,
    is_taught: bool,
) -> Start:
    if is_taught and overrides.get("nested"):
        raise HannerError("a nested model cannot learn from a teacher; try --model frozen-bert")
    if init:
        parent = load_model(init)
        if locate(init).parent == SHIPPED:  # Its own settings are for millions of characters.
            return Start(resolve("pretrained", overrides=overrides), parent)
        return Start(continued(parent.settings, overrides), parent)
    model = model or default_model(overrides, resources, is_taught=is_taught)
    chosen, settings = preset(model), resolve(model, overrides=overrides)
    if chosen.teacher and not is_taught:
        raise HannerError(f"{model} needs --teacher; give a model, or bert to train one")
    if chosen.pretrained and resources:
        raise HannerError(f"{model} brings its own resources; drop --resources")
    if chosen.pretrained:
        return Start(settings, load_model(BACKBONE))
    return Start(settings, resources=Resources.named(resources or "bundled"))


@dataclass(frozen=True)
class Recipe:
    start: Start
    teaching: Teaching | None
    seed: int
    device: str

    def train(
        self,
        documents: Sequence[Document],
        dev: Sequence[Document],
        out: Path | Destination,
        *,
        test: Sequence[Document] = (),
    ) -> list[Epoch]:
        """A model with a `test` part is only for scoring on it, so it is not exported."""
        settings, parent, resources = self.start
        teaching = self.teaching and lesson(
            self.teaching.teacher,
            self.teaching.texts,
            gold=documents,
            dev=dev,
            labels=checked_labels(documents, settings, parent),
            exclude=[*self.teaching.excluded, *(document.text for document in test)],
            copies=self.teaching.copies,
            seed=self.seed,
            device=self.device,
        )
        with teaching or nullcontext() as model_labelled:
            return train(
                documents,
                dev,
                out,
                settings=settings,
                resources=resources,
                parent=parent,
                seed=self.seed,
                device=self.device,
                model_labelled=model_labelled,
                export=not test,
            )
