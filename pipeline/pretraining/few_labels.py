"""What a few hundred labels give, on the four corpora that pretraining leaves out."""

import random
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import numpy as np
import typer

from hanner.corpus.read import read_corpus
from hanner.corpus.splits import hold_out, with_dev
from hanner.document import Document
from hanner.errors import unknown
from hanner.evaluation.scores import predict, score
from hanner.files.writing import replacing
from hanner.runtime.machine import processor
from hanner.runtime.shipped import BACKBONE
from hanner.tagging.tagger import Tagger
from hanner.training.presets import preset, resolve
from hanner.training.resources import Resources
from hanner.training.storage import eager_engine, load_model
from hanner.training.train import train
from pipeline.benchmarks.spacy_ner import trained_spacy
from pipeline.ledger import put_row, read_rows
from pipeline.pages import fill, markdown
from pipeline.pretraining import paths

TABLE, PLOT = paths.FIGURES / "few-labels.csv", paths.FIGURES / "few-labels.png"
PAGE = Path("docs/research/pretraining.md")
SYSTEMS = ["pretrained", "frozen-bert", "clgp-small", "spacy"]
CORPORA = ["resume", "cluener", "address", "video-music-book"]
SIZES = [300, 1000]
_SEED = 1

# Both sizes are scored on one test part, which BERT need read only once.
_states: dict[str, Callable[[str], np.ndarray]] = {}


def sample_places(count: int) -> list[int]:
    """Which of so many texts are labelled. A smaller size takes the first of these."""
    return random.Random(_SEED).sample(range(count), max(SIZES))


def _ours(
    system: str, documents: list[Document], dev: list[Document], test: list[Document]
) -> list[Document]:
    start: dict[str, Any] = {"parent": load_model(BACKBONE)}
    if not preset(system).pretrained:
        start = {"resources": Resources.named("bundled")}
    with TemporaryDirectory() as scratch:
        out = Path(scratch, "model")
        train(documents, dev, out, settings=resolve(system), seed=_SEED, export=False, **start)
        model = load_model(out)
        featuriser = model.featuriser()
    if featuriser.states:
        featuriser = replace(
            featuriser, states=_states.setdefault(system, cache(featuriser.states))
        )
    return predict(Tagger(eager_engine(model.network, featuriser), agree=False), test)


def _run(system: str, corpus: str, size: int) -> dict[str, Any]:
    """Ours train as `hanner train` does. spaCy chooses its epoch on a tenth of the sentences."""
    whole = read_corpus(paths.split(corpus, "train"))
    labelled = [whole[place] for place in sample_places(len(whole))]
    documents, dev = (hold_out if system == "spacy" else with_dev)(labelled[:size])
    test, started = read_corpus(paths.split(corpus, "test")), time.process_time()
    if system == "spacy":
        found = trained_spacy(documents, dev, test, _SEED)
    else:
        found = _ours(system, documents, dev, test)
    seconds = round(time.process_time() - started)
    return {
        "test_f1": round(score(test, found)["f1"], 4),
        "seconds": seconds,
        "hardware": processor(),
    }


def _scores() -> dict[tuple[str, str, int], float]:
    rows = read_rows(TABLE)
    return {
        (r["system"], r["corpus"], int(r["sentences"])): 100 * float(r["test_f1"]) for r in rows
    }


def _publish(f1: dict[tuple[str, str, int], float]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3), layout="constrained")
    for axes, corpus in zip(figure.subplots(1, len(CORPORA)), CORPORA, strict=True):
        for system in SYSTEMS:
            axes.plot(SIZES, [f1[system, corpus, size] for size in SIZES], "o-", label=system)
        axes.set(title=corpus, xticks=SIZES, xlabel="labelled sentences")
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("test F1")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=len(SYSTEMS))
    with replacing(PLOT) as draft:
        figure.savefig(draft, format="png", dpi=110)
    rows = [
        [
            f"`{system}`",
            *(" / ".join(f"{f1[system, c, size]:.1f}" for size in SIZES) for c in CORPORA),
            f"{mean(f1[system, *cell] for cell in product(CORPORA, SIZES)):.1f}",
        ]
        for system in SYSTEMS
    ]
    table = markdown(["300 / 1,000 sentences", *CORPORA, "Mean"], rows)
    fill(PAGE, "pipeline.pretraining few-labels", table)


def few_labels(
    system: Annotated[list[str] | None, typer.Option(help="Only this system.")] = None,
    rerun: Annotated[bool, typer.Option(help="Replace rows that are there already.")] = False,
) -> None:
    """Train each system on 300 and 1,000 sentences of each corpus. It can be stopped."""
    for name, corpus, size in product(system or SYSTEMS, CORPORA, SIZES):
        if name not in SYSTEMS:
            raise unknown("system", name, SYSTEMS)
        if rerun or (name, corpus, size) not in _scores():
            put_row(
                TABLE,
                {"system": name, "corpus": corpus, "sentences": size},
                _run(name, corpus, size),
            )
    if _scores().keys() >= set(product(SYSTEMS, CORPORA, SIZES)):
        _publish(_scores())
