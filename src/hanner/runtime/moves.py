"""One step of the CRF's recursions, for a whole batch.

Most BIOES moves are illegal. Those left go from any tag that closes an entity to any that opens
one, or stay within a label. With many labels, using that beats a product with the whole matrix.
"""

import numpy as np

from hanner.scheme import BEGIN, END, INSIDE, legal_moves

_FEW_TAGS = 41


class DenseMoves:
    def __init__(self, moves: np.ndarray) -> None:
        weights = np.exp(moves.astype(np.float64))
        nothing = np.zeros_like(weights)
        self._moves = moves[:, None]
        self._both_ways = np.block([[weights, nothing], [nothing, weights.T]])
        self._sum_each_way = np.block([[nothing + 1, nothing], [nothing, nothing + 1]])

    def advance(self, messages: np.ndarray, out: np.ndarray) -> np.ndarray:
        """`messages` are (batch, 2 × tags): the forward ones, and then the backward ones."""
        return messages.dot(self._both_ways, out)

    def rescale(self, messages: np.ndarray) -> None:
        messages /= messages.dot(self._sum_each_way)

    def best_arrivals(self, best: np.ndarray) -> np.ndarray:
        return np.maximum.reduce(best.T[..., None] + self._moves)


class _OneWay:
    """Backwards, the moves have the same shape, with B and E exchanged."""

    def __init__(
        self, moves: np.ndarray, sources: np.ndarray, targets: np.ndarray, first: int
    ) -> None:
        self.sources, self.targets = np.flatnonzero(sources), np.flatnonzero(targets)
        self.between = moves[np.ix_(self.sources, self.targets)]
        self.first, self.inside = slice(first, None, 4), slice(INSIDE, None, 4)
        # Each later tag of a label, with the moves to it from the label's first and inside tags.
        self.within = [
            (
                tag,
                moves[self.first, tag].diagonal().copy(),
                moves[self.inside, tag].diagonal().copy(),
            )
            for tag in (self.inside, slice(BEGIN + END - first, None, 4))
        ]

    def weigh(self, messages: np.ndarray, out: np.ndarray) -> None:
        out[:, self.targets] = messages.take(self.sources, axis=1) @ self.between
        first, inside = messages[:, self.first], messages[:, self.inside]
        for tag, from_first, from_inside in self.within:
            np.add(first * from_first, inside * from_inside, out=out[:, tag])


class SparseMoves:
    def __init__(self, moves: np.ndarray) -> None:
        self._size = len(moves)
        opens, _, closes = legal_moves(self._size // 4)
        weights = np.exp(moves.astype(np.float64))
        self._forward = _OneWay(weights, closes, opens, BEGIN)
        self._backward = _OneWay(weights.T, opens, closes, END)
        self._scores = _OneWay(moves, closes, opens, BEGIN)
        between = self._scores.between
        # The most that one closing tag can gain on another, whichever tag comes next.
        self._gains = np.stack([(between - row).max(axis=1) for row in between])

    def advance(self, messages: np.ndarray, out: np.ndarray) -> np.ndarray:
        self._forward.weigh(messages[:, : self._size], out[:, : self._size])
        self._backward.weigh(messages[:, self._size :], out[:, self._size :])
        return out

    def rescale(self, messages: np.ndarray) -> None:
        halves = messages.reshape(-1, self._size)
        halves /= halves.sum(axis=1, keepdims=True)

    def best_arrivals(self, best: np.ndarray) -> np.ndarray:
        way, arrivals = self._scores, np.empty_like(best)
        closing = best.take(way.sources, axis=1)
        # Only the few tags that could overtake the leader need their moves tried.
        reach = closing + self._gains[closing.argmax(axis=1)]
        rows, rivals = (reach >= closing.max(axis=1, keepdims=True)).nonzero()
        tried = way.between[rivals] + closing[rows, rivals, None]
        arrivals[:, way.targets] = np.maximum.reduceat(tried, rows.searchsorted(range(len(best))))
        first, inside = best[:, way.first], best[:, way.inside]
        for tag, from_first, from_inside in way.within:
            np.maximum(first + from_first, inside + from_inside, out=arrivals[:, tag])
        return arrivals


def stepper(moves: np.ndarray) -> DenseMoves | SparseMoves:
    return DenseMoves(moves) if len(moves) <= _FEW_TAGS else SparseMoves(moves)
