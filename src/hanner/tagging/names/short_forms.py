"""Give each short form the full name that it stands for, where exactly one in its text fits."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from hanner.document import Entity
from hanner.tagging.names.abbreviations import (
    NICKNAME,
    abbreviates,
    is_common_noun,
    is_nameless,
    is_sibling,
    linked_place_forms,
    place_forms,
)
from hanner.tagging.names.people import personal_forms

Pair = tuple[str, str]
"""A short form and a longer name."""

_FEW = 24
"""Up to so many names are compared pair by pair, and more through an index."""
_COMPARED = 64
"""A short form is compared with so many names at most, which keeps a list of companies linear."""
_SURE = 0.6
"""A full name needs so much probability, over all its mentions."""
_KIN = (
    "(?:[之的其]?(?:[长長次幼独獨][子女]|[儿兒]子|女[儿兒婿]|妻子?|夫人|丈夫|[父母][亲親]|哥哥|弟弟|姐姐|妹妹|[孙孫侄][子女])"
    "|之[子女父母兄弟])"
)
_OWNED = "(?:旗下|下[属屬]|[的之]?(?:全[资資]|控股|[参參]股)?[子孙孫母]公司|的?(?:控股)?股[东東])"
_BETWEEN_TWO = re.compile(
    f"[与與和及、]|以及|收[购購]了?|持有|(?:[与與和及]其?|通[过過]其?)?(?:{_KIN}|{_OWNED}[^，。；]{{0,8}})[、，]?"
)
_AFTER_TWO = re.compile(f"{_KIN}|{_OWNED}")
_IS = re.compile("，?[是系为為]")


def _people(names: Mapping[str, float]) -> Iterator[Pair]:
    for name in names:
        if forms := personal_forms(name):
            # Where a text keeps to someone's first name, the surname alone is a relative's.
            is_familiar = len(forms) > 1 and names.get(forms[0], 0) > 1
            yield from (
                (form, name) for form in forms[: 1 if is_familiar else None] if form in names
            )


def _organisations(names: Mapping[str, str]) -> tuple[list[Pair], list[Pair]]:
    """The pairs that fit, and those that only might. `names` maps each to its folded form."""
    having = defaultdict[str, list[str]](list)
    for name, folded in names.items() if len(names) > _FEW else ():
        for char in set(folded):
            having[char].append(name)
    fitting, possible = list[Pair](), list[Pair]()
    for short, folded in names.items():
        # 某某公司 may stand for 某某集团, so its last two characters need not be in the full name.
        needed = folded.removesuffix("公司").removesuffix("集团") or folded
        needed = needed[-1] if needed == NICKNAME else needed
        others = min((having[char] for char in needed), key=len) if having else names
        for full in others if len(others) <= _COMPARED else ():
            is_possible = needed[0] in (other := names[full]) and len(full) > len(short)
            if not (is_possible and set(needed).issubset(other)):
                continue
            if abbreviates(folded, other):
                (possible if is_common_noun(folded, other) else fitting).append((short, full))
            elif other.endswith(folded) or is_sibling(folded, other):
                possible.append((short, full))
    return fitting, possible


def _told_apart(text: str, mentions: Sequence[Entity], pairs: Collection[Pair]) -> Iterator[Pair]:
    """The pairs that the text speaks of as two: 青禾旗下的青禾纺织有限公司, 贝克之子汤姆·贝克."""
    for first, second in pairwise(mentions):
        is_reversed = len(first.text) > len(second.text)
        pair = (second.text, first.text) if is_reversed else (first.text, second.text)
        if pair in pairs and (
            _BETWEEN_TWO.fullmatch(text, first.end, second.start)
            or (_IS.fullmatch(text, first.end, second.start) and _AFTER_TWO.match(text, second.end))
        ):
            yield pair


def _resolved(fitting: Collection[Pair], possible: Collection[Pair]) -> dict[str, str]:
    fuller, rivals = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for names, pairs in ((fuller, fitting), (rivals, possible)):
        for short, full in pairs:
            names[short].append(full)
    # Longest first, so that 建行 follows 建设银行 to 中国建设银行.
    links: dict[str, str] = {}
    for short in sorted(fuller, key=len, reverse=True):
        if len(fullest := {links.get(name, name) for name in fuller[short] + rivals[short]}) == 1:
            links[short] = fullest.pop()
    return links


def full_names(
    text: str, mentions: Sequence[Entity], defined: Collection[Pair], folding: Mapping[int, int]
) -> dict[str, str]:
    """Maps short forms to full names, among the `mentions` of PER, of LOC or of ORG.

    The pairs that the text has `defined` overrule any guess.
    """
    names: dict[str, float] = {}
    for entity in mentions:
        names[entity.text] = names.get(entity.text, 0) + entity.score
    if mentions[0].label == "ORG":
        pairs, possible = _organisations({name: name.translate(folding) for name in names})
    elif mentions[0].label == "PER":
        pairs, possible = list(_people(names)), []
    else:
        possible = [(form, name) for name in names for form in place_forms(name) if form in names]
        pairs = [(form, name) for form, name in possible if form in linked_place_forms(name)]
    if not (pairs or defined):
        return {}
    stated = {(short, full) for short, full in defined if len(short) < len(full)}
    settled = {short for short, _ in stated}
    guessed = {(s, full) for s, full in pairs if s not in settled and not is_nameless(full)}
    doubted = {pair for pair in guessed if names[pair[1]] < _SURE and mentions[0].label != "LOC"}
    doubted.update(_told_apart(text, mentions, guessed))
    doubted.update(pair for pair in possible if pair[0] not in settled and pair not in guessed)
    return _resolved({p for p in stated if not is_nameless(p[1])} | guessed - doubted, doubted)
