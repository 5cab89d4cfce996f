"""Texts in and tagged texts out, for the commands that read unlabelled input."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import typer

from hanner.cli import options
from hanner.cli.running import output, protect_inputs
from hanner.errors import HannerError, quote
from hanner.files.headings import HAN
from hanner.files.output.formats import output_format, write
from hanner.files.output.records import Tagged
from hanner.files.texts import STANDARD_INPUT, Inputs, Row, without_faults
from hanner.runtime.manifest import MANIFEST
from hanner.runtime.shipped import GENERAL, locate
from hanner.tagging.dictionary import dictionary_files
from hanner.tagging.rows import dated, tagged
from hanner.tagging.tagger import Tagger


def model_and_inputs(
    given: list[Path] | None, *, has_text: bool = False
) -> tuple[Path, list[Path]]:
    """The first argument is the model if it is one. With no input, texts come on standard input."""
    first, *rest = given or [Path(GENERAL)]
    is_folder = first.is_dir() and (
        has_text or (first / MANIFEST).exists() or any(first.glob("*.safetensors"))
    )
    if not (first == Path(GENERAL) or is_folder or (has_text and not first.exists())):
        first, rest = Path(GENERAL), [first, *rest]
    for path in rest:
        if path != STANDARD_INPUT and not os.path.lexists(path):
            is_text = HAN.search(str(path)) and not re.fullmatch(
                r"\.[A-Za-z][A-Za-z0-9]*", path.suffix
            )
            hint = f"to tag it as a text, give --text {quote(str(path))}" if is_text else None
            raise HannerError(
                f"{path} is not a model or a file: {hint or 'there is nothing of that name'}"
            )
    if has_text and rest:
        raise HannerError("give a file or --text, not both")
    if not (has_text or rest) and sys.stdin.isatty():
        raise HannerError("nothing to tag; give a file, --text, or - to type texts")
    return first, rest if has_text else rest or [STANDARD_INPUT]


def files_read(inputs: Inputs) -> list[Path | TextIO]:
    return [sys.stdin if file == STANDARD_INPUT else file for file in inputs.files]


def texts_to_tag(
    context: typer.Context, paths: list[Path] | None, texts: list[str] | None, out: Path | None
) -> tuple[Tagger, Iterable[list[Row]], bool]:
    """A command's tagger and its blocks of texts, and whether those come live, as from a pipe."""
    model, sources = model_and_inputs(paths, has_text=bool(texts))
    inputs, given = Inputs(sources, options.text_reading(context)), context.params
    protect_inputs(
        out, [locate(model), *dictionary_files(given["dictionary"]), *files_read(inputs)]
    )
    blocks = without_faults(dated(inputs.blocks(), given["today_column"]), skip=given["skip_bad"])
    is_live = not all(file.is_file() for file in inputs.files)
    if texts and given["today_column"]:
        raise HannerError("--text has no columns; give its day with --today")
    return options.tagger(context, model), [[*map(Row, texts)]] if texts else blocks, is_live


def is_seen(to: str | None, out: Path | None) -> bool:
    return to is None and out is None and sys.stdout.isatty()


def chosen_format(to: str | None, out: Path | None) -> str:
    return "terminal" if is_seen(to, out) else output_format(to, out)


def write_tagged(
    tagger: Tagger, blocks: Iterable[list[Row]], format: str, out: Path | None, *, is_live: bool
) -> None:
    """After a bad record, standard output is whole up to it, and a file is left as it was.

    If the input `is_live`, each block is answered before the next is awaited.
    """
    faults = []

    def sound() -> Iterator[list[Row]]:
        try:
            yield from blocks
        except HannerError as fault:
            faults.append(fault)

    def results() -> Iterator[Tagged]:
        for block in sound() if is_live else [chain.from_iterable(sound())]:
            yield from tagged(tagger, block)
            stream.flush()

    with output(out) as stream:
        rest = results()
        first = list(islice(rest, 1))
        if first or not faults:
            write(chain(first, rest), format, stream)
        if faults:
            raise faults[0]
