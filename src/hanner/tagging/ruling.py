"""Which rules a tagger uses."""

from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from hanner.document import Entity
from hanner.errors import unknown
from hanner.rules import LABELS
from hanner.rules.bare_nouns import is_bare_noun
from hanner.rules.masked_names import PERSON, is_a_certain_thing
from hanner.rules.scan import Rules
from hanner.runtime.engine import Engine

ALL = "all"
_LONGEST_BARE_NOUN = 9
_AROUND_A_MASK = 6


def rule_labels(given: Iterable[str] | None) -> list[str]:
    """The labels that `rules=` asks for."""
    labels = [given] if isinstance(given, str) else list(given or ())
    for label in labels:
        if label not in (ALL, *LABELS):
            raise unknown("rule", label, [ALL, *LABELS])
    return list(LABELS) if ALL in labels else labels


class Ruling:
    """The model's own rules and those `added`. Only the ready model `drops_non_names`, since a
    user's corpus may well count 公司 as an organisation."""

    def __init__(self, engine: Engine, added: list[str], *, drops_non_names: bool) -> None:
        self.labels = list(dict.fromkeys([*engine.rules, *added]))
        masks = PERSON in engine.labels and (engine.rules or set(added) == set(LABELS))
        self._kept = {*self.labels, *([PERSON] if masks else [])}
        self._rules = Rules(engine.featuriser.characters.folding)
        self._drops_non_names = drops_non_names
        self._is_bare = lru_cache(4096)(lambda name: is_bare_noun(self._rules.folded(name)))

    def find(self, text: str, today: date | None) -> list[Entity]:
        """Every rule runs, so that no date is found inside a URL where only dates are wanted."""
        if not self._kept:
            return []
        return [entity for entity in self._rules.find(text, today) if entity.label in self._kept]

    def without_non_names(self, text: str, found: list[Entity]) -> list[Entity]:
        if not self._drops_non_names:
            return found
        return [entity for entity in found if not self._names_nothing(text, entity)]

    def _names_nothing(self, text: str, entity: Entity) -> bool:
        name, mask = entity.text, entity.start + 1
        if entity.label == "ORG":
            return len(name) <= _LONGEST_BARE_NOUN and self._is_bare(name)
        if entity.label != PERSON or name[1:] not in ("某", "某某") or entity.score == 1:
            return False
        start = max(mask - _AROUND_A_MASK, 0)
        around = self._rules.folded(text[start : mask + _AROUND_A_MASK])
        return is_a_certain_thing(around, mask - start)
