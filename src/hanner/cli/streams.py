"""Texts in and tagged texts out, for the commands that read unlabelled input."""

import io
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee
from pathlib import Path
from typing import cast

from hanner.cli.running import output
from hanner.errors import HannerError
from hanner.files.output.formats import output_format, write
from hanner.files.output.records import Tagged
from hanner.files.texts import Row, TextOptions, text_blocks, without_faults
from hanner.tagging.tagger import Tagger


def is_named(file: Path | None) -> bool:
    return file is not None and str(file) != "-"


def row_blocks(file: Path | None, options: TextOptions, *, skip_bad: bool) -> Iterator[list[Row]]:
    if file and is_named(file):
        with file.open("rb") as stream:
            yield from without_faults(text_blocks(stream, str(file), options), skip=skip_bad)
    else:
        stdin = cast(io.BufferedIOBase, sys.stdin.buffer)
        yield from without_faults(text_blocks(stdin, "standard input", options), skip=skip_bad)


def chosen_format(to: str | None, out: Path | None) -> str:
    is_seen = to is None and out is None and sys.stdout.isatty()
    return "terminal" if is_seen else output_format(to, out)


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
            rows, ahead = tee(block)
            yield from map(Tagged.from_row, rows, tagger.tag_many(row.text for row in ahead))
            stream.flush()

    with output(out) as stream:
        rest = results()
        first = list(islice(rest, 1))
        if first or not faults:
            write(chain(first, rest), format, stream)
        if faults:
            raise faults[0]
