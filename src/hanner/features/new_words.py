"""Add words to a lexicon with ready rows. A new word's row is guessed from its characters'."""

from collections.abc import Iterable, Sequence

import numpy as np

from hanner.features.characters import BOUNDARY, Characters, code_points
from hanner.features.lexicon import Lexicon, Rows
from hanner.features.trie import Trie

_FITTED_WORDS = 20_000
_RIDGE = 10.0
_CHUNK = 10_000


def occurrences(words: Sequence[str], folded_texts: Sequence[str]) -> np.ndarray:
    """How often each of the distinct `words` occurs."""
    trie, counts = Trie.build(words), np.zeros(len(words), np.int64)
    for start in range(0, len(folded_texts), _CHUNK):
        points = np.append(code_points("\n".join(folded_texts[start : start + _CHUNK])), BOUNDARY)
        counts += np.bincount(trie.match(points).words, minlength=len(words))
    return counts


def _spelling(words: Sequence[str], characters: Characters, rows: np.ndarray) -> np.ndarray:
    """The rows of each word's first and last characters, their mean over the word, and a one."""
    lengths = np.array([len(word) for word in words])
    starts, vectors = lengths.cumsum() - lengths, rows[characters.ids(code_points("".join(words)))]
    means = np.add.reduceat(vectors, starts) / lengths[:, None]
    parts = [vectors[starts], vectors[starts + lengths - 1], means, np.ones((len(words), 1))]
    return np.hstack(parts, dtype=np.float32)


def grown(
    lexicon: Lexicon, words: Iterable[str], characters: Characters, character_rows: np.ndarray
) -> Lexicon:
    """The lexicon with those of the folded `words` that it lacks."""
    known = lexicon.trie.spelled()
    new = sorted({word for word in words if len(word) > 1} - set(known))
    if not new or not lexicon.rows:
        return lexicon
    sample = np.arange(0, len(known), len(known) // _FITTED_WORDS + 1)
    inputs = _spelling([known[index] for index in sample], characters, character_rows)
    ridge = inputs.T @ inputs + _RIDGE * np.eye(inputs.shape[1])
    mapping = np.linalg.solve(ridge, inputs.T @ lexicon.rows[sample])
    added = Rows.quantised(_spelling(new, characters, character_rows) @ mapping)
    return Lexicon(
        Trie.build(known + new),
        np.pad(lexicon.frequencies, (0, len(new)), constant_values=1),
        Rows(
            np.vstack([lexicon.rows.values, added.values]), np.r_[lexicon.rows.scales, added.scales]
        ),
    )
