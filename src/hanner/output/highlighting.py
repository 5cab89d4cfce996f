"""How a text is parted and coloured, on a page or in a terminal."""

from collections.abc import Iterable, Iterator

from hanner.corpus.document import Entity, Span

_USUAL = ("PER", "LOC", "ORG")
_HUES = (5, 125, 215, 50, 285, 175, 28, 325, 85, 250)
_TERMINAL = (31, 32, 34, 33, 35, 36, 91, 92, 94, 93, 95, 96)


def stretches(
    text: str, entities: Iterable[Span | Entity]
) -> Iterator[tuple[str, Span | Entity | None]]:
    """The whole text in order, each stretch with its entity or None."""
    position = 0
    for entity in entities:
        yield text[position : entity.start], None
        yield text[entity.start : entity.end], entity
        position = entity.end
    yield text[position:], None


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
