from pathlib import Path
from typing import Annotated

import typer

from hanner.cli import options
from hanner.cli.running import output, protect_inputs
from hanner.corpus.read import corpus_files, read_corpus
from hanner.output.formats import WRITERS


def convert(
    file: Annotated[Path, typer.Argument(help="A labelled file, or a folder of brat files.")],
    to: options.To = None,
    out: options.Out = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
) -> None:
    """Rewrite a labelled corpus, by default as JSON lines."""
    writer = WRITERS[options.output_format(to, out)]
    protect_inputs(out, corpus_files(file))
    documents = read_corpus(file, format=format, encoding=encoding)
    with output(out) as stream:
        stream.writelines(writer((document.text, document.spans) for document in documents))
