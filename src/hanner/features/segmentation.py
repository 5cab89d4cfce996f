"""Each character's place in its word, as a segmenter sees it."""

import logging
import warnings
from functools import cache
from typing import Any

from hanner.errors import needs


@cache
def _segmenter() -> Any:
    with needs("can"), warnings.catch_warnings(action="ignore"):
        import jieba
    jieba.setLogLevel(logging.WARNING)
    segmenter = jieba.Tokenizer()  # our own, so that words added to jieba's default stay out
    segmenter.initialize()
    return segmenter


def segment(text: str) -> list[int]:
    """B, M, E and S as 0 to 3."""
    places: list[int] = []
    for word in _segmenter().cut(text):
        places += [3] if len(word) == 1 else [0, *[1] * (len(word) - 2), 2]
    return places
