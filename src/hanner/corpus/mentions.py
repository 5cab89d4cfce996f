"""Place mentions that come without offsets, as language models write them."""

import re
from collections.abc import Sequence

from hanner.corpus.offsets import Mention
from hanner.corpus.options import Notes


def _occurrences(mention: str, text: str) -> list[tuple[int, int]]:
    """None lies inside a longer Latin word or number."""
    pattern = re.escape(mention)
    for kind in ("[A-Za-z]", "[0-9]"):
        pattern = f"(?<!{kind})" * bool(re.match(kind, mention)) + pattern
        pattern += f"(?!{kind})" * bool(re.match(kind, mention[-1]))
    return [found.span() for found in re.finditer(pattern, text)]


def placed(text: str, mentions: Sequence[Mention], notes: Notes) -> list[Mention]:
    """Every occurrence, longest first. One found only inside others is nested there."""
    taken, found = bytearray(len(text)), []
    labels = {mention.text.strip(): mention.label for mention in reversed(mentions)}
    if rivals := {m.text.strip() for m in mentions if m.label != labels[m.text.strip()]}:
        notes.repairs["mentions with several labels, of which the first was kept"] += len(rivals)
    for mention in sorted(filter(None, reversed(labels)), key=len, reverse=True):
        if not (places := _occurrences(mention, text)):
            notes.repairs["mentions left out because they are not in their text"] += 1
        free = [(start, end) for start, end in places if not any(taken[start:end])]
        for start, end in free or places:
            found.append(Mention(start, end, labels[mention], mention))
        for start, end in free:
            taken[start:end] = b"\1" * (end - start)
    return found
