"""Arguments that several commands share."""

import re
from pathlib import Path
from typing import Annotated

import typer

from hanner.corpus.read import FORMATS
from hanner.errors import HannerError, unknown
from hanner.output.formats import WRITERS

Model = Annotated[Path, typer.Argument(help="A model folder, or general for the ready model.")]
Format = Annotated[
    str | None, typer.Option(help=f"Overrule the detected format: {', '.join(FORMATS)}.")
]
Encoding = Annotated[str | None, typer.Option(help="Overrule the detected encoding, as in big5.")]
Out = Annotated[
    Path | None, typer.Option("--out", "-o", help="A file in place of standard output.")
]
To = Annotated[str | None, typer.Option(help=f"The output format: {', '.join(WRITERS)}.")]
DictionaryFile = Annotated[
    Path | None,
    typer.Option("--dictionary", help="A term and a label a line. The label O forbids the term."),
]
MinScore = Annotated[float, typer.Option(help="Leave out entities that score below this (0 to 1).")]

Labels = Annotated[
    list[str] | None, typer.Option(help="Keep only these labels, as in PER,ORG. Repeatable.")
]
JoinLines = Annotated[
    bool, typer.Option("--join-lines", help="Read hard-wrapped text across its line breaks.")
]


def label_list(given: list[str] | None) -> list[str] | None:
    if not given:
        return None
    return [label.strip() for item in given for label in re.split("[,，、]", item) if label.strip()]


def output_format(to: str | None, out: Path | None) -> str:
    """The format asked for, or the one that the file's name implies."""
    if to is None:
        suffix = out.suffix[1:].lower() if out else ""
        if suffix in ("xlsx", "xls"):
            raise HannerError(f"cannot write {out}; name a .csv file, which Excel opens")
        return suffix if suffix in WRITERS else "html" if suffix == "htm" else "jsonl"
    if to not in WRITERS:
        raise unknown("output format", to, WRITERS)
    return to
