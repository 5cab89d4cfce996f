import sys
from pathlib import Path
from typing import Annotated

import typer

from hanner.cli import options
from hanner.cli.running import protect_inputs
from hanner.cli.streams import chosen_format, is_named, row_blocks, write_tagged
from hanner.errors import HannerError
from hanner.files.texts import Row, TextOptions
from hanner.runtime.shipped import GENERAL, locate
from hanner.tagging.tagger import Tagger


def tag(
    model: options.Model = Path(GENERAL),
    file: Annotated[
        Path | None, typer.Argument(help="A text a line, JSON or a table; - is standard input.")
    ] = None,
    text: Annotated[list[str] | None, typer.Option(help="A text to tag; may be repeated.")] = None,
    dictionary: options.DictionaryFile = None,
    min_score: options.MinScore = 0.0,
    to: options.To = None,
    out: options.Out = None,
    format: options.TextFormat = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    skip_bad: options.SkipBad = False,
    threads: Annotated[int, typer.Option(help="Batches to run side by side.")] = 1,
    labels: options.Labels = None,
    join_lines: options.JoinLines = False,
) -> None:
    """Find the entities in texts. Writes JSON lines, or highlights them in a terminal."""
    if file is None and not model.is_dir() and model != Path(GENERAL):
        if model.exists() or str(model) == "-":
            model, file = Path(GENERAL), model
        elif not text:
            raise HannerError(f"{model} is not a model or a file: there is nothing of that name")
    if text and file:
        raise HannerError("give a file or --text, not both")
    if not text and not file and sys.stdin.isatty():
        raise HannerError("nothing to tag; give a file, --text, or - to type texts")
    to = chosen_format(to, out)
    stdin = None if text or is_named(file) else sys.stdin
    protect_inputs(out, [locate(model), file, dictionary, stdin])
    tagger = Tagger(
        model,
        dictionary=dictionary,
        min_score=min_score,
        threads=threads,
        labels=options.label_list(labels),
        join_lines=join_lines,
    )
    reading = TextOptions(format=format, encoding=encoding, column=column, paragraphs=join_lines)
    blocks = [[*map(Row, text)]] if text else row_blocks(file, reading, skip_bad=skip_bad)
    write_tagged(tagger, blocks, to, out, is_live=not (file and file.is_file()))
