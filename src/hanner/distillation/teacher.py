"""A trained model labels text for another to learn from."""

import logging
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import track

from hanner.corpus.document import Document, Span, labels_of
from hanner.distillation.augmentation import augmented
from hanner.distillation.selection import select
from hanner.errors import HannerError
from hanner.features.featuriser import batches
from hanner.tagging.tagger import BATCH_CHARACTERS
from hanner.training.devices import Worker, own_device
from hanner.training.model_labelled import ModelLabelled, check_teachable
from hanner.training.storage import eager_engine, load_network

logger = logging.getLogger(__name__)


def label(
    teacher: Path,
    texts: Iterable[str],
    *,
    gold: Sequence[Document],
    exclude: Iterable[str],
    copies: int = 0,
    seed: int = 1,
    device: str = "auto",
) -> ModelLabelled:
    """Label `texts`, and so many altered copies of `gold`, less what quotes a text in `exclude`."""
    network, resources = load_network(teacher)
    check_teachable(labels_of(gold), network.labels)
    sentences = select(
        chain(texts, augmented(gold, copies, seed)),
        exclude=exclude,
        labelled=(document.text for document in gold),
        folding=resources.characters.folding,
    )
    if not sentences:
        raise HannerError("no unlabelled text is left once train, dev and excluded text is removed")

    worker = Worker(own_device(device))
    precision = worker.autocast_type(network.settings)
    featuriser = resources.featuriser(network.settings)
    engine = eager_engine(network.to(worker.device), featuriser, precision)
    lengths = [len(text) for text in sentences]
    logger.info("the teacher is labelling %s characters", f"{sum(lengths):,}")
    starts = np.cumsum([0, *lengths])
    emissions = np.empty((starts[-1], network.crf.num_tags), np.float16)
    spans: list[list[Span]] = [[] for _ in sentences]
    order = np.argsort(lengths, kind="stable")
    console = Console(stderr=True)
    for batch in track(
        list(batches(order, lengths, BATCH_CHARACTERS, engine.batch_pairs)),
        "labelling",
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ):
        inputs = engine.featuriser([sentences[index] for index in batch])
        scores = engine.emissions(inputs)
        for row, index in enumerate(batch):
            emissions[starts[index] : starts[index + 1]] = scores[row, : lengths[index]]
        found = engine.decoder(scores, inputs["lengths"])
        for row, start, end, name, _ in zip(*(column.tolist() for column in found), strict=True):
            spans[batch[row]].append(Span(start, end, network.labels[name]))
    return ModelLabelled(
        documents=[Document(*pair) for pair in zip(sentences, map(tuple, spans), strict=True)],
        labels=network.labels,
        emissions=emissions,
        crf=network.crf.to_arrays(),
    )
