"""Run the teacher over the text: for each character, its tags' scores and its reduced state."""

from collections.abc import Sequence

import numpy as np
import torch
from safetensors.numpy import load_file, save_file

from hanner.features.characters import CODE_POINTS, Folding, Ints, code_points
from hanner.features.variants import build_folding
from hanner.files.writing import replacing
from pipeline.pretraining import params, paths
from pipeline.pretraining.shards import Shards, code_of, complete, rows_by_text, sharded
from pipeline.pretraining.text import read_sentences
from pipeline.pretraining.tuning.gold import TRANSFER
from pipeline.pretraining.tuning.network import CharacterHead
from pipeline.pretraining.tuning.teacher import Teacher
from pipeline.pretraining.tuning.tokens import Tokens

_SHARD_SENTENCES = 2000
_SAMPLE_SENTENCES = 6000
_OWN_SHARE = 0.6
"""So much of a character's mean state is taken away, since a table learns that with no effort."""


def _points(texts: Sequence[str]) -> Ints:
    return build_folding()(code_points("".join(texts)))


def axes() -> None:
    """Find the principal components of what context adds to a character, half whitened."""
    texts = [s.text for s in read_sentences() if s.source not in TRANSFER][:_SAMPLE_SENTENCES]
    rows = torch.from_numpy(np.vstack([reading.states for reading in Teacher().read(texts)]))
    points, index, counts = np.unique(_points(texts), return_inverse=True, return_counts=True)
    centre, width = rows.mean(dim=0), params.load().regressed
    sums = rows.new_zeros((len(points), rows.shape[1])).index_add_(0, torch.from_numpy(index), rows)
    # A rare character's mean is mostly its few contexts, so it is drawn towards the centre.
    means = (sums + 3 * centre) / torch.from_numpy(counts + 3)[:, None]
    origins = torch.vstack([centre, centre.lerp(means, _OWN_SHARE)])
    rows -= origins[index + 1]
    variances, vectors = torch.linalg.eigh(rows.T @ rows / len(rows))
    variances, vectors = variances[-width:], vectors[:, -width:]
    vectors = (vectors / variances**0.25 / variances.sqrt().mean().sqrt()).contiguous()
    found = {"points": points, "origins": (origins @ vectors).numpy(), "axes": vectors.numpy()}
    with replacing(paths.AXES) as draft:
        save_file(found, draft)


def writers() -> list[object]:
    """The code that decides what the teacher makes of a text."""
    return [Teacher, CharacterHead, Tokens, Folding, build_folding]


def label_shards() -> Shards:
    texts = [sentence.text for sentence in read_sentences()]
    recipe = [*sorted(paths.TEACHER.iterdir()), paths.AXES, *code_of(label, *writers())]
    return sharded(texts, _SHARD_SENTENCES, paths.LABELLED, recipe)


def labelled_rows(texts: Sequence[str]) -> dict[str, np.ndarray]:
    return rows_by_text(paths.LABELLED, texts, _SHARD_SENTENCES)


def label() -> None:
    """Label the text, a shard on each core. A stopped run goes on where it was."""
    teacher, found = Teacher(), load_file(paths.AXES)
    origin_of = np.zeros(CODE_POINTS, np.int64)
    origin_of[found["points"]] = np.arange(1, len(found["points"]) + 1)

    def compute(texts: list[str]) -> np.ndarray:
        emissions, states = map(np.vstack, zip(*teacher.read(texts), strict=True))
        reduced = (torch.from_numpy(states) @ torch.from_numpy(found["axes"])).numpy()
        return np.hstack([emissions, reduced - found["origins"][origin_of[_points(texts)]]])

    torch.set_num_threads(1)  # the shards already take a core each
    complete(label_shards(), compute)
