"""Score the tuned teacher, or a student, on the same texts."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import typer

from hanner.corpus.read import read_corpus
from hanner.document import Document, with_labels
from hanner.evaluation import scores
from hanner.files.writing import write_json
from hanner.runtime.machine import usable_cores
from hanner.runtime.shipped import GENERAL
from hanner.tagging.labels import NAME_LABELS
from hanner.tagging.tagger import Tagger
from pipeline.pages import fill, markdown
from pipeline.pretraining import paths
from pipeline.pretraining.labels.documents import HELD_OUT, LABELS, read_labelled
from pipeline.pretraining.tuning.teacher import Teacher

System = Callable[[Sequence[Document]], list[Document]]
PAGE = Path("docs/research/labels.md")
_COMMAND = f"pipeline.pretraining score --student {GENERAL}"
_FOLDER = paths.FIGURES / "scores"
_PUBLIC = ("uner-gsdsimp", "cmner", "msra")


def _scored(gold: list[Document], found: list[Document], labels: Sequence[str]) -> scores.Scores:
    gold, found = with_labels(gold, labels), with_labels(found, labels)
    return scores.score_sets(gold, found) | {"f1_interval": scores.f1_interval(gold, found)}


def _all_scores(system: System) -> scores.Scores:
    """`names` has PER, LOC and ORG, and `all` has the eight labels."""
    figures = {}
    for part in HELD_OUT:
        found = system(gold := read_labelled(part))
        figures[part] = {
            "names": _scored(gold, found, NAME_LABELS),
            "all": _scored(gold, found, LABELS),
        }
    for corpus in _PUBLIC:
        gold = read_corpus(paths.split(corpus, "test"))
        figures[corpus] = {"names": _scored(gold, system(gold), NAME_LABELS)}
    return figures


def _teacher(documents: Sequence[Document]) -> list[Document]:
    with ThreadPoolExecutor(usable_cores()) as pool:
        return list(pool.map(Teacher().tagged, [d.text for d in documents]))


def _table() -> str:
    """The F1 of every model that has been scored. A label that one never finds has a dash."""
    rows = []
    for path in sorted(_FOLDER.glob("*.json")):
        for part, figures in json.loads(path.read_bytes()).items():
            by_label = figures.get("all", figures["names"])["labels"]
            f1 = [figures["names"]["f1"], *(by_label.get(name, {}).get("f1") for name in LABELS)]
            rows.append([path.stem, part, *(f"{100 * x:.1f}" if x else "–" for x in f1)])
    return markdown(["Model", "Texts", "PER, LOC and ORG", *LABELS], rows)


def _by_label(figures: scores.Scores) -> str:
    """For each label that the model gives at all."""
    shown = ("precision", "recall", "f1")
    rows = [
        [label, str(row["support"]), *(f"{100 * row[name]:.1f}" for name in shown)]
        for label, row in figures["labels"].items()
        if row["f1"]
    ]
    return markdown(["Label", "Entities", "Precision", "Recall", "F1"], rows)


def score(
    student: Annotated[str, typer.Option(help="Score this model instead, such as general.")] = "",
) -> None:
    """Score the tuned teacher by label, on the project's dev and test and on three public tests."""
    if student:
        tagger = Tagger(student)
        figures = _all_scores(lambda documents: scores.predict(tagger, documents))
    else:
        figures = _all_scores(_teacher)
    write_json(_FOLDER / f"{Path(student).name or 'teacher'}.json", figures)
    if student:
        fill(PAGE, _COMMAND, _table())
    if student == GENERAL:
        fill(paths.CARD, _COMMAND, _by_label(figures["test"]["all"]))
