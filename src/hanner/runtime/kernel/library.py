"""Load the kernel that suits this processor, and lay out what it is given."""

import ctypes
import os
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy._core._multiarray_umath import __cpu_features__  # type: ignore[import-not-found]

from hanner.errors import HannerError, unknown
from hanner.runtime.kernel.build import FASTEST_FIRST, PACKAGE, InstructionSet, library_name

Field: TypeAlias = int | np.ndarray
"""A size, or an array that stands for its address."""

_LARGEST = 10_000
"""With no number larger in a model, none of the kernel's floats can overflow."""


def supported() -> dict[str, InstructionSet]:
    """Fastest first."""
    return {s.name: s for s in FASTEST_FIRST if all(map(__cpu_features__.get, s.features))}


def instruction_set() -> InstructionSet:
    """The fastest, unless `HANNER_KERNEL` names another."""
    usable = supported()
    name = os.environ.get("HANNER_KERNEL") or next(iter(usable))
    if name not in usable:
        raise unknown("HANNER_KERNEL for this processor,", name, usable)
    return usable[name]


def bound(path: Path) -> ctypes.CDLL:
    """ctypes releases the GIL for each call."""
    library = ctypes.CDLL(str(path))
    pointer, size, double = ctypes.c_void_p, ctypes.c_ssize_t, ctypes.c_double
    library.hanner_network_scratch.argtypes = [pointer, size, size]
    library.hanner_decoder_scratch.argtypes = [pointer, size]
    library.hanner_network_scratch.restype = library.hanner_decoder_scratch.restype = size
    library.hanner_network.argtypes = [*[pointer] * 3, size, size, pointer, pointer]
    library.hanner_decode.argtypes = [*[pointer] * 3, size, size, double, pointer, pointer]
    return library


@cache
def _installed(instructions: InstructionSet) -> ctypes.CDLL:
    spec, name = find_spec(PACKAGE), library_name(instructions)
    for folder in (spec and spec.submodule_search_locations) or ():
        if (path := Path(folder, name)).is_file():
            return bound(path)
    raise HannerError(
        "hanner's kernel was not built from these C sources; install hanner again "
        "(in a clone: pip install -e .)"
    )


def kernel() -> ctypes.CDLL:
    return _installed(instruction_set())


def address(array: np.ndarray) -> int:
    return array.ctypes.data


class Struct:
    """A C struct whose fields are all words. It keeps alive the arrays that it points to."""

    def __init__(self, fields: Iterable[Field]) -> None:
        self.fields = list(fields)
        words = [address(f) if isinstance(f, np.ndarray) else f for f in self.fields]
        self.words = (ctypes.c_ssize_t * len(words))(*words)


class Batch:
    """Where each of some texts lies when they are put end to end."""

    def __init__(self, lengths: Sequence[int]) -> None:
        if min(lengths, default=1) < 1:
            raise ValueError("the kernel takes no empty text")
        self.lengths, self.longest = lengths, max(lengths, default=0)
        self.bounds = (ctypes.c_ssize_t * (len(lengths) + 1))(0, *accumulate(lengths))
        self.characters: int = self.bounds[-1]


def checked(name: str, array: np.ndarray, dtype: type, *shape: int) -> np.ndarray:
    """The array as C reads it, if it has that shape and no number that is out of range."""
    if array.shape != shape or not np.can_cast(array.dtype, dtype):
        raise ValueError(f"{name} is {array.dtype} {array.shape}, not {np.dtype(dtype)} {shape}")
    array = np.require(array, dtype, ["C_CONTIGUOUS", "ALIGNED"])
    if dtype is np.float32 and not np.abs(array).max(initial=0) <= _LARGEST:
        raise ValueError(f"{name} has a number that is out of range")
    return array


def indices(name: str, array: np.ndarray, size: int, *, low: int = 0, end: int) -> np.ndarray:
    """`size` integers from `low` up to `end`."""
    array = checked(name, array, np.int32, size)
    if size and not (low <= array.min() and array.max() < end):
        raise ValueError(f"{name} has an index that is out of range")
    return array
