"""Read a corpus in whichever format it has."""

import logging
import os
import re
from collections import Counter
from pathlib import Path

from hanner.corpus.brat import is_brat, read_brat
from hanner.corpus.columns import looks_like_columns, read_columns
from hanner.corpus.document import Document
from hanner.corpus.ontonotes import looks_like_enamex, read_enamex
from hanner.corpus.records import RECORD_FORMATS, read_records, record_texts
from hanner.corpus.texts import JSON_SUFFIXES
from hanner.corpus.word_tag import looks_like_word_tag, read_word_tag
from hanner.errors import HannerError, quote, unknown
from hanner.reading import Line, read_lines

logger = logging.getLogger(__name__)

_LINE_READERS = {"columns": read_columns, "word-tag": read_word_tag, "enamex": read_enamex}
FORMATS = [*_LINE_READERS, *RECORD_FORMATS, "brat"]
_JSON_START = re.compile(r'\s*(\{\s*("|$|\}\s*$)|\[\s*([{\[]|\]?\s*$))')


def _detect(lines: list[Line], path: Path) -> str:
    """A line format's name, `json`, where each record shows its own, or `plain` for no tags."""
    first = next((line for _, line in lines if line.strip()), None)
    if first is None:
        raise HannerError(f"{path}: the file is empty")
    if _JSON_START.match(first):
        return "json"
    if looks_like_columns(lines):
        return "columns"
    if looks_like_enamex(lines):
        return "enamex"
    return "word-tag" if looks_like_word_tag(lines) else "plain"


def _read_file(
    path: Path, format: str | None, encoding: str | None, repairs: Counter[str]
) -> list[Document]:
    if format == "brat" or (format is None and is_brat(path)):
        return [read_brat(path, encoding, repairs)]
    lines = read_lines(path, encoding)
    detected = _detect(lines, path)
    kind = format or detected
    if kind == "plain":
        number, first = next(line for line in lines if line[1].strip())
        raise HannerError(
            f"{path}, line {number}: {quote(first)} has no tags in a known format; "
            f"if it is one of {', '.join(FORMATS)}, name it with --format"
        )
    if kind in _LINE_READERS:
        return _LINE_READERS[kind](lines, path, repairs)
    return read_records(lines, path, repairs, format)


def corpus_files(path: Path) -> list[Path]:
    """Every file that reading `path` may open."""
    named = list(path.rglob("*.ann")) if path.is_dir() else [path]
    pairs = [file.with_suffix(end) for file in filter(is_brat, named) for end in (".ann", ".txt")]
    return named + pairs


def read_corpus(
    path: str | os.PathLike[str], *, format: str | None = None, encoding: str | None = None
) -> list[Document]:
    """The documents of a file, or of a folder of brat files. Repairs are logged in one warning."""
    path = Path(path)
    if format is not None and format not in FORMATS:
        raise unknown("format", format, FORMATS)
    files = sorted(path.rglob("*.ann")) if path.is_dir() else [path]
    if not files:
        raise HannerError(f"{path}: a folder must hold brat .ann files, and this has none")
    repairs: Counter[str] = Counter()
    documents = [found for file in files for found in _read_file(file, format, encoding, repairs)]
    if not documents:
        raise HannerError(f"{path}: the file has no labelled text")
    if repairs:
        counts = "; ".join(f"{repair}: {count}" for repair, count in repairs.items())
        logger.warning("%s was repaired. %s", path, counts[0].upper() + counts[1:])
    if not any(document.spans for document in documents):
        logger.warning("%s has no entities", path)
    return documents


def read_texts(path: Path, *, encoding: str | None = None) -> list[str]:
    """The texts of a corpus in any format, of JSON records, or of a file with a text a line."""
    if path.is_dir() or is_brat(path):
        return [document.text for document in read_corpus(path, encoding=encoding)]
    lines = read_lines(path, encoding)
    kind = _detect(lines, path)
    if kind == "json" or path.suffix.lower() in JSON_SUFFIXES:
        return record_texts(lines, path)
    if kind in _LINE_READERS:
        return [document.text for document in _LINE_READERS[kind](lines, path, Counter())]
    rows = [line.split() for _, line in lines if line.strip()]
    if sum(len(row[0]) == 1 and len(row) <= 2 for row in rows) > 0.8 * len(rows) > 2:
        raise HannerError(f"{path} has a character a line but no known tags; give a text a line")
    # Read as lines, an id beside a text would hide that text from the filter of test text.
    tabbed = sum("\t" in line.strip() for _, line in lines)
    if path.suffix.lower() in (".csv", ".tsv") or 2 * tabbed > len(rows):
        raise HannerError(f"{path} is a table; save its column of texts alone, as a .txt file")
    return [line for _, line in lines]
