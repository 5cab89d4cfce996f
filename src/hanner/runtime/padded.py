"""Run a network that wants its texts padded to one length, as ONNX Runtime and torch do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from hanner.features.characters import Arrays
from hanner.features.featuriser import Featuriser, batches

_ATTENTION_FLOATS = 8_000_000
_PADDED_CHARACTERS = 2048


def batch_pairs(global_attention: int) -> int:
    """How many pairs of characters a batch may have. Additive attention keeps a vector for each."""
    return _ATTENTION_FLOATS // max(global_attention, 16)


@dataclass(frozen=True)
class PaddedNetwork:
    featuriser: Featuriser
    run: Callable[[Arrays], np.ndarray]
    """From the featuriser's arrays to scores (batch, longest, width)."""
    width: int
    pairs: int

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        lengths, parts = [*map(len, texts)], [np.empty((0, self.width), np.float32)]
        for batch in batches(np.arange(len(texts)), lengths, _PADDED_CHARACTERS, self.pairs):
            inputs = self.featuriser([texts[index] for index in batch])
            scores = self.run(inputs)
            parts.append(scores[np.arange(scores.shape[1]) < inputs["lengths"][:, None]])
        joined = np.concatenate(parts)
        if not np.isfinite(joined).all():
            raise ValueError("the network gives scores that are not numbers")
        return joined
