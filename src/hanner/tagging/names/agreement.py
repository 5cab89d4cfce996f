"""Weigh each mention of a name again, by the name's other mentions in the same text."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter

from hanner.document import Entity, Span
from hanner.tagging.names.abbreviations import place_forms
from hanner.tagging.names.evidence import Evidence
from hanner.tagging.names.people import personal_forms
from hanner.tagging.ordinary_words import is_inside_a_word, ordinary_words, straddles
from hanner.tagging.phrases import occurrences

Rivals = Mapping[tuple[int, int, str], float]
"""The probabilities of spans that are off the best path."""

FLOOR = 0.01
"""The least probability of a rival."""
_UNSEEN = 0.05
"""Stands in for the probability of a string that is no rival, unless it is an ordinary word."""
_ALONE = 0.45
"""A rival so likely needs no evidence, if it displaces nothing."""
_BREAKING, _MOST_BREAKING = 0.75, 20.0
"""To break up a longer name takes so much more evidence, and its factor has a limit."""
_SURE, _MOST_ORDINARY = 0.8, 50.0
"""A name that is also an ordinary word needs one mention so sure, and its factor has a limit."""
_JOINING = 0.2
"""The least probability of a span that makes one name of several."""
_MASK = "某"
"""A masked name has a rule of its own, which knows that 于某日 holds none."""
_STRAY = 2
"""So many characters beside a person or an organisation may have been taken in by mistake."""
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

    def _challenger(self, start: int, end: int, label: str) -> Entity | None:
        """The span as an entity, if the evidence lifts it above what the best path has there."""
        name, held = self._text[start:end], self.overlapping(start, end)
        own = self._rivals.get((start, end, label), 0)
        breaks = bool(held) and (held[0].start < start or end < held[-1].end)
        if len(held) > 1 and own < _JOINING:
            return None
        if breaks and not (own and self._may_break(start, end, label, held)):
            return None
        factor = self._evidence.factor(name, label, own + breaks * _BREAKING)
        if not held:
            against = 1 - own
        elif own and not breaks and held[0].text != name and held[0].label != "PER":
            # The part's other mentions may be cut short in the same way, so they do not count.
            against = max(entity.score for entity in held)
        else:
            against = max(map(self._weight, held))
        if factor == 1 or factor * max(own, _UNSEEN) <= against:
            return None
        first = max(start - _CONTEXT, 0)
        around = self._text[first : end + _CONTEXT].translate(self._folding)
        span = start - first, end - first
        is_ordinary = around[slice(*span)] in ordinary_words()
        if is_ordinary and self._evidence.surest[name] < _SURE:
            return None
        if breaks or (is_ordinary and not held):
            most = _MOST_BREAKING if breaks else _MOST_ORDINARY
            factor = 0 if is_inside_a_word(around, *span) else min(factor, most)
        elif own < _UNSEEN and not is_ordinary and _MASK not in name:
            own = own if straddles(around, *span) or is_inside_a_word(around, *span) else _UNSEEN
        if (weight := own * factor) <= against:
            return None
        score = min(weight / (weight + against), self._evidence.surest[name])
        return Entity(start, end, label, name, round(score, 4))

    def _may_break(self, start: int, end: int, label: str, held: Sequence[Entity]) -> bool:
        """Whether what a span leaves of a longer name is a stray end, or a name of its own.

        That 北京 is all through a text says nothing against 北京观复博物馆.
        """
        before, after = self._text[held[0].start : start], self._text[end : held[-1].end]
        if self._text[start:end] in personal_forms(held[0].text) and held[0].label == "PER":
            return False
        return all(
            len(rest) <= (0 if label == "LOC" else _STRAY)
            or rest in self._evidence.labels
            or edge in "（(《“"
            or (label == "LOC" == held[0].label and (place_forms(rest) or rest in ordinary_words()))
            for rest, edge in ((before, before[-1:]), (after, after[:1]))
        )

    def _weight(self, entity: Entity) -> float:
        return entity.score * self._evidence.factor(entity.text, entity.label, entity.score)

    def challengers(self) -> Iterator[Entity]:
        text, labels = self._text, self._evidence.labels
        for (start, end, label), probability in self._rivals.items():
            has_evidence = labels.get(text[start:end]) == label
            if has_evidence and (won := self._challenger(start, end, label)):
                yield won
            elif probability >= _ALONE and not self.overlapping(start, end):
                yield Entity(start, end, label, text[start:end], probability)
        # A name that is no ordinary word may also be one where the network saw nothing.
        words, tagged = ordinary_words(), {(e.start, e.end, e.label) for e in self._names}
        for start, end in occurrences(text, [name for name in labels if name not in words]):
            span = start, end, labels[text[start:end]]
            if span not in tagged and span not in self._rivals and (won := self._challenger(*span)):
                yield won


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
    challengers.sort(key=lambda entity: (entity.start - entity.end, -entity.score, entity.span))
    won = [entity for entity in challengers if _claim(taken, entity)]
    lost = {e.start: e for winner in won for e in weighing.overlapping(winner.start, winner.end)}
    if displaced := [lost[start] for start in sorted(lost)]:
        rest = sorted(_remainders(text, rivals, won, displaced), key=lambda e: (-e.score, e.span))
        won += [entity for entity in rest if _claim(taken, entity)]
    return sorted([*won, *(e for e in names if e.start not in lost)], key=attrgetter("start"))
