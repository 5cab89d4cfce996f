"""Each format turns a stream of tagged texts into a stream of strings."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, TextIO

from hanner.errors import HannerError, quote, unknown
from hanner.files.output.highlighting import Palette, marks
from hanner.files.output.records import (
    Tagged,
    as_doccano,
    as_jsonl,
    as_label_studio,
    json_line,
    to_json,
)
from hanner.files.output.sheets import as_delimited, entity_rows, fitting, write_xlsx
from hanner.scheme import ESCAPES, to_bioes

_WIDEST = 40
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
OUTPUT_FORMATS = (*WRITERS, "xlsx")
ROW_FORMATS = ("terminal", "csv", "tsv", "xlsx", "json", "jsonl")


def output_format(to: str | None, out: Path | None, known: Sequence[str] = OUTPUT_FORMATS) -> str:
    """The format asked for, or the one that the file's name implies."""
    if to is not None and to not in known:
        raise unknown("output format", to, known)
    suffix = out.suffix[1:].lower() if out else ""
    suffix = "html" if suffix == "htm" else suffix
    if to or suffix in known:
        return to or suffix
    if suffix in OUTPUT_FORMATS or _FOREIGN_SUFFIX.fullmatch(suffix):
        raise HannerError(
            f"cannot write .{suffix} files; name a .jsonl, .csv or .xlsx file, "
            f"or choose with --to from {', '.join(known)}"
        )
    return "jsonl"


def _write_workbook(title: str, rows: Iterable[Sequence[Any]], stream: TextIO) -> None:
    if stream.isatty():
        raise HannerError("an XLSX file cannot be shown here; name one with --out")
    write_xlsx([(title, rows)], stream.buffer)


def write(results: Iterable[Tagged], format: str, stream: TextIO) -> None:
    if format == "xlsx":
        _write_workbook("entities", entity_rows(fitting(results)), stream)
    else:
        stream.writelines(WRITERS[format](results))


def _aligned(rows: list[Sequence[Any]]) -> Iterator[str]:
    """Columns for a terminal, without those that are empty, and with long cells cut short."""
    from rich.cells import cell_len, set_cell_size

    columns = []
    for heading, *values in zip(*rows, strict=True):
        cells = [printable(" ".join(str(value or "").split())) for value in (heading, *values)]
        width = min(max(map(cell_len, cells)), _WIDEST)
        cells = [c if cell_len(c) <= width else set_cell_size(c, width - 1) + "…" for c in cells]
        if any(values) or not values:
            is_number = any(isinstance(value, int) for value in values)
            columns.append(
                [c.rjust(width) if is_number else set_cell_size(c, width) for c in cells]
            )
    return ("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))


def write_rows(names: Sequence[str], rows: list[list[Any]], format: str, stream: TextIO) -> None:
    """A table in one of `ROW_FORMATS`. JSON leaves out the cells that are None."""
    records = ({k: v for k, v in zip(names, row, strict=True) if v is not None} for row in rows)
    if format == "xlsx":
        _write_workbook("counts", [names, *rows], stream)
    elif format == "terminal":
        stream.writelines(_aligned([names, *rows]))
    elif format == "json":
        stream.write("[" + ",".join(f"\n{to_json(record)}" for record in records) + "\n]\n")
    elif format == "jsonl":
        stream.writelines(map(json_line, records))
    else:
        stream.writelines(as_delimited([names, *rows], "," if format == "csv" else "\t"))
