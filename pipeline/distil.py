"""The two stages that only a distilled model needs."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from hanner.corpus.datasets import read_public
from hanner.corpus.read import read_corpus
from hanner.corpus.sources import read_texts
from hanner.files.writing import replacing, text_file
from hanner.training.presets import presets
from pipeline import params, paths
from pipeline.privacy import warn_if_exposed
from pipeline.train import start_of


def _leave_unused(output: Path) -> None:
    """DVC cannot skip a stage, so one that a model does not need writes only a note."""
    with replacing(output) as draft, text_file(draft / "unused.txt") as stream:
        stream.write("Only a distilled model has a teacher.\n")


def teacher() -> None:
    """Train the teacher of a distilled model, on the labelled training text alone."""
    given = params.load()
    if not given.is_distilled:
        _leave_unused(paths.TEACHER)
        return
    if given.unlabelled.file:
        # Only `label` uses it, but a fault in it should not wait for the teacher to train.
        read_texts(given.unlabelled.file, encoding=given.custom.encoding)

    from hanner.training.train import train

    settings = given.teacher_settings()
    train(
        read_corpus(paths.split("train"), nested=settings.network.nested),
        read_corpus(paths.split("dev"), nested=settings.network.nested),
        paths.TEACHER,
        settings=settings,
        **start_of(given.teacher_model, given),
        seed=given.teacher.seed,
        device=given.device,
        export=False,
    )


def _public_texts(name: str) -> list[str]:
    """The Weibo posts, or a corpus's training part without its labels."""
    from hanner.corpus.bundles import copy_files

    with TemporaryDirectory() as scratch:
        copy_files(name, folder := Path(scratch))
        if name == params.POSTS:
            files = sorted(folder.iterdir())
            return [post["content"] for file in files for post in json.loads(file.read_bytes())]
        return [document.text for document in read_public(name, folder).train]


def label() -> None:
    """Have the teacher label more text, from which dev and test text is removed."""
    given = params.load()
    if not given.is_distilled:
        _leave_unused(paths.MODEL_LABELLED)
        return

    from hanner.training.distillation import labelling

    chosen, defaults = given.unlabelled, presets()["unlabelled"]
    usual = defaults.get(given.dataset, defaults["with_file" if chosen.file else "without_file"])
    if chosen.file:
        warn_if_exposed(chosen.file)
    texts = read_texts(chosen.file, encoding=given.custom.encoding) if chosen.file else []
    for name in usual["corpora"] if chosen.corpora is None else chosen.corpora:
        texts += _public_texts(name)
    labelled = labelling.label(
        paths.TEACHER,
        texts,
        gold=read_corpus(paths.split("train")),
        exclude=[d.text for part in ("dev", "test") for d in read_corpus(paths.split(part))],
        copies=usual["copies"] if chosen.copies is None else chosen.copies,
        seed=given.teacher.seed,
        device=given.device,
    )
    with replacing(paths.MODEL_LABELLED) as draft:
        labelled.save(draft)
