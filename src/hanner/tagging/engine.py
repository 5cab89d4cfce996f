"""A loaded model: features, network and decoder."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from hanner.features.characters import Arrays
from hanner.features.featuriser import Featuriser
from hanner.tagging.decoding import Decoder
from hanner.tagging.folder import NETWORK, TRANSITIONS, ModelFolder

_ATTENTION_FLOATS = 8_000_000


@dataclass(frozen=True, kw_only=True)
class Engine:
    labels: list[str]
    featuriser: Featuriser
    emissions: Callable[[Arrays], np.ndarray]
    decoder: Decoder
    batch_pairs: int

    @classmethod
    def open(cls, path: Path) -> Self:
        # ONNX Runtime otherwise reports each session to its makers. It reads this on import.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        folder = ModelFolder.open(path)
        options = onnxruntime.SessionOptions()
        # Threads take whole batches instead: that scales better, and keeps sums in one order.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # Every batch has another shape, so a plan for each would only grow.
        options.enable_mem_pattern = False
        session = onnxruntime.InferenceSession(
            str(folder.checked(NETWORK)),
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # slower than the two steps it joins
        )
        names = [item.name for item in session.get_inputs()]
        return cls(
            labels=folder.manifest.labels,
            featuriser=folder.featuriser(),
            emissions=lambda inputs: session.run(None, {name: inputs[name] for name in names})[0],
            decoder=Decoder(**folder.arrays(TRANSITIONS)),
            batch_pairs=batch_pairs(folder.manifest.settings),
        )


def batch_pairs(settings: dict[str, Any]) -> int:
    """How many pairs of characters a batch may have. Additive attention keeps a vector for each."""
    return _ATTENTION_FLOATS // max(settings["global_attention"], 16)
