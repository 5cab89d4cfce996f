"""Read labels from records, whether they came as JSON or as a table with JSON in its cells."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from hanner.corpus import label_studio, span_records
from hanner.corpus.offsets import Mention
from hanner.corpus.options import CorpusOptions, Notes
from hanner.corpus.span_records import first_key
from hanner.corpus.spans import Marked, from_marked
from hanner.corpus.tags import from_tags, parse_tag
from hanner.document import Document
from hanner.errors import HannerError, quote
from hanner.files.json_records import TEXT, TOKENS, is_pair, is_task, parse_value, task_data
from hanner.files.reading import Lines, Placed, located

Record = dict[str, Any]

RECORD_FORMATS = ("jsonl", "doccano", "cluener", "label-studio", "tokens")
_JSON_START = re.compile(
    r"""\s*(\{\s*(["']|$|\}\s*$)|\[\s*([{\[](?!@)|\(["']|\]?\s*$|"[^"]*",\s*\{))"""
)
_JSON_CELL = re.compile(r"""\[[\d\]\[({"']|\{["'}]""")
_TAGS = ("ner_tags", "tags", "labels", "label", "ner", "bio", "tag")


def looks_like_json(lines: Lines) -> bool:
    return bool(_JSON_START.match(lines.sample[0]))


def looks_like_table_of_lists(lines: Lines) -> bool:
    cell = re.compile(r"""(^|[,;\t])"?(\[(\{["']|\[\d|["']+(O|[BS]-)|\(\d)|\{["'].*?: ?\[)""")
    return not cell.search(lines.sample[0]) and any(map(cell.search, lines.sample))


def with_lists(place: str, row: Any, column: str | None) -> Any:
    """A table's row, with the JSON in its cells parsed."""
    if not isinstance(row, dict):
        return row
    parsed = {}
    for key, cell in row.items():
        is_text = key == (column or "text") and not str(cell).startswith("['")
        if isinstance(cell, str) and not is_text and _JSON_CELL.match(cell):
            if not isinstance(value := parse_value(cell, place), HannerError):
                parsed[key] = value
            elif key in (*_TAGS, "entities", "spans"):
                return HannerError(f"{place}: {quote(cell)} is not valid JSON")
    return row | parsed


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
    if is_task(record):
        return "label-studio"
    if _tags_key(record):
        return "tokens"
    if span_records.is_doccano(record):
        return "doccano"
    found = record["label"].values() if isinstance(record.get("label"), dict) else [None]
    return "cluener" if all(isinstance(places, dict) for places in found) else "jsonl"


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
        if isinstance(record, HannerError):
            raise record
        if record == "":
            continue
        if not (isinstance(record, dict) or is_pair(record)):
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
