"""Tagged texts as JSON: our own records, and tasks for Label Studio and doccano."""

import json
import pickle
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from tempfile import TemporaryFile
from typing import Any, NamedTuple, Self, TypeVar

from hanner.document import Document, Entity, Span, to_record
from hanner.files.reading import as_text
from hanner.files.texts import Row

T = TypeVar("T")


to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=as_text).encode


def _is_tagging(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(e, dict) and "score" in e for e in value)


class Tagged(NamedTuple):
    """`fields` go through to the output. A table shows the whole text under `column`, if any."""

    text: str
    entities: Sequence[Span | Entity]
    fields: Mapping[str, Any] | None = None
    column: str | None = None
    pages: Sequence[tuple[int, int]] = ()
    is_whole: bool = False
    """Whether the text is a whole file."""

    @classmethod
    def of(cls, document: Document) -> Self:
        return cls(document.text, document.spans, document.fields)

    @classmethod
    def from_row(cls, row: Row, entities: Sequence[Entity]) -> Self:
        fields = row.fields
        if fields and _is_tagging(fields.get("entities")):
            fields = {name: value for name, value in fields.items() if name != "entities"}
        if row.file is not None:
            fields = {"file": row.file} | beside(fields, ["file"])
        column = row.column if row.is_shown else None
        return cls(row.text, entities, fields, column, row.pages, row.is_whole)

    def record(self) -> dict[str, Any]:
        record = to_record(self.text, self.entities)
        for item in record["entities"] if self.pages else ():
            turn = bisect_right(self.pages, item["start"], key=lambda turn: turn[0])
            item["page"] = self.pages[turn - 1][1]
        return record


def beside(fields: Mapping[str, Any] | None, ours: Collection[str]) -> dict[str, Any]:
    """The user's fields, with `input_` before any name that the format needs."""
    renamed = {}
    for name, value in (fields or {}).items():
        if name in ours:
            while name in ours or name in (fields or ()):
                name = f"input_{name}"
        renamed[name] = value
    return renamed


def surveyed(
    items: Iterable[T], names: Callable[[T], Iterable[str]]
) -> tuple[list[str], Iterator[T]]:
    """Every name that any item has, and the items again, from disk. The last may bring a name."""
    found: dict[str, None] = {}

    def again() -> Iterator[Any]:
        with TemporaryFile() as spool:
            count = 0
            for item in items:
                found.update(dict.fromkeys(names(item)))
                pickle.dump(item, spool)
                count += 1
            yield spool.seek(0)
            yield from (pickle.load(spool) for _ in range(count))

    next(rest := again())
    return list(found), rest


def json_line(value: object) -> str:
    # JSON allows these raw, but many line readers split at them.
    line = to_json(value).replace("\x85", "\\u0085")
    return line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029") + "\n"


def _with_fields(result: Tagged, record: dict[str, Any]) -> dict[str, Any]:
    return beside(result.fields, record) | record if result.fields else record


def as_jsonl(results: Iterable[Tagged]) -> Iterator[str]:
    return (json_line(_with_fields(result, result.record())) for result in results)


def _for_doccano(result: Tagged) -> dict[str, Any]:
    units = list(accumulate((1 + (char > "\uffff") for char in result.text), initial=0))
    spans = [[units[e.start], units[e.end], e.label] for e in result.entities]
    # Its exports have `Comments`, by which we know the units when the file comes back.
    return {"Comments": []} | _with_fields(result, {"text": result.text, "label": spans})


def as_doccano(results: Iterable[Tagged]) -> Iterator[str]:
    """doccano counts UTF-16 units, refuses a blank text, and breaks on a field that is missing."""
    names, records = surveyed((_for_doccano(r) for r in results if r.text.strip()), iter)
    for record in records:
        yield json_line({n: "" if record.get(n) is None else record[n] for n in names})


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
        entities = result.record()["entities"]
        regions = [_region(*numbered) for numbered in enumerate(entities, 1)]
        prediction: dict[str, Any] = {"model_version": "hanner", "result": regions}
        if scores := [region["score"] for region in regions if "score" in region]:
            prediction["score"] = min(scores)
        task = {"data": _with_fields(result, {"text": result.text}), "predictions": [prediction]}
        yield (",\n" if index else "\n") + json_line(task)[:-1]
    yield "\n]\n"
