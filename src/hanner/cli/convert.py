import logging
from pathlib import Path
from typing import Annotated

import typer

from hanner.cli import options
from hanner.cli.running import output, protect_inputs
from hanner.corpus.options import CorpusOptions
from hanner.corpus.read import corpus_files, open_corpus
from hanner.corpus.relabelling import report_unused
from hanner.files.output.formats import output_format, write
from hanner.files.output.records import Tagged

logger = logging.getLogger(__name__)


def convert(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A labelled file, or a folder of brat files.")],
    to: options.To = None,
    out: options.Out = None,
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
    """Rewrite a labelled corpus, by default as JSON lines."""
    to, reading = output_format(to, out), CorpusOptions(**options.reading(context))
    protect_inputs(out, corpus_files(file))
    corpus = open_corpus(file, reading)
    report_unused(reading.relabel, corpus.labels)
    with output(out) as stream:
        write(map(Tagged.of, corpus.documents), to, stream)
    logger.info("%s", corpus.summary)
