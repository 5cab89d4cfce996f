"""From labelled and unlabelled text to a student, in steps that a stopped run keeps."""

import logging
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from hanner.corpus.downloads import cache_folder
from hanner.corpus.unmarked import Unmarked
from hanner.document import Document
from hanner.errors import HannerError, needs
from hanner.runtime.manifest import Manifest
from hanner.runtime.shipped import BACKBONE, locate
from hanner.training.digests import digest_of, source_digest
from hanner.training.distillation.labelling import label
from hanner.training.model_labelled import ModelLabelled
from hanner.training.presets import resolve
from hanner.training.storage import load_model
from hanner.training.train import train

logger = logging.getLogger(__name__)

BERT = Path("bert")
"""As a teacher, this asks for a new one, unless it is a folder."""
_TEACHER = "frozen-bert"
_BERT_SPEED, _TRAINING_SPEED = 1200, 10_000
"""Characters a second on one core of an ordinary processor, for a rough forecast."""


class Teaching(NamedTuple):
    teacher: Path
    texts: Sequence[str]
    excluded: Sequence[str]
    copies: int

    @property
    def is_new(self) -> bool:
        return self.teacher == BERT and not self.teacher.is_dir()

    def check(self, *, nested: bool) -> None:
        if self.is_new and int(os.environ.get("WORLD_SIZE", "1")) > 1:
            raise HannerError("under torchrun, train the teacher first, with --model frozen-bert")
        if self.is_new:
            with needs("bert"):
                import transformers  # noqa: F401
        elif not Manifest.read(locate(self.teacher)).settings["nested"] and nested:
            raise HannerError("a nested model needs a teacher that was trained with --nested")

    def forecast(self, gold: Sequence[Document], epochs: int, runs: int) -> str:
        """What a new teacher costs, for a student of so many epochs."""
        teacher, own = resolve(_TEACHER), sum(len(document.text) for document in gold)
        read = sum(map(len, set(self.texts))) + (1 + self.copies) * own
        trained = read * epochs + 2 * own * teacher.training.epochs
        minutes = runs * (read / _BERT_SPEED + trained / _TRAINING_SPEED) / 60
        return (
            f"the teacher is {teacher.network.bert}, a download of 400 MB on first use. With "
            f"{read:,} characters to read, expect about {max(round(minutes), 2)} minutes on one "
            "core; if you stop, the same command goes on"
        )


@contextmanager
def lesson(
    teaching: Teaching,
    *,
    gold: Sequence[Document],
    dev: Sequence[Document],
    test: Sequence[Document] = (),
    unmarked: Unmarked | None = None,
    nested: bool = False,
    seed: int,
    device: str,
) -> Iterator[ModelLabelled]:
    """The teacher's labels. They and a new teacher stay in the cache until the block succeeds."""
    code = source_digest("features", "model", "runtime", "training", "shipped/backbone")
    teacher, unknown = teaching.teacher, [*map(sorted, (unmarked or {}).values())]
    run = (code, teacher, gold, dev, unknown, nested, seed)
    folder = cache_folder() / "lessons" / digest_of(run)
    if teaching.is_new and not (teacher := folder / "teacher").exists():
        logger.info("training the teacher, on the states of a frozen BERT")
        train(
            gold,
            dev,
            teacher,
            settings=resolve(_TEACHER).changed(nested=nested),
            parent=load_model(BACKBONE),
            seed=seed,
            device=device,
            unmarked=unmarked,
            export=False,
        )
    yield label(
        teacher,
        teaching.texts,
        gold=gold,
        exclude=[*teaching.excluded, *(document.text for document in (*dev, *test))],
        copies=teaching.copies,
        seed=seed,
        device=device,
        shards=folder / f"shards-{os.environ.get('RANK', '0')}",
    )
    shutil.rmtree(folder, ignore_errors=True)  # under torchrun, every process tries
