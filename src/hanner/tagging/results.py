"""What tagging gives back: a text's entities, a frame of them, or their counts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from hanner.document import Entity, to_record
from hanner.files.headings import ENTITY_COLUMNS
from hanner.files.output.records import Tagged, to_json
from hanner.files.output.sheets import sentence_of

if TYPE_CHECKING:
    import pandas as pd

COUNT_COLUMNS = ("label", "name", "unit", "mentions", "texts", "written_as", "example")
_FORMS_SHOWN = 10


class Entities(list[Entity]):
    """A list of entities that knows its `text`. A notebook shows it highlighted."""

    __slots__ = ("text",)

    def __init__(self, entities: Iterable[Entity] = (), text: str = "") -> None:
        super().__init__(entities)
        self.text = text

    def to_dict(self) -> dict[str, Any]:
        """The record that `hanner tag` writes."""
        return to_record(self.text, self)

    def to_json(self) -> str:
        """The same record, as a line of JSON."""
        return to_json(self.to_dict())

    def _repr_html_(self) -> str:
        from hanner.files.output.pages import render

        ordered = sorted(self, key=lambda entity: (entity.start, -entity.end))
        return "".join(render("notebook.html", text=self.text, entities=ordered))


def cells_of(column: "pd.Series[Any]") -> list[str | None]:
    """A gap turns a column's whole numbers into floats, which would end in .0."""
    cells = (int(c) if isinstance(c, float) and c.is_integer() else c for c in column)
    return [None if gap else str(cell) for cell, gap in zip(cells, column.isna(), strict=True)]


def as_frame(index: "pd.Index[Any]", found: Iterable[list[Entity]]) -> "pd.DataFrame":
    """A row for each entity, under the index of its text."""
    import pandas as pd

    places, rows, names = [], [], ENTITY_COLUMNS[1:]
    for place, entities in enumerate(found):
        places += [place] * len(entities)
        rows += [[getattr(entity, name) for name in names] for entity in entities]
    frame = pd.DataFrame(rows, index=index.take(places), columns=list(names))
    return frame.astype({"start": int, "end": int, "score": float})


@dataclass
class _Count:
    name: str
    example: str
    texts: int = 0
    last_text: int = -1
    forms: Counter[str] = field(default_factory=Counter)


def counted(results: Iterable[Tagged]) -> list[list[Any]]:
    """A row for each label and name or value, the most often mentioned first."""
    counts: dict[tuple[str, str, str | None], _Count] = {}
    for number, result in enumerate(results):
        for entity in result.entities:
            assert isinstance(entity, Entity)
            form = _unwrapped(entity.text)
            name = _unwrapped(entity.value) if entity.value else form
            key = entity.label, unicodedata.normalize("NFKC", name), entity.unit
            if not (count := counts.get(key)):
                count = counts[key] = _Count(name, sentence_of(result.text, entity))
            count.texts += count.last_text != number
            count.last_text = number
            count.forms[form] += 1
    rows = [
        [
            label,
            count.name,
            unit,
            count.forms.total(),
            count.texts,
            _listed(count.forms),
            count.example,
        ]
        for (label, _, unit), count in counts.items()
    ]
    return sorted(rows, key=lambda row: (-row[3], -row[4]))


def _unwrapped(text: str) -> str:
    return re.sub(r"\s*\n\s*", "", text) if "\n" in text else text


def _listed(forms: Counter[str]) -> str:
    return "、".join(form for form, _ in forms.most_common(_FORMS_SHOWN))
