import logging
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from hanner.cli import options
from hanner.corpus.read import read_corpus, read_texts
from hanner.corpus.splits import hold_out, report_shared
from hanner.errors import HannerError
from hanner.extras import needs
from hanner.folder.destination import Destination
from hanner.folder.shipped import BACKBONE

logger = logging.getLogger(__name__)


def _overrides(assignments: list[str]) -> dict[str, Any]:
    for assignment in assignments:
        if "=" not in assignment:
            raise HannerError(f"--set takes NAME=VALUE, not {assignment!r}")
    return dict(assignment.split("=", 1) for assignment in assignments)


def default_model(overrides: dict[str, Any], resources: str | None, teacher: Path | None) -> str:
    """The shipped backbone, unless the options ask for what it is not."""
    from hanner.settings import NetworkSettings

    shaping = [name for name in overrides if name in NetworkSettings.model_fields]
    if shaping and not resources:
        logger.info("--set %s shapes a network, so clgp trains from nothing", shaping[0])
    if resources or shaping:
        return "clgp-distilled" if teacher else "clgp"
    return "pretrained-distilled" if teacher else "pretrained"


def train(
    corpus: Annotated[
        Path, typer.Argument(metavar="TRAIN", help="A labelled file or brat folder.")
    ],
    out: Annotated[Path, typer.Option("--out", "-o", help="The model folder to write.")],
    dev: Annotated[Path | None, typer.Option(help="By default, a tenth of TRAIN.")] = None,
    model: Annotated[
        str | None,
        typer.Option(help="A preset; by default pretrained, or clgp with --resources."),
    ] = None,
    resources: Annotated[
        str | None, typer.Option(help="bundled or full, to train from nothing.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(help="By default, the preset's.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 1,
    device: Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N.")] = "auto",
    init: Annotated[Path | None, typer.Option(help="A model to continue from.")] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", "-S", metavar="NAME=VALUE", help="Override a hyperparameter."),
    ] = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
    teacher: Annotated[
        Path | None, typer.Option(help="A model to distil from, or bert to train one.")
    ] = None,
    unlabelled: Annotated[
        list[Path] | None, typer.Option(help="Text for the teacher to label. Repeatable.")
    ] = None,
    exclude: Annotated[
        list[Path] | None, typer.Option(help="Test text that it must not label. Repeatable.")
    ] = None,
    copies: Annotated[
        int | None, typer.Option(min=0, help="Altered copies of TRAIN for it to label.")
    ] = None,
) -> None:
    """Train a model on labelled text."""
    if init and (model or resources):
        raise HannerError(
            "--init brings its own network and resources; drop --model and --resources"
        )
    if not teacher and (unlabelled or exclude or copies is not None):
        raise HannerError("--unlabelled, --exclude and --copies need --teacher")
    if teacher and teacher.is_dir() and teacher.resolve() == out.resolve():
        raise HannerError("the student would replace its teacher; choose another --out")
    destination = Destination(out)
    documents = read_corpus(corpus, format=format, encoding=encoding)
    if dev:
        held_out = read_corpus(dev, format=format, encoding=encoding)
    else:
        documents, held_out = hold_out(documents)
        logger.info("%d texts to train on, and %d more kept for dev", len(documents), len(held_out))
    report_shared(documents, held_out, "dev")
    texts, excluded = (
        [text for path in paths or [] for text in read_texts(path, encoding=encoding)]
        for paths in (unlabelled, exclude)
    )

    with needs("train"):
        from hanner.distillation.lesson import lesson
        from hanner.presets import continued, preset, presets, resolve
        from hanner.training import train as training
        from hanner.training.resources import Resources
        from hanner.training.storage import load_model

    overrides = _overrides(assignments or []) | ({} if epochs is None else {"epochs": epochs})
    parent, compiled = None, None
    if init:
        parent = load_model(init)
        settings = continued(parent.settings, overrides)
    else:
        model = model or default_model(overrides, resources, teacher)
        chosen, settings = preset(model), resolve(model, overrides=overrides)
        if chosen.teacher and not teacher:
            raise HannerError(f"{model} needs --teacher; give a model, or bert to train one")
        if chosen.pretrained and resources:
            raise HannerError(f"{model} brings its own resources; drop --resources")
        if chosen.pretrained:
            parent = load_model(BACKBONE)
        else:
            compiled = Resources.named(resources or "bundled")
    labels = training.checked_labels(documents, settings, parent)
    usual = presets()["unlabelled"]["with_file" if unlabelled else "without_file"]
    teaching = teacher and lesson(
        teacher,
        texts,
        gold=documents,
        dev=held_out,
        labels=labels,
        exclude=excluded,
        copies=usual["copies"] if copies is None else copies,
        seed=seed,
        device=device,
    )
    with teaching or nullcontext() as model_labelled:
        training.train(
            documents,
            held_out,
            destination,
            settings=settings,
            resources=compiled,
            parent=parent,
            seed=seed,
            device=device,
            model_labelled=model_labelled,
        )
    logger.info("wrote %s", out)
