"""Corpora and texts from wherever a caller has them: files of any kind, or records in memory."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from hanner.corpus.brat import is_brat
from hanner.corpus.options import CorpusOptions, Notes
from hanner.corpus.read import Corpus, corpus_texts, detect, open_corpus, settled
from hanner.corpus.records import read_records
from hanner.document import Document, Entity, Span, to_record
from hanner.errors import HannerError
from hanner.files.reading import Lines
from hanner.files.tables import table_format
from hanner.files.texts import JSON_SUFFIXES, TextOptions, text_blocks, without_faults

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
    return [settled(read_records(records, options, notes), "the records", options, notes)]


def _rows(path: Path, options: TextOptions) -> list[str]:
    with path.open("rb") as stream:
        blocks = without_faults(text_blocks(stream, str(path), options))
        return [row.text for block in blocks for row in block]


def read_texts(
    path: Path, *, encoding: str | None = None, column: str | None = None, labelled: bool = False
) -> list[str]:
    """The texts of a corpus in any format, of JSON records, of a table, or of a text a line.

    With `labelled`, a Label Studio task that nobody has labelled is left out.
    """
    options, table = TextOptions(encoding=encoding, column=column), table_format(path.name)
    if path.is_dir() or is_brat(path):
        return corpus_texts(path, encoding)
    lines = Lines("") if table in ("xlsx", "parquet") else Lines.read(path, encoding)
    if not lines.sample and table not in ("xlsx", "parquet"):
        raise HannerError(f"{path}: the file is empty")
    kind = detect(lines) if lines.sample else "table"
    if kind not in (None, "json", "table"):
        return corpus_texts(path, encoding)
    words = [line.split() for line in lines.sample]
    if sum(len(row[0]) == 1 and len(row) <= 2 for row in words) > 0.8 * len(words) > 2:
        raise HannerError(f"{path} has a character a line but no known tags; give a text a line")
    # Read as lines, an id beside a text would hide that text from the filter of test text.
    is_tabbed = 2 * sum("\t" in line.strip() for line in lines.sample) > len(words)
    if kind == "json":
        options = replace(options, format="jsonl")
    elif not table and (is_tabbed or kind == "table"):
        options = replace(options, format="tsv" if is_tabbed else "csv")
    elif not table:
        options = replace(
            options, format="jsonl" if path.suffix.lower() in JSON_SUFFIXES else "text", column=None
        )
    if kind is None:
        return _rows(path, options)
    try:
        marked = corpus_texts(path, encoding)
    except HannerError:
        marked = []
    if marked and labelled:
        return marked
    try:
        texts = _rows(path, options)
    except HannerError:
        # A corpus knows its own text, while `column` may be meant for the files beside it.
        if marked:
            return marked
        raise
    seen = set(texts)
    return texts + [text for text in marked if text not in seen and not column]
