"""Labelled sentences as text really comes: other names, lists of them, and no punctuation."""

import random
import re
from collections.abc import Iterator, Sequence

from hanner.document import Document, Span
from pipeline.pretraining.names import Names

Part = tuple[str, str | None]

_PUNCTUATION = re.compile(r"[，。、；：！？“”‘’（）《》,;:!?\"]+")
_SEPARATORS = ["", "", " ", " ", " ", "  ", "\u3000", "\t", "、", "，", "/"]
_TITLES = ["先生", "女士", "小姐", "老师", "医生", "经理", "总", "教授", "师傅", "阿姨", "律师"]
_ROLLS = [
    ("出席：", ""),
    ("参会人员 ", ""),
    ("获奖名单：", ""),
    ("责任编辑：", ""),
    ("本报记者 ", " 报道"),
    ("（", " 摄）"),
    ("实习生 ", ""),
    ("审判员 ", ""),
    ("作者：", ""),
    ("参加座谈的还有", "等。"),
    ("", ""),
]


def _parts(document: Document) -> Iterator[Part]:
    position = 0
    for start, end, label in document.spans:
        yield from [(document.text[position:start], None), (document.text[start:end], label)]
        position = end
    yield document.text[position:], None


def _joined(parts: Sequence[Part]) -> Document:
    text, spans = "", []
    for part, label in parts:
        if label:
            spans.append(Span(len(text), len(text) + len(part), label))
        text += part
    return Document(text, tuple(spans))


class Variations:
    def __init__(self, names: Names, chance: random.Random) -> None:
        self._names, self._chance = names, chance

    def _people(self, most: int) -> list[Part]:
        separator, parts = self._chance.choice(_SEPARATORS), list[Part]()
        for _ in range(self._chance.randint(1, most)):
            parts += [(separator, None), (self._names.chinese(), "PER")]
        return parts[1:]

    def _swapped(self, mention: str, label: str) -> list[Part]:
        draw = self._chance.random()
        # A single character is a surname or an abbreviation, which a whole name cannot stand for.
        if len(mention) == 1 or draw < (0.6 if label == "LOC" else 0.15):
            return [(mention, label)]
        if label == "PER" and draw < 0.23:
            return [(self._names.surname(), label), (self._chance.choice(_TITLES), None)]
        if label == "PER" and draw < 0.3:
            return self._people(4)
        return [(self._names.of(label), label)]

    def of(self, document: Document) -> Document:
        mark = self._chance.choice([None] * 4 + ["", " "])
        margin: list[Part] = [(" ", None)] if self._chance.random() < 0.05 else []
        parts: list[Part] = []
        for text, label in _parts(document):
            if label:
                parts += [*margin, *self._swapped(text, label), *margin]
            else:
                parts.append((text if mark is None else _PUNCTUATION.sub(mark, text), None))
        return _joined(parts)

    def roll(self) -> Document:
        """A byline, or a list of those present."""
        opening, closing = self._chance.choice(_ROLLS)
        return _joined(
            [(opening, None), *self._people(self._chance.choice((3, 12))), (closing, None)]
        )
