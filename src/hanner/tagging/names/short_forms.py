"""Give each short form the full name that it stands for, where exactly one in its text fits."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from hanner.tagging.names.abbreviations import abbreviates, is_nameless, place_forms
from hanner.tagging.names.people import personal_forms

_FEW = 24
"""Up to so many names are compared pair by pair, and more through an index."""
_COMPARED = 64
"""A short form is compared with so many names at most, which keeps a list of companies linear."""


def _people(names: Mapping[str, int]) -> list[tuple[str, str]]:
    pairs = []
    for name in names:
        forms = personal_forms(name)
        # Where a text keeps to someone's first name, the surname alone is a relative's.
        is_familiar = len(forms) > 1 and names.get(forms[0], 0) > 1
        pairs += [(form, name) for form in (forms[:1] if is_familiar else forms) if form in names]
    return pairs


def _organisations(names: Mapping[str, str]) -> list[tuple[str, str]]:
    """`names` maps each to its folded form."""
    having = defaultdict[str, list[str]](list)
    for name, folded in names.items() if len(names) > _FEW else ():
        for char in set(folded):
            having[char].append(name)
    pairs = []
    for short, folded in names.items():
        # 某某公司 may stand for 某某集团, so its last two characters need not be in the full name.
        needed = folded.removesuffix("公司").removesuffix("集团") or folded
        others = min((having[char] for char in needed), key=len) if having else names
        for full in others if len(others) <= _COMPARED else ():
            is_possible = needed[0] in (other := names[full]) and len(full) > len(short)
            if is_possible and set(needed).issubset(other) and abbreviates(folded, other):
                pairs.append((short, full))
    return pairs


def full_names(
    names: Mapping[str, int],
    kind: str,
    defined: Collection[tuple[str, str]],
    folding: Mapping[int, int],
) -> dict[str, str]:
    """Maps short forms to full names, among the counted `names` of one `kind`.

    That is PER, LOC or ORG. The pairs that the text has `defined` overrule any guess.
    """
    if kind == "ORG":
        pairs = _organisations({name: name.translate(folding) for name in names})
    elif kind == "PER":
        pairs = _people(names)
    else:
        pairs = [(form, name) for name in names for form in place_forms(name) if form in names]
    if not (pairs or defined):
        return {}
    guessed, stated = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for fuller, found in ((guessed, pairs), (stated, defined)):
        for short, full in found:
            if short != full and not is_nameless(full):
                fuller[short].add(full)
    guessed |= stated
    # Longest first, so that 建行 follows 建设银行 to 中国建设银行.
    links: dict[str, str] = {}
    for short in sorted(guessed, key=len, reverse=True):
        if len(fullest := {links.get(full, full) for full in guessed[short]}) == 1:
            links[short] = fullest.pop()
    return {short: full for short, full in links.items() if short != full}
