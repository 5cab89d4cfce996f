"""Labels that some training files do not mark. There they are unknown, rather than absent."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence

from hanner.corpus.pieces import training_pieces
from hanner.document import Document

logger = logging.getLogger(__name__)

Unmarked = Mapping[Document, frozenset[str]]
"""For a text, and for each of its sentences, the labels that it may hold without saying so."""

LEAST_EXPECTED = 5
"""A file with room for fewer mentions of a label may lack it by chance."""


def unmarked_labels(files: Mapping[str, Sequence[Document]]) -> Unmarked:
    """By file name. A file with no entity at all is taken to be examples of none."""
    counts = {n: Counter(s.label for d in file for s in d.spans) for n, file in files.items()}
    sizes = {name: sum(len(document.text) for document in file) for name, file in files.items()}
    rates = {
        label: count / sum(sizes[name] for name in files if counts[name][label])
        for label, count in sum(counts.values(), Counter[str]()).items()
    }
    lacking = {
        name: frozenset(
            label
            for label, rate in rates.items()
            if found and not found[label] and rate * sizes[name] >= LEAST_EXPECTED
        )
        for name, found in counts.items()
    }
    if not any(lacking.values()):
        return {}
    for labels in dict.fromkeys(filter(None, lacking.values())):
        first, *others = (name for name in files if lacking[name] == labels)
        logger.info(
            "%s never marks %s, so training assumes that nobody looked for that there. "
            "If its texts truly have none, join the files into one",
            f"{first}, like {len(others)} more," if others else first,
            ", ".join(sorted(labels)),
        )
    unmarked: dict[Document, frozenset[str]] = {}
    for name, file in files.items():
        for text in (text for whole in file for text in (whole, *training_pieces(whole))):
            unmarked[text] = unmarked.get(text, lacking[name]) & lacking[name]
    return unmarked


def judged(
    gold: Sequence[Document], predicted: Sequence[Document], unmarked: Unmarked
) -> list[Document]:
    """`predicted`, without the entities that `gold` can neither confirm nor deny."""
    return [
        Document(found.text, tuple(s for s in found.spans if s.label not in unmarked.get(text, ())))
        for text, found in zip(gold, predicted, strict=True)
    ]
