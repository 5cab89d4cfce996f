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

from hanner.corpus.read import read_corpus
from hanner.document import Document
from hanner.errors import HannerError
from hanner.features.characters import Arrays, Ints
from hanner.files.output.records import Tagged, as_jsonl
from hanner.files.writing import text_file, write_json
from hanner.model.crf import CRF

TEXTS, LABELS, SCORES = "texts.jsonl", "labels.json", "scores.safetensors"


def check_teachable(labels: Sequence[str], teacher_labels: Sequence[str]) -> None:
    """A teacher that lacks a label would teach that its entities are none."""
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
    """(characters, tags), for one text after another."""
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
            documents=read_corpus(folder / TEXTS, format="jsonl", encoding="utf-8"),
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

    def targets(self, batch: Ints, labels: Sequence[str]) -> Arrays:
        """What `soft_loss` needs for these sentences, with tags in the order of `labels`."""
        tags = [0, *(4 * self.labels.index(label) + i for label in labels for i in (1, 2, 3, 4))]
        lengths = self._starts[batch + 1] - self._starts[batch]
        emissions = np.zeros((len(batch), lengths.max(), len(tags)), np.float32)
        for row, (start, length) in enumerate(zip(self._starts[batch], lengths, strict=True)):
            emissions[row, :length] = self.emissions[start : start + length, tags]
        teacher = CRF.from_arrays(
            start=self.crf["start"][tags],
            moves=self.crf["moves"][np.ix_(tags, tags)],
            end=self.crf["end"][tags],
        )
        marginals, moves = teacher.expectations(
            torch.from_numpy(emissions), torch.from_numpy(lengths)
        )
        return {"marginals": marginals.numpy(), "moves": moves.numpy()}
