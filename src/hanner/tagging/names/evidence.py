"""How strongly the rest of a text says that a string is a name."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from hanner.document import Entity
from hanner.tagging.labels import NAME_LABELS
from hanner.tagging.names.abbreviations import brand_forms, is_nameless, is_region
from hanner.tagging.names.definitions import definitions
from hanner.tagging.names.people import actors, acts, may_be_a_subject, personal_forms
from hanner.tagging.ordinary_words import ordinary_words

Mention = tuple[str, str, float]
"""A string, a label and a probability."""
Rivals = Mapping[tuple[int, int, str], float]
"""The probabilities of spans that are off the best path."""

STRENGTH = 100.0
_CHANCE = 0.25
"""So much evidence is worth nothing: it is what one doubtful mention gives."""
_DOUBT = 0.05
"""Taken from each mention, so that many unlikely ones do not add up to a name."""
_MOST = 10.0
_DEFINED = 10.0
"""The evidence that a definition gives to its short form."""
_ACTING, _NAMED_TWICE = 0.45, 0.9
"""The evidence of a doubtful name that speaks or laughs, and of one whose given name does."""
_LEGAL_FORMS, _LONGEST_BRAND = ("公司", "集团", "控股"), 4
_VOUCHED = 4.0
"""A vote counts so many times if a full name in the text has the string as a part."""


class Evidence:
    """Adds up the probabilities of a name's mentions, on and off the best path.

    `parts` are strings that a longer name vouches for, and `stated` are short forms that the text
    defines from their names' own words.
    """

    def __init__(
        self, mentions: Iterable[Mention], parts: Collection[Mention], stated: Collection[str]
    ) -> None:
        sums: dict[tuple[str, str], float] = {}
        surest: dict[str, float] = {}
        for name, label, probability in (*mentions, *parts):
            if probability > _DOUBT:
                sums[name, label] = sums.get((name, label), 0) + probability - _DOUBT
                if probability > surest.get(name, 0):
                    surest[name] = probability
        self._sums, self.surest, self.stated = sums, surest, stated
        self._vouched = {(name, label) for name, label, _ in parts}
        self.labels: dict[str, str] = {}
        """The likeliest label of each string that has evidence."""
        for (name, label), total in sums.items():
            if total > _CHANCE + 1e-6 and (other := self.labels.setdefault(name, label)) != label:
                self.labels[name] = max((self.votes(name, x), x) for x in (label, other))[1]

    def _total(self, name: str) -> float:
        return sum([self._sums.get((name, label), 0) for label in NAME_LABELS])

    def votes(self, name: str, label: str) -> float:
        """Rounded, so that the order in which batches ended settles no tie."""
        total = self._sums.get((name, label), 0)
        return round(total * _VOUCHED if (name, label) in self._vouched else total, 6)

    def factor(self, name: str, label: str | None, discount: float) -> float:
        """What a mention's odds are multiplied by. `discount` takes its own probability out.

        With no `label`, mentions of every label count, as they do against being no name at all.
        """
        total = self._sums.get((name, label), 0) if label else self._total(name)
        weight = total - max(discount - _DOUBT, 0) - _CHANCE
        return 1 + STRENGTH * min(weight, _MOST) ** 2 if weight > 0 else 1


@lru_cache(4096)
def _brands(company: str) -> Collection[str]:
    """青澄纺织 and 青澄 for 青澄纺织有限公司, unless they are made of ordinary words."""
    words, forms = ordinary_words(), set(brand_forms(company))
    forms |= {form[:2] for form in forms if form[2:4] in words and len(form) > 3}
    return {
        form
        for form in forms
        if 1 < len(form) <= _LONGEST_BRAND and words.isdisjoint((form, form[:2], form[:3]))
    }


def _parts(mentions: Iterable[Mention]) -> list[Mention]:
    """People's given names, and companies' brands."""
    surest: dict[tuple[str, str], float] = {}
    for name, label, score in mentions:
        has_parts = label == "PER" or (label == "ORG" and name.endswith(_LEGAL_FORMS))
        if has_parts and score > surest.get((name, label), 0):
            surest[name, label] = score
    return [
        (form, label, score)
        for (name, label), score in surest.items()
        for form in (personal_forms(name) if label == "PER" else _brands(name))
    ]


def _characters(text: str, doubted: Iterable[tuple[int, int]]) -> Iterator[Mention]:
    """Doubtful people who act, or whose given names do: the network knows few from novels."""
    acting: set[str] | None = None
    for start, end in doubted:
        if may_be_a_subject(text, start, end) and (name := text[start:end]) not in ordinary_words():
            acting = actors(text) if acting is None else acting
            if name[1:] in acting:
                yield name, "PER", _NAMED_TWICE
            elif acts(text, start, end):
                yield name, "PER", _ACTING


def gathered(text: str, names: Sequence[Entity], rivals: Rivals) -> Evidence:
    mentions = [(e.text, e.label, e.score) for e in names if e.end - e.start > 1]
    doubted = [(e.start, e.end) for e in names if e.score < _NAMED_TWICE and e.label == "PER"]
    doubted += [(s, e) for s, e, label in rivals if label == "PER" and e - s == 3]
    mentions += _characters(text, doubted)
    parts = _parts(mentions)
    defined = definitions(text, [entity for entity in names if entity.label == "ORG"])
    mentions += [(form, "ORG", _DEFINED) for form, _ in defined]
    mentions += [
        (text[start:end], label, probability)
        for (start, end, label), probability in rivals.items()
        if probability > _DOUBT and end - start > 1
    ]
    stated = {
        form
        for form, full in defined
        if form in full[:-1] and not (is_nameless(form) or is_region(form))
    }
    return Evidence(mentions, parts, stated)
