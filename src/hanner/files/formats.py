"""The formats that we read. Every file comes in through this table, and is parsed into records."""

import io
import logging
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from hanner.errors import HannerError, unknown
from hanner.files.documents import read_html, read_word
from hanner.files.json_records import json_records
from hanner.files.pdf import read_pdf
from hanner.files.plain import plain_texts
from hanner.files.reading import Placed, Reading, in_blocks
from hanner.files.sheets import Sheet, delimited_sheets, parquet_sheets, workbook_sheets
from hanner.files.tables import table_records

logger = logging.getLogger(__name__)


class Format(NamedTuple):
    """`read` gives a table's sheets, a document's one text, or else blocks of records."""

    kind: Literal["text", "json", "table", "document"]
    suffixes: tuple[str, ...]
    read: Callable[[io.BufferedIOBase, str, Reading], Any]
    is_binary: bool = False


FORMATS = {
    "text": Format("text", (".txt", ".text", ".md"), plain_texts),
    "jsonl": Format("json", (".jsonl", ".ndjson", ".json"), json_records),
    "csv": Format("table", (".csv",), partial(delimited_sheets, marks=",\t;")),
    "tsv": Format("table", (".tsv", ".tab"), partial(delimited_sheets, marks="\t,;")),
    "xlsx": Format("table", (".xlsx", ".xlsm"), workbook_sheets, is_binary=True),
    "parquet": Format("table", (".parquet",), parquet_sheets, is_binary=True),
    "docx": Format("document", (".docx", ".docm"), read_word, is_binary=True),
    "pdf": Format("document", (".pdf",), read_pdf, is_binary=True),
    "html": Format("document", (".html", ".htm", ".xhtml", ".shtml"), read_html),
}
_BY_SUFFIX = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}
_UNSEEN = (".", "~$", "__MACOSX")
_UNREADABLE = {
    **dict.fromkeys((".xls", ".ods", ".et", ".numbers"), "a spreadsheet; save it as .xlsx or .csv"),
    **dict.fromkeys((".odt", ".rtf", ".wps", ".ofd", ".pages"), "a document; save it as .docx"),
    ".doc": "an old Word document; save it as .docx",
}


def format_of(name: str | Path, stated: str | None = None) -> str | None:
    """The format that is stated, or else the one that a file's suffix implies, if any."""
    if stated is not None and stated not in FORMATS:
        raise unknown("input format", stated, FORMATS)
    if stated is None and (advice := _UNREADABLE.get(Path(name).suffix.lower())):
        raise HannerError(f"{name} is {advice}")
    return stated or _BY_SUFFIX.get(Path(name).suffix.lower())


def records(
    stream: io.BufferedIOBase, name: str, format: str, options: Reading
) -> Iterator[list[Placed]]:
    """A file's records and faults, in the groups in which they arrive."""
    kind, _, read, _ = FORMATS[format]
    content = read(stream, name, options)
    if kind == "table":
        return in_blocks(table_records(content, name, options))
    return iter([[(name, content)]]) if kind == "document" else content


def read_sheets(path: Path, options: Reading) -> Iterator[Sheet]:
    """Every row of a table, titles and all. Read each sheet's rows before asking for the next."""
    format = FORMATS[format_of(path, options.format) or "csv"]
    with path.open("rb") as stream:
        yield from format.read(stream, str(path), options)


def _natural(path: Path) -> list[Any]:
    parts = re.split("([0-9]+)", path.as_posix())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def files_under(folder: Path) -> list[Path]:
    """The files of known formats, with 2 before 10. Hidden files and Office's locks are none."""
    found, others = [], Counter[str]()

    def refuse(error: OSError) -> None:
        logger.warning("left out %s: %s", error.filename, error.strerror)

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = (name for name in folders if not name.startswith(_UNSEEN))
        for path in (
            Path(parent, name) for name in folders + files if not name.startswith(_UNSEEN)
        ):
            suffix = path.suffix.lower()
            if path.is_file() and (suffix in _BY_SUFFIX or suffix in _UNREADABLE):
                found.append(path)
            elif path.is_file():
                others[suffix or "no suffix"] += 1
            elif path.is_symlink():
                logger.warning("left out %s: it is a link to a folder, or to nothing", path)
    if others:
        counts = ", ".join(f"{suffix}: {count}" for suffix, count in others.most_common(10))
        logger.warning("%s: left out the files of unknown formats (%s)", folder, counts)
    if not found:
        raise HannerError(f"{folder} holds no file of a known format ({', '.join(_BY_SUFFIX)})")
    return sorted(found, key=_natural)
