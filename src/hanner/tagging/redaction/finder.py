"""All that one text shows to be personal: by the network's probabilities, and by rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from weakref import WeakKeyDictionary

from hanner.document import Entity
from hanner.errors import HannerError, unknown
from hanner.rules import LABELS, QUANTITIES
from hanner.rules.bare_nouns import is_bare_noun
from hanner.rules.masked_names import ALSO_WORDS, ONLY_SURNAMES
from hanner.tagging.labels import HOLDERS, NAME_LABELS, THING_LABELS
from hanner.tagging.names.definitions import defined_forms
from hanner.tagging.ordinary_words import ordinary_words
from hanner.tagging.patterns import MARK
from hanner.tagging.redaction.addresses import address_parts, tails
from hanner.tagging.redaction.fields import expects_a_person, filled_in, without_labels
from hanner.tagging.redaction.findings import (
    BODY,
    PERSON,
    PLACE,
    Finding,
    Findings,
    Pattern,
    is_inside,
    touching,
    united,
)
from hanner.tagging.redaction.known import Known
from hanner.tagging.redaction.latin import is_credible, latin_names, spelled_beside
from hanner.tagging.redaction.people import people, without_title
from hanner.tagging.redaction.shapes import (
    codes,
    companies,
    is_department,
    likely_numbers,
    spelled_mail,
)
from hanner.tagging.redaction.titles import names_inside
from hanner.tagging.redaction.views import Seam, seams
from hanner.tagging.ruling import Ruling
from hanner.tagging.tagger import Tagger
from hanner.tagging.terms import FORBIDDEN
from hanner.tagging.work import Text

IMPERSONAL = frozenset([*QUANTITIES, *THING_LABELS])
"""Every other label is hidden by default, a user's own among them."""
THRESHOLD = 0.015
# How many times the threshold a guess needs, if it is no person, if it only widens a name or lies
# in a title, and if it is an ordinary word, one character or Latin.
_OTHERS, _WIDENING, _WORDS = 20.0, 4.0, 12.0
_DOUBTFUL = 0.2
"""The share of the threshold from which a span is worth a look."""
_LEAST_FLOOR = 0.001
_UNFOLDED = "\n\r\t，①②③④⑤⑥⑦⑧⑨"
_SMALL_NUMBER = Pattern(r"-?\d{1,6}(?:\.\d{1,4})?\Z")
_ON_A_FORM = Pattern(r"(?:[盖签公]章|签[字名收]|[小合总共]计)\Z")
"""These stand where a name might."""
_ACROSS_LINES = 0.5
"""Most line breaks cut nothing, so a name across one must be likely."""


def _finding(entity: Entity) -> Finding:
    return Finding(entity.start, entity.end, entity.label, entity.score)


@cache
def _strictness(label: str) -> float:
    """A user's model may call people PERSON, PER.NAM or name."""
    return 1 if label.upper().startswith((PERSON, "NAME")) else _OTHERS


def _names_no_one(folded: str) -> bool:
    return is_bare_noun(folded) or is_department(folded) or bool(_ON_A_FORM.match(folded))


def _starts_as_a_word(name: str) -> bool:
    """As 表里成 does, with no surname."""
    is_surname = name[0] in ONLY_SURNAMES or name[0] in ALSO_WORDS
    return len(name) == 3 and not is_surname and name[:2] in ordinary_words()


class _Tools:
    """What is costly to make, and the same for all the finders of one tagger."""

    def __init__(self, tagger: Tagger) -> None:
        # Agreement would trade recall for precision. `Known` does its work, over the whole input.
        self.steps = replace(tagger.steps, whole_text=None)
        if not set(LABELS) <= set(self.steps.ruling.labels):
            ruling = Ruling(tagger.engine, list(LABELS), drops_non_names=False)
            self.steps = replace(self.steps, ruling=ruling)
        pairs = tagger.engine.featuriser.characters.folding.translation.items()
        self._folding = {old: new for old, new in pairs if chr(old) not in _UNFOLDED}
        self.terms = Known(self.fold)
        for term, label in tagger.terms.items():
            if label != FORBIDDEN and not term.startswith(MARK):
                self.terms.add(term, label)
        self.listed = set(tagger.terms.values()) - {FORBIDDEN}

    def fold(self, text: str) -> str:
        return text.translate(self._folding)


_TOOLS = WeakKeyDictionary[Tagger, _Tools]()


