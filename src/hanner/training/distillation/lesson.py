"""From labelled and unlabelled text to a student, in steps that a stopped run keeps."""

import logging
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hanner.corpus.downloads import cache_folder
from hanner.document import Document
from hanner.errors import HannerError
from hanner.runtime.manifest import Manifest
from hanner.runtime.shipped import BACKBONE, locate
from hanner.training.digests import digest_of, source_digest
from hanner.training.distillation.labelling import label
from hanner.training.model_labelled import ModelLabelled, check_teachable
from hanner.training.presets import resolve
from hanner.training.storage import load_model
from hanner.training.train import train

logger = logging.getLogger(__name__)

BERT = Path("bert")
"""As a teacher, this asks for a new one, unless it is a folder."""


def is_new(teacher: Path) -> bool:
    return teacher == BERT and not teacher.is_dir()


@contextmanager
def lesson(
    teacher: Path,
    texts: Sequence[str],
    *,
    gold: Sequence[Document],
    dev: Sequence[Document],
    labels: Sequence[str],
    exclude: Sequence[str],
    copies: int,
    seed: int,
    device: str,
) -> Iterator[ModelLabelled]:
    """The teacher's labels. They and a new teacher stay in the cache until the block succeeds."""
    code = source_digest("features", "model", "training", "shipped/backbone")
    folder = cache_folder() / "lessons" / digest_of((code, teacher, gold, dev, seed))
    if is_new(teacher):
        if int(os.environ.get("WORLD_SIZE", "1")) > 1:
            raise HannerError("under torchrun, train the teacher first, with --model frozen-bert")
        teacher = folder / "teacher"
        if not teacher.exists():
            logger.info("training the teacher, on the states of a frozen BERT")
            settings, backbone = resolve("frozen-bert"), load_model(BACKBONE)
            train(
                gold,
                dev,
                teacher,
                settings=settings,
                parent=backbone,
                seed=seed,
                device=device,
                export=False,
            )
    check_teachable(labels, Manifest.read(locate(teacher)).labels)
    shards = folder / f"shards-{os.environ.get('RANK', '0')}"
    yield label(
        teacher,
        texts,
        gold=gold,
        exclude=[*exclude, *(document.text for document in dev)],
        copies=copies,
        seed=seed,
        device=device,
        shards=shards,
    )
    shutil.rmtree(folder, ignore_errors=True)  # under torchrun, every process tries
