"""Read a corpus in whichever format it has."""

import io
import logging
import os
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from hanner.corpus import checks, records, rows
from hanner.corpus.brat import is_brat, read_brat
from hanner.corpus.columns import looks_like_columns, read_columns
from hanner.corpus.inline import INLINE_FORMATS, inline_format, read_inline
from hanner.corpus.nesting import flattened, is_flat, ordered
from hanner.corpus.options import CorpusOptions, Notes
from hanner.corpus.relabelling import relabel
from hanner.corpus.tags import CLOSED, UNCLOSED
from hanner.corpus.word_tag import looks_like_word_tag, read_word_tag
from hanner.document import Document, labels_of
from hanner.errors import HannerError, quote, unknown
from hanner.files import formats
from hanner.files.reading import Lines, Placed

logger = logging.getLogger(__name__)

_LINE_READERS = {
    "columns": read_columns,
    "rows": rows.read_rows,
    "word-tag": read_word_tag,
    **dict.fromkeys(INLINE_FORMATS, read_inline),
}
FORMATS = [*_LINE_READERS, *records.RECORD_FORMATS, "brat"]


class Corpus(NamedTuple):
    """`labels` are those that it had before any were renamed."""

    documents: list[Document]
    summary: str
    labels: list[str]
    name: str


def detect(lines: Lines) -> str | None:
    """A dialect of lines, or `jsonl` or `csv`, where each record shows its own, or None."""
    if not lines.sample:
        return None
    if records.looks_like_json(lines):
        return "jsonl"
    if records.looks_like_table_of_lists(lines):
        return "csv"
    if inline := inline_format(lines):
        return inline
    if rows.looks_like_rows(lines):
        return "rows"
    if looks_like_columns(lines):
        return "columns"
    return "word-tag" if looks_like_word_tag(lines) else None


def _lines(path: Path, options: CorpusOptions) -> Lines:
    lines = Lines.read(path, options.encoding)
    is_numbered = options.tag_names and lines.sample and detect(lines) not in formats.FORMATS
    return rows.with_tag_names(lines, path, options) if is_numbered else lines


def _untagged(lines: Lines, path: Path) -> HannerError:
    number, first = next(lines.filled())
    hint = f"if it is one of {', '.join(FORMATS)}, name it with --format"
    if rows.is_tags_alone(lines):
        return HannerError(f"{path} has only tags; name the folder that holds it and its sentences")
    if all(line.rstrip()[-1].isdecimal() for line in lines.sample[1::2] or lines.sample):
        hint = "if its tags are numbers, give their names with --tag-names O,B-PER,…"
    return HannerError(
        f"{path}, line {number}: {quote(first)} has no tags in a known format; {hint}"
    )


def parse(path: Path, format: str, lines: Lines | None, options: CorpusOptions) -> list[Placed]:
    """A file's records. Its `lines` serve if they are read already, as a pipe's must be."""
    reading = options.reading if lines is None else replace(options.reading, encoding="utf-8")
    with path.open("rb") if lines is None else io.BytesIO(lines.text.encode()) as stream:
        return list(chain.from_iterable(formats.records(stream, str(path), format, reading)))


def labelled(
    parsed: list[Placed], format: str, options: CorpusOptions, notes: Notes
) -> list[Document]:
    if formats.FORMATS[format].kind == "table":
        parsed = [(place, records.with_lists(place, row, options.column)) for place, row in parsed]
    return records.read_records(parsed, options, notes)


def _read_file(path: Path, options: CorpusOptions, notes: Notes) -> list[Document]:
    if (format := formats.format_of(path)) and formats.FORMATS[format].is_binary:
        if formats.FORMATS[format].kind == "document":
            raise HannerError(f"{path} is a document, which has no labels")
        return labelled(parse(path, format, None, options), format, options, notes)
    lines, kind = _lines(path, options), options.format
    detected = detect(lines)
    if kind == "brat" or (not kind and is_brat(path) and detected != "yedda"):
        notes.format = "brat"
        return read_brat(path, options, notes)
    if not lines.sample:
        raise HannerError(f"{path}: the file is empty")
    notes.format = kind = kind or detected or ""
    if kind in _LINE_READERS:
        return _LINE_READERS[kind](lines, path, options, notes)
    if kind:
        format = "jsonl" if detected != "csv" else "tsv" if format == "tsv" else "csv"
        return labelled(parse(path, format, lines, options), format, options, notes)
    if partner := rows.partner(path):
        notes.format = "rows"
        return rows.read_parallel(lines, _lines(partner, options), path, notes)
    raise _untagged(lines, path)


