import logging
from pathlib import Path
from typing import Annotated, Any

import typer

from hanner.cli import options
from hanner.corpus.read import read_corpus, read_texts
from hanner.corpus.splits import hold_out, report_shared
from hanner.errors import HannerError
from hanner.extras import needs

logger = logging.getLogger(__name__)


def _overrides(assignments: list[str]) -> dict[str, Any]:
    for assignment in assignments:
        if "=" not in assignment:
            raise HannerError(f"--set takes NAME=VALUE, not {assignment!r}")
    return dict(assignment.split("=", 1) for assignment in assignments)


def train(
    corpus: Annotated[
        Path, typer.Argument(metavar="TRAIN", help="A labelled file or brat folder.")
    ],
    out: Annotated[Path, typer.Option("--out", "-o", help="The model folder to write.")],
    dev: Annotated[Path | None, typer.Option(help="By default, a tenth of TRAIN.")] = None,
    model: Annotated[
        str | None,
        typer.Option(help="A preset; by default clgp, or clgp-distilled with --teacher."),
    ] = None,
    resources: Annotated[str | None, typer.Option(help="bundled (the default) or full.")] = None,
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
    teacher: Annotated[Path | None, typer.Option(help="A model to distil from.")] = None,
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
    if teacher and teacher.resolve() == out.resolve():
        raise HannerError("the student would replace its teacher; choose another --out")
    documents = read_corpus(corpus, format=format, encoding=encoding)
    if dev:
        held_out = read_corpus(dev, format=format, encoding=encoding)
    else:
        documents, held_out = hold_out(documents)
        logger.info(
            "training on %d texts, with %d more kept for dev", len(documents), len(held_out)
        )
    report_shared(documents, held_out, "dev")
    texts, excluded = (
        [text for path in paths or [] for text in read_texts(path, encoding=encoding)]
        for paths in (unlabelled, exclude)
    )

    with needs("train"):
        from hanner.distillation.teacher import label
        from hanner.settings import Settings, is_distilled, presets, resolve, validate
        from hanner.tagging.folder import ModelFolder
        from hanner.training import train as training
        from hanner.training.model_labelled import check_teachable
        from hanner.training.resources import Resources
        from hanner.training.storage import check_replaceable, load_network

    check_replaceable(out)
    overrides = _overrides(assignments or []) | ({} if epochs is None else {"epochs": epochs})
    if init:
        parent, compiled = load_network(init)
        # The parent's epochs suited its corpus, not this one.
        inherited = parent.settings.model_dump() | {"epochs": resolve().epochs}
        settings = validate(Settings, inherited | overrides)
    else:
        model = model or ("clgp-distilled" if teacher else "clgp")
        settings = resolve(model, overrides=overrides)
        if is_distilled(model) and not teacher:
            raise HannerError(f"{model} needs --teacher; train one with --model clgp-bert")
        parent, compiled = None, Resources.named(resources or "bundled")
    model_labelled = None
    if teacher:
        labels = training.checked_labels(documents, settings, parent)
        check_teachable(labels, ModelFolder.open(teacher).manifest.labels)
        usual = presets()["unlabelled"]["with_file" if unlabelled else "without_file"]
        model_labelled = label(
            teacher,
            texts,
            gold=documents,
            exclude=excluded + [document.text for document in held_out],
            copies=usual["copies"] if copies is None else copies,
            seed=seed,
            device=device,
        )
    training.train(
        documents,
        held_out,
        out,
        settings=settings,
        resources=compiled,
        seed=seed,
        device=device,
        parent=parent,
        model_labelled=model_labelled,
    )
    logger.info("wrote %s", out)
