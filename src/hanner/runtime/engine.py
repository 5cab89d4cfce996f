"""A loaded model: features, network and decoder."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from hanner.features.characters import Arrays, Ints
from hanner.features.featuriser import Featuriser, batches
from hanner.runtime.decoding import Decoder, NestedDecoder, decoder_of
from hanner.runtime.folder import NETWORK, TRANSITIONS, ModelFolder
from hanner.runtime.onnx_session import open_session
from hanner.scheme import tag_count

_ATTENTION_FLOATS = 8_000_000
_BATCH_CHARACTERS = 2048
_BATCH_SCORES = 400_000
"""The decoder holds some 60 bytes for each tag of each character."""
_CALL_COST, _STEP_COST = 60, 2
"""What one more batch costs, in characters: once, and for each step of its longest text."""
_PADDING_SHARE = 0.1
"""Less is left alone: many texts are cut into batches anyway."""


def _of_like_length(order: Ints, lengths: Sequence[int]) -> Iterator[Ints]:
    """Cut `order`, which is by length, wherever the padding has come to cost more than a batch."""
    first = longest = padding = 0
    for position, index in enumerate(order.tolist()):
        padding += (position - first) * (lengths[index] - longest)
        if padding > _CALL_COST + _STEP_COST * longest and (
            padding > _PADDING_SHARE * (position - first) * lengths[index]
        ):
            yield order[first:position]
            first, padding = position, 0
        longest = lengths[index]
    yield order[first:]


@dataclass(frozen=True, kw_only=True)
class Engine:
    labels: list[str]
    featuriser: Featuriser
    emissions: Callable[[Arrays], np.ndarray]
    decoder: Decoder | NestedDecoder
    batch_pairs: int
    rules: tuple[str, ...] = ()
    closes_spaces: bool = False

    @property
    def is_nested(self) -> bool:
        return isinstance(self.decoder, NestedDecoder)

    def batches(self, lengths: Sequence[int]) -> Iterator[Ints]:
        """Places in `lengths`, grouped so that little is padded and memory is bounded."""
        characters = min(_BATCH_CHARACTERS, _BATCH_SCORES // tag_count(len(self.labels)))
        for alike in _of_like_length(np.argsort(lengths, kind="stable"), lengths):
            yield from batches(alike, lengths, characters, self.batch_pairs)

    @classmethod
    def open(cls, path: Path) -> Self:
        folder = ModelFolder.open(path)
        session = open_session(folder.checked(NETWORK))
        names = [item.name for item in session.get_inputs()]
        return cls(
            labels=folder.manifest.labels,
            featuriser=folder.featuriser(),
            emissions=lambda inputs: session.run(None, {name: inputs[name] for name in names})[0],
            decoder=decoder_of(folder.arrays(TRANSITIONS)),
            batch_pairs=batch_pairs(folder.manifest.settings["global_attention"]),
            rules=tuple(folder.manifest.rules),
            closes_spaces=folder.manifest.closes_spaces,
        )


def batch_pairs(global_attention: int) -> int:
    """How many pairs of characters a batch may have. Additive attention keeps a vector for each."""
    return _ATTENTION_FLOATS // max(global_attention, 16)
