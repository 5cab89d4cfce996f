import logging
from html import escape
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from hanner.cli import options
from hanner.cli.running import protect_inputs
from hanner.cli.streams import chosen_format, files_read, write_tagged
from hanner.corpus.read import corpus_files
from hanner.corpus.sources import read_texts
from hanner.files.texts import Inputs, without_faults
from hanner.files.writing import text_file
from hanner.runtime.shipped import locate
from hanner.tagging import suggestion
from hanner.tagging.dictionary import dictionary_files

logger = logging.getLogger(__name__)


def _interface(labels: list[str]) -> str:
    """Label Studio rejects a pre-label that its interface does not list."""
    choices = "".join(f'    <Label value="{escape(label)}"/>\n' for label in labels)
    return (
        f'<View>\n  <Labels name="label" toName="text">\n{choices}  </Labels>\n'
        '  <Text name="text" value="$text"/>\n</View>\n'
    )


def _interface_file(out: Path | None) -> Path | None:
    if out is None or str(out) == "-" or (out.exists() and not out.is_file()):
        return None
    return out.with_name(f"{out.stem}.interface.xml")


def suggest(
    context: typer.Context,
    model: options.Model,
    pool: Annotated[list[Path], typer.Argument(help="Files or folders of unlabelled texts.")],
    count: Annotated[
        int, typer.Option("--count", "-n", min=1, help="How many texts to pick.")
    ] = 100,
    exclude: Annotated[
        list[Path] | None, typer.Option(help="Texts that are labelled already. Repeatable.")
    ] = None,
    to: options.To = None,
    out: options.Out = None,
    format: options.TextFormat = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    hidden: options.Hidden = False,
    whole: options.Whole = False,
    skip_bad: options.SkipBad = False,
    dictionary: options.DictionaryFile = None,
    min_score: options.MinScore = 0.0,
    labels: options.Labels = None,
) -> None:
    """Pick the texts to label next. They come with the model's entities."""
    to, excluded = chosen_format(to, out), exclude or []
    texts = Inputs(pool, options.text_reading(context))
    inputs = [locate(model), *dictionary_files(dictionary)]
    inputs += chain.from_iterable(map(corpus_files, excluded))
    interface = _interface_file(out) if to == "label-studio" else None
    for written in (out, interface):
        protect_inputs(written, [*inputs, *files_read(texts)])
    tagger = options.tagger(context, model)
    labelled = [t for path in excluded for t in read_texts(path, column=column, labelled=True)]
    rows = list(chain.from_iterable(without_faults(texts.blocks(), skip=skip_bad)))
    places = suggestion.suggest(tagger.engine, [row.text for row in rows], count, labelled)
    # Even a text with no entity needs its row in a table.
    chosen = [rows[place]._replace(is_shown=True) for place in places]
    write_tagged(tagger, [chosen], to, out, is_live=False)
    if interface:
        with text_file(interface) as stream:
            stream.write(_interface(tagger.known_labels))
        logger.info("Paste %s into Label Studio as the labelling interface.", interface)
    elif to == "label-studio":
        typer.echo(f"The labelling interface is:\n{_interface(tagger.known_labels)}", err=True)
