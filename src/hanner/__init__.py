"""Chinese named-entity recognition."""

import os

from hanner.corpus.document import Entity
from hanner.errors import HannerError
from hanner.tagging.dictionary import Dictionary, DictionaryLike
from hanner.tagging.tagger import Tagger

__all__ = ["Dictionary", "Entity", "HannerError", "Tagger", "load"]


def load(
    model: str | os.PathLike[str],
    *,
    dictionary: DictionaryLike | None = None,
    min_score: float = 0.0,
    threads: int = 1,
) -> Tagger:
    """Open a model folder for tagging. `Tagger` describes the options."""
    return Tagger(model, dictionary=dictionary, min_score=min_score, threads=threads)
