"""Weigh each mention of a name again, by the name's other mentions in the same text."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter

from hanner.document import Entity, Span
from hanner.tagging.names.evidence import Evidence
from hanner.tagging.ordinary_words import is_inside_a_word, ordinary_words, straddles

Rivals = Mapping[tuple[int, int, str], float]
"""The probabilities of spans that are off the best path."""

FLOOR = 0.01
"""The least probability of a rival."""
_UNSEEN = 0.05
"""Stands in for the probability of a string that is no rival, unless it is an ordinary word."""
_ALONE = 0.45
"""A rival so likely needs no evidence, if it displaces nothing."""
_BREAKING, _MOST_BREAKING = 1.0, 20.0
"""To break up a longer name takes so much more evidence, and its factor has a limit."""
_MOST_ORDINARY = 50.0
_MASK = "某"
"""A masked name has a rule of its own, which knows that 于某日 holds none."""
_CONTEXT = 6


class _Weighing:
    def __init__(
        self,
        text: str,
        names: Sequence[Entity],
        rivals: Rivals,
        evidence: Evidence,
        folding: Mapping[int, int],
    ) -> None:
        self._text, self._names, self._rivals = text, names, rivals
        self._evidence, self._folding = evidence, folding
        self._starts, self._ends = [e.start for e in names], [e.end for e in names]

    def overlapping(self, start: int, end: int) -> Sequence[Entity]:
        return self._names[bisect_left(self._ends, start + 1) : bisect_left(self._starts, end)]

    def challenger(self, start: int, end: int, label: str) -> Entity | None:
        """The span as an entity, if the evidence lifts it above what the best path has there."""
        name, held = self._text[start:end], self.overlapping(start, end)
        own = probability = self._rivals.get((start, end, label), 0)
        covers = not held or (start <= held[0].start and held[-1].end <= end)
        if not (own or covers):
            return None
        factor = self._evidence.factor(name, label, own if covers else own + _BREAKING)
        against = max(map(self._weight, held)) if held else 1 - own
        if factor == 1 or factor * max(own, _UNSEEN) <= against:
            return None
        first = max(start - _CONTEXT, 0)
        around = self._text[first : end + _CONTEXT].translate(self._folding)
        span = start - first, end - first
        is_ordinary = around[slice(*span)] in ordinary_words()
        if not covers or (is_ordinary and not held):
            most = _MOST_ORDINARY if covers else _MOST_BREAKING
            factor = 1 if is_inside_a_word(around, *span) else min(factor, most)
        elif own < _UNSEEN and not is_ordinary and _MASK not in name:
            is_other_words = straddles(around, *span) or is_inside_a_word(around, *span)
            probability = own if is_other_words else _UNSEEN
        if factor == 1 or (weight := probability * factor) <= against:
            return None
        score = min(weight / (weight + against), self._evidence.surest[name])
        return Entity(start, end, label, name, round(score, 4))

    def _weight(self, entity: Entity) -> float:
        return entity.score * self._evidence.factor(entity.text, entity.label, entity.score)

    def challengers(self) -> Iterator[Entity]:
        tagged = {(entity.start, entity.end): entity.label for entity in self._names}
        for name, label in self._evidence.labels.items():
            for start in self._evidence.places[name]:
                end = start + len(name)
                if tagged.get((start, end)) != label and (
                    won := self.challenger(start, end, label)
                ):
                    yield won
        for (start, end, label), probability in self._rivals.items():
            if probability >= _ALONE and not self.overlapping(start, end):
                yield Entity(start, end, label, self._text[start:end], probability)


def _claim(taken: bytearray, entity: Entity | Span) -> bool:
    if is_free := taken.find(1, entity.start, entity.end) < 0:
        taken[entity.start : entity.end] = b"\1" * (entity.end - entity.start)
    return is_free


def _remainders(
    text: str, rivals: Rivals, won: Sequence[Entity], displaced: Sequence[Entity]
) -> Iterator[Entity]:
    """Where a winner broke a name up, the rival that is likeliest to be the rest of it."""
    winners = {edge: entity for entity in won for edge in (entity.start, entity.end)}
    starts = [entity.start for entity in displaced]
    for (start, end, label), probability in rivals.items():
        winner = winners.get(start) or winners.get(end)
        broken = displaced[max(bisect_left(starts, start + 1) - 1, 0)]
        if winner and broken.start <= start and end <= broken.end:
            given = rivals.get(winner.span, 1)
            if 2 * probability > given and end - start > 1:
                score = round(min(probability / given, 1) * winner.score, 4)
                yield Entity(start, end, label, text[start:end], score)


def agreed(
    text: str,
    names: Sequence[Entity],
    rivals: Rivals,
    evidence: Evidence,
    folding: Mapping[int, int],
    fixed: Iterable[Entity | Span],
) -> Sequence[Entity]:
    """`names`, which are in order and apart, mended. No new one touches a span that is `fixed`."""
    weighing = _Weighing(text, names, rivals, evidence, folding)
    if not (challengers := list(weighing.challengers())):
        return names
    taken = bytearray(len(text))
    for span in fixed:
        _claim(taken, span)
    challengers.sort(key=lambda entity: (entity.start - entity.end, -entity.score, entity.start))
    won = [entity for entity in challengers if _claim(taken, entity)]
    lost = {loser for entity in won for loser in weighing.overlapping(entity.start, entity.end)}
    if displaced := [entity for entity in names if entity in lost]:
        rest = sorted(_remainders(text, rivals, won, displaced), key=lambda e: (-e.score, e.span))
        won += [entity for entity in rest if _claim(taken, entity)]
    return sorted([*won, *(e for e in names if e not in lost)], key=attrgetter("start"))
