"""Sentences with a teacher's scores, which give the probability of every way to tag them."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from hanner.corpus.read import read_corpus
from hanner.document import Document
from hanner.errors import HannerError
from hanner.features.characters import Arrays, Ints
from hanner.files.output.records import Tagged, as_jsonl
from hanner.files.writing import text_file, write_json
from hanner.model.crf import CRF
from hanner.scheme import tag_count

TEXTS, LABELS, SCORES = "texts.jsonl", "labels.json", "scores.safetensors"


def check_teachable(labels: Sequence[str], teacher_labels: Sequence[str]) -> None:
    """A teacher that lacks a label has most likely learned it under another name."""
    if missing := [label for label in labels if label not in teacher_labels]:
        raise HannerError(
            f"the teacher does not know the label {missing[0]!r}; train it on the same labels"
        )


@dataclass(frozen=True, kw_only=True)
class ModelLabelled:
    documents: list[Document]
    """The teacher's best paths, for people to read. A student learns from the scores."""
    labels: list[str]
    emissions: np.ndarray
    """(characters, layers × tags), for one text after another."""
    crf: Arrays

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Parts that one teacher labelled, one after another."""
        return replace(
            parts[0],
            documents=[document for part in parts for document in part.documents],
            emissions=np.concatenate([part.emissions for part in parts]),
        )

    def save(self, folder: Path) -> None:
        with text_file(folder / TEXTS) as stream:
            stream.writelines(as_jsonl(map(Tagged.of, self.documents)))
        write_json(folder / LABELS, self.labels)
        save_file({"emissions": self.emissions, **self.crf}, folder / SCORES)

    @classmethod
    def load(cls, folder: Path) -> Self:
        scores = load_file(folder / SCORES)
        return cls(
            documents=read_corpus(folder / TEXTS, format="jsonl", encoding="utf-8", nested=True),
            labels=json.loads((folder / LABELS).read_bytes()),
            emissions=scores.pop("emissions"),
            crf=scores,
        )

    def digest(self) -> str:
        digest = hashlib.sha256(repr((self.documents, self.labels)).encode())
        for array in (self.emissions, *(self.crf[name] for name in sorted(self.crf))):
            digest.update(array.data)
        return digest.hexdigest()

    @cached_property
    def _starts(self) -> Ints:
        return np.cumsum([0, *(len(document.text) for document in self.documents)])

    @cached_property
    def _crfs(self) -> list[CRF]:
        depths = ["", *map(str, range(1, len(self.crf) // 3))]
        names = ("start", "moves", "end")
        return [CRF.from_arrays(**{n: self.crf[n + depth] for n in names}) for depth in depths]

    def _renaming(self, labels: Sequence[str]) -> Tensor:
        """(own tags, tags of `labels`), which sends any other label's tags to O."""
        tags = [
            4 * labels.index(label) + part if label in labels else 0
            for label in self.labels
            for part in (1, 2, 3, 4)
        ]
        return torch.eye(tag_count(len(labels)))[[0, *tags]]

    def _layers(self, batch: Ints, depth: int) -> list[tuple[CRF, Tensor]]:
        """For a student of that depth. A flat model's entities are outermost and innermost."""
        rows = [torch.from_numpy(self.emissions[slice(*self._starts[i : i + 2])]) for i in batch]
        emissions = pad_sequence(rows, batch_first=True).float()
        layers = list(zip(self._crfs, emissions.chunk(len(self._crfs), dim=2), strict=True))
        return (layers * 2 if len(layers) == 1 else layers)[:depth]

    def targets(self, batch: Ints, labels: Sequence[str], depth: int = 1) -> Arrays:
        """What `soft_loss` needs, layer by layer, with tags in the order of `labels`."""
        lengths = torch.from_numpy(self._starts[batch + 1] - self._starts[batch])
        found = (crf.expectations(scores, lengths) for crf, scores in self._layers(batch, depth))
        marginals, moves = map(torch.stack, zip(*found, strict=True))
        renaming = self._renaming(labels)
        return {
            "marginals": (marginals @ renaming).numpy(),
            "moves": (renaming.T @ moves @ renaming).numpy(),
        }

    def scores(self, batch: Ints, labels: Sequence[str], depth: int = 1) -> np.ndarray:
        """(layers, batch, longest, tags of `labels`), with -inf for a label that it lacks."""
        emissions = torch.stack([scores for _, scores in self._layers(batch, depth)])
        return (emissions.double().exp() @ self._renaming(labels).double()).log().float().numpy()
