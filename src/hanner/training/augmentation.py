"""New labelled text from old: other mentions, misspellings, and lists of names."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from hanner.corpus.nesting import flattened
from hanner.corpus.pieces import training_pieces
from hanner.document import Document, Span
from hanner.errors import HannerError

Part = tuple[str, str | None]
"""A mention and its label, or the text between two and None."""

_SWAP = 0.8
_MISSPELT_IN_MENTION, _MISSPELT_OUTSIDE = 0.1, 0.02


def parts_of(document: Document) -> Iterator[Part]:
    position = 0
    for start, end, label in flattened(document).spans:
        yield from [(document.text[position:start], None), (document.text[start:end], label)]
        position = end
    yield document.text[position:], None


def joined(parts: Iterable[Part]) -> Document:
    text, spans = "", []
    for part, label in parts:
        if label:
            spans.append(Span(len(text), len(text) + len(part), label))
        text += part
    return Document(text, tuple(spans))


def listed(mentions: Iterable[str], label: str, separator: str = "") -> list[Part]:
    between: Part = (separator, None)
    return [part for mention in mentions for part in (between, (mention, label))][1:]


class Augmenter:
    """Draws on the mentions of `documents`. For other names, override `swapped`."""

    def __init__(self, documents: Iterable[Document], seed: int) -> None:
        self.chance = random.Random(seed)
        found: dict[str | None, list[str]] = defaultdict(list)
        for text, label in (part for document in documents for part in parts_of(document)):
            found[label].append(text)
        self.mentions = {label: sorted(set(texts)) for label, texts in found.items() if label}
        self._letters = {
            label: "".join(filter(str.isalpha, "".join(self.mentions[label] if label else texts)))
            for label, texts in found.items()
        }

    def swapped(self, mention: str, label: str) -> list[Part]:
        swaps = self.chance.random() < _SWAP
        return [(self.chance.choice(self.mentions[label]) if swaps else mention, label)]

    def varied(self, document: Document) -> Document:
        """With other mentions."""
        parts: list[Part] = []
        for text, label in parts_of(document):
            parts += self.swapped(text, label) if label else [(text, None)]
        return joined(parts)

    def misspelt(self, document: Document) -> str:
        """With a few letters replaced. That may change what it means, so its labels are gone."""
        letters = []
        for text, label in parts_of(document):
            pool, share = self._letters[label], _MISSPELT_IN_MENTION if label else _MISSPELT_OUTSIDE
            for char in text:
                is_replaced = char.isalpha() and self.chance.random() < share
                letters.append(self.chance.choice(pool) if is_replaced else char)
        return "".join(letters)


def altered_copies(documents: Sequence[Document], copies: int, seed: int) -> list[str]:
    """Each sentence so many times, varied and misspelt, for a teacher to label."""
    sentences = [piece for document in documents for piece in training_pieces(document)]
    augmenter = Augmenter(sentences, seed)
    return [augmenter.misspelt(augmenter.varied(sentence)) for sentence in sentences * copies]


def name_lists(documents: Sequence[Document], count: int, seed: int) -> list[Document]:
    """The documents' names of two or three characters, unpunctuated, as news prints them."""
    if not count:
        return []
    augmenter = Augmenter(documents, seed)
    names = [name for name in augmenter.mentions.get("PER", ()) if len(name) in (2, 3)]
    if not names:
        raise HannerError("name_lists needs names with the label PER")
    draw = augmenter.chance
    return [joined(listed(draw.choices(names, k=draw.randint(4, 30)), "PER")) for _ in range(count)]
