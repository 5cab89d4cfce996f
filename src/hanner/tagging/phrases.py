"""Find many phrases in a text at once, with no cost for each call."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, compress, count
from operator import add, or_

BLOCK = 1 << 14
"""Characters in one scan, during which no other thread can run."""
_FEW = 64


def _is_latin(char: str) -> bool:
    return char.isascii() and char.isalnum()


def _parts_a_word(text: str, edge: int) -> bool:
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

    def _openings(self, text: str) -> Iterator[int]:
        opens = self._lengths.__contains__
        for first in range(0, len(text), BLOCK):
            block = text[first : first + BLOCK]
            hits = map(opens, map(add, block, text[first + 1 : first + BLOCK + 1]))
            if self._has_singles:
                hits = map(or_, chain(hits, [False]), map(opens, block))
            yield from compress(count(first), hits)

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """Every occurrence that cuts no Latin word or number, by start and then longest first."""
        lengths = self._lengths
        for start in self._openings(text):
            longer = lengths.get(text[start : start + 2], ()) if start + 1 < len(text) else ()
            for length in (*longer, 1) if self._has_singles else longer:
                end = start + length
                if (phrase := text[start:end]) not in self._phrases or end > len(text):
                    continue
                is_latin = phrase[0] < "\x80" or phrase[-1] < "\x80"
                if not (is_latin and (_parts_a_word(text, start) or _parts_a_word(text, end))):
                    yield start, end


def occurrences(text: str, phrases: Collection[str]) -> Iterator[tuple[int, int]]:
    """What `Phrases` finds, in no order. For a few phrases, a search for each is quicker."""
    if len(phrases) > _FEW:
        yield from Phrases(phrases).find(text)
        return
    for phrase in phrases:
        start, is_latin = -1, _is_latin(phrase[0]) or _is_latin(phrase[-1])
        while (start := text.find(phrase, start + 1)) >= 0:
            end = start + len(phrase)
            if not (is_latin and (_parts_a_word(text, start) or _parts_a_word(text, end))):
                yield start, end
