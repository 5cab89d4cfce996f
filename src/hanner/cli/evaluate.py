from pathlib import Path
from typing import Annotated

import typer

from hanner.cli import options
from hanner.cli.running import protect_inputs
from hanner.cli.scores import print_scores
from hanner.corpus.read import corpus_files
from hanner.runtime.shipped import locate
from hanner.tagging.dictionary import dictionary_files
from hanner.training import api


def evaluate(
    context: typer.Context,
    model: options.Model,
    gold: Annotated[Path, typer.Argument(help="A labelled file.")],
    as_json: options.Json = False,
    report: Annotated[Path | None, typer.Option(help="Write an HTML error analysis.")] = None,
    train: Annotated[
        list[Path] | None,
        typer.Option(help="A training file, to report shared texts and unseen entities."),
    ] = None,
    dictionary: options.DictionaryFile = None,
    min_score: options.MinScore = 0.0,
    agree: Annotated[
        bool, typer.Option(help="Let the mentions of a name in one text weigh on each other.")
    ] = True,
    labels: options.Labels = None,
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
) -> None:
    """Score a model on a labelled file. An entity counts if its span and label are exact."""
    corpora = [file for path in (gold, *(train or ())) for file in corpus_files(path)]
    protect_inputs(report, [locate(model), *dictionary_files(dictionary), *corpora])
    scores = api.evaluate(
        model,
        gold,
        train=train,
        report=Path("/dev/stdout") if str(report) == "-" else report,
        labels=options.label_list(labels),
        dictionary=dictionary,
        min_score=min_score,
        agree=agree,
        **options.reading(context),
    )
    print_scores(scores, as_json=as_json)
