"""How strongly the rest of a text says that a string is a name."""

from collections.abc import Iterable

Mention = tuple[str, str, float]
"""A string, a label and a probability."""

STRENGTH = 100.0
_CHANCE = 0.25
"""So much evidence is worth nothing: it is what one doubtful mention gives."""
_DOUBT = 0.05
"""Taken from each mention, so that many unlikely ones do not add up to a name."""
_MOST = 10.0


class Evidence:
    """Adds up the probabilities of a name's mentions, on and off the best path."""

    def __init__(self, mentions: Iterable[Mention]) -> None:
        sums: dict[tuple[str, str], float] = {}
        surest: dict[str, float] = {}
        for name, label, probability in mentions:
            if probability > _DOUBT:
                sums[name, label] = sums.get((name, label), 0) + probability - _DOUBT
                if probability > surest.get(name, 0):
                    surest[name] = probability
        # Rounded and sorted, so that the order in which batches ended settles no tie.
        strong = [(round(total, 6), key) for key, total in sums.items() if total > _CHANCE + 1e-6]
        self._sums, self.surest = sums, surest
        self.labels = dict(key for _, key in sorted(strong))
        """The likeliest label of each string that has evidence."""

    def factor(self, name: str, label: str, discount: float) -> float:
        """What a mention's odds are multiplied by. `discount` takes its own probability out."""
        weight = self._sums.get((name, label), 0) - max(discount - _DOUBT, 0) - _CHANCE
        return 1 + STRENGTH * min(weight, _MOST) ** 2 if weight > 0 else 1
