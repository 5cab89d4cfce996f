import sys
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from hanner.cli import options
from hanner.cli.running import protect_inputs
from hanner.cli.streams import chosen_format, is_named, row_blocks, write_tagged
from hanner.corpus.read import corpus_files
from hanner.corpus.sources import read_texts
from hanner.files.texts import TextOptions
from hanner.runtime.shipped import locate
from hanner.tagging import suggestion
from hanner.tagging.tagger import Tagger


def suggest(
    model: options.Model,
    pool: Annotated[Path, typer.Argument(help="Unlabelled texts, in any form that tag reads.")],
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="How many texts.")] = 100,
    exclude: Annotated[
        list[Path] | None, typer.Option(help="Texts that are labelled already. Repeatable.")
    ] = None,
    to: options.To = None,
    out: options.Out = None,
    format: options.TextFormat = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    skip_bad: options.SkipBad = False,
    dictionary: options.DictionaryFile = None,
    min_score: options.MinScore = 0.0,
) -> None:
    """Write the texts that are most worth labelling next, with the model's entities."""
    to, excluded = chosen_format(to, out), exclude or []
    inputs = [locate(model), pool, dictionary, *chain.from_iterable(map(corpus_files, excluded))]
    protect_inputs(out, [*inputs, None if is_named(pool) else sys.stdin])
    tagger = Tagger(model, dictionary=dictionary, min_score=min_score)
    labelled = [t for path in excluded for t in read_texts(path, column=column, labelled=True)]
    reading = TextOptions(format=format, encoding=encoding, column=column)
    rows = list(chain.from_iterable(row_blocks(pool, reading, skip_bad=skip_bad)))
    places = suggestion.suggest(tagger.engine, [row.text for row in rows], count, labelled)
    # Even a text with no entity needs its row in a table.
    chosen = [rows[place]._replace(is_table=True) for place in places]
    write_tagged(tagger, [chosen], to, out, is_live=False)
