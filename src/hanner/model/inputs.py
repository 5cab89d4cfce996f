"""What the network is built from, and what it reads."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from hanner.features.characters import Arrays

Batch = dict[str, Tensor]
"""The featuriser's arrays. Training adds targets, and the distinct ids of `with_distinct`."""


_ABSENT = partial(np.empty, 0)


@dataclass(frozen=True, kw_only=True)
class Tables:
    """Fixed knowledge, by character, reading and word id. Row 0 of each vector table is zero.

    A network with ready rows needs only the counts.
    """

    character_count: int
    word_count: int
    character_rows: np.ndarray = field(default_factory=_ABSENT)
    character_vectors: np.ndarray = field(default_factory=_ABSENT)
    glyphs: np.ndarray = field(default_factory=_ABSENT)
    spellings: np.ndarray = field(default_factory=_ABSENT)
    word_rows: np.ndarray = field(default_factory=_ABSENT)
    word_vectors: np.ndarray = field(default_factory=_ABSENT)
    own_rows: np.ndarray = field(default_factory=_ABSENT)
    own_vectors: np.ndarray = field(default_factory=_ABSENT)
    """Unlike `word_vectors`, no two words share one of these."""
    word_kinds: np.ndarray = field(default_factory=_ABSENT)
    kinds: np.ndarray = field(default_factory=_ABSENT)


@dataclass(frozen=True, kw_only=True)
class Vocabulary:
    """The sorted ids that training saw, which get a learned vector of their own."""

    characters: np.ndarray
    words: np.ndarray

    def __or__(self, other: Self) -> "Vocabulary":
        return Vocabulary(
            characters=np.union1d(self.characters, other.characters),
            words=np.union1d(self.words, other.words),
        )


@dataclass(frozen=True, kw_only=True)
class Pretrained:
    """A Hugging Face encoder, and the token ids of each character, padded with -1."""

    encoder: Any
    pieces: Tensor
    markers: Tensor


def with_distinct(inputs: Arrays) -> Arrays:
    """Add each distinct character and reading, so that their CNNs run once for each."""
    extra: Arrays = {}
    for name in inputs.keys() & {"characters", "readings"}:
        distinct, index = np.unique(inputs[name], return_inverse=True)
        extra |= {f"{name}_distinct": distinct, f"{name}_index": index.reshape(inputs[name].shape)}
    return inputs | extra


def to_batch(inputs: Arrays, device: torch.device) -> Batch:
    return {name: torch.from_numpy(array).to(device) for name, array in inputs.items()}


def mask_of(batch: Batch) -> Tensor:
    """(batch, longest): true at characters, false at padding."""
    characters = batch["characters"]
    return torch.arange(characters.shape[1], device=characters.device) < batch["lengths"][:, None]
