"""Texts and their entities. Offsets count code points, and ends are exclusive."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Span(NamedTuple):
    start: int
    end: int
    label: str


@dataclass(frozen=True, slots=True)
class Entity:
    """A tagged span. `score` is the probability that the CRF gives to exactly this span.

    `value` is what the text means, in a standard form, where it settles that: `2025-03-17`,
    `38500.5`. Only MONEY has a `unit`, its ISO 4217 code.
    """

    start: int
    end: int
    label: str
    text: str
    score: float
    value: str | None = None
    unit: str | None = None

    @property
    def span(self) -> Span:
        return Span(self.start, self.end, self.label)


@dataclass(frozen=True, slots=True)
class Document:
    """A text, its spans in order, and its record's other fields. Only nested spans overlap."""

    text: str
    spans: tuple[Span, ...] = ()
    fields: Mapping[str, Any] | None = field(default=None, compare=False, repr=False)


def to_record(text: str, entities: Iterable[Span | Entity]) -> dict[str, Any]:
    """The JSON record that `tag` and `convert` write, and every command reads."""
    items = []
    for entity in entities:
        start, end = entity.start, entity.end
        item: dict[str, Any] = {
            "start": start,
            "end": end,
            "label": entity.label,
            "text": text[start:end],
        }
        if isinstance(entity, Entity):
            item["score"] = entity.score
            if entity.value is not None:
                item["value"] = entity.value
            if entity.unit is not None:
                item["unit"] = entity.unit
        items.append(item)
    return {"text": text, "entities": items}


def labels_of(documents: Iterable[Document]) -> list[str]:
    return sorted({span.label for document in documents for span in document.spans})


def with_labels(documents: Iterable[Document], labels: Container[str]) -> list[Document]:
    return [Document(d.text, tuple(s for s in d.spans if s.label in labels)) for d in documents]
