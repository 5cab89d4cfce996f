"""Find many phrases in a text at once, with no cost for each call."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress, count
from operator import add


def _is_latin(char: str) -> bool:
    return char.isascii() and char.isalnum()


def parts_a_word(text: str, edge: int) -> bool:
    return 0 < edge < len(text) and _is_latin(text[edge - 1]) and _is_latin(text[edge])


class Phrases:
    """Looks up each pair of characters among the phrases' openings, in linear time."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = set(phrases)
        lengths = defaultdict[str, set[int]](set)
        for phrase in self._phrases:
            lengths[phrase[:2]].add(len(phrase))
        self._lengths = {head: sorted(found, reverse=True) for head, found in lengths.items()}
        self._has_singles = any(len(head) == 1 for head in lengths)

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """Every occurrence that cuts no Latin word or number, by start and then longest first."""
        lengths = self._lengths
        starts: Iterable[int] = compress(
            count(), map(lengths.__contains__, map(add, text, text[1:]))
        )
        if self._has_singles:
            starts = sorted({*starts, *compress(count(), map(lengths.__contains__, text))})
        for start in starts:
            longer = lengths.get(text[start : start + 2], ()) if start + 1 < len(text) else ()
            for length in (*longer, 1) if self._has_singles else longer:
                end = start + length
                if (
                    text[start:end] in self._phrases
                    and end <= len(text)
                    and not (parts_a_word(text, start) or parts_a_word(text, end))
                ):
                    yield start, end
