"""Linear layers as the kernel has them: int8 weights, with a scale for each output."""

import numpy as np

from hanner.features.characters import Arrays
from hanner.runtime.kernel.library import Field, address, checked

INPUT_STEP, BLOCK = 16, 64
"""Inputs and outputs come in multiples of these."""
_MOST_INPUTS = 1 << 14
_LANE_LIMIT = 128
"""AVX2 sums eight products in 16 bits, so their weights of one sign may sum to no more."""
_ROUNDING = 4
"""What rounding can add to such a sum."""


def rounded_up(size: int, step: int) -> int:
    return size + -size % step


def padded(array: np.ndarray, *shape: int) -> np.ndarray:
    return np.pad(array, [(0, new - old) for old, new in zip(array.shape, shape, strict=True)])


def _heaviest_lane(weights: np.ndarray) -> np.ndarray:
    """For each output. Of every 16 inputs, one lane takes the first two of each four."""
    by_lane = weights.reshape(len(weights), -1, 4, 2, 2).astype(np.float32)
    sums = [np.einsum("ogqlp->ogl", np.maximum(side, 0)) for side in (by_lane, -by_lane)]
    return np.maximum(*sums).max(axis=(1, 2))


def quantised(name: str, weights: np.ndarray, bias: np.ndarray) -> Arrays:
    """The arrays of a layer with `weights` (outputs, inputs), which are padded with zeros."""
    outputs, inputs = rounded_up(len(weights), BLOCK), rounded_up(weights.shape[1], INPUT_STEP)
    weights = padded(weights, outputs, inputs)
    scales = np.maximum(_heaviest_lane(weights), 1e-6) / (_LANE_LIMIT - _ROUNDING)
    return {
        f"{name}.weights": np.rint(weights / scales[:, None]).astype(np.int8),
        f"{name}.scales": scales.astype(np.float32),
        f"{name}.bias": padded(bias, outputs).astype(np.float32),
    }


def _packed(weights: np.ndarray) -> np.ndarray:
    """In the order in which `tile.h` reads them, from the start of a cache line."""
    room = np.empty(weights.size + 64, np.int8)
    packed = room[-address(room) % 64 :][: weights.size]
    packed[:] = weights.reshape(len(weights) // BLOCK, BLOCK, -1, 4).swapaxes(1, 2).ravel()
    return packed


def linear_fields(arrays: Arrays, name: str, inputs: int, outputs: int) -> list[Field]:
    """A checked `Linear`."""
    if not 0 < inputs <= _MOST_INPUTS or inputs % INPUT_STEP or not outputs or outputs % BLOCK:
        raise ValueError(f"{name} cannot take {inputs} inputs to {outputs} outputs")
    weights = checked(f"{name}.weights", arrays[f"{name}.weights"], np.int8, outputs, inputs)
    if _heaviest_lane(weights).max() > _LANE_LIMIT:
        raise ValueError(f"{name}.weights would overflow")
    scales, bias = (
        checked(key, arrays[key], np.float32, outputs) for key in (f"{name}.scales", f"{name}.bias")
    )
    return [inputs, outputs, _packed(weights), weights.sum(axis=1, dtype=np.int32), scales, bias]
