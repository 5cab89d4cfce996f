"""Corpora and texts from wherever a caller has them: files of any kind, or records in memory."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from hanner.corpus import read
from hanner.corpus.brat import is_brat
from hanner.corpus.options import CorpusOptions, Notes
from hanner.corpus.read import Corpus, open_corpus, settled
from hanner.corpus.records import read_records
from hanner.document import Document, Entity, Span, to_record
from hanner.errors import HannerError
from hanner.files.formats import FORMATS, files_under, format_of
from hanner.files.reading import Lines
from hanner.files.texts import Block, Inputs, record_rows, without_faults

PathLike: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = PathLike | Iterable[PathLike] | Iterable[Mapping[str, Any] | tuple[str, Any]]


def _as_json(value: Any) -> Any:
    if isinstance(value, Document):
        return to_record(value.text, value.spans)
    if isinstance(value, Entity):
        return {"start": value.start, "end": value.end, "label": value.label, "text": value.text}
    if isinstance(value, Mapping):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple | Span):
        return list(map(_as_json, value))
    return value.tolist() if hasattr(value, "tolist") else value


def open_corpora(source: Source, options: CorpusOptions) -> list[Corpus]:
    """A corpus for each path, or one of records in any of the JSON formats."""
    if hasattr(source, "to_dict"):  # a data frame
        source = source.to_dict("records")
    items: list[Any] = [source] if isinstance(source, str | os.PathLike | Mapping) else list(source)
    if items and all(isinstance(item, str | os.PathLike) for item in items):
        return [open_corpus(Path(item), options) for item in items]
    notes = Notes()
    records = ((f"record {number}", _as_json(item)) for number, item in enumerate(items, 1))
    return [settled(read_records(records, options, notes), "the list of records", options, notes)]


def _unlabelled_format(path: Path, lines: Lines) -> str:
    if not lines.sample:
        raise HannerError(f"{path}: the file is empty")
    words = [line.split() for line in lines.sample]
    if sum(len(row[0]) == 1 and len(row) <= 2 for row in words) > 0.8 * len(words) > 2:
        raise HannerError(f"{path} has a character a line but no known tags; give a text a line")
    # Read as lines, an id beside a text would hide that text from the filter of test text.
    is_tabbed = 2 * sum("\t" in line.strip() for line in lines.sample) > len(words)
    format = format_of(path) or "text"
    return "tsv" if format == "text" and is_tabbed else format


def _texts(blocks: Iterable[Block]) -> list[str]:
    return [row.text for rows in without_faults(blocks) for row in rows]


def _file_texts(path: Path, options: CorpusOptions, *, labelled: bool) -> list[str]:
    format, lines, dialect = format_of(path), None, None
    if format and FORMATS[format].kind == "document":
        return _texts(Inputs([path], options.reading).blocks())
    if not (format and FORMATS[format].is_binary):
        lines = Lines.read(path, options.encoding)
        if is_brat(path) or (dialect := read.detect(lines)) not in (None, *FORMATS):
            return read.corpus_texts(path, options.encoding)
        format = dialect or _unlabelled_format(path, lines)
    if lines and format == "text":
        return [line for _, line in lines]
    parsed, marked = read.parse(path, format, lines, options), []
    if dialect or not lines:
        with suppress(HannerError):
            marked = [
                d.text
                for d in read.labelled(parsed, format, replace(options, column=None), Notes())
            ]
    if marked and labelled:
        return marked
    blocks = record_rows([parsed], str(path), options.column, is_table=format != "jsonl")
    try:
        texts = _texts(blocks)
    except HannerError:
        if marked:  # a corpus knows its own text, while `column` may be for the files beside it
            return marked
        raise
    seen = set(texts)
    return texts + [text for text in marked if text not in seen and not options.column]


def read_texts(
    path: Path, *, encoding: str | None = None, column: str | None = None, labelled: bool = False
) -> list[str]:
    """The texts of a corpus in any format, of a file that `tag` reads, or of a folder of either.

    With `labelled`, a Label Studio task that nobody has labelled is left out.
    """
    options = CorpusOptions(encoding=encoding, column=column)
    if not path.is_dir():
        return _file_texts(path, options, labelled=labelled)
    if read.is_corpus_folder(path, options):
        return read.corpus_texts(path, encoding)
    files = (file for file in files_under(path) if file.stat().st_size)
    return [text for file in files for text in _file_texts(file, options, labelled=labelled)]
