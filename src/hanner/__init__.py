"""Chinese named-entity recognition."""

import os
from collections.abc import Iterable

from hanner.document import Entity
from hanner.errors import HannerError
from hanner.rules.today import Day
from hanner.runtime.shipped import GENERAL
from hanner.tagging.dictionary import Dictionary, DictionaryLike
from hanner.tagging.redaction.redactor import Redactor
from hanner.tagging.results import Entities
from hanner.tagging.tagger import Tagger
from hanner.training.api import evaluate, train

__version__ = "0.1.0"
__all__ = [
    "Dictionary",
    "Entities",
    "Entity",
    "HannerError",
    "Redactor",
    "Tagger",
    "evaluate",
    "load",
    "train",
]


def load(
    model: str | os.PathLike[str] = GENERAL,
    *,
    dictionary: DictionaryLike | None = None,
    min_score: float = 0.0,
    threads: int = 1,
    labels: Iterable[str] | None = None,
    join_lines: bool = False,
    agree: bool = True,
    today: Day | None = None,
    rules: Iterable[str] | None = None,
) -> Tagger:
    """Open a model folder, or the ready model, for tagging. `Tagger` describes the options."""
    return Tagger(
        model,
        dictionary=dictionary,
        min_score=min_score,
        threads=threads,
        labels=labels,
        join_lines=join_lines,
        agree=agree,
        today=today,
        rules=rules,
    )
