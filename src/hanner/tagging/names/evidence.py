"""How strongly the rest of a text says that a string is a name."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from hanner.tagging.phrases import Phrases, parts_a_word

Name = tuple[str, str]
"""A string and a label."""

STRENGTH = 100.0
_CHANCE = 0.3
"""So much evidence is worth nothing: it is what one doubtful mention gives."""
_DOUBT = 0.01
"""Each mention counts so much against, so that many unlikely ones do not add up to a name."""
_MOST = 10.0
_FEW_NAMES = 64


def _places(text: str, names: Collection[str]) -> dict[str, list[int]]:
    """Searching for each name is quicker until there are many, and then it is not linear."""
    places: dict[str, list[int]] = {name: [] for name in names}
    if len(names) > _FEW_NAMES:
        for start, end in Phrases(names).find(text):
            places[text[start:end]].append(start)
        return places
    for name, starts in places.items():
        start, is_latin = -1, name[0].isascii() or name[-1].isascii()
        while (start := text.find(name, start + 1)) >= 0:
            if not (
                is_latin and (parts_a_word(text, start) or parts_a_word(text, start + len(name)))
            ):
                starts.append(start)
    return places


class Evidence:
    """Adds up the probabilities of a name's mentions, on and off the best path."""

    def __init__(self, text: str, mentions: Iterable[tuple[str, str, float]]) -> None:
        self._sums = sums = defaultdict[Name, float](float)
        self.surest: dict[str, float] = {}
        for name, label, probability in mentions:
            sums[name, label] += probability
            if probability > self.surest.get(name, 0):
                self.surest[name] = probability
        self.labels: dict[str, str] = {}
        """The likeliest label of each string that has evidence."""
        for (name, label), total in sums.items():
            if total > _CHANCE and total > sums.get((name, self.labels.get(name, "")), 0):
                self.labels[name] = label
        self.places = _places(text, self.labels)

    def factor(self, name: str, label: str, discount: float) -> float:
        """What a mention's odds are multiplied by. `discount` takes its own probability out."""
        doubt = _DOUBT * len(self.places.get(name, ()))
        weight = self._sums.get((name, label), 0) - discount - _CHANCE - doubt
        return 1 + STRENGTH * min(max(weight, 0), _MOST) ** 2
