"""Rolls of names, which news prints without punctuation and corpora have too few of."""

import random
from collections.abc import Sequence
from itertools import accumulate, pairwise

from hanner.document import Document, Span
from hanner.errors import HannerError

_LABEL = "PER"
_SHORTEST, _LONGEST = 4, 30


def name_lists(documents: Sequence[Document], count: int, seed: int) -> list[Document]:
    """Made of the documents' names of two or three characters, as Chinese names are."""
    mentions = (d.text[s:e] for d in documents for s, e, label in d.spans if label == _LABEL)
    names = sorted({name for name in mentions if len(name) in (2, 3)})
    if count and not names:
        raise HannerError(f"name_lists needs names with the label {_LABEL}")
    chance, lists = random.Random(seed), []
    for _ in range(count):
        chosen = chance.choices(names, k=chance.randint(_SHORTEST, _LONGEST))
        bounds = pairwise(accumulate(map(len, chosen), initial=0))
        lists.append(Document("".join(chosen), tuple(Span(*pair, _LABEL) for pair in bounds)))
    return lists
