import os
from pathlib import Path
from typing import Annotated

import typer

from hanner.cli import options
from hanner.cli.running import protect_inputs
from hanner.errors import needs
from hanner.tagging.dictionary import dictionary_files


def tag_batch(
    context: typer.Context,
    model: options.Model,
    source: Annotated[Path, typer.Argument(help="JSON lines or a table, or a folder of them.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The file to write.")],
    column: options.Column = None,
    to: options.To = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    hidden: options.Hidden = False,
    skip_bad: options.SkipBad = False,
    workers: Annotated[
        int | None, typer.Option(min=1, help="How many workers; by default, one per core.")
    ] = None,
    address: Annotated[
        str | None, typer.Option(help="A Ray cluster's address; by default, Ray starts here.")
    ] = None,
    dictionary: options.DictionaryFile = None,
    today: options.Today = None,
    today_column: options.TodayColumn = None,
    rules: options.Rules = None,
    no_agree: options.NoAgree = False,
    min_score: options.MinScore = 0.0,
    labels: options.Labels = None,
    join_lines: options.JoinLines = False,
) -> None:
    """Tag large files on many workers, with Ray."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if not address:  # Ray reads this on import, on every system, and then keeps to loopback
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    with needs("ray"):
        from hanner.serving.ray_data import tag_files

    protect_inputs(out, [model, source, *dictionary_files(dictionary)])
    tagger, reading = options.tagger(context, model), options.text_reading(context)
    tag_files(
        source,
        out,
        tagger,
        reading=reading,
        to=to,
        today_column=today_column,
        skip_bad=skip_bad,
        workers=workers,
        address=address,
    )
