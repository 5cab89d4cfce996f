"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from hanner.corpus.offsets import OFFSETS
from hanner.corpus.options import listed, read_tag_names
from hanner.corpus.read import FORMATS
from hanner.corpus.relabelling import parse_relabel
from hanner.files.formats import FORMATS as TEXT_FORMATS
from hanner.files.output.formats import OUTPUT_FORMATS
from hanner.files.reading import Reading
from hanner.tagging.tagger import Tagger

Model = Annotated[Path, typer.Argument(help="A model folder, or general for the ready model.")]
ModelAndInputs = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[MODEL] INPUT",
        help="A model folder (optional), then files, folders, or - for standard input.",
    ),
]
Texts = Annotated[list[str] | None, typer.Option(help="A text to tag. Repeatable.")]
Format = Annotated[
    str | None, typer.Option(help=f"Overrule the detected format: {', '.join(FORMATS)}.")
]
TextFormat = Annotated[
    str | None, typer.Option(help=f"Overrule the file's suffix: {', '.join(TEXT_FORMATS)}.")
]
Encoding = Annotated[str | None, typer.Option(help="Overrule the detected encoding, as in big5.")]
Column = Annotated[str | None, typer.Option(help="The column or field that has the text.")]
Sheet = Annotated[str | None, typer.Option(help="Read only this sheet of a workbook.")]
Header = Annotated[
    int | None, typer.Option(min=0, metavar="ROW", help="A table's header row, or 0 for none.")
]
Hidden = Annotated[bool, typer.Option("--hidden", help="Read hidden rows, columns and sheets too.")]
Whole = Annotated[bool, typer.Option("--whole", help="Read each plain file as one text.")]
Threads = Annotated[int, typer.Option(help="How many threads tag.")]
SkipBad = Annotated[
    bool, typer.Option("--skip-bad", help="Report bad records and files, and go on.")
]
Out = Annotated[
    Path | None, typer.Option("--out", "-o", help="The file to write; by default, standard output.")
]
To = Annotated[str | None, typer.Option(help=f"The output format: {', '.join(OUTPUT_FORMATS)}.")]
Json = Annotated[bool, typer.Option("--json", help="Print the scores as JSON, from 0 to 1.")]
DictionaryFile = Annotated[
    list[str] | None,
    typer.Option(
        "--dictionary",
        metavar="[LABEL=]FILE",
        help="Terms and their labels, or with LABEL= a bare list of terms. Repeatable.",
    ),
]
MinScore = Annotated[float, typer.Option(help="Leave out entities that score below this (0 to 1).")]
Labels = Annotated[
    list[str] | None, typer.Option(help="Keep only these labels, as in PER,ORG. Repeatable.")
]
JoinLines = Annotated[
    bool, typer.Option("--join-lines", help="Read hard-wrapped text across its line breaks.")
]
Today = Annotated[
    str | None, typer.Option(metavar="DATE", help="The day from which 明天 and 去年 are counted.")
]
TodayColumn = Annotated[str | None, typer.Option(help="The column that has each text's own day.")]
Rules = Annotated[
    list[str] | None, typer.Option(help="Rules to add to the model, as in DATE,PHONE, or all.")
]
NoAgree = Annotated[
    bool, typer.Option("--no-agree", help="Tag each sentence alone, and link no short forms.")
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


def _given(context: typer.Context, *names: str) -> dict[str, Any]:
    return {name: context.params[name] for name in names if name in context.params}


def tagger(context: typer.Context, model: Path) -> Tagger:
    """With those of the options for tagging that the command takes."""
    given = context.params
    return Tagger(
        model,
        labels=label_list(given.get("labels")),
        rules=label_list(given.get("rules")),
        agree=not given.get("no_agree"),
        **_given(context, "dictionary", "min_score", "threads", "join_lines", "today"),
    )


def text_reading(context: typer.Context) -> Reading:
    """Those of the options for files of texts that the command takes."""
    plain = _given(context, "format", "encoding", "column", "sheet", "header", "hidden", "whole")
    return Reading(paragraphs=context.params.get("join_lines", False), **plain)


def reading(context: typer.Context) -> dict[str, Any]:
    """The options for a corpus."""
    given = context.params
    plain = ("format", "encoding", "column", "sheet", "header", "offsets", "skip_unlabelled")
    return _given(context, *plain, "nested") | {
        "relabel": parse_relabel(given["relabel"] or ()),
        "tag_names": read_tag_names(given["tag_names"]) if given["tag_names"] else (),
    }
