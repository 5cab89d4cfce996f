"""A network of the backbone's family, checked and laid out for `network.c`."""

from collections.abc import Sequence

import numpy as np

from hanner.features.characters import BOUNDARY, Arrays, Characters
from hanner.features.lexicon import Lexicon
from hanner.features.trie import POINT_BITS, Trie
from hanner.runtime.kernel import library
from hanner.runtime.kernel.library import Batch, Field, Struct, address, checked, indices
from hanner.runtime.kernel.linear import BLOCK, INPUT_STEP, linear_fields, rounded_up

DIRECTIONS = ("rightward", "leftward")
_SETS = 3


def _trie_fields(trie: Trie, words: int) -> list[Field]:
    nodes = len(trie.edges)
    edges = checked("the trie", trie.edges, np.int64, nodes)[:-1]  # the last is a stop mark
    parents = edges >> POINT_BITS
    if np.any(edges[1:] <= edges[:-1]) or np.any(parents < 0) or np.any(parents >= nodes):
        raise ValueError("the trie's edges are out of order")
    return [
        indices("the trie", trie.roots, BOUNDARY + 1, low=-1, end=nodes - 1),
        np.bincount(parents, minlength=nodes).cumsum(dtype=np.int32),
        (edges & (1 << POINT_BITS) - 1).astype(np.int32),
        indices("the trie's words", trie.words, nodes, low=-1, end=words),
    ]


def _lexicon_fields(lexicon: Lexicon, arrays: Arrays) -> list[Field]:
    assert lexicon.rows
    (words, width), own = lexicon.rows.values.shape, arrays["learned.words"]
    learned_ids = np.zeros(words, np.int32)
    learned_ids[indices("learned.words", own, len(own), end=words)] = np.arange(len(own)) + 1
    return [
        *_trie_fields(lexicon.trie, words),
        width,
        checked("the words' rows", lexicon.rows.values, np.int8, words, width),
        checked("the words' scales", lexicon.rows.scales, np.float32, words),
        learned_ids,
        checked("learned.rows", arrays["learned.rows"], np.float32, len(own) + 1, width),
    ]


def _latin_fields(arrays: Arrays, width: int) -> list[Field]:
    if "latin" not in arrays:
        return [0, 0]
    trigrams = max(len(arrays["latin"]) - 1, 1)
    return [trigrams, checked("latin", arrays["latin"], np.float32, 1 + trigrams, width)]


def _fields(arrays: Arrays, characters: Characters, lexicon: Lexicon, tags: int) -> list[Field]:
    if not lexicon.rows:
        raise ValueError("the words have no rows")
    ids, width = len(characters), len(arrays["fusion.bias"])
    sets = rounded_up(_SETS * lexicon.rows.values.shape[1], INPUT_STEP)
    fields = [
        indices("the folding", characters.folding.table, BOUNDARY + 1, end=BOUNDARY + 1),
        indices("the characters", characters.table, BOUNDARY + 1, end=ids),
        checked("characters", arrays["characters"], np.float32, ids, width),
        *_latin_fields(arrays, width),
        *_lexicon_fields(lexicon, arrays),
        *linear_fields(arrays, "fusion", sets, width),
    ]
    cells, layers = list[Field](), 0
    while not layers or f"{layers}.rightward.state.bias" in arrays:
        hidden = len(arrays[f"{layers}.rightward.state.bias"]) // 4
        for direction in DIRECTIONS:
            cells += linear_fields(arrays, f"{layers}.{direction}.input", width, 4 * hidden)
            cells += linear_fields(arrays, f"{layers}.{direction}.state", hidden, 4 * hidden)
        width, layers = 2 * hidden, layers + 1
    head = linear_fields(arrays, "head", width, rounded_up(2 * tags, BLOCK))
    return [*fields, *head, tags, layers, *cells]


class CompiledNetwork:
    """Arrays that do not fit together raise a `ValueError` or a `KeyError`."""

    def __init__(self, arrays: Arrays, characters: Characters, lexicon: Lexicon, tags: int) -> None:
        self.struct = Struct(_fields(arrays, characters, lexicon, tags))
        self._tags, self._kernel = tags, library.kernel()

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """Tag scores (characters, tags) for the texts end to end."""
        batch, kernel, network = Batch([*map(len, texts)]), self._kernel, self.struct.words
        points = "".join(texts).encode("utf-32-le", "surrogatepass")
        scores = np.empty((batch.characters, self._tags), np.float32)
        size = kernel.hanner_network_scratch(network, batch.longest, len(texts))
        scratch = np.empty(size, np.uint8)
        kernel.hanner_network(
            network,
            points,
            batch.bounds,
            len(texts),
            batch.longest,
            address(scores),
            address(scratch),
        )
        return scores
