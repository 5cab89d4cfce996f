"""Quantise a network of the backbone's family into the arrays that the kernel runs."""

import numpy as np
import torch
from torch import Tensor, nn

from hanner.features.characters import Arrays
from hanner.features.latin import CAPITAL
from hanner.model.encoders import Recurrent
from hanner.model.network import CrfHead, Network
from hanner.runtime.kernel.linear import BLOCK, INPUT_STEP, padded, quantised, rounded_up
from hanner.runtime.kernel.network import DIRECTIONS

_FAMILY = {
    "ready_rows": True,
    "pooling": "mean",
    "segmentation": False,
    "bigrams": 0,
    "fusion": "concat",
    "bert": "",
    "local": "none",
    "encoder": "lstm",
    "global_attention": 0,
}


def fits_the_kernel(network: Network) -> bool:
    settings, embedders = network.backbone.settings, network.backbone.embedders
    return (
        all(getattr(settings, name) == value for name, value in _FAMILY.items())
        and settings.fused_width > 0
        and [*embedders.widths] == ["C", "L"]
        and not (embedders.lexicon and embedders.lexicon.own)
    )


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().float().numpy()


def _spread(matrix: np.ndarray, axis: int, parts: int) -> np.ndarray:
    """Pad each of the equal parts along an axis, which are an LSTM's gates or directions."""
    pieces = np.split(matrix, parts, axis)
    shape = list(pieces[0].shape)
    shape[axis] = rounded_up(shape[axis], INPUT_STEP)
    return np.concatenate([padded(piece, *shape) for piece in pieces], axis)


def _embedding(network: Network) -> Arrays:
    """A character's share of the fusion is the same wherever it stands, so it becomes a table."""
    embedders, fusion = network.backbone.embedders, network.backbone.fusion
    assert embedders.character and embedders.lexicon and fusion
    output, width, seen = fusion.output[1], embedders.widths["C"], embedders.lexicon.learned
    assert isinstance(output, nn.Linear)
    weights = _array(output.weight)
    tables = {"characters": embedders.character(torch.arange(embedders.character.size))}
    if embedders.letters:
        tables["latin"] = embedders.letters.weight[CAPITAL:]
    fused = {name: _array(rows) @ weights[:, :width].T for name, rows in tables.items()}
    outputs = rounded_up(len(weights), BLOCK)
    words = network.backbone.vocabulary.words if seen else np.empty(0)
    return {
        **{name: padded(t, len(t), outputs).astype(np.float16) for name, t in fused.items()},
        "learned.words": words.astype(np.int32),
        "learned.rows": (_array(seen.weight) if seen else np.zeros((1, width))).astype(np.float16),
        **quantised("fusion", weights[:, width:], _array(output.bias)),
    }


def _cell(name: str, cell: nn.Module, *, is_first: bool) -> Arrays:
    weights = {key: _spread(_array(value), 0, 4) for key, value in cell.named_parameters()}
    inputs = weights["weight_ih_l0"]
    if is_first:
        inputs = padded(inputs, len(inputs), rounded_up(inputs.shape[1], BLOCK))
    return {
        **quantised(
            f"{name}.input", inputs if is_first else _spread(inputs, 1, 2), weights["bias_ih_l0"]
        ),
        **quantised(f"{name}.state", weights["weight_hh_l0"], weights["bias_hh_l0"]),
    }


def _head(head: CrfHead) -> Arrays:
    """Rounding does most harm here, so a second set of outputs gives back what it took."""
    outputs = [depth.output for depth in head.modules() if isinstance(depth, CrfHead)]
    weights = _spread(_array(torch.cat([output.weight for output in outputs])), 1, 2)
    bias = _array(torch.cat([output.bias for output in outputs]))
    first = quantised("head", weights, bias)
    rounded = first["head.weights"] * first["head.scales"][:, None]
    return quantised("head", np.vstack([weights, weights - rounded[: len(weights)]]), bias)


def compiled(network: Network) -> Arrays:
    """The kernel scales its inputs as it runs, so no text is needed to calibrate it."""
    arrays = _embedding(network)
    for depth, layer in enumerate(network.backbone.layers):
        assert isinstance(layer, Recurrent)
        for direction in DIRECTIONS:
            arrays |= _cell(f"{depth}.{direction}", getattr(layer, direction), is_first=not depth)
    return arrays | _head(network.head)
