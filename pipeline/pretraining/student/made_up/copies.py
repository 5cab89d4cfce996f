"""Real sentences with other names, and real sentences whose plain words look like names."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from hanner.document import Document
from hanner.training.augmentation import Part, parts_of
from pipeline.pretraining.student.made_up.names import Names
from pipeline.pretraining.student.made_up.templates import Templates

_SWAPS = {"PER": 0.9, "ORG": 0.75, "LOC": 0.6}
_OTHER_SWAPS = 0.4
_SHAPES = [
    ("PER", r".{1,2}[某*×xX].{0,2}", "masked"),
    ("PER", r"[A-Z][a-z]+( [A-Z][a-z]+)+", "latin_person"),
    ("PER", r"[一-鿿]+·[一-鿿·]+", "dotted"),
    ("ORG", r".{4,}(有限|责任)公司", "company"),
    ("ORG", r".{2,4}(公司|集团)", "short_company"),
    ("ORG", r".+[县区市]人民法院", "court"),
    ("ORG", r".{2,}[市县区].+局", "bureau"),
    ("ORG", r".{2,}(大学|学院)", "university"),
    ("ORG", r".{2,}(中学|小学|幼儿园)", "school"),
    ("ORG", r".{2,}(医院|卫生院)", "clinic"),
    ("ORG", r".+[支分]行", "bank_branch"),
    ("ORG", r"[A-Z][a-z]+( ?[A-Z][a-z]+)*", "latin_company"),
    ("ORG", r"..(科技|股份|资本|汽车|电子|控股|生物|能源|药业|电器|地产)", "firm"),
    ("LOC", r".{2,3}省", "province"),
    ("LOC", r".{2,3}市", "city"),
    ("LOC", r".{2,4}(小区|花园|苑)", "estate"),
    ("LOC", r".{2,3}县", "county"),
    ("LOC", r".{2,4}(镇|乡|街道)", "township"),
    ("LOC", r".{2,3}村", "village"),
    ("LOC", r".{1,3}[^铁公](路|大道|大街)", "road"),
    ("WORK", r".{2,8}", "real_work"),
    ("PRODUCT", r".*[A-Za-z].*[0-9].*", "real_product"),
]
"""A mention of this label and shape is replaced from this rule or slot."""
_LISTS = {
    "PER": {"foreign": "foreign"},
    "ORG": {"listed_company": "firm", "any_brand": "firm"},
    "LOC": {name: name for name in ("short_province", "short_city", "short_county", "country")},
}
"""Failing that, a mention on one of these lists is replaced from the rule or slot beside it."""


class Copies:
    def __init__(
        self,
        patterns: Sequence[Document],
        names: Names,
        templates: Templates,
        chance: random.Random,
    ) -> None:
        self._templates, self._chance = templates, chance
        self._named = [pattern for pattern in patterns if pattern.spans]
        self._surnames = set(names.pools["listed_surname"])
        self._listed = {
            (name, label): rule
            for label, lists in _LISTS.items()
            for pool, rule in lists.items()
            for name in names.pools[pool]
        }
        self._by_ending: dict[Part, list[str]] = defaultdict(list)
        for mention, label in names.mentions:
            self._by_ending[_ending(mention), label].append(mention)
        self._mentions = [part for part, n in names.mentions.items() if n > 1 and len(part[0]) > 2]

        pools = names.pools
        twins = {*pools["word_name"], *templates.words["word_brand"]}
        short = {*pools["listed_person"], *pools["short_city"], *pools["short_county"]}
        uses: dict[str, list[Document]] = defaultdict(list)
        for pattern in patterns:
            for text, kind in parts_of(pattern):
                for word in () if kind else _lookalikes(text, twins, short, names.words):
                    uses[word].append(pattern)
        self._uses = list(uses.values())

    def swapped(self) -> list[Part]:
        """A name that comes twice is changed in the same way both times."""
        document = self._chance.choice(self._named)
        parts = [part for part in parts_of(document) if part[0]]
        # What follows a place lies in it, and another organisation's name might have to take it in.
        others = {
            part: part[0]
            for pair in pairwise(parts)
            if pair[0][1] == "LOC" and pair[1][1] in ("LOC", "ORG")
            for part in pair
        }
        for text, label in parts:
            if label and (text, label) not in others:
                others[text, label] = self._other(text, label)
        return [(others.get(part, part[0]), part[1]) for part in parts]

    def lookalike(self) -> list[Part]:
        """Every word that looks like a name is as likely, however many sentences have it."""
        return list(parts_of(self._chance.choice(self._chance.choice(self._uses))))

    def alone(self) -> list[Part]:
        return [self._chance.choice(self._mentions)]

    def _other(self, mention: str, label: str) -> str:
        # A single character is a surname or an abbreviation, which a whole name cannot stand for.
        if len(mention) == 1 or self._chance.random() > _SWAPS.get(label, _OTHER_SWAPS):
            return mention
        shapes = (r for kind, shape, r in _SHAPES if kind == label and re.fullmatch(shape, mention))
        if rule := next(shapes, self._listed.get((mention, label))):
            return self._templates.text(rule)
        if label == "PER" and len(mention) < 4 and mention[0] in self._surnames:
            return self._templates.text("any_person")
        return self._chance.choice(self._by_ending[_ending(mention), label])


def _ending(mention: str) -> str:
    """Two Chinese characters at the end tell a name's sort. Two Latin letters do not."""
    return mention if mention[-1].isascii() else mention[-2:]


def _lookalikes(text: str, twins: set[str], names: set[str], words: set[str]) -> Iterator[str]:
    """Words that are also used as names, and names spelt by chance across two words."""
    for start in range(len(text) - 1):
        pair = text[start : start + 2]
        if pair in twins:
            yield pair
        for name in (pair, text[start : start + 3]):
            if name in names:
                cuts = range(max(start + 1, 2), start + len(name))
                if any(text[c - 2 : c] in words and text[c : c + 2] in words for c in cuts):
                    yield name
