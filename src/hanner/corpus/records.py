"""JSON corpora: our records, doccano, CLUENER, Label Studio, and tokens with tags."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from hanner.corpus import label_studio
from hanner.corpus.document import Document
from hanner.corpus.spans import FROM_UTF16, Marked, Mention, from_mentions
from hanner.corpus.tags import from_tags, parse_tag
from hanner.errors import HannerError, quote
from hanner.reading import Line, located, parse_json

Record = dict[str, Any]


def _first(record: Record, *keys: str) -> Any:
    for key in keys:
        if key in record:
            return record[key]
    raise KeyError(keys[0])


def _spans(record: Record, repairs: Counter[str]) -> Marked:
    """Our own records and both of doccano's exports."""
    mentions = []
    keys = [key for key in ("entities", "label", "labels", "spans") if key in record]
    for item in record[keys[0] if keys else "entities"] or []:
        if isinstance(item, dict):
            start, end = _first(item, "start", "start_offset"), _first(item, "end", "end_offset")
            mentions.append(Mention(start, end, _first(item, "label", "type"), item.get("text")))
        elif isinstance(item, list) and len(item) == 3:
            mentions.append(Mention(*item))
        else:
            raise HannerError(f'{quote(item)} is not a span such as [0, 2, "PER"]')
    return _first(record, "text", "data"), mentions


def _cluener(record: Record, repairs: Counter[str]) -> Marked:
    mentions = [
        Mention(start, last + 1, label, mention)
        for label, found in record["label"].items()
        for mention, places in found.items()
        for start, last in places
    ]
    return record["text"], mentions


def _tokens(record: Record, repairs: Counter[str]) -> Marked:
    tokens = _first(record, "tokens", "words", "text")
    names = _first(record, "ner_tags", "tags", "labels", "label", "ner")
    if len(tokens) != len(names):
        raise HannerError(f"{len(tokens)} tokens but {len(names)} tags")
    tags = []
    for name in names:
        if isinstance(name, int):
            raise HannerError("the tags are numbers; replace them with their names, such as B-PER")
        if (tag := parse_tag(name)) is None:
            raise HannerError(f"{quote(name)} is not a tag such as B-PER or O")
        tags.append(tag)
    found = from_tags([token if token != "" else " " for token in tokens], tags, repairs)
    return found.text, [Mention(*span, found.text[span.start : span.end]) for span in found.spans]


RECORD_FORMATS: dict[str, Callable[[Record, Counter[str]], Marked | None]] = {
    "jsonl": _spans,
    "doccano": _spans,
    "cluener": _cluener,
    "label-studio": label_studio.read_task,
    "tokens": _tokens,
}


def _format_of(record: Record) -> str:
    label = record.get("label", record.get("labels"))
    first = label[0] if isinstance(label, list) and label else None
    if label_studio.is_task(record):
        return "label-studio"
    if isinstance(label, dict):
        return "cluener"
    if record.keys() & {"entities", "spans"}:
        return "jsonl"
    is_tagged = record.keys() & {"tokens", "words", "ner_tags"} or (
        "tags" in record and label is None
    )
    return "tokens" if is_tagged or (isinstance(first, str) and parse_tag(first)) else "jsonl"


def _records(lines: list[Line], path: Path) -> Iterator[tuple[str, Any]]:
    """Each record and its place, from JSON lines or from one JSON value."""
    filled = [(number, line) for number, line in lines if line.strip()]
    first = filled[0][1].strip()
    if first.startswith("[") or first == "{":
        value = parse_json("\n".join(line for _, line in lines), path)
        for index, record in enumerate(value if isinstance(value, list) else [value], 1):
            yield f"{path}, record {index}", record
    else:
        for number, line in filled:
            yield f"{path}, line {number}", parse_json(line, path, number)


def _marked(record: Record, format: str, repairs: Counter[str]) -> Marked | None:
    try:
        return RECORD_FORMATS[format](record, repairs)
    except HannerError:
        raise
    except KeyError as error:
        raise HannerError(f"the field {error} of the {format} format is missing") from None
    except (TypeError, AttributeError, ValueError) as error:
        raise HannerError(f"not a record of the {format} format ({error})") from None


def _documents(
    records: dict[str, Record], format: str | None, *, likely_utf16: bool
) -> tuple[list[Document], Counter[str]]:
    documents = []
    repairs: Counter[str] = Counter()
    for place, record in records.items():
        with located(place):
            if marked := _marked(record, format or _format_of(record), repairs):
                documents.append(from_mentions(*marked, repairs, likely_utf16=likely_utf16))
    return documents, repairs


def read_records(
    lines: list[Line], path: Path, repairs: Counter[str], format: str | None = None
) -> list[Document]:
    records = dict(_records(lines, path))
    for place, record in records.items():
        if not isinstance(record, dict):
            raise HannerError(f"{place}: a record must be a JSON object, not {quote(record)}")
    is_min = format is None and any(map(label_studio.is_min_annotation, records.values()))
    if is_min or format == "label-studio":
        records = label_studio.as_tasks(records)
    documents, made = _documents(records, format, likely_utf16=False)
    if made[FROM_UTF16]:  # one record shows what the others count in, though theirs also fit
        documents, made = _documents(records, format, likely_utf16=True)
    repairs.update(made)
    return documents


def _text_of(record: Any) -> str:
    text = record
    if isinstance(record, dict):
        fields = record["data"] if isinstance(record.get("data"), dict) else record
        text = next((fields[k] for k in ("text", "tokens", "words", "data") if k in fields), None)
    if isinstance(text, list) and all(isinstance(token, str) for token in text):
        text = "".join(text)
    if not isinstance(text, str):
        raise HannerError(f'no "text" string in {quote(record)}')
    return text


def record_texts(lines: list[Line], path: Path) -> list[str]:
    """The texts of strings, or of records whose labels do not matter."""
    texts = []
    for place, record in _records(lines, path):
        with located(place):
            texts.append(_text_of(record))
    return texts
