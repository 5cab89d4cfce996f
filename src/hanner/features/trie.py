"""A trie in two arrays, matched at every position of a text at once."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from hanner.features.characters import BOUNDARY, Arrays, Ints, code_points

POINT_BITS = 21


class Matches(NamedTuple):
    starts: Ints
    lengths: Ints
    words: Ints

    def select(self, index: np.ndarray) -> "Matches":
        return Matches(self.starts[index], self.lengths[index], self.words[index])

    def leftmost_longest(self) -> "Matches":
        """The matches that forward maximum matching takes."""
        ordered = self.select(np.lexsort((-self.lengths, self.starts)))
        following = np.append(ordered.starts.searchsorted(ordered.starts + ordered.lengths), -1)
        # Walk from the first match to the one after it, doubling the stride each round.
        taken = np.zeros(1, np.int64)
        count = len(ordered.starts)
        following[-1] = count
        while taken[-1] < count:
            taken = np.concatenate([taken, following[taken]])
            following = following[following]
        return ordered.select(taken[taken < count])

    def characters(self) -> tuple[Ints, Ints]:
        """For every character of every match: which match, and how far into it."""
        match = np.arange(len(self.lengths)).repeat(self.lengths)
        return match, np.arange(len(match)) - (self.lengths.cumsum() - self.lengths)[match]


class Trie:
    """Node i is reached by `edges[i]`, which packs its parent plus one and a code point.

    Nodes are numbered level by level, so `edges` is sorted and a step is a binary search.
    `words[i]` is the index of the word that ends at node i, or -1.
    """

    def __init__(self, edges: Ints, words: np.ndarray) -> None:
        self.edges, self.words = edges, words
        first_level = edges[: edges.searchsorted(1 << POINT_BITS)]
        self.roots = np.full(BOUNDARY + 1, -1, np.int32)
        self.roots[first_level] = np.arange(len(first_level))

    @classmethod
    def build(cls, words: Sequence[str]) -> Self:
        """`words` must be distinct and not empty."""
        lengths = np.array([len(word) for word in words], np.int64)
        points, offsets = code_points("".join(words)), lengths.cumsum() - lengths
        active, nodes = np.arange(len(words)), np.full(len(words), -1)
        edges, values = [], []
        size = 0
        for depth in range(lengths.max(initial=0)):
            keys = (nodes + 1) << POINT_BITS | points[offsets[active] + depth]
            level, index = np.unique(keys, return_inverse=True)
            ended = lengths[active] == depth + 1
            edges.append(level)
            values.append(np.full(len(level), -1, np.int32))
            values[-1][index[ended]] = active[ended]
            active, nodes = active[~ended], index[~ended] + size
            size += len(level)
        # A last edge above every key keeps each search in bounds.
        edges.append(np.array([np.iinfo(np.int64).max]))
        return cls(np.concatenate(edges), np.concatenate([*values, np.full(1, -1, np.int32)]))

    def match(self, points: Ints) -> Matches:
        """Every occurrence of every word, shorter words first. `points` must end in BOUNDARY."""
        starts, nodes = np.arange(len(points)), self.roots[points].astype(np.int64)
        found = (nodes >= 0).nonzero()[0]
        all_starts, all_nodes = [starts[:0]], [nodes[:0]]
        while len(found):
            starts, nodes = starts[found], nodes[found]
            keys = (nodes + 1) << POINT_BITS | points[len(all_starts) :][starts]
            all_starts.append(starts)
            all_nodes.append(nodes)
            nodes = self.edges.searchsorted(keys)
            found = (self.edges[nodes] == keys).nonzero()[0]
        lengths = np.arange(len(all_starts)).repeat([len(level) for level in all_starts])
        words = self.words[np.concatenate(all_nodes)].astype(np.int64)
        return Matches(np.concatenate(all_starts), lengths, words).select((words >= 0).nonzero()[0])

    def spelled(self) -> list[str]:
        """Every word, by its index."""
        prefixes = [""]
        for edge in self.edges[:-1].tolist():
            prefixes.append(prefixes[edge >> POINT_BITS] + chr(edge & (1 << POINT_BITS) - 1))
        nodes = np.flatnonzero(self.words >= 0)
        return [prefixes[node + 1] for node in nodes[self.words[nodes].argsort()].tolist()]

    def to_arrays(self) -> Arrays:
        return {"edges": self.edges, "words": self.words}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(arrays["edges"], arrays["words"])
