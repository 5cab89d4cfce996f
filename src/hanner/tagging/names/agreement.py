"""Weigh each mention of a name again, by the name's other mentions in the same text."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import starmap
from operator import attrgetter

from hanner.document import Entity, Span
from hanner.tagging.names.abbreviations import is_nameless, place_forms
from hanner.tagging.names.boundaries import claim, claimed, is_whole
from hanner.tagging.names.evidence import Evidence, Rivals
from hanner.tagging.names.people import acts, personal_forms
from hanner.tagging.names.repeats import completed
from hanner.tagging.ordinary_words import commonness, is_inside_a_word, ordinary_words, straddles
from hanner.tagging.phrases import occurrences

FLOOR = 0.01
"""The least probability of a rival."""
_UNSEEN = 0.05
"""Stands in for the probability of a string that is no rival, unless it is an ordinary word."""
_UNASKED = 0.15
"""Does so in a text of one sentence, where no rivals were sought."""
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
_COUNTED = 200_000
"""Up to so many names times characters, counting each name is quicker than finding it."""
_OUTVOTED, _OPEN = 1.2, 0.1
"""A label with so many times the votes replaces another, where it has at least this probability."""
_OWN_ENDING = re.compile("公司|集[团團]")
_RUNS_ON = re.compile("市[民区區中场場长長郊]|[县縣][城长長]|部[门門]|省[份内內]")
"""The first character of these is no part of the name before it, as in 昆明市民."""


class _Weighing:
    def __init__(
        self,
        text: str,
        names: Sequence[Entity],
        rivals: Rivals | None,
        evidence: Evidence,
        folding: Mapping[int, int],
    ) -> None:
        self._text, self._names, self._rivals = text, names, rivals or {}
        self._evidence, self._folding = evidence, folding
        self._unseen = _UNASKED if rivals is None else _UNSEEN
        self._is_blind = rivals is None
        self._starts, self._ends = [e.start for e in names], [e.end for e in names]

    def overlapping(self, start: int, end: int) -> Sequence[Entity]:
        return self._names[bisect_left(self._ends, start + 1) : bisect_left(self._starts, end)]

    def _challenger(self, start: int, end: int, label: str) -> Entity | None:
        """The span as an entity, if the evidence lifts it above what the best path has there."""
        name, held = self._text[start:end], self.overlapping(start, end)
        own = self._rivals.get((start, end, label), 0)
        if len(held) == 1 and held[0].text == name and (won := self._outvoted(held[0], label, own)):
            return won
        breaks = bool(held) and (held[0].start < start or end < held[-1].end)
        if (breaks and not own) or (len(held) > 1 and own < _JOINING):
            return None
        factor = self._evidence.factor(name, label if held else None, own + breaks * _BREAKING)
        if factor == 1 or (breaks and not self._may_break(start, end, label, held)):
            return None
        if not held:
            against = 1 - own
        elif held[-1].end == end - 1 and _RUNS_ON.match(self._text, end - 1):
            return None
        elif own and not breaks and held[0].text != name and held[0].label != "PER":
            # The part's other mentions may be cut short in the same way, so they do not count.
            against = max(entity.score for entity in held)
        else:
            against = max(map(self._weight, held))
        if factor * max(own, self._unseen) <= against or not is_whole(name):
            return None
        weight = self._weight_among_words(Span(start, end, label), own, factor, bool(held), breaks)
        if weight <= against:
            return None
        score = min(weight / (weight + against), self._evidence.surest[name])
        return Entity(start, end, label, name, round(score, 4))

    def _weight_among_words(
        self, span: Span, own: float, factor: float, is_held: bool, breaks: bool
    ) -> float:
        """`own` times `factor`, once the ordinary words at the span have had their say."""
        first, name = max(span.start - _CONTEXT, 0), self._text[span.start : span.end]
        around = self._text[first : span.end + _CONTEXT].translate(self._folding)
        start, end = span.start - first, span.end - first
        is_ordinary = (word := around[start:end]) in ordinary_words()
        if is_ordinary and self._evidence.surest[name] < _SURE:
            return 0
        is_ordinary = is_ordinary and not self._is_cued(*span)
        if breaks or (is_ordinary and not is_held):
            most = _MOST_BREAKING if breaks else _MOST_ORDINARY
            if span.label == "PER" and not breaks:
                most /= 1 + commonness(word) / 2  # 国庆 is a far commoner word than 无尘
                own = own or _UNSEEN * self._is_blind
            return 0 if is_inside_a_word(around, start, end) else own * min(factor, most)
        if own >= self._unseen or is_ordinary or _MASK in name:
            return own * factor
        is_stray = straddles(around, start, end) or is_inside_a_word(around, start, end)
        return (own if is_stray else self._unseen) * factor

    def _outvoted(self, held: Entity, label: str, own: float) -> Entity | None:
        """华盛顿 may be a person here and a town there, but a rare name is one thing."""
        name = held.text
        votes, against = (self._evidence.votes(name, each) for each in (label, held.label))
        is_open = own >= _OPEN or ("PER" in (label, held.label) and name not in ordinary_words())
        if not is_open or votes <= _OUTVOTED * against:
            return None
        score = min(votes / (votes + against), self._evidence.surest[name])
        return Entity(held.start, held.end, label, name, round(score, 4))

    def _is_cued(self, start: int, end: int, label: str) -> bool:
        """Whether an ordinary word is to be taken as a name here."""
        if label == "PER":
            return acts(self._text, start, end)
        return self._text[start:end] in self._evidence.stated

    def _may_break(self, start: int, end: int, label: str, held: Sequence[Entity]) -> bool:
        """Whether what a span leaves of a longer name is a stray end, or a name of its own.

        That 北京 is all through a text says nothing against 北京观复博物馆.
        """
        before, after = self._text[held[0].start : start], self._text[end : held[-1].end]
        if self._text[start:end] in personal_forms(held[0].text) and held[0].label == "PER":
            return False
        if label == "ORG" and after and is_nameless(after):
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

    def _needs_no_evidence(self, start: int, end: int, label: str, probability: float) -> bool:
        if not (held := self.overlapping(start, end)):
            return probability >= _ALONE and is_whole(self._text[start:end])
        is_company = label == "ORG" and _OWN_ENDING.match(self._text, end - 2)
        return bool(is_company) and held[0].span == (start, end - 2, label)

    def _unseen_spans(self) -> Iterator[tuple[int, int, str]]:
        """A name may also be one where the network saw nothing. An ordinary word needs a cue."""
        text, labels, stated = self._text, self._evidence.labels, self._evidence.stated
        words = ordinary_words()
        sought = [n for n, kind in labels.items() if kind == "PER" or n not in words or n in stated]
        if len(sought) * len(text) < _COUNTED:  # most names are only where they are tagged
            agreeing = [e.text for e in self._names if labels.get(e.text, e.label) == e.label]
            tagged = "\n".join(agreeing)
            sought = [name for name in sought if text.count(name) > tagged.count(name)]
        spans = {(e.start, e.end, e.label) for e in self._names} if sought else set()
        for start, end in occurrences(text, sought):
            span = start, end, labels[name := text[start:end]]
            is_new = span not in spans and span not in self._rivals
            if is_new and (name not in words or self._is_blind or self._is_cued(*span)):
                yield span

    def challengers(self) -> Iterator[Entity]:
        text, labels = self._text, self._evidence.labels
        for (start, end, label), probability in self._rivals.items():
            has_evidence = labels.get(text[start:end]) == label
            if has_evidence and (won := self._challenger(start, end, label)):
                yield won
            elif probability >= _JOINING and self._needs_no_evidence(
                start, end, label, probability
            ):
                yield Entity(start, end, label, text[start:end], probability)
        yield from completed(text, self._names, self._rivals)
        yield from filter(None, starmap(self._challenger, self._unseen_spans()))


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
            if 2 * probability > given and end - start > 1 and is_whole(text[start:end]):
                score = round(min(probability / given, 1) * winner.score, 4)
                yield Entity(start, end, label, text[start:end], score)


def agreed(
    text: str,
    names: Sequence[Entity],
    rivals: Rivals | None,
    evidence: Evidence,
    folding: Mapping[int, int],
    fixed: Iterable[Entity | Span],
) -> Sequence[Entity]:
    """`names`, which are in order and apart, mended. No new one touches a span that is `fixed`."""
    weighing = _Weighing(text, names, rivals, evidence, folding)
    if not (challengers := list(weighing.challengers())):
        return names
    taken = claimed(text, fixed)
    challengers.sort(key=lambda entity: (entity.start - entity.end, -entity.score, entity.span))
    won = [entity for entity in challengers if claim(taken, entity)]
    lost = {e.start: e for winner in won for e in weighing.overlapping(winner.start, winner.end)}
    if displaced := [lost[start] for start in sorted(lost)]:
        rest = sorted(
            _remainders(text, rivals or {}, won, displaced), key=lambda e: (-e.score, e.span)
        )
        won += [entity for entity in rest if claim(taken, entity)]
    return sorted([*won, *(e for e in names if e.start not in lost)], key=attrgetter("start"))
