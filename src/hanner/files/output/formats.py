"""Each format turns a stream of tagged texts into a stream of strings."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import TextIO

from hanner.errors import HannerError, quote, unknown
from hanner.files.output.highlighting import Palette, marks
from hanner.files.output.records import Tagged, as_doccano, as_jsonl, as_label_studio
from hanner.files.output.sheets import as_delimited, entity_rows, fitting, write_xlsx
from hanner.scheme import ESCAPES, to_bioes

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FOREIGN_SUFFIX = re.compile(
    r"xls[mb]?|ods|et|parquet|arrow|feather|pkl|pickle|db|sqlite3?|xml|ya?ml|md|pdf|docx?|pptx?"
    r"|png|jpe?g|gz|bz2|xz|zst|zip|conllu?|bio|bmes|iob2?|ann|spacy"
)


def printable(text: str) -> str:
    """Control characters spelled out, so that text cannot drive a terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def as_bioes(results: Iterable[Tagged]) -> Iterator[str]:
    for text, entities, *_ in results:
        if any(entity.end > after.start for entity, after in pairwise(entities)):
            raise HannerError(
                f"bioes cannot hold the nested entities of {quote(text)}; write jsonl"
            )
        pairs = zip(text, to_bioes(len(text), entities), strict=True)
        yield "".join(f"{ESCAPES.get(char, char)}\t{tag}\n" for char, tag in pairs) + "\n"


def as_terminal(results: Iterable[Tagged]) -> Iterator[str]:
    palette, file = Palette(), None
    for result in results:
        if (named := (result.fields or {}).get("file", file)) != file:
            yield f"\x1b[1m{printable(str(file := named))}\x1b[0m\n"
        styles = ["\x1b[0m"]
        for kind, value in marks(result.text, result.entities):
            if kind == "open":
                styles.append(f"\x1b[1;{palette.terminal(value.label)}m")
                yield styles[-1] + "["
            elif kind == "close":
                styles.pop()
                yield f" {printable(value.label)}]{styles[-1]}"
            else:
                yield printable(value)
        yield "\n"


def as_html(results: Iterable[Tagged]) -> Iterator[str]:
    from hanner.files.output.pages import render  # Jinja2 would slow every other format's start

    return render("tagged.html", results=results)


WRITERS: dict[str, Callable[[Iterable[Tagged]], Iterator[str]]] = {
    "jsonl": as_jsonl,
    "csv": lambda results: as_delimited(entity_rows(results), ","),
    "tsv": lambda results: as_delimited(entity_rows(results), "\t"),
    "bioes": as_bioes,
    "html": as_html,
    "terminal": as_terminal,
    "label-studio": as_label_studio,
    "doccano": as_doccano,
}
OUTPUT_FORMATS = [*WRITERS, "xlsx"]


def output_format(to: str | None, out: Path | None) -> str:
    """The format asked for, or the one that the file's name implies."""
    if to is None:
        suffix = out.suffix[1:].lower() if out else ""
        if _FOREIGN_SUFFIX.fullmatch(suffix):
            raise HannerError(
                f"cannot write .{suffix} files; name a .jsonl, .csv, .tsv, .xlsx, .bioes or .html "
                "file, or choose with --to"
            )
        return suffix if suffix in OUTPUT_FORMATS else "html" if suffix == "htm" else "jsonl"
    if to not in OUTPUT_FORMATS:
        raise unknown("output format", to, OUTPUT_FORMATS)
    return to


def write(results: Iterable[Tagged], format: str, stream: TextIO) -> None:
    if format != "xlsx":
        stream.writelines(WRITERS[format](results))
    elif stream.isatty():
        raise HannerError("an XLSX file cannot be shown here; name one with --out")
    else:
        write_xlsx([("entities", entity_rows(fitting(results)))], stream.buffer)
