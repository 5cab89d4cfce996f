"""How a text is parted and coloured, on a page or in a terminal."""

import zlib
from collections.abc import Iterable, Iterator

from hanner.corpus.document import Entity, Span

COLOURS = 6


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


def colour_of(label: str) -> int:
    usual = {"PER": 0, "LOC": 1, "ORG": 3}
    return usual.get(label, zlib.crc32(label.encode(errors="replace")) % COLOURS)
