"""JSON corpora: our records, doccano, CLUENER, Label Studio, and tokens with tags."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from hanner.corpus.document import Document
from hanner.corpus.spans import Mention, from_mentions
from hanner.corpus.tags import from_tags, parse_tag
from hanner.errors import HannerError, quote
from hanner.reading import Line, located, parse_json

Record = dict[str, Any]


def _first(record: Record, *keys: str) -> Any:
    for key in keys:
        if key in record:
            return record[key]
    raise KeyError(keys[0])


def _spans(record: Record, repairs: Counter[str]) -> Document:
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
    return from_mentions(_first(record, "text", "data"), mentions, repairs)


def _cluener(record: Record, repairs: Counter[str]) -> Document:
    mentions = [
        Mention(start, last + 1, label, mention)
        for label, found in record["label"].items()
        for mention, places in found.items()
        for start, last in places
    ]
    return from_mentions(record["text"], mentions, repairs)


def _label_studio_text(data: Record, results: list[Record]) -> Any:
    for key in (*(result.get("to_name") for result in results), "text"):
        if key in data:
            return data[key]
    texts = [key for key, value in data.items() if isinstance(value, str)]
    if len(texts) != 1:
        raise HannerError(f"cannot tell which of the fields {quote(texts)} is the text")
    return data[texts[0]]


def _label_studio(record: Record, repairs: Counter[str]) -> Document | None:
    if "annotations" in record or "completions" in record:
        annotations = _first(record, "annotations", "completions")
        finished = [item for item in annotations if not item.get("was_cancelled")]
        if not finished:
            repairs["tasks left out because nobody labelled them"] += 1
            return None
        if len(finished) > 1:
            repairs["tasks with several annotations, of which the last was kept"] += 1
        results = [item for item in finished[-1]["result"] if "labels" in item.get("value", {})]
        text, values = _label_studio_text(record["data"], results), [r["value"] for r in results]
    else:  # the JSON-MIN export, which leaves the field out where there is no entity
        text, values = record["text"], record.get("label", [])
    mentions = []
    for value in values:
        start, end, mention = value["start"], value["end"], value.get("text")
        if isinstance(mention, str) and "\\n" not in str(text):
            mention = mention.replace("\\n", "\n")  # the export escapes line breaks twice
        mentions += [Mention(start, end, label, mention) for label in value["labels"]]
    return from_mentions(text, mentions, repairs)


def _tokens(record: Record, repairs: Counter[str]) -> Document:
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
    return from_tags([token if token != "" else " " for token in tokens], tags, repairs)


RECORD_FORMATS: dict[str, Callable[[Record, Counter[str]], Document | None]] = {
    "jsonl": _spans,
    "doccano": _spans,
    "cluener": _cluener,
    "label-studio": _label_studio,
    "tokens": _tokens,
}


def _format_of(record: Record) -> str:
    label = record.get("label", record.get("labels"))
    first = label[0] if isinstance(label, list) and label else None
    if record.keys() & {"annotations", "completions", "annotation_id"}:
        return "label-studio"
    if isinstance(first, dict) and "labels" in first:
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


def read_records(
    lines: list[Line], path: Path, repairs: Counter[str], format: str | None = None
) -> list[Document]:
    documents = []
    for place, record in _records(lines, path):
        with located(place):
            if not isinstance(record, dict):
                raise HannerError(f"a record must be a JSON object, not {quote(record)}")
            name = format or _format_of(record)
            try:
                document = RECORD_FORMATS[name](record, repairs)
            except HannerError:
                raise
            except KeyError as error:
                raise HannerError(f"the field {error} of the {name} format is missing") from None
            except (TypeError, AttributeError, ValueError) as error:
                raise HannerError(f"not a record of the {name} format ({error})") from None
        if document is not None:
            documents.append(document)
    return documents
