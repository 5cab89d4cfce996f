"""Tagged texts as JSON: our own records, and tasks for Label Studio and doccano."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, Self

from hanner.document import Document, Entity, Span, to_record
from hanner.files.texts import Row

# JSON allows these raw, but many line readers split at them.
_LINE_BREAK = re.compile("[\x85\u2028\u2029]")


def _is_tagging(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(e, dict) and "score" in e for e in value)


class Tagged(NamedTuple):
    """`fields` go through to the output. A table shows the whole text under `column`, if any."""

    text: str
    entities: Sequence[Span | Entity]
    fields: Mapping[str, Any] | None = None
    column: str | None = None

    @classmethod
    def of(cls, document: Document) -> Self:
        return cls(document.text, document.spans, document.fields)

    @classmethod
    def from_row(cls, row: Row, entities: Sequence[Entity]) -> Self:
        fields = row.fields
        if fields and _is_tagging(fields.get("entities")):
            fields = {name: value for name, value in fields.items() if name != "entities"}
        return cls(row.text, entities, fields, row.column if row.is_table else None)


def beside(fields: Mapping[str, Any] | None, ours: Collection[str]) -> dict[str, Any]:
    """The user's fields, with `input_` before any name that the format needs."""
    renamed = {}
    for name, value in (fields or {}).items():
        if name in ours:
            while name in ours or name in (fields or ()):
                name = f"input_{name}"
        renamed[name] = value
    return renamed


def json_line(value: object) -> str:
    line = json.dumps(value, ensure_ascii=False)
    return _LINE_BREAK.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def _with_fields(result: Tagged, record: dict[str, Any]) -> dict[str, Any]:
    return beside(result.fields, record) | record


def as_jsonl(results: Iterable[Tagged]) -> Iterator[str]:
    return (json_line(_with_fields(r, to_record(r.text, r.entities))) for r in results)


def as_doccano(results: Iterable[Tagged]) -> Iterator[str]:
    """doccano counts UTF-16 units, and refuses a blank text."""
    for result in results:
        if result.text.strip():
            units = list(accumulate((1 + (char > "\uffff") for char in result.text), initial=0))
            spans = [[units[e.start], units[e.end], e.label] for e in result.entities]
            record = _with_fields(result, {"text": result.text, "label": spans})
            # Its exports have this field, by which we know the units when the file comes back.
            yield json_line({"Comments": []} | record)


def _region(number: int, entity: dict[str, Any]) -> dict[str, Any]:
    value = {name: entity[name] for name in ("start", "end", "text")} | {
        "labels": [entity["label"]]
    }
    region = {"id": f"e{number}", "from_name": "label", "to_name": "text", "type": "labels"}
    return region | {"value": value} | ({"score": entity["score"]} if "score" in entity else {})


def as_label_studio(results: Iterable[Tagged]) -> Iterator[str]:
    """One array of tasks. Label Studio counts code points, as we do."""
    yield "["
    for index, result in enumerate(results):
        entities = to_record(result.text, result.entities)["entities"]
        regions = [_region(*numbered) for numbered in enumerate(entities, 1)]
        prediction: dict[str, Any] = {"model_version": "hanner", "result": regions}
        if scores := [region["score"] for region in regions if "score" in region]:
            prediction["score"] = min(scores)
        task = {"data": _with_fields(result, {"text": result.text}), "predictions": [prediction]}
        yield (",\n" if index else "\n") + json_line(task)[:-1]
    yield "\n]\n"
