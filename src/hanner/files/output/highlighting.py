"""How a text is parted and coloured, on a page or in a terminal."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from hanner.document import Entity, Span

_USUAL = ("PER", "LOC", "ORG")
_HUES = (5, 125, 215, 50, 285, 175, 28, 325, 85, 250)
_TERMINAL = (31, 32, 34, 33, 35, 36, 91, 92, 94, 93, 95, 96)


def marks(
    text: str, entities: Iterable[Span | Entity]
) -> Iterator[tuple[Literal["text", "open", "close"], Any]]:
    """The whole text in order, with each entity opened and closed around its part.

    An entity that crosses the end of another is closed with it, and opened again.
    """
    opened: list[Span | Entity] = []
    position = 0
    for entity in [*entities, Span(len(text), len(text), "")]:
        while opened and (end := min(other.end for other in opened)) <= entity.start:
            yield "text", text[position:end]
            position, depth = end, next(i for i, other in enumerate(opened) if other.end == end)
            yield from (("close", other) for other in reversed(opened[depth:]))
            opened[depth:] = [other for other in opened[depth:] if other.end > end]
            yield from (("open", other) for other in opened[depth:])
        yield "text", text[position : entity.start]
        position = entity.start
        if entity.label:
            opened.append(entity)
            yield "open", entity


class Palette:
    """Gives each label a colour of its own as it first appears. The usual three keep theirs."""

    def __init__(self) -> None:
        self._places = {label: index for index, label in enumerate(_USUAL)}
        self.used: dict[str, str] = {}

    def _place(self, label: str) -> int:
        return self._places.setdefault(label, len(self._places))

    def css(self, label: str) -> str:
        lap, index = divmod(self._place(label), len(_HUES))
        colour = f"hsl({_HUES[index] + 3 * lap} {90 - 25 * (lap % 3)}% {87 - 13 * (lap % 2)}%)"
        return self.used.setdefault(label, colour)

    def terminal(self, label: str) -> int:
        return _TERMINAL[self._place(label) % len(_TERMINAL)]
