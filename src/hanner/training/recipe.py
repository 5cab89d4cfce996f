"""What a user's options ask to train from, and with which teacher."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from hanner.corpus.pieces import training_pieces
from hanner.corpus.relabelling import DROPPED
from hanner.corpus.unmarked import Unmarked
from hanner.document import Document, labels_of
from hanner.errors import HannerError
from hanner.model.shape import NetworkSettings
from hanner.runtime.shipped import BACKBONE, SHIPPED, locate
from hanner.training.destination import Destination
from hanner.training.distillation.lesson import Teaching, lesson
from hanner.training.keeping import Keeper, with_head_relabelled
from hanner.training.loop import Epoch
from hanner.training.model_labelled import ModelLabelled
from hanner.training.presets import continued, preset, resolve
from hanner.training.resources import Resources
from hanner.training.settings import Settings
from hanner.training.storage import Model, load_model
from hanner.training.train import train

logger = logging.getLogger(__name__)


class Start(NamedTuple):
    settings: Settings
    parent: Model | None = None
    resources: Resources | None = None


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
    if init:
        parent = load_model(init)
        if locate(init).parent == SHIPPED:  # Its own settings are for millions of characters.
            usual = default_model({}, None, is_taught=is_taught)
            return Start(resolve(usual, overrides=overrides), parent)
        return Start(continued(parent.settings, overrides), parent)
    model = model or default_model(overrides, resources, is_taught=is_taught)
    chosen, settings = preset(model), resolve(model, overrides=overrides)
    if chosen.teacher and not is_taught:
        raise HannerError(f"{model} needs --unlabelled, or --teacher")
    if chosen.pretrained and resources:
        raise HannerError(f"{model} brings its own resources; drop --resources")
    if chosen.pretrained:
        return Start(settings, load_model(BACKBONE))
    return Start(settings, resources=Resources.named(resources or "bundled"))


@dataclass(frozen=True, kw_only=True)
class Recipe:
    start: Start
    teaching: Teaching | None = None
    unmarked: Unmarked = field(default_factory=dict)
    relabel: Mapping[str, str] = field(default_factory=dict)
    """It renames and drops the parent's labels too."""
    seed: int = 1
    device: str = "auto"

    @cached_property
    def parent(self) -> Model | None:
        return self.start.parent and with_head_relabelled(self.start.parent, self.relabel)

    def kept_labels(self, documents: Sequence[Document]) -> list[str]:
        used = labels_of(documents)
        return [label for label in self.parent.labels if label not in used] if self.parent else []

    def _keeping(
        self, documents: Sequence[Document], taught: ModelLabelled | None
    ) -> tuple[Sequence[Document], Unmarked, ModelLabelled | None]:
        """The documents with kept labels filled in, what they leave unmarked, and a rehearsal."""
        settings, parent, _ = self.start
        if not (parent and (kept := self.kept_labels(documents))):
            return documents, self.unmarked, None
        renamed = {label: self.relabel.get(label, label) for label in parent.labels}
        keeper = Keeper(
            parent, {k: v if v in kept else DROPPED for k, v in renamed.items()}, self.device
        )
        filled = keeper.filled(documents, nested=settings.network.nested)
        unmarked = dict(self.unmarked)
        for own, whole in zip(documents, filled, strict=True) if self.unmarked else ():
            unmarked |= dict.fromkeys([whole, *training_pieces(whole)], self.unmarked[own])
        size = sum(len(d.text) for d in chain(documents, taught.documents if taught else ()))
        return filled, unmarked, keeper.rehearsal(size * settings.training.epochs, self.seed)

    def train(
        self,
        documents: Sequence[Document],
        dev: Sequence[Document],
        out: Path | Destination,
        *,
        test: Sequence[Document] = (),
    ) -> list[Epoch]:
        """A model with a `test` part is only for scoring on it, so it is not exported."""
        settings, _, resources = self.start
        teaching = self.teaching and lesson(
            self.teaching,
            gold=documents,
            dev=dev,
            test=test,
            unmarked=self.unmarked,
            nested=settings.network.nested,
            seed=self.seed,
            device=self.device,
        )
        with teaching or nullcontext() as model_labelled:
            filled, unmarked, rehearsal = self._keeping(documents, model_labelled)
            # Dev has no say on a kept label unless it marks that label.
            if unscored := frozenset(self.kept_labels([*documents, *dev])):
                unmarked = {**unmarked, **{d: unscored.union(unmarked.get(d, ())) for d in dev}}
            return train(
                filled,
                dev,
                out,
                settings=settings,
                resources=resources,
                parent=self.parent,
                seed=self.seed,
                device=self.device,
                model_labelled=model_labelled,
                rehearsal=rehearsal,
                unmarked=unmarked,
                export=not test,
            )
