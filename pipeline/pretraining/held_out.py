"""Keep dev and test text out of everything that learns."""

from collections.abc import Iterable, Iterator

from hanner.corpus.datasets import PUBLIC_DATASETS
from hanner.corpus.read import read_corpus
from hanner.features.variants import build_folding
from hanner.training.distillation.selection import RUN, Sieve
from pipeline.pretraining import paths, sources
from pipeline.pretraining.labels import documents as own

_REPEATED = 0.25
"""A text is a near-repeat if so much of it is in held-out documents."""


def held_out_sieve() -> Sieve:
    """Stops what quotes the dev or test part of any corpus, or of the project's labels."""
    parts = (paths.split(name, part) for name in PUBLIC_DATASETS for part in ("dev", "test"))
    texts = [document.text for path in parts for document in read_corpus(path)]
    return Sieve(texts + sources.held_out_texts() + own.held_out_documents(), build_folding())


def without_repeats(texts: Iterable[str], held_out: Iterable[str]) -> Iterator[str]:
    """Drops whole texts, since the sieve lets a reprint's reworded sentences through."""
    runs = {text[start : start + RUN] for text in held_out for start in range(len(text))}
    for text in texts:
        starts = range(0, len(text), RUN)
        if sum(text[start : start + RUN] in runs for start in starts) < _REPEATED * len(starts):
            yield text
