"""Tell whether some characters belong together, by the words of the shipped lexicon."""

import math
from collections import Counter
from functools import cache

import numpy as np
from safetensors import safe_open

from hanner.features.trie import POINT_BITS
from hanner.runtime.folder import WORDS
from hanner.runtime.shipped import BACKBONE

_LONGEST = 4
_CONTEXT = 5
_FREE = frozenset(
    "的了和与及或在是为对把被将从向给让也都就还又不很而并等有这那我你他她它着过之于以到"
    "中时后前里内上下人说比受各新最年据经由同"
)
"""Characters that are common words by themselves."""
_FREE_COST, _LONE_COST, _PAIR_COST, _LONG_COST = 6, 12, 10, 8
_MARGIN = 4
"""Losing a listed term is worse than a stray match, so the other reading must be clearly better."""


@cache
def ordinary_words() -> frozenset[str]:
    """The lexicon's words of two to four characters, folded. A mere name has a frequency of 0."""
    with safe_open(BACKBONE / WORDS, "numpy") as file:
        edges, ids = file.get_tensor("edges")[:-1], file.get_tensor("words")[:-1]
        is_word = (ids >= 0) & (file.get_tensor("frequencies")[ids] > 0)
    parents, points = np.divmod(edges, 1 << POINT_BITS)
    words: list[str] = []
    first, spellings = 0, np.zeros((1, 0), np.uint32)
    for length in range(1, _LONGEST + 1):
        # Nodes are numbered level by level, and `parents` counts from one.
        level = slice(*parents.searchsorted([first, first + len(spellings)]))
        spellings = np.c_[spellings[parents[level] - first], points[level].astype(np.uint32)]
        words += spellings[is_word[level]].view(f"U{length}").ravel().tolist()
        first = level.start + 1
    return frozenset(words)


@cache
def compounds() -> Counter[str]:
    """How many longer words start or end with each pair. The lexicon has no counts."""
    longer = [word for word in ordinary_words() if len(word) > 2]
    return Counter([word[:2] for word in longer] + [word[-2:] for word in longer])


def commonness(word: str) -> int:
    """How many longer words start or end with one of two characters."""
    return compounds()[word]


def _cost(word: str) -> float:
    if len(word) == 1:
        return _FREE_COST if word in _FREE else _LONE_COST
    return _PAIR_COST - math.log2(1 + compounds().get(word, 0)) if len(word) == 2 else _LONG_COST


def _readings(text: str) -> list[tuple[float, int]]:
    """For each prefix, the cost of its cheapest cut into words, and where its last word starts."""
    words, best = ordinary_words(), [(0.0, 0)]
    for end in range(1, len(text) + 1):
        cheapest = (best[-1][0] + _cost(text[end - 1]), end - 1)
        for start in range(max(end - _LONGEST, 0), end - 1):
            if (word := text[start:end]) in words:
                cheapest = min(cheapest, (best[start][0] + _cost(word), start))
        best.append(cheapest)
    return best


def _is_crossed(text: str, edge: int) -> bool:
    """Whether an ordinary word lies across the place before `text[edge]`."""
    words = ordinary_words()
    return 0 < edge < len(text) and (
        text[edge - 1 : edge + 1] in words
        or text[edge - 1 : edge + 2] in words
        or (edge > 1 and (text[edge - 2 : edge + 1] in words or text[edge - 2 : edge + 2] in words))
    )


def is_inside_a_word(text: str, start: int, end: int) -> bool:
    """Whether a longer ordinary word holds a span of folded text: 高峰 in 晚高峰."""
    words = ordinary_words()
    return any(
        text[left:right] in words
        for left in range(max(end - _LONGEST, 0), start + 1)
        for right in range(end, min(left + _LONGEST, len(text)) + 1)
        if right - left > end - start
    )


def straddles(text: str, start: int, end: int) -> bool:
    """Whether both ends of a span of folded text belong to other words: 中风 in 其中风险.

    A span that lies inside one longer word does not straddle.
    """
    if end - start < 2 or not (_is_crossed(text, end) or text[end - 1] in _FREE):
        return False
    if not (_is_crossed(text, start) or (text[start] in _FREE and _is_crossed(text, end))):
        return False
    first = max(start - _CONTEXT, 0)
    text, start, end = text[first : end + _CONTEXT], start - first, end - first
    best, cuts = _readings(text), [len(text)]
    while cuts[-1]:
        cuts.append(best[cuts[-1]][1])
    for edge, inner, char in ((start, start + 1, text[start]), (end, end - 1, text[end - 1])):
        if edge in cuts and not (inner in cuts and char in _FREE):
            return False
    unbroken = min(
        best[left][0] + _cost(text[left:right]) + _readings(text[right:])[-1][0]
        for left in range(start + 1)
        for right in range(end, len(text) + 1)
        if (left, right) == (start, end) or text[left:right] in ordinary_words()
    )
    return unbroken - best[-1][0] >= _MARGIN
