from typing import Annotated

import typer

from hanner.cli import options
from hanner.cli.running import output
from hanner.cli.streams import is_seen, texts_to_tag
from hanner.files.output.formats import ROW_FORMATS, output_format, write_rows
from hanner.tagging.results import COUNT_COLUMNS, counted
from hanner.tagging.rows import tagged


def count(
    context: typer.Context,
    paths: options.ModelAndInputs = None,
    text: options.Texts = None,
    to: Annotated[
        str | None, typer.Option(help=f"The output format: {', '.join(ROW_FORMATS)}.")
    ] = None,
    out: options.Out = None,
    top: Annotated[int | None, typer.Option(min=1, help="Keep only so many rows.")] = None,
    labels: options.Labels = None,
    min_score: options.MinScore = 0.0,
    dictionary: options.DictionaryFile = None,
    today: options.Today = None,
    today_column: options.TodayColumn = None,
    rules: options.Rules = None,
    no_agree: options.NoAgree = False,
    format: options.TextFormat = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    hidden: options.Hidden = False,
    whole: options.Whole = False,
    join_lines: options.JoinLines = False,
    skip_bad: options.SkipBad = False,
    threads: options.Threads = 1,
) -> None:
    """Count the mentions of each name and value."""
    to = "terminal" if is_seen(to, out) else output_format(to, out, ROW_FORMATS)
    tagger, blocks, _ = texts_to_tag(context, paths, text, out)
    rows = counted(tagged(tagger, (row for block in blocks for row in block)))
    with output(out) as stream:
        write_rows(COUNT_COLUMNS, rows[:top], to, stream)
