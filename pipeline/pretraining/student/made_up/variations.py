"""Mix altered real sentences with expanded templates, and vary their punctuation."""

import random
import re
from collections.abc import Mapping, Sequence
from functools import partial

from hanner.corpus.pieces import WINDOW
from hanner.document import Document
from hanner.training.augmentation import Part, joined
from pipeline.pretraining.student.made_up.copies import Copies
from pipeline.pretraining.student.made_up.names import Names
from pipeline.pretraining.student.made_up.templates import Templates

_PAUSES = "，。、；：！？"
_RUN = re.compile("[A-Za-z]{2}|[0-9]{2}")
_PUNCTUATIONS: list[Mapping[int, int | None]] = [
    *[{}] * 14,
    *[str.maketrans("", "", _PAUSES + "“”")] * 2,
    *[str.maketrans(_PAUSES, " " * len(_PAUSES))] * 2,
    *[str.maketrans("，；：！？（）“”", ',;:!?()""')] * 2,
]


def _finished(parts: list[Part], punctuation: Mapping[int, int | None]) -> Document:
    parts = [(text if label else text.translate(punctuation), label) for text, label in parts]
    parts = [part for part in parts if part[0]]
    if parts and not parts[-1][1]:
        parts[-1] = (parts[-1][0].rstrip(), None)
    return joined(parts)


def _is_sound(document: Document) -> bool:
    """With its punctuation gone, a name may have run into a Latin word or a number."""
    text = document.text
    edges = (text[edge - 1 : edge + 1] for span in document.spans for edge in span[:2] if edge)
    is_one_line = len(text) <= WINDOW and text.splitlines() == [text] and not text.isspace()
    return is_one_line and not any(map(_RUN.fullmatch, edges))


def variations(patterns: Sequence[Document], characters: int, seed: int) -> list[Document]:
    """About so many characters. `patterns` are real sentences, with all eight labels."""
    chance = random.Random(seed)
    names = Names(patterns, chance)
    templates = Templates(names.slots, chance)
    copies = Copies(patterns, names, templates, chance)
    real = {"swapped": copies.swapped, "lookalike": copies.lookalike, "alone": copies.alone}

    made = []
    for kind, share in templates.shares.items():
        draw = real.get(kind, partial(templates.draw, kind))
        left = characters * share / sum(templates.shares.values())
        while left > 0:
            document = _finished(draw(), chance.choice(_PUNCTUATIONS))
            if _is_sound(document):
                made.append(document)
                left -= len(document.text)
    chance.shuffle(made)
    return made
