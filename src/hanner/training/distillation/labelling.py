"""A trained model labels text for another to learn from."""

import logging
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import track

from hanner.corpus.nesting import ordered
from hanner.document import Document, Span, labels_of
from hanner.errors import HannerError
from hanner.features.characters import Arrays
from hanner.files.writing import replacing
from hanner.runtime.engine import Engine
from hanner.runtime.folder import ModelFolder
from hanner.runtime.machine import usable_cores
from hanner.runtime.shipped import locate
from hanner.training.augmentation import altered_copies
from hanner.training.devices import Worker, own_device
from hanner.training.digests import digest_of
from hanner.training.distillation.selection import select
from hanner.training.model_labelled import ModelLabelled, check_teachable
from hanner.training.storage import eager_engine, load_model

logger = logging.getLogger(__name__)

_SHARD_SENTENCES = 1000


def model_labelled(engine: Engine, crf: Arrays, sentences: Sequence[str]) -> ModelLabelled:
    lengths = [len(text) for text in sentences]
    starts = np.cumsum([0, *lengths])
    emissions = np.empty((starts[-1], engine.decoder.width), np.float16)
    spans: list[list[Span]] = [[] for _ in sentences]
    for batch in engine.batches(lengths):
        scores = engine.emissions([sentences[index] for index in batch])
        emissions[np.concatenate([np.arange(*starts[i : i + 2]) for i in batch])] = scores
        for row, start, end, name, _ in engine.decoder(scores, [lengths[i] for i in batch]).best:
            spans[batch[row]].append(Span(start, end, engine.labels[name]))
    # A nested model's layers find some entities twice.
    documents = [Document(t, tuple(ordered({*s}))) for t, s in zip(sentences, spans, strict=True)]
    return ModelLabelled(documents=documents, labels=engine.labels, emissions=emissions, crf=crf)


def label(
    teacher: Path,
    texts: Iterable[str],
    *,
    gold: Sequence[Document],
    exclude: Iterable[str],
    copies: int = 0,
    seed: int = 1,
    device: str = "auto",
    shards: Path | None = None,
) -> ModelLabelled:
    """Label `texts`, and so many altered copies of `gold`, less what quotes a text in `exclude`.

    Finished parts are kept in the folder `shards`, from which a stopped run goes on.
    """
    model = load_model(teacher)
    check_teachable(labels_of(gold), model.labels)
    sentences = select(
        chain(texts, altered_copies(gold, copies, seed)),
        exclude=exclude,
        labelled=(document.text for document in gold),
        folding=model.resources.characters.folding,
    )
    if not sentences:
        raise HannerError("no unlabelled text is left once train, dev and excluded text is removed")

    worker, network = Worker(own_device(device)), model.network
    precision = worker.autocast_type(model.settings)
    featuriser, states = model.featuriser(), dict[str, np.ndarray]()
    if bert := featuriser.states:
        featuriser = replace(featuriser, states=lambda text: states[text])
    engine = eager_engine(network.to(worker.device), featuriser, precision)
    logger.info("the teacher is labelling %s characters", f"{sum(map(len, sentences)):,}")
    weights = ModelFolder.open(locate(teacher)).manifest.checksums
    console, parts = Console(stderr=True), []
    for start in track(
        range(0, len(sentences), _SHARD_SENTENCES),
        "labelling",
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ):
        part = sentences[start : start + _SHARD_SENTENCES]
        kept = shards and shards / digest_of((weights, part))
        if kept and kept.exists():
            parts.append(ModelLabelled.load(kept))
            continue
        if bert:  # nearly all of the time, so every core takes a share
            with ThreadPoolExecutor(usable_cores()) as pool:
                states = dict(zip(part, pool.map(bert, part), strict=True))
        parts.append(model_labelled(engine, network.head.transitions(), part))
        if kept:
            with replacing(kept) as draft:
                parts[-1].save(draft)
    return ModelLabelled.joined(parts)
