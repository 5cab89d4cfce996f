"""Viterbi and forward-backward over BIOES tags, for a whole batch at each step."""

from collections.abc import Iterator
from itertools import cycle, pairwise
from typing import NamedTuple

import numpy as np

from hanner.features.characters import Arrays, Ints
from hanner.runtime.moves import DenseMoves, stepper
from hanner.scheme import IMPOSSIBLE, legal_moves

_RESCALES = (False, False, False, True)


class Found(NamedTuple):
    """Entities in order of row and start."""

    rows: Ints
    starts: Ints
    ends: Ints
    labels: Ints
    scores: np.ndarray


class _Posterior(NamedTuple):
    """By step, text and tag. `joint / totals` are the marginals.

    `backward` weighs the rest of the chain from a tag on, and `onward` from just after it.
    """

    joint: np.ndarray
    totals: np.ndarray
    backward: np.ndarray
    onward: np.ndarray


class Decoder:
    def __init__(self, start: np.ndarray, moves: np.ndarray, end: np.ndarray) -> None:
        self._start, self._moves = start, moves
        self._moves_into = np.ascontiguousarray(moves.T)
        self._end = end - moves[:, 0]
        self._padding = np.full(len(start), IMPOSSIBLE, np.float32)
        self._padding[0] = 0
        self._weights = np.exp(moves.astype(np.float64))
        self._steps = stepper(moves)
        self._ones = np.ones(len(start))
        self._opens, _, self._closes = legal_moves(len(start) // 4)
        self._opens[0] = self._closes[0] = False

    def doubts(self, emissions: np.ndarray, lengths: Ints) -> np.ndarray:
        """For each text, the negative log of its best path's probability."""
        _, marginals, conditionals = self._best(emissions, lengths)
        return -np.log(marginals[0]) - np.log(conditionals).sum(axis=0)

    def _best(self, emissions: np.ndarray, lengths: Ints) -> tuple[Ints, np.ndarray, np.ndarray]:
        scores = self._chain(emissions, lengths)
        posterior = self._forward_backward(scores)
        tags = posterior.joint.argmax(axis=2)
        marginals, conditionals = self._along(posterior, tags)
        # Any other path leaves this one somewhere, so it is no likelier than that place's doubt.
        # Most tags are proved best this way, and only the rest need Viterbi.
        doubtful = marginals[0] * conditionals.prod(axis=0) <= 1 - marginals
        if doubtful.any():
            self._settle(tags, scores, doubtful)
            marginals, conditionals = self._along(posterior, tags)
        return tags, marginals, conditionals

    def __call__(self, emissions: np.ndarray, lengths: Ints) -> Found:
        """The entities on the best paths through `emissions` (batch, longest, tags)."""
        tags, marginals, conditionals = self._best(emissions, lengths)
        rows, starts = self._opens[tags.T].nonzero()
        _, lasts = self._closes[tags.T].nonzero()
        # A span's probability is its first tag's, times each later tag's given the one before.
        conditionals[starts, rows] = marginals[starts, rows]
        bounds = (np.array([starts, lasts + 1]) + rows * len(tags)).T.ravel()
        probabilities = np.multiply.reduceat(conditionals.T.ravel(), bounds)[::2]
        return Found(rows, starts, lasts + 1, (tags[starts, rows] - 1) // 4, probabilities)

    def _chain(self, emissions: np.ndarray, lengths: Ints) -> np.ndarray:
        """Scores (longest + 1, batch, tags) in which every text runs on through O tags.

        The move onto the padding stands in for the end score, so no step needs a mask.
        """
        batch, longest, tags = emissions.shape
        scores = np.empty((longest + 1, batch, tags), np.float32)
        scores[:-1] = emissions.transpose(1, 0, 2)
        scores[np.arange(longest + 1)[:, None] >= lengths] = self._padding
        scores[0] += self._start
        scores[lengths - 1, np.arange(batch)] += self._end
        return scores

    def _settle(self, tags: Ints, scores: np.ndarray, doubtful: np.ndarray) -> None:
        """Run Viterbi between the last proved step before the doubts and the first after them."""
        steps, texts = np.flatnonzero(doubtful.any(axis=1)), doubtful.any(axis=0)
        first, last = steps[0], min(steps[-1] + 1, len(tags) - 1)
        stretch = scores[first : last + 1, texts]
        if first:
            stretch[0] += self._moves[tags[first - 1, texts]]
        tags[first : last + 1, texts] = self._viterbi(stretch, tags[last, texts])

    def _viterbi(self, scores: np.ndarray, last_tags: Ints) -> Ints:
        steps, batch, _ = scores.shape
        best = scores.copy(order="C")
        for previous, current in pairwise(best):
            current += self._steps.best_arrivals(previous)
        if batch > 1 or not isinstance(self._steps, DenseMoves):
            tags = np.tile(last_tags, (steps, 1))
            for step in range(steps - 2, -1, -1):
                (best[step] + self._moves_into.take(tags[step + 1], 0)).argmax(1, out=tags[step])
            return tags
        # For one text, working out every back pointer costs less than a call at each step.
        path = [last_tags[0]]
        for pointers in (best[-2::-1] + self._moves_into).argmax(axis=2):
            path.append(pointers[path[-1]])
        return np.array(path[::-1])[:, None]

    def _forward_backward(self, scores: np.ndarray) -> _Posterior:
        steps, batch, size = scores.shape
        # Both directions advance in one product a step, the second over the reversed chain.
        messages = np.empty((steps, batch, 2 * size))
        forward, backward = messages[..., :size], messages[::-1, :, size:]
        flat = scores.reshape(-1, size)  # over a short axis, this is faster than max
        peaks = flat[np.arange(len(flat)), flat.argmax(axis=1)].reshape(steps, batch, 1)
        forward[:] = backward[:] = np.exp(scores - peaks, dtype=np.float64)
        arriving = np.empty_like(messages)
        arriving[0] = 1
        previous, advance, rescale = messages[0], self._steps.advance, self._steps.rescale
        for current, arrived, is_due in zip(messages[1:], arriving[1:], cycle(_RESCALES)):
            current *= advance(previous, arrived)
            if is_due:
                rescale(current)
            previous = current
        onward = arriving[::-1, :, size:]
        joint = forward * onward
        return _Posterior(joint, joint.dot(self._ones), backward, onward)

    def _along(self, posterior: _Posterior, tags: Ints) -> tuple[np.ndarray, np.ndarray]:
        """Each tag's probability: on its own, and given the tag before it."""
        path = (np.arange(len(tags))[:, None], np.arange(tags.shape[1]), tags)
        conditionals = np.ones(tags.shape)
        moves = self._weights[tags[:-1], tags[1:]]
        conditionals[1:] = moves * posterior.backward[path][1:] / posterior.onward[path][:-1]
        return posterior.joint[path] / posterior.totals, conditionals


class NestedDecoder:
    """A decoder for each depth. Their entities may repeat, and are in no order."""

    def __init__(self, decoders: list[Decoder]) -> None:
        self.decoders = decoders

    def _parts(self, emissions: np.ndarray) -> Iterator[tuple[Decoder, np.ndarray]]:
        return zip(self.decoders, np.split(emissions, len(self.decoders), axis=2), strict=True)

    def doubts(self, emissions: np.ndarray, lengths: Ints) -> np.ndarray:
        return np.sum(
            [decoder.doubts(part, lengths) for decoder, part in self._parts(emissions)], 0
        )

    def __call__(self, emissions: np.ndarray, lengths: Ints) -> Found:
        found = (decoder(part, lengths) for decoder, part in self._parts(emissions))
        return Found(*map(np.concatenate, zip(*found, strict=True)))


def decoder_of(arrays: Arrays) -> Decoder | NestedDecoder:
    depths = ["", *map(str, range(1, len(arrays) // 3))]
    decoders = [Decoder(*(arrays[name + d] for name in ("start", "moves", "end"))) for d in depths]
    return NestedDecoder(decoders) if decoders[1:] else decoders[0]
