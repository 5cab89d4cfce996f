"""The pass over a text once all of its sentences are tagged."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Self

from hanner.document import Entity, Span
from hanner.runtime.engine import Engine
from hanner.tagging.dictionary import Constraints
from hanner.tagging.labels import NAME_LABELS
from hanner.tagging.names.abbreviations import NICKNAME
from hanner.tagging.names.agreement import FLOOR, agreed
from hanner.tagging.names.boundaries import bounded, unpaired
from hanner.tagging.names.definitions import definitions
from hanner.tagging.names.evidence import Rivals, gathered
from hanner.tagging.names.short_forms import full_names
from hanner.tagging.ordinary_words import ordinary_words

_FEW = 16
_MAY_DEFINE = re.compile("[（(称稱写寫]")


def _may_disagree(text: str, found: Sequence[Entity]) -> bool:
    """A quick test for one sentence, which seldom has a name or a given name left untagged."""
    for entity in found:
        name, label = entity.text, entity.label
        if label not in NAME_LABELS:
            continue
        count = text.count(key := name[-2:] if label == "PER" else name)
        if count > 1 and len(key) > 1 and (label == "PER" or key not in ordinary_words()):
            for other in found:
                count -= other.text.count(key) if other.label == label or other.text != key else 0
            if count > 0:
                return True
        if not name.isalnum() and unpaired(name) >= 0:
            return True
        if label == "ORG" and _MAY_DEFINE.search(text, entity.end) and definitions(text, [entity]):
            return True
    return False


def _may_link(mentions: Sequence[Entity]) -> bool:
    """A quick test for a few names of one label: a short form, or its start, is in another."""
    if len(mentions) > _FEW:
        return True
    is_body = mentions[0].label == "ORG"
    for short in mentions:
        name = short.text
        for full in mentions if len(name) > 1 else ():
            if len(other := full.text) > len(name) and (
                (name[0] in other and name[1] in other) or name == NICKNAME
                if is_body
                else name in other
            ):
                return True
    return False


@dataclass(frozen=True)
class WholeText:
    """`labels` are those that must agree. Others may depend on the sentence, as a buyer does."""

    labels: Collection[str]
    folding: Mapping[int, int]

    @classmethod
    def of(cls, engine: Engine) -> Self:
        """A nested model's names are only linked, since its spans do not compete for a place."""
        labels = [label for label in NAME_LABELS if label in engine.labels and not engine.is_nested]
        return cls(labels, engine.featuriser.characters.folding.translation)

    def agreed(
        self, text: str, found: list[Entity], rivals: Rivals | None, constraints: Constraints
    ) -> list[Entity]:
        """`rivals` is None for one sentence. Terms and entities of other labels never change."""
        labels = self.labels
        if not labels or (rivals is None and not _may_disagree(text, found)):
            return found
        rivals = rivals and {
            span: probability
            for span, probability in rivals.items()
            if probability > FLOOR and span[2] in labels
        }
        terms = {span.start for span in constraints.forced}
        names, others = list[Entity](), list[Entity]()
        for entity in found:
            (names if entity.label in labels and entity.start not in terms else others).append(
                entity
            )
        fixed: list[Entity | Span] = [*others, *constraints.forbidden]
        names = bounded(text, names, labels, fixed)
        sources = names + [e for e in others if e.label in labels] if terms else names
        evidence = gathered(text, sources, rivals or {})
        mended = agreed(text, names, rivals, evidence, self.folding, fixed)
        return sorted([*mended, *others], key=attrgetter("start"))

    def linked(self, text: str, found: list[Entity]) -> list[Entity]:
        """With its full name as each short form's value."""
        if len(found) < 2:
            return found
        groups: dict[str, list[Entity]] = {"PER": [], "LOC": [], "ORG": []}
        for entity in found:
            if entity.label in groups:
                groups[entity.label].append(entity)
        links: dict[str, dict[str, str]] = {}
        for label, mentions in groups.items():
            if len(mentions) > 1:
                defined = definitions(text, mentions) if _MAY_DEFINE.search(text) else []
                if (defined or _may_link(mentions)) and (
                    fuller := full_names(text, mentions, defined, self.folding)
                ):
                    links[label] = fuller
        if not links:
            return found
        return [
            Entity(e.start, e.end, e.label, e.text, e.score, full)
            if e.label in links and (full := links[e.label].get(e.text))
            else e
            for e in found
        ]
