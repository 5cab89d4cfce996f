import json
import logging
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer

from hanner.cli import options
from hanner.cli.running import output, protect_inputs
from hanner.corpus.document import labels_of, with_labels
from hanner.corpus.read import corpus_files, read_corpus
from hanner.corpus.splits import report_shared
from hanner.evaluation.mistakes import mistakes
from hanner.extras import needs
from hanner.folder.shipped import locate
from hanner.output.formats import printable
from hanner.tagging.engine import Engine
from hanner.tagging.tagger import Tagger

logger = logging.getLogger(__name__)


def _print_table(scores: dict[str, Any], stream: TextIO) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    numbers = (Column(name, justify="right") for name in ("precision", "recall", "f1", "support"))
    table = Table("label", *numbers, box=None)
    groups = [(name, scores[name]) for name in ("NE", "NM") if name in scores]
    for label, row in [*scores["labels"].items(), *groups, ("all", scores)]:
        shares = (f"{100 * row[name]:.2f}" for name in ("precision", "recall", "f1"))
        table.add_row(printable(label), *shares, str(row["support"]))
    if unseen := scores.get("unseen"):
        table.add_row("unseen", "", f"{100 * unseen['recall']:.2f}", "", str(unseen["support"]))
    Console(file=stream, markup=False, emoji=False).print(table)


def evaluate(
    model: options.Model,
    gold: Annotated[Path, typer.Argument(help="A labelled file.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print JSON, with scores 0 to 1.")
    ] = False,
    report: Annotated[Path | None, typer.Option(help="Write an HTML error analysis.")] = None,
    train: Annotated[
        Path | None,
        typer.Option(help="The training file, to report shared texts and unseen entities."),
    ] = None,
    dictionary: options.DictionaryFile = None,
    min_score: options.MinScore = 0.0,
    format: options.Format = None,
    encoding: options.Encoding = None,
    labels: options.Labels = None,
) -> None:
    """Score a model on a labelled file. An entity counts if its span and label are exact."""
    with needs("evaluate"):
        from hanner.evaluation.scores import named_and_nominal, predict, score, unseen_recall

    corpora = [*corpus_files(gold), *(corpus_files(train) if train else [])]
    protect_inputs(report, [model, dictionary, *corpora])
    engine, wanted = Engine.open(locate(model)), options.label_list(labels)
    tagger = Tagger(engine, dictionary=dictionary, min_score=min_score, labels=wanted)
    documents = read_corpus(gold, format=format, encoding=encoding)
    predicted = predict(tagger, documents)
    if wanted:
        documents = with_labels(documents, wanted)
    elif unscored := sorted(set(engine.rules) - set(labels_of(documents))):
        logger.info("%s has no %s, so those are not scored", gold, ", ".join(unscored))
        predicted = with_labels(predicted, set(labels_of(predicted)) - set(unscored))
    scores = score(documents, predicted) | named_and_nominal(documents, predicted)
    if strange := [label for label in scores["labels"] if label not in tagger.labels]:
        logger.warning("the model was not trained on the labels %s", ", ".join(strange))
    if train:
        seen = read_corpus(train, format=format, encoding=encoding)
        report_shared(seen, documents, "test")
        scores["unseen"] = unseen_recall(seen, documents, predicted)
    if report:
        from hanner.output.pages import render

        with output(report) as stream:
            found = mistakes(documents, predicted)
            stream.writelines(render("report.html", scores=scores, mistakes=found))
    with output(None) as stream:
        if as_json:
            print(json.dumps(scores, ensure_ascii=False), file=stream)
        else:
            _print_table(scores, stream)
