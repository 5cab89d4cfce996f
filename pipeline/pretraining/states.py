"""One pass of frozen BERT over the text."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path

import numpy as np

from hanner.features.states import FrozenBert
from hanner.features.variants import build_folding
from hanner.writing import replacing
from pipeline.pretraining import params, paths
from pipeline.pretraining.shards import Shards, complete, sharded
from pipeline.pretraining.text import Sentence, read_sentences

_SHARD_SENTENCES = 1000


def encoded_sentences() -> list[Sentence]:
    """The first sentences of the text, in whole shards, with `bert.characters` or all there are."""
    sentences, wanted = read_sentences(), params.load().bert.characters
    count = sum(end < wanted for end in accumulate(len(s.text) for s in sentences))
    return sentences[: (count // _SHARD_SENTENCES + 1) * _SHARD_SENTENCES]


def sentence_shards(folder: Path = paths.STATES, *recipe: Path) -> Shards:
    texts = [sentence.text for sentence in encoded_sentences()]
    return sharded(texts, _SHARD_SENTENCES, folder, [paths.BERT, *recipe])


def by_length(
    compute: Callable[[list[str]], np.ndarray], texts: Sequence[str], characters: int
) -> Iterator[np.ndarray]:
    """The result for each text, computed in batches of one length and about so many characters."""
    results: dict[str, np.ndarray] = {}
    for length, group in groupby(sorted(texts, key=len), key=len):
        alike, size = list(group), max(characters // length, 1)
        for batch in (alike[i : i + size] for i in range(0, len(alike), size)):
            results |= dict(zip(batch, compute(batch).astype(np.float16), strict=True))
    return map(results.__getitem__, texts)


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