def _chosen(given: Iterable[str] | None, modelled: list[str], listed: set[str]) -> set[str]:
    known = dict.fromkeys([*modelled, *LABELS, *sorted(listed)])
    if given is None:
        return known.keys() - (IMPERSONAL - listed)
    if not (labels := {given} if isinstance(given, str) else set(given)):
        raise HannerError("no label is given, so nothing would be hidden")
    if strange := labels.difference(known):
        raise unknown("label", min(strange)[:100], known)
    return labels


class Finder:
    """It uses every rule and every label, whichever the tagger itself keeps."""

    def __init__(self, tagger: Tagger, labels: Iterable[str] | None, threshold: float) -> None:
        tools = _TOOLS.get(tagger) or _TOOLS.setdefault(tagger, _Tools(tagger))
        self.fold, self._terms, self._threshold = tools.fold, tools.terms, threshold
        # A model of other things still gets the rules for people and addresses.
        self.labels = _chosen(labels, [*tagger.engine.labels, *NAME_LABELS], tools.listed)
        self._steps = replace(tools.steps, floor=max(threshold * _DOUBTFUL, _LEAST_FLOOR))
        untitled = tagger.engine.without(THING_LABELS)
        self._title_steps = replace(tools.steps, engine=untitled, floor=threshold * _WIDENING)
        self._is_usual = set(tagger.engine.labels) <= {*NAME_LABELS, *IMPERSONAL}
        self._wants_figures = bool(tagger.terms or self.labels & IMPERSONAL) or not self._is_usual

    def with_tails(self, text: str, hidden: list[Finding], kept: list[Finding]) -> list[Finding]:
        """For places that were found only by their other mentions."""
        is_wanted = PLACE in self.labels
        return united([*hidden, *tails(self.fold(text), hidden, kept)]) if is_wanted else hidden

    def find(self, texts: Sequence[str]) -> list[Findings]:
        """Many cells are counts or prices, in which there is nothing to find."""
        read = [t for t in texts if self._wants_figures or not _SMALL_NUMBER.match(t)]
        found = dict(zip(read, self._read(read), strict=True))
        return [found.get(text) or Findings([], [], []) for text in texts]

    def _read(self, texts: Sequence[str]) -> list[Findings]:
        steps = self._steps
        owners = [steps.begin(text) for text in texts]
        joined = [[(seam, steps.begin(seam.text)) for seam in seams(text)] for text in texts]
        every = [*owners, *(owner for pairs in joined for _, owner in pairs)]
        if self._is_usual:  # figures alone hold no name
            every = [owner for owner in every if any(map(str.isalpha, owner.given))]
        steps.run_all(every)
        tagged, shown = list(map(self._tagged, owners)), set(HOLDERS) - self.labels
        pairs = zip(texts, tagged, strict=True)
        titles = (text[f.start : f.end] for text, found in pairs for f in found if f.label in shown)
        inside = names_inside(self._title_steps, titles)
        return [self._findings(*each, inside) for each in zip(owners, tagged, joined, strict=True)]

    def _ruled(self, owner: Text) -> Iterator[Finding]:
        """Tagging lets some of these give way to the network's names, but here both count."""
        for entity in owner.ruled:
            if entity.score and entity.label in self.labels and entity.label not in QUANTITIES:
                yield _finding(owner.read.restored(entity, owner.given))

    def _tagged(self, owner: Text) -> list[Finding]:
        """Only the usual names are doubted. A user's own label may well be for Latin codes."""
        terms = {owner.read.text[start:end] for start, end, _ in owner.constraints.forced}
        return [
            _finding(e)
            for e in self._steps.finish(owner)
            if e.label not in NAME_LABELS
            or e.text in terms
            or is_credible(owner.given, _finding(e))
        ]

    def _across(self, seam: Seam, owner: Text) -> Iterator[Finding]:
        found = self._tagged(owner)
        for start, end, label, score in (*found, *likely_numbers(self.fold(seam.text), seam.text)):
            if start < seam.joint < end and score >= _ACROSS_LINES:
                yield Finding(*seam.given(start, end), label, score)

    def _guesses(
        self, owner: Text, folded: str, best: list[Finding], kept: list[Finding]
    ) -> tuple[list[Finding], list[Finding]]:
        """The spans off the best path to hide, and those to doubt.

        A character's probability is the sum over the spans that hold it, and a span's is that of
        its least likely character. So it does not matter how the network's doubt is divided.
        """
        text, hidden, doubts = owner.given, list[Finding](), list[Finding]()
        is_held, chances = bytearray(len(text)), defaultdict[int, float](float)
        for start, end, *_ in best:
            is_held[start:end] = b"\1" * (end - start)
        rivals = [f for f in self._rivals(owner) if is_held.find(0, f.start, f.end) >= 0]
        for start, end, label, score in rivals:
            for place in range(start, end):
                chances[place] += score / _strictness(label)
        for start, end, label, score in rivals:
            if touching(kept, start, end) or not (
                text[start].isalnum() and text[end - 1].isalnum()
            ):
                continue
            chance = min(chances[place] for place in range(start, end) if not is_held[place])
            widens, name = 1 in is_held[start:end], folded[start:end]
            has_particle = any(text[at] == "的" and not is_held[at] for at in range(start, end))
            if has_particle and (widens or label == PERSON):
                continue  # 方圆的事
            is_word = name in ordinary_words() or name.isascii() or len(name) == 1
            is_word |= label == PERSON and not widens and _starts_as_a_word(name)
            needed = self._threshold * (_WORDS if is_word else _WIDENING if widens else 1)
            if chance >= needed and (_strictness(label) == 1 or not is_word):
                hidden.append(Finding(start, end, label, score))
            elif chance >= self._threshold * _DOUBTFUL and not widens:
                doubts.append(Finding(start, end, label, score))
        return hidden, doubts

    def _rivals(self, owner: Text) -> Iterator[Finding]:
        floor, places = self._threshold * _DOUBTFUL, owner.read.places
        for (start, end, label), score in (owner.rivals or {}).items():
            if label in self.labels and score >= floor * _strictness(label):
                span = (start, end) if places is None else (places[start], places[end - 1] + 1)
                found = Finding(int(span[0]), int(span[1]), label, score)
                if len(owner.given) > 1 and is_credible(owner.given, found):
                    yield found

    def _findings(
        self,
        owner: Text,
        tagged: list[Finding],
        joined: list[tuple[Seam, Text]],
        inside: Mapping[str, list[Finding]],
    ) -> Findings:
        text, labels, folded = owner.given, self.labels, self.fold(owner.given)
        wrapped = [found for pair in joined for found in self._across(*pair)]
        spared = [
            _finding(owner.read.restored(Entity(start, end, FORBIDDEN, "", 1), text))
            for start, end, _ in owner.constraints.forbidden
        ]
        values = [f for f in tagged + wrapped if f.label in QUANTITIES and f.label not in labels]
        kept = united(values + spared)
        hidden = [f for f in tagged + wrapped if f.label in labels]
        hidden += (
            Finding(start + part.start, start + part.end, part.label, part.score)
            for start, end, label, _ in tagged
            if label in HOLDERS
            for part in inside.get(text[start:end], ())
            if part.label in labels and part.score >= self._threshold * _strictness(part.label)
        )
        hidden += self._ruled(owner)
        hidden += (f for f in self._terms.find(text) if f.label in labels)
        guesses, doubts = self._guesses(owner, folded, hidden, kept) if owner.rivals else ([], [])
        hidden = [part for found in hidden + guesses for part in without_labels(folded, found)]
        hidden = [without_title(folded, found) for found in hidden]
        hidden = [f for f in hidden if f.score == 1 or not _names_no_one(folded[f.start : f.end])]
        # A password or a field's value may well look like a product or a work.
        identified = united(f for f in tagged if f.label not in (*NAME_LABELS, *THING_LABELS))
        cued = [
            *people(folded),
            *latin_names(text),
            *filled_in(folded),
            *likely_numbers(folded, text),
        ]
        aliases = (f for f in tagged if f.label in ("WORK", "PRODUCT"))
        cued += (f._replace(label=PERSON) for f in aliases if expects_a_person(folded, f.start))
        cued += [*spelled_mail(folded), *codes(folded)]
        cued += companies(folded, united(hidden)) if "有限" in folded else ()
        hidden += (f for f in cued if f.label in labels and not is_inside(identified, f))
        hidden += spelled_beside(text, hidden)
        for body in [f for f in hidden if f.label == BODY]:
            for form in defined_forms(text, body.end):
                start = text.index(form, body.end)
                hidden.append(Finding(start, start + len(form), BODY))
        if PLACE in labels:
            hidden += address_parts(folded, united(hidden), kept)
        if spared:
            hidden = [found for found in hidden if not is_inside(spared, found)]
        return Findings(hidden, kept, doubts)
