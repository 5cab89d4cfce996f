"""New text from labelled text. It carries no labels, since the teacher gives those."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

from hanner.corpus.pieces import training_pieces
from hanner.document import Document

_SWAP = 0.8
_SUBSTITUTE_IN_MENTION = 0.1
_SUBSTITUTE_OUTSIDE = 0.02


def _substituted(text: str, pool: str, share: float, chance: random.Random) -> str:
    return "".join(
        chance.choice(pool) if pool and char.isalpha() and chance.random() < share else char
        for char in text
    )


def augmented(documents: Sequence[Document], copies: int, seed: int) -> Iterator[str]:
    """Each sentence so many times, with mentions of one label swapped and characters replaced."""
    sentences = [piece for document in documents for piece in training_pieces(document)]
    distinct: dict[str, set[str]] = defaultdict(set)
    for sentence in sentences:
        for start, end, label in sentence.spans:
            distinct[label].add(sentence.text[start:end])
    mentions = {label: sorted(found) for label, found in distinct.items()}
    letters = {label: "".join(filter(str.isalpha, "".join(mentions[label]))) for label in mentions}
    any_letter = "".join(char for s in sentences for char in s.text if char.isalpha())

    chance = random.Random(seed)
    for _ in range(copies):
        for sentence in sentences:
            text, parts, position = sentence.text, [], 0
            for start, end, label in sentence.spans:
                swaps = chance.random() < _SWAP
                mention = chance.choice(mentions[label]) if swaps else text[start:end]
                parts += [
                    _substituted(text[position:start], any_letter, _SUBSTITUTE_OUTSIDE, chance),
                    _substituted(mention, letters[label], _SUBSTITUTE_IN_MENTION, chance),
                ]
                position = end
            parts.append(_substituted(text[position:], any_letter, _SUBSTITUTE_OUTSIDE, chance))
            yield "".join(parts)
