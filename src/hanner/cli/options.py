"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from hanner.corpus.offsets import OFFSETS
from hanner.corpus.options import listed, read_tag_names
from hanner.corpus.read import FORMATS
from hanner.corpus.relabelling import parse_relabel
from hanner.files.output.formats import OUTPUT_FORMATS
from hanner.files.texts import TEXT_FORMATS

Model = Annotated[Path, typer.Argument(help="A model folder, or general for the ready model.")]
Format = Annotated[
    str | None, typer.Option(help=f"Overrule the detected format: {', '.join(FORMATS)}.")
]
TextFormat = Annotated[
    str | None, typer.Option(help=f"Overrule the file's suffix: {', '.join(TEXT_FORMATS)}.")
]
Encoding = Annotated[str | None, typer.Option(help="Overrule the detected encoding, as in big5.")]
Column = Annotated[str | None, typer.Option(help="The column or field that has the text.")]
SkipBad = Annotated[bool, typer.Option("--skip-bad", help="Report bad records, and go on.")]
Out = Annotated[
    Path | None, typer.Option("--out", "-o", help="A file in place of standard output.")
]
To = Annotated[str | None, typer.Option(help=f"The output format: {', '.join(OUTPUT_FORMATS)}.")]
Json = Annotated[bool, typer.Option("--json", help="Print the scores as JSON, from 0 to 1.")]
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
Relabel = Annotated[
    list[str] | None,
    typer.Option(
        metavar="OLD=NEW", help="Rename or merge a label, or drop it with =O. Repeatable."
    ),
]
Offsets = Annotated[
    str | None, typer.Option(help=f"How spans without their text count: {', '.join(OFFSETS)}.")
]
TagNames = Annotated[
    str | None, typer.Option(help="The names of integer tags, as in O,B-PER,I-PER, or their file.")
]
SkipUnlabelled = Annotated[
    bool, typer.Option("--skip-unlabelled", help="Leave out the texts that have no entity.")
]
Nested = Annotated[bool, typer.Option("--nested", help="Keep spans that nest or overlap.")]


def label_list(given: list[str] | None) -> list[str] | None:
    return listed(given) if given else None


def reading(context: typer.Context) -> dict[str, Any]:
    """The options for a corpus, of a command that takes them all."""
    given = context.params
    plain = ("format", "encoding", "column", "offsets", "skip_unlabelled", "nested")
    return {name: given[name] for name in plain} | {
        "relabel": parse_relabel(given["relabel"] or ()),
        "tag_names": read_tag_names(given["tag_names"]) if given["tag_names"] else (),
    }
