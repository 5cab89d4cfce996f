from typing import Annotated

import typer

from hanner.cli import options
from hanner.cli.running import protect_inputs
from hanner.cli.streams import chosen_format, files_read, model_and_inputs, write_tagged
from hanner.files.texts import Inputs, Row, without_faults
from hanner.runtime.shipped import locate
from hanner.tagging.dictionary import dictionary_files


def tag(
    context: typer.Context,
    paths: options.ModelAndInputs = None,
    text: Annotated[list[str] | None, typer.Option(help="A text to tag. Repeatable.")] = None,
    to: options.To = None,
    out: options.Out = None,
    labels: options.Labels = None,
    min_score: options.MinScore = 0.0,
    dictionary: options.DictionaryFile = None,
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
    """Find the entities in texts. Writes JSON lines, or highlights them in a terminal."""
    model, sources = model_and_inputs(paths, has_text=bool(text))
    to, inputs = chosen_format(to, out), Inputs(sources, options.text_reading(context))
    protect_inputs(out, [locate(model), *dictionary_files(dictionary), *files_read(inputs)])
    blocks = [[*map(Row, text)]] if text else without_faults(inputs.blocks(), skip=skip_bad)
    is_live = not all(file.is_file() for file in inputs.files)
    write_tagged(options.tagger(context, model), blocks, to, out, is_live=is_live)
