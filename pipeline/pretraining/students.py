"""How near a student comes to its teacher, with 300 labelled texts and 5,000 unlabelled ones."""

import random
from pathlib import Path
from statistics import mean
from typing import Annotated

import typer

import hanner
from hanner.corpus.read import read_corpus
from hanner.document import Document
from hanner.errors import unknown
from hanner.files.output.records import Tagged, as_jsonl
from hanner.files.writing import text_file
from hanner.runtime.machine import processor
from pipeline.ledger import put_row, read_rows
from pipeline.pages import fill, markdown
from pipeline.paths import DATA
from pipeline.pretraining import paths
from pipeline.pretraining.few_labels import CORPORA, sample_places

TABLE, PAGE = paths.FIGURES / "students.csv", Path("docs/distillation.md")
_SYSTEMS = {"alone": "Labels alone", "teacher": "Teacher", "student": "Student"}
_LABELLED, _POOL = 300, 5000


def _scores(corpus: str) -> dict[str, float]:
    """A model that is there already is not trained again."""
    documents, test = read_corpus(paths.split(corpus, "train")), paths.split(corpus, "test")
    places, folder = sample_places(len(documents))[:_LABELLED], DATA / "students" / corpus
    rest = sorted(set(range(len(documents))) - set(places))
    random.Random(1).shuffle(rest)
    gold, pool = folder / "gold.jsonl", folder / "pool.jsonl"
    unlabelled = [Document(documents[place].text) for place in rest[:_POOL]]
    for path, part in ((gold, [documents[place] for place in places]), (pool, unlabelled)):
        with text_file(path) as stream:
            stream.writelines(as_jsonl(map(Tagged.of, part)))
    if not (folder / "alone").exists():
        hanner.train(gold, folder / "alone")
    if not (teacher := folder / "teacher").exists():
        hanner.train(gold, teacher, model="frozen-bert")
    if not (folder / "student").exists():
        hanner.train(gold, folder / "student", teacher=teacher, unlabelled=pool, exclude=test)
    return {n: round(hanner.evaluate(folder / n, test, agree=False)["f1"], 4) for n in _SYSTEMS}


def _publish() -> None:
    rows = {row["corpus"]: [100 * float(row[n]) for n in _SYSTEMS] for row in read_rows(TABLE)}
    if rows.keys() == set(CORPORA):
        rows["Mean"] = [mean(column) for column in zip(*rows.values(), strict=True)]
    cells = [[name, *(f"{f1:.1f}" for f1 in row)] for name, row in rows.items()]
    fill(PAGE, "pipeline.pretraining students", markdown(["Test F1", *_SYSTEMS.values()], cells))


def students(
    corpora: Annotated[list[str] | None, typer.Argument(help="By default, all four.")] = None,
) -> None:
    """Add the rows that metrics/pretraining/students.csv lacks. It can be stopped."""
    for corpus in corpora or CORPORA:
        if corpus not in CORPORA:
            raise unknown("corpus", corpus, CORPORA)
        if corpus not in {row["corpus"] for row in read_rows(TABLE)}:
            put_row(TABLE, {"corpus": corpus}, {**_scores(corpus), "hardware": processor()})
        _publish()
