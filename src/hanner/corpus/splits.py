"""Train, dev and test parts of a corpus."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from hanner.corpus.pieces import training_pieces
from hanner.document import Document
from hanner.errors import HannerError

logger = logging.getLogger(__name__)

LEAST_DEV_ENTITIES = 300


class Splits(NamedTuple):
    train: list[Document]
    dev: list[Document]
    test: list[Document]


def hold_out(documents: list[Document]) -> tuple[list[Document], list[Document]]:
    """Take a tenth for dev, in blocks, since neighbouring sentences share their names."""
    if len(documents) < 10:
        documents = [piece for document in documents for piece in training_pieces(document)]
    if len(documents) < 2:
        raise HannerError("one sentence is too little to take a dev part from")
    if len(documents) < 10:
        return documents[:-1], documents[-1:]
    block = max(1, min(100, len(documents) // 100))
    train: list[Document] = []
    dev: list[Document] = []
    for index, document in enumerate(documents):
        (dev if index // block % 10 == 9 else train).append(document)
    return train, dev


def can_choose(dev: Sequence[Document]) -> bool:
    """On fewer entities, the best epoch is mostly the luckiest."""
    return sum(len(document.spans) for document in dev) >= LEAST_DEV_ENTITIES


def with_dev(documents: list[Document]) -> tuple[list[Document], list[Document]]:
    """A tenth for dev if that could choose an epoch, and otherwise nothing."""
    if can_choose(documents):
        rest, dev = hold_out(documents)
        if can_choose(dev):
            logger.info("%d texts to train on, and %d more kept for dev", len(rest), len(dev))
            return rest, dev
    logger.info("training on all %d texts, since a dev part would be too small", len(documents))
    return documents, []


def folds(documents: list[Document], count: int) -> Iterator[tuple[list[Document], list[Document]]]:
    """Each fold's train and test parts, in blocks. The copies of a text stay together."""
    places = {text: place for place, text in enumerate(dict.fromkeys(d.text for d in documents))}
    if not 2 <= count <= len(places):
        raise HannerError(
            f"folds must be from 2 to the number of texts, {len(places)}, not {count}"
        )
    block = max(1, min(100, len(places) // (10 * count)))
    for fold in range(count):
        parts: tuple[list[Document], list[Document]] = ([], [])
        for document in documents:
            parts[places[document.text] // block % count == fold].append(document)
        yield parts


def report_shared(train: list[Document], other: list[Document], name: str) -> int:
    """Count and warn of the texts in `other` that are in `train` too, since they flatter scores."""
    seen = {document.text for document in train}
    shared = sum(document.text in seen for document in other if document.text.strip())
    if shared:
        logger.warning("%d of %d %s texts also occur in train", shared, len(other), name)
    return shared


def statistics(documents: list[Document]) -> dict[str, Any]:
    labels = Counter(span.label for document in documents for span in document.spans)
    return {
        "sentences": len(documents),
        "characters": sum(len(document.text) for document in documents),
        "entities": labels.total(),
        "labels": dict(sorted(labels.items())),
    }
