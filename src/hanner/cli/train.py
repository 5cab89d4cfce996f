from pathlib import Path
from typing import Annotated, Any

import typer

from hanner.cli import options
from hanner.cli.scores import print_scores
from hanner.errors import HannerError
from hanner.training import api


def _overrides(assignments: list[str]) -> dict[str, Any]:
    for assignment in assignments:
        if "=" not in assignment:
            raise HannerError(f"--set takes NAME=VALUE, not {assignment!r}")
    return dict(assignment.split("=", 1) for assignment in assignments)


def train(
    context: typer.Context,
    corpus: Annotated[
        list[Path], typer.Argument(metavar="TRAIN...", help="Labelled files or brat folders.")
    ],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="The model folder to write.")
    ] = None,
    dev: Annotated[
        Path | None,
        typer.Option(
            help="A labelled file that chooses the epoch; by default, a tenth of a large TRAIN."
        ),
    ] = None,
    folds: Annotated[
        int | None, typer.Option(min=2, help="Print scores from so many folds of cross-validation.")
    ] = None,
    as_json: options.Json = False,
    model: Annotated[
        str | None,
        typer.Option(help="A preset; by default pretrained, or clgp with --resources."),
    ] = None,
    resources: Annotated[
        str | None,
        typer.Option(
            help="Train from nothing, with these words and vectors: bundled, full or rich."
        ),
    ] = None,
    epochs: Annotated[
        int | None, typer.Option(help="Passes over TRAIN; by default, the preset's.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The random seed.")] = 1,
    device: Annotated[
        str, typer.Option(help="Where to train: auto, cpu, cuda or cuda:N.")
    ] = "auto",
    init: Annotated[
        Path | None, typer.Option(help="A model to continue from. Its labels are kept.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", "-S", metavar="NAME=VALUE", help="Override a hyperparameter."),
    ] = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    relabel: options.Relabel = None,
    offsets: options.Offsets = None,
    tag_names: options.TagNames = None,
    skip_unlabelled: options.SkipUnlabelled = False,
    nested: options.Nested = False,
    teacher: Annotated[
        Path | None, typer.Option(help="A model to learn from; by default, a new one on BERT.")
    ] = None,
    unlabelled: Annotated[
        list[Path] | None,
        typer.Option(help="More text like TRAIN, for a teacher to label. Repeatable."),
    ] = None,
    exclude: Annotated[
        list[Path] | None,
        typer.Option(help="Test text that the teacher must not label. Repeatable."),
    ] = None,
    copies: Annotated[
        int | None, typer.Option(min=0, help="How many altered copies of TRAIN the teacher labels.")
    ] = None,
) -> None:
    """Train a model on labelled text."""
    result = api.train(
        corpus,
        out,
        dev=dev,
        model=model,
        resources=resources,
        init=init,
        epochs=epochs,
        settings=_overrides(assignments or []),
        seed=seed,
        device=device,
        folds=folds,
        teacher=teacher,
        unlabelled=unlabelled or (),
        exclude=exclude or (),
        copies=copies,
        **options.reading(context),
    )
    if folds or as_json:
        print_scores(result, as_json=as_json)
