from pathlib import Path

from hanner.corpus.read import read_corpus
from hanner.corpus.sources import read_texts
from hanner.files.writing import replacing, text_file
from pipeline import params, paths
from pipeline.train import start_of


def leave_unused(output: Path) -> None:
    """DVC cannot skip a stage, so one that a model does not need writes only a note."""
    with replacing(output) as draft, text_file(draft / "unused.txt") as stream:
        stream.write("Only a distilled model has a teacher.\n")


def teacher() -> None:
    """Train the teacher of a distilled model, on the labelled training text alone."""
    given = params.load()
    if not given.is_distilled:
        leave_unused(paths.TEACHER)
        return
    if given.unlabelled.file:
        # Only `label` uses it, but a fault in it should not wait for the teacher to train.
        read_texts(given.unlabelled.file, encoding=given.custom.encoding)

    from hanner.training.train import train

    train(
        read_corpus(paths.split("train")),
        read_corpus(paths.split("dev")),
        paths.TEACHER,
        settings=given.teacher_settings(),
        **start_of(given.teacher_model, given),
        seed=given.teacher.seed,
        device=given.device,
        export=False,
    )
