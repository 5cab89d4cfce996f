"""Corpora of records: JSON in its containers, and tables with JSON in their cells."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from hanner.corpus import label_studio, span_records
from hanner.corpus.offsets import Mention
from hanner.corpus.options import CorpusOptions, Notes
from hanner.corpus.span_records import TEXT, TOKENS, first_key
from hanner.corpus.spans import Marked, from_marked
from hanner.corpus.tags import from_tags, parse_tag
from hanner.document import Document
from hanner.errors import HannerError, quote
from hanner.files.headings import table_records
from hanner.files.reading import Lines, located, parse_json
from hanner.files.texts import task_data

Record = dict[str, Any]
Placed = tuple[str, Any]

RECORD_FORMATS = ("jsonl", "doccano", "cluener", "label-studio", "tokens")
_JSON_START = re.compile(
    r"""\s*(\{\s*(["']|$|\}\s*$)|\[\s*([{\[](?!@)|\(["']|\]?\s*$|"[^"]*",\s*\{))"""
)
_TAGS = ("ner_tags", "tags", "labels", "label", "ner", "bio", "tag")
_LONGEST_LITERAL = 1_000_000


def looks_like_json(lines: Lines) -> bool:
    return bool(_JSON_START.match(lines.sample[0]))


def _parsed(text: str, name: object, line: int = 1) -> Any:
    """JSON, or what Python prints for the same, as scripts and data frames often leave it."""
    try:
        return parse_json(text, name, line)
    except HannerError:
        if "'" in text[:1000] and len(text) < _LONGEST_LITERAL:
            try:
                return _as_json(ast.literal_eval(text.strip()))
            except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
                pass
        raise


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_json, value))
    return value if isinstance(value, str | int | float | None) else str(value)


def _is_pair(value: Any) -> bool:
    """spaCy's training data: a text, and then its annotations."""
    return isinstance(value, list) and list(map(type, value)) == [str, dict]


def _items(value: Any) -> list[Any]:
    """The records of a JSON value. Some tools wrap their list in an object or two."""
    if isinstance(value, list) and not _is_pair(value):
        return value
    if isinstance(value, dict) and not label_studio.is_task(value):
        texts = (value.get(key) for key in TEXT + TOKENS)
        if not any(
            isinstance(t, str) or (isinstance(t, list) and t[:1] and isinstance(t[0], str))
            for t in texts
        ):
            lists = (_items(item) for item in value.values() if isinstance(item, list | dict))
            whole = [items for items in lists if items and _has_text(items[0])]
            return max(whole, key=len, default=[value])
    return [value]


def _has_text(value: Any) -> bool:
    is_record = isinstance(value, dict) and first_key(value, TEXT + TOKENS) is not None
    return _is_pair(value) or (
        is_record and ("intent" in value or any(isinstance(v, list | dict) for v in value.values()))
    )


def json_records(lines: Lines, path: Path) -> list[Placed]:
    """Each record and its place, from JSON lines or from one JSON value."""
    first = lines.sample[0].strip()
    if len(lines.sample) > 1 and first != "{" and (first[0] == "{" or first[-2:] == "}]"):
        values = ((number, _parsed(line, path, number)) for number, line in lines.filled())
        return [(f"{path}, line {n}", item) for n, value in values for item in _items(value)]
    items = _items(_parsed(lines.text.rstrip(), path))
    if len(lines.sample) == len(items) == 1 and first[0] == "{":
        return [(f"{path}, line {next(lines.filled())[0]}", items[0])]
    return [(f"{path}, record {index}", item) for index, item in enumerate(items, 1)]


def looks_like_table_of_lists(lines: Lines) -> bool:
    cell = re.compile(r"""(^|[,;\t])"?\[(\{["']|\[\d|["']+(O|[BS]-)|\(\d)""")
    return not cell.search(lines.sample[0]) and any(map(cell.search, lines.sample))


def cell_records(path: Path, format: str, options: CorpusOptions) -> Iterator[Placed]:
    """The rows of a table, with the lists in its cells parsed."""
    with path.open("rb") as stream:
        for place, row in table_records(
            stream, str(path), format, options.encoding, options.column
        ):
            if isinstance(row, HannerError):
                raise row
            for key, cell in row.items():
                is_text = key == (options.column or "text") and not str(cell).startswith("['")
                if isinstance(cell, str) and not is_text and re.match(r"""\[[\d\]\[({"']""", cell):
                    try:
                        row[key] = _parsed(cell, place)
                    except HannerError:
                        if key in (*_TAGS, "entities", "spans"):
                            raise HannerError(f"{place}: {quote(cell)} is not valid JSON") from None
            yield place, row


def _tags_key(record: Record) -> str | None:
    """Of a record that has a tag for each token, rather than spans."""
    if isinstance(record.get("entities"), list) or span_records.is_doccano(record):
        return None
    if "ner_tags" not in record and span_records.has_spans(record.get("label")):
        return None
    for key in _TAGS:
        tags = record.get(key)
        tags = re.split("[ \2]", tags) if isinstance(tags, str) else tags
        first = tags[0] if isinstance(tags, list) and tags else None
        if type(first) is int or (isinstance(first, str) and parse_tag(first)):
            return key
    return "ner_tags" if "ner_tags" in record else None


def _tokens(record: Record, options: CorpusOptions, notes: Notes) -> Marked:
    text_key = options.column or first_key(record, (*TOKENS, *TEXT, "text_a")) or "tokens"
    tags_key = _tags_key(record) or first_key(record, _TAGS) or "ner_tags"
    tokens, names = record[text_key], record[tags_key]
    names = re.split("[ \2]", names.strip()) if isinstance(names, str) else names
    if isinstance(tokens, str) and len(tokens) != len(names):
        parted = re.split("[ \2]", tokens)
        tokens = parted if len(parted) > 1 else tokens
    if len(tokens) != len(names):
        raise HannerError(f"{len(tokens)} tokens but {len(names)} tags")
    tags = []
    for name in names:
        if (tag := parse_tag(options.tag_name(name) if type(name) is int else name)) is None:
            raise HannerError(f"{quote(name)} is not a tag such as B-PER or O")
        tags.append(tag)
    found = from_tags([token if token != "" else " " for token in tokens], tags, notes.repairs)
    fields = {
        key: value for key, value in record.items() if key not in (text_key, tags_key, "text")
    }
    return Marked(found.text, [Mention(*s) for s in found.spans], fields=fields, is_certain=True)


def _format_of(record: Record) -> str:
    if label_studio.is_task(record):
        return "label-studio"
    if _tags_key(record):
        return "tokens"
    if span_records.is_doccano(record):
        return "doccano"
    return "cluener" if isinstance(record.get("label"), dict) else "jsonl"


@contextmanager
def _reading(place: str, format: str) -> Iterator[None]:
    with located(place):
        try:
            yield
        except HannerError:
            raise
        except KeyError as error:
            raise HannerError(f"the field {error} of the {format} format is missing") from None
        except (TypeError, AttributeError, ValueError, IndexError) as error:
            raise HannerError(f"not a record of the {format} format ({error})") from None


def _objects(records: Iterable[Placed]) -> Iterator[tuple[str, Record]]:
    for place, record in records:
        if not (isinstance(record, dict) or _is_pair(record)):
            raise HannerError(f"{place}: a record must be a JSON object, not {quote(record)}")
        yield place, record if isinstance(record, dict) else record[1] | {"text": record[0]}


def read_records(given: Iterable[Placed], options: CorpusOptions, notes: Notes) -> list[Document]:
    records = list(_objects(given))
    # One column may be named for several files, of which some have only the usual field.
    data = (task_data(record) for _, record in records)
    if options.column and not any(options.column in r or "text" not in r for r in data):
        options = replace(options, column=None)
    stated = options.format if options.format in RECORD_FORMATS else None
    is_min = stated is None and any(label_studio.is_min_annotation(r) for _, r in records)
    if is_min or stated == "label-studio":
        records = label_studio.as_tasks(records)
    formats = [stated or _format_of(record) for _, record in records]
    notes.format = " and ".join(dict.fromkeys(formats))
    tasks = {}
    for index, (place, record) in enumerate(records):
        if formats[index] == "label-studio":
            with _reading(place, "label-studio"):
                tasks[index] = label_studio.labelled_fields(record, notes)
    columns = (
        [options.column] if options.column else [*{k for f in tasks.values() for k in f or ()}]
    )

    marked: list[tuple[str, Marked]] = []
    asked: dict[str, list[Mention]] = {}
    for index, ((place, record), format) in enumerate(zip(records, formats, strict=True)):
        with _reading(place, format):
            if format == "label-studio":
                if (found := tasks[index]) is not None:
                    marked += [
                        (place, m) for m in label_studio.marked_fields(record, found, columns)
                    ]
                continue
            if format == "tokens":
                one = _tokens(record, options, notes)
            else:
                one = span_records.read_spans(
                    record, options.column, notes, doccano=format == "doccano"
                )
        if "result_list" in record or "entity_label" in record:  # a record for each label
            is_new = one.text not in asked
            asked.setdefault(one.text, []).extend(one.mentions)
            marked += [(place, one._replace(mentions=asked[one.text]))] * is_new
        else:
            marked.append((place, one))
    return from_marked(marked, notes, options.offsets)
