"""A loaded model: features, network and decoder."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from hanner.features.characters import Arrays
from hanner.features.featuriser import Featuriser
from hanner.runtime.folder import COMPILED, GRAPH, TRANSITIONS, ModelFolder
from hanner.runtime.kernel.decoder import Constraint, Decoder, Found
from hanner.runtime.kernel.network import CompiledNetwork
from hanner.runtime.onnx_session import open_session
from hanner.runtime.padded import PaddedNetwork, batch_pairs
from hanner.scheme import ruling_out

_BATCH_CHARACTERS = 4096
_BATCH_SCORES = 1 << 20

Emissions = Callable[[Sequence[str]], np.ndarray]
"""From texts to tag scores (characters, depths × tags), with the texts end to end."""


@dataclass(frozen=True, kw_only=True)
class Engine:
    """Its methods take texts that are short enough for the network, and not empty."""

    labels: list[str]
    featuriser: Featuriser
    emissions: Emissions
    decoder: Decoder
    rules: tuple[str, ...] = ()
    closes_spaces: bool = False

    @property
    def is_nested(self) -> bool:
        return len(self.decoder.crfs) > 1

    def batches(self, lengths: Sequence[int]) -> Iterator[list[int]]:
        """Places in `lengths`, with texts of like length together and memory bounded."""
        limit = min(_BATCH_CHARACTERS, _BATCH_SCORES // self.decoder.width)
        batch, size = list[int](), 0
        for place in sorted(range(len(lengths)), key=lengths.__getitem__):
            if batch and size + lengths[place] > limit:
                yield batch
                batch, size = [], 0
            batch.append(place)
            size += lengths[place]
        if batch:
            yield batch

    def find(
        self,
        texts: Sequence[str],
        constraints: Sequence[Constraint] = (),
        floor: float | None = None,
    ) -> Found:
        """The entities of one batch and, given a floor, the other spans that are so likely."""
        return self.decoder(self.emissions(texts), [*map(len, texts)], constraints, floor)

    def doubts(self, texts: Sequence[str]) -> np.ndarray:
        """For each text of one batch, the negative log of its best path's probability."""
        return self.decoder.doubts(self.emissions(texts), [*map(len, texts)])

    def without(self, labels: Collection[str]) -> Self:
        """An engine that may not give these labels, and so gives its next best reading."""
        costs = np.tile(ruling_out(labels, self.labels), len(self.decoder.crfs))
        return replace(self, emissions=lambda texts: self.emissions(texts) + costs)

    @classmethod
    def open(cls, path: Path) -> Self:
        folder = ModelFolder.open(path)
        manifest = folder.manifest
        with folder.reporting_damage():
            decoder = Decoder(folder.arrays(TRANSITIONS), len(manifest.labels))
            featuriser = folder.featuriser()
            run = _compiled if COMPILED in manifest.checksums else _graph
            return cls(
                labels=manifest.labels,
                featuriser=featuriser,
                emissions=run(folder, featuriser, decoder.width),
                decoder=decoder,
                rules=tuple(manifest.rules),
                closes_spaces=manifest.closes_spaces,
            )


def _compiled(folder: ModelFolder, featuriser: Featuriser, width: int) -> Emissions:
    if not featuriser.lexicon:
        raise ValueError("its network needs a lexicon")
    arrays = folder.arrays(COMPILED)
    return CompiledNetwork(arrays, featuriser.characters, featuriser.lexicon, width)


def _graph(folder: ModelFolder, featuriser: Featuriser, width: int) -> Emissions:
    session = open_session(folder.checked(GRAPH))
    names = [item.name for item in session.get_inputs()]

    def run(inputs: Arrays) -> np.ndarray:
        return session.run(None, {name: inputs[name] for name in names})[0]

    pairs = batch_pairs(folder.manifest.settings["global_attention"])
    network = PaddedNetwork(featuriser, run, width, pairs)

    def emissions(texts: Sequence[str]) -> np.ndarray:
        # A graph shows only as it runs whether it fits the folder's other files.
        with folder.reporting_damage():
            return network(texts)

    return emissions