def _visible(paths: Iterable[Path]) -> list[Path]:
    """Finder leaves a hidden `._` file beside each one that it copies."""
    return sorted(path for path in paths if not path.name.startswith(".") and path.is_file())


def _parallel(folder: Path, options: CorpusOptions) -> tuple[Lines, Lines] | None:
    """A folder's one file of sentences, and its file of tags."""
    files = _visible(folder.iterdir())
    if len(paired := [(path, tags) for path in files if (tags := rows.partner(path))]) == 1:
        return _lines(paired[0][0], options), _lines(paired[0][1], options)
    if len(files) == 2 and all(formats.format_of(path) in (None, "text") for path in files):
        texts, others = sorted((_lines(path, options) for path in files), key=rows.is_tags_alone)
        return (texts, others) if rows.is_tags_alone(others) else None
    return None


def is_corpus_folder(folder: Path, options: CorpusOptions) -> bool:
    return bool(_visible(folder.rglob("*.ann")) or _parallel(folder, options))


def _read_folder(folder: Path, options: CorpusOptions, notes: Notes) -> list[Document]:
    if annotated := _visible(folder.rglob("*.ann")):
        return [document for path in annotated for document in _read_file(path, options, notes)]
    if pair := _parallel(folder, options):
        notes.format = "rows"
        return rows.read_parallel(*pair, folder, notes)
    raise HannerError(
        f"{folder}: a folder must hold brat .ann files, or one file of sentences and one of tags"
    )


def corpus_files(path: Path) -> list[Path]:
    """Every file that reading `path` may open."""
    named = [path]
    if path.is_dir():
        named = list(path.rglob("*.ann")) or _visible(path.rglob("*"))
    pairs = [file.with_suffix(end) for file in filter(is_brat, named) for end in (".ann", ".txt")]
    return [*named, *pairs, *filter(None, map(rows.partner, named))]


def settled(
    documents: list[Document], name: object, options: CorpusOptions, notes: Notes
) -> Corpus:
    """What every reader's documents go through. Repairs are logged in one warning."""
    if options.skip_unlabelled:
        documents = [document for document in documents if document.spans]
    if not documents:
        hint = "; predictions are not labels until someone submits them" * any(
            "nobody" in r for r in notes.repairs
        )
        raise HannerError(f"{name}: the file has no labelled text{hint}")
    checks.check(documents, name)
    checks.warn_of_unlabelled(documents, name, notes)
    labels = labels_of(documents)
    documents = [relabel(document, options.relabel) for document in documents]
    for index, document in enumerate(documents):
        if not is_flat(document.spans):
            kept = tuple(ordered(document.spans)) if options.nested else flattened(document).spans
            documents[index] = replace(document, spans=kept)
            if dropped := len(document.spans) - len(kept):
                notes.repairs[
                    "overlapping spans (--nested keeps them) dropped for the longest"
                ] += dropped
    if not notes.repairs.pop(CLOSED, 0):
        notes.repairs.pop(UNCLOSED, 0)
    for counted, verdict in ((notes.repairs, "was repaired"), (notes.doubts, "is doubtful")):
        if counts := "; ".join(f"{what}: {count}" for what, count in counted.items()):
            logger.warning("%s %s. %s", name, verdict, counts[0].upper() + counts[1:])
    return Corpus(documents, checks.summary(documents, name, notes.format), labels, str(name))


def open_corpus(path: Path, options: CorpusOptions) -> Corpus:
    if options.format is not None and options.format not in FORMATS:
        raise unknown("format", options.format, FORMATS)
    notes = Notes()
    documents = (_read_folder if path.is_dir() else _read_file)(path, options, notes)
    return settled(documents, path, options, notes)


def read_corpus(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    encoding: str | None = None,
    nested: bool = False,
) -> list[Document]:
    return open_corpus(
        Path(path), CorpusOptions(format=format, encoding=encoding, nested=nested)
    ).documents


def corpus_texts(path: Path, encoding: str | None) -> list[str]:
    """The texts alone, with no word about labels that nobody will use."""
    reader = _read_folder if path.is_dir() else _read_file
    return [document.text for document in reader(path, CorpusOptions(encoding=encoding), Notes())]
