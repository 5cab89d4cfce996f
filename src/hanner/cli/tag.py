import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, cast

import typer

from hanner.cli import options
from hanner.cli.running import output, protect_inputs
from hanner.corpus.texts import text_blocks
from hanner.errors import HannerError
from hanner.folder.shipped import GENERAL, locate
from hanner.output.formats import WRITERS, Tagged
from hanner.tagging.tagger import Tagger


def tag(
    model: options.Model = Path(GENERAL),
    file: Annotated[Path | None, typer.Argument(help="A text a line; - is standard input.")] = None,
    text: Annotated[list[str] | None, typer.Option(help="A text to tag; may be repeated.")] = None,
    dictionary: options.DictionaryFile = None,
    min_score: options.MinScore = 0.0,
    to: options.To = None,
    out: options.Out = None,
    format: Annotated[
        str | None, typer.Option(help="text or jsonl. By default, jsonl for .jsonl and .json.")
    ] = None,
    encoding: options.Encoding = None,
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
    is_named = file is not None and str(file) != "-"
    is_seen = to is None and out is None and sys.stdout.isatty()
    writer = WRITERS["terminal" if is_seen else options.output_format(to, out)]
    protect_inputs(out, [locate(model), file, dictionary, None if text or is_named else sys.stdin])
    tagger = Tagger(
        model,
        dictionary=dictionary,
        min_score=min_score,
        threads=threads,
        labels=options.label_list(labels),
        join_lines=join_lines,
    )

    with ExitStack() as stack:
        if text:
            blocks = iter([text])
        elif file and is_named:
            source = stack.enter_context(file.open("rb"))
            blocks = text_blocks(
                source, str(file), format=format, encoding=encoding, paragraphs=join_lines
            )
        else:
            stdin = cast(io.BufferedIOBase, sys.stdin.buffer)
            blocks = text_blocks(
                stdin, "standard input", format=format, encoding=encoding, paragraphs=join_lines
            )
        stream = stack.enter_context(output(out))

        def results() -> Iterator[Tagged]:
            for texts in blocks:
                yield from zip(texts, tagger.tag_many(texts), strict=True)
                stream.flush()  # before waiting for more input

        stream.writelines(writer(results()))
