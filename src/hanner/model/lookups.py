"""Embedders that are a function of one id, and so fold into a look-up table."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from hanner.features.pinyin import ALPHABET
from hanner.model.dropout import Dropout
from hanner.model.inputs import Batch, Tables


def fixed(module: nn.Module, **arrays: np.ndarray) -> None:
    """Attach arrays that follow the module between devices, and are not saved with its weights."""
    for name, array in arrays.items():
        module.register_buffer(name, torch.from_numpy(np.array(array, order="C")), persistent=False)


class Table(nn.Module):
    """Maps ids below `size` to vectors."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size

    def at(self, batch: Batch, name: str) -> Tensor:
        """The vectors of `batch[name]`, each computed once."""
        if f"{name}_distinct" in batch:
            return F.embedding(batch[f"{name}_index"], self(batch[f"{name}_distinct"]))
        return self(batch[name])


class Folded(Table):
    """Another table's values, computed for every id and kept in half precision."""

    def __init__(self, table: Table) -> None:
        super().__init__(table.size)
        with torch.no_grad():
            rows = torch.cat([table(ids) for ids in torch.arange(table.size).split(256)])
        self.rows = nn.Buffer(rows.half())

    def forward(self, ids: Tensor) -> Tensor:
        return F.embedding(ids, self.rows).float()


class Seen(nn.Module):
    """A learned vector for each id seen in training, and zero for the rest."""

    rows: Tensor

    def __init__(self, size: int, seen: np.ndarray, width: int, scale: float) -> None:
        super().__init__()
        rows = np.zeros(size, np.int32)
        rows[seen] = np.arange(1, len(seen) + 1)
        fixed(self, rows=rows)
        self.weight = nn.Parameter(F.pad(torch.randn(len(seen), width) * scale, (0, 0, 1, 0)))

    def forward(self, ids: Tensor) -> Tensor:
        return F.embedding(self.rows[ids], self.weight, padding_idx=0)


class Projected(Table):
    """Frozen pretrained vectors through a learned projection."""

    vectors: Tensor

    def __init__(self, vectors: np.ndarray, width: int, dropout: float) -> None:
        super().__init__(len(vectors))
        fixed(self, vectors=vectors if vectors.shape[1] else np.zeros((len(vectors), 1)))
        self.dropout = Dropout(dropout)
        self.projection = nn.Linear(self.vectors.shape[1], width, bias=False)

    def forward(self, ids: Tensor) -> Tensor:
        return self.projection(self.dropout(F.embedding(ids, self.vectors).float()))


class CharacterTable(Table):
    """CLGP Eq. 1: a pretrained vector, where there is one, plus a learned one."""

    rows: Tensor

    def __init__(self, tables: Tables, seen: np.ndarray, width: int, dropout: float) -> None:
        rows = tables.character_rows
        super().__init__(len(rows))
        fixed(self, rows=rows)
        self.pretrained = Projected(tables.character_vectors, width, dropout)
        self.learned = Seen(len(rows), seen, width, scale=0.1)
        self.norm = nn.LayerNorm(width)

    def forward(self, ids: Tensor) -> Tensor:
        return self.norm(self.pretrained(self.rows[ids]) + self.learned(ids))


class ReadyTable(Table):
    """A row for every id, which pretraining has filled."""

    def __init__(self, size: int, width: int) -> None:
        super().__init__(size)
        self.weight = nn.Parameter(torch.zeros(size, width))

    def forward(self, ids: Tensor) -> Tensor:
        return F.embedding(ids, self.weight)


class GlyphTable(Table):
    """CLGP Figure 3: fonts×24×24 → conv 5 → max-pool 4 → conv 2 → max-pool 2 → linear."""

    images: Tensor

    def __init__(self, images: np.ndarray, channels: int, width: int) -> None:
        super().__init__(len(images))
        fixed(self, images=images.transpose(0, 2, 3, 1))  # channels last pools several times faster
        # ReLU commutes with max-pooling, and costs less after it.
        self.layers = nn.Sequential(
            nn.Conv2d(images.shape[1], channels, 5),
            nn.MaxPool2d(4),
            nn.ReLU(),
            nn.Conv2d(channels, channels // 2, 2),
            nn.MaxPool2d(2),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(channels // 2 * 4, width),
            nn.LayerNorm(width),
        )

    def forward(self, ids: Tensor) -> Tensor:
        images = self.images.index_select(0, ids.flatten()).permute(0, 3, 1, 2) / 255
        return self.layers(images).unflatten(0, ids.shape)


class PinyinTable(Table):
    """CLGP Figure 4: eight letters → convolution of width 2 → mean."""

    spellings: Tensor

    def __init__(self, spellings: np.ndarray, width: int) -> None:
        super().__init__(len(spellings))
        fixed(self, spellings=spellings)
        self.letters = nn.Embedding(len(ALPHABET), 16)
        self.convolution = nn.Linear(2 * 16, width)
        self.norm = nn.LayerNorm(width)

    def forward(self, ids: Tensor) -> Tensor:
        letters = self.letters(self.spellings[ids])
        pairs = torch.cat([letters[..., :-1, :], letters[..., 1:, :]], dim=-1)
        return self.norm(self.convolution(pairs).relu().mean(dim=-2))


class KindTable(Table):
    """The sum of a word's part-of-speech, frequency and length vectors."""

    kinds: Tensor

    def __init__(self, kinds: np.ndarray, width: int) -> None:
        super().__init__(len(kinds))
        fixed(self, kinds=kinds)
        self.attributes = nn.Parameter(torch.randn(int(kinds.max()) + 1, width) * 0.2)

    def forward(self, ids: Tensor) -> Tensor:
        return F.embedding_bag(self.kinds[ids], self.attributes, mode="sum")


def fold_tables(module: nn.Module) -> None:
    """Replace each outermost table inside `module` with its values."""
    for name, child in module.named_children():
        if isinstance(child, Table):
            setattr(module, name, Folded(child))
        else:
            fold_tables(child)
