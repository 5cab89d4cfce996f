"""The pass over a text once all of its sentences are tagged."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Self

from hanner.document import Entity, Span
from hanner.runtime.engine import Engine
from hanner.tagging.dictionary import Constraints
from hanner.tagging.names.agreement import FLOOR, Rivals, agreed
from hanner.tagging.names.definitions import OPENINGS, defined_forms
from hanner.tagging.names.evidence import Evidence, Mention
from hanner.tagging.names.people import personal_forms
from hanner.tagging.names.short_forms import full_names
from hanner.tagging.ordinary_words import ordinary_words

NAME_LABELS = ("PER", "LOC", "ORG")
"""Other labels may depend on the sentence, as a buyer and a seller do, so they are left alone."""
_DEFINED = 10.0
"""The evidence that a definition gives to its short form."""
_FEW = 16


def _definitions(text: str, found: Sequence[Entity], label: str) -> list[tuple[str, str]]:
    return [
        (form, entity.text)
        for entity in found
        if entity.label == label and text[entity.end : entity.end + 1] in OPENINGS
        for form in defined_forms(text, entity.end)
    ]


def _mentions(text: str, names: Sequence[Entity], rivals: Rivals) -> list[Mention]:
    mentions = [(e.text, e.label, e.score) for e in names if e.end - e.start > 1]
    people = dict(sorted((name, score) for name, label, score in mentions if label == "PER"))
    mentions += [(form, "PER", p) for name, p in people.items() for form in personal_forms(name)]
    mentions += [(form, "ORG", _DEFINED) for form, _ in _definitions(text, names, "ORG")]
    return mentions + [(text[s:e], label, p) for (s, e, label), p in rivals.items() if e - s > 1]


def _may_define(text: str) -> bool:
    return "（" in text or "(" in text or "称" in text or "稱" in text or "写" in text


def _may_disagree(text: str, found: Sequence[Entity]) -> bool:
    """A quick test for one sentence, which seldom has a name or a given name left untagged."""
    for entity in found:
        label = entity.label
        count = text.count(key := entity.text[-2:] if label == "PER" else entity.text)
        if count > 1 and len(key) > 1 and label in NAME_LABELS:
            count -= sum([e.text.count(key) for e in found if e.label == label or e.text != key])
            if count > 0 and (label == "PER" or key not in ordinary_words()):
                return True
    return _may_define(text) and bool(_definitions(text, found, "ORG"))


def _may_link(text: str, found: Sequence[Entity]) -> bool:
    """A quick test for a few entities: a short form, or an abbreviation's start, is in another."""
    if len(found) > _FEW:
        return True
    joined = "\n".join({entity.text for entity in found})
    for entity in found:
        name = entity.text
        if len(name) > 1 and joined.count(key := name[0] if entity.label == "ORG" else name) > 1:
            for other in found:
                if (
                    other.label == entity.label
                    and key in other.text
                    and len(other.text) > len(name)
                ):
                    return True
    return _may_define(text) and any(defined_forms(text, entity.end) for entity in found)


@dataclass(frozen=True)
class WholeText:
    """`labels` are those that must agree."""

    labels: Collection[str]
    folding: Mapping[int, int]

    @classmethod
    def of(cls, engine: Engine) -> Self:
        """A nested model's names are only linked, since its spans do not compete for a place."""
        labels = [label for label in NAME_LABELS if label in engine.labels and not engine.is_nested]
        return cls(labels, dict(engine.featuriser.characters.folding.pairs.tolist()))

    def agreed(
        self, text: str, found: list[Entity], rivals: Rivals | None, constraints: Constraints
    ) -> list[Entity]:
        """`rivals` is None for one sentence. Terms and entities of other labels never change."""
        if not self.labels or (rivals is None and not _may_disagree(text, found)):
            return found
        rivals = {
            span: probability
            for span, probability in (rivals or {}).items()
            if probability > FLOOR and span[2] in self.labels
            # Not with a blank, a quotation mark or half a pair of brackets at an end.
            if text[span[0]].isalnum() and text[span[1] - 1].isalnum()
        }
        terms = {span.start for span in constraints.forced}
        sources = [entity for entity in found if entity.label in self.labels]
        names = [entity for entity in sources if entity.start not in terms]
        others = [e for e in found if e.label not in self.labels or e.start in terms]
        evidence = Evidence(_mentions(text, sources, rivals))
        fixed: list[Entity | Span] = [*others, *constraints.forbidden]
        mended = agreed(text, names, rivals, evidence, self.folding, fixed)
        return found if mended is names else sorted([*mended, *others], key=attrgetter("start"))

    def linked(self, text: str, found: list[Entity]) -> list[Entity]:
        """With its full name as each short form's value."""
        if len(found) < 2 or not _may_link(text, found):
            return found
        groups: dict[str, dict[str, int]] = {}
        for entity in found:
            if entity.label in NAME_LABELS:
                counts = groups.setdefault(entity.label, {})
                counts[entity.text] = counts.get(entity.text, 0) + 1
        links: dict[str, dict[str, str]] = {}
        for label, names in groups.items():
            if len(names) > 1:
                definitions = _definitions(text, found, label)
                if fuller := full_names(names, label, definitions, self.folding):
                    links[label] = fuller
        if not links:
            return found
        return [
            Entity(e.start, e.end, e.label, e.text, e.score, full)
            if e.label in links and (full := links[e.label].get(e.text))
            else e
            for e in found
        ]
