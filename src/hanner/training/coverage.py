"""Warn of the labels that a model will not have learned."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from hanner.corpus.pieces import training_pieces
from hanner.document import Document, labels_of
from hanner.tagging.tagger import Tagger

logger = logging.getLogger(__name__)

FEW_EXAMPLES = 20


def warn_of_rare(documents: Sequence[Document]) -> None:
    counts = Counter(span.label for document in documents for span in document.spans)
    if rare := [f"{label} ({n})" for label, n in sorted(counts.items()) if n < FEW_EXAMPLES]:
        logger.warning(
            "too few examples of %s: under %d seldom teach a label. Label more, or merge or drop "
            "it with --relabel",
            *(", ".join(rare), FEW_EXAMPLES),
        )


def warn_of_unlearned(tagger: Tagger, documents: Sequence[Document]) -> None:
    """A label that is missed in its own training sentences will be missed everywhere."""
    labels, texts = labels_of(documents), set[str]()
    for label in labels:
        having = (d for d in documents if any(span.label == label for span in d.spans))
        pieces = (p for d in having for p in training_pieces(d) if label in labels_of([p]))
        texts |= {piece.text for piece in islice(pieces, FEW_EXAMPLES)}
    found = {entity.label for entities in tagger.tag_many(sorted(texts)) for entity in entities}
    if missed := [label for label in labels if label not in found]:
        logger.warning(
            "the model never predicted %s, even in its training texts; label more, or train longer",
            ", ".join(missed),
        )
