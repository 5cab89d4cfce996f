"""Labelled sentences of the kinds that news and Wikipedia seldom have."""

from collections.abc import Sequence

from hanner.document import Document
from pipeline.pretraining.student.names import Names


def variations(patterns: Sequence[Document], characters: int, seed: int) -> list[Document]:
    """About so many characters. `patterns` are real sentences, with all eight labels."""
    names, made, size = Names(patterns, seed), [], 0
    named = [pattern for pattern in patterns if pattern.spans]
    while size < characters:
        is_roll = names.chance.random() < 0.1
        made.append(names.roll() if is_roll else names.copy(names.chance.choice(named)))
        size += len(made[-1].text)
    return made
