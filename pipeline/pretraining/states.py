"""One pass of frozen BERT over the text."""

from itertools import accumulate
from pathlib import Path

import numpy as np

from hanner.features.characters import Folding
from hanner.features.variants import build_folding
from hanner.files.writing import replacing
from hanner.runtime.bert_states import FrozenBert, by_length
from pipeline.pretraining import params, paths
from pipeline.pretraining.shards import Shards, code_of, complete, sharded
from pipeline.pretraining.text import Sentence, read_sentences

_SHARD_SENTENCES = 1000


def encoded_sentences() -> list[Sentence]:
    """The first sentences of the text, in whole shards, with `bert.characters` or all there are."""
    sentences, wanted = read_sentences(), params.load().bert.characters
    count = sum(end < wanted for end in accumulate(len(s.text) for s in sentences))
    return sentences[: (count // _SHARD_SENTENCES + 1) * _SHARD_SENTENCES]


def sentence_shards(folder: Path = paths.STATES, *recipe: Path) -> Shards:
    texts = [sentence.text for sentence in encoded_sentences()]
    code = code_of(states, FrozenBert, Folding, build_folding)
    return sharded(texts, _SHARD_SENTENCES, folder, [paths.BERT, *code, *recipe])


def bert() -> None:
    """Quantise BERT's lower layers."""
    from hanner.model.bert import quantise

    given = params.load().bert
    with replacing(paths.BERT) as draft:
        quantise(given.name, given.layers, draft)


def states() -> None:
    """Run BERT over the text, a shard on each core. A stopped run goes on where it was."""
    encoder = FrozenBert(paths.BERT, build_folding())
    complete(sentence_shards(), lambda texts: np.vstack(list(by_length(encoder, texts, 256))))
