"""The text that the tuned teacher labels, and its labels."""

import numpy as np
import torch

from hanner import features
from pipeline.pretraining import params, paths
from pipeline.pretraining.shards import Shards, code_of, complete, sharded
from pipeline.pretraining.text import draw, read_sentences
from pipeline.pretraining.tuning.network import Teacher
from pipeline.pretraining.tuning.tokens import Tokens

_SHARD_SENTENCES = 2000


def unlabelled() -> None:
    """Draw the text that the tuned teacher labels."""
    draw(params.load().unlabelled, paths.UNLABELLED)


def label_shards() -> Shards:
    """`rows_by_text` reads them: for each character, the shares of the tags of `LABELS`."""
    texts = [sentence.text for sentence in read_sentences(paths.UNLABELLED)]
    recipe = [*sorted(paths.TUNED.iterdir()), *code_of(label, Teacher, Tokens, features)]
    return sharded(texts, _SHARD_SENTENCES, paths.LABELLED, recipe)


def label() -> None:
    """Label that text, a shard on each core. A stopped run goes on where it was."""
    teacher = Teacher(paths.TUNED)
    torch.set_num_threads(1)  # the shards already take a core each
    complete(label_shards(), lambda texts: np.vstack([*map(teacher.shares, texts)]))
