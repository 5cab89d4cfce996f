"""Exact-match scores: from seqeval, or from sets of spans where they nest."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from seqeval.metrics import classification_report
from seqeval.scheme import IOBES

from hanner.corpus.nesting import inner, is_flat
from hanner.document import Document, Span, labels_of, with_labels
from hanner.scheme import to_bioes
from hanner.tagging.tagger import Tagger

logger = logging.getLogger(__name__)

Scores = dict[str, Any]
_RESAMPLES = 2000


def predict(tagger: Tagger, gold: Sequence[Document]) -> list[Document]:
    results = tagger.tag_many(document.text for document in gold)
    return [
        Document(document.text, tuple(entity.span for entity in entities))
        for document, entities in zip(gold, results, strict=True)
    ]


def _row(values: dict[str, float]) -> Scores:
    return {
        "precision": float(values.get("precision", 0)),
        "recall": float(values.get("recall", 0)),
        "f1": float(values.get("f1-score", 0)),
        "support": int(values.get("support", 0)),
    }


def score_sets(gold: Sequence[Document], predicted: Sequence[Document]) -> Scores:
    hits, expected, found, inside = Counter[str](), Counter[str](), Counter[str](), list[bool]()
    for document, prediction in zip(gold, predicted, strict=True):
        got = set(prediction.spans)
        hits.update(span.label for span in got.intersection(document.spans))
        expected.update(span.label for span in document.spans)
        found.update(span.label for span in got)
        inside += [span in got for span in inner(document.spans)]

    def row(right: int, wanted: int, given: int) -> Scores:
        shares = {"precision": right / max(given, 1), "recall": right / max(wanted, 1)}
        return _row(shares | {"f1-score": 2 * right / max(wanted + given, 1), "support": wanted})

    labels = {
        label: row(hits[label], expected[label], found[label]) for label in sorted(expected | found)
    }
    scores = row(hits.total(), expected.total(), found.total()) | {"labels": labels}
    if inside:
        scores["inner"] = {"recall": sum(inside) / len(inside), "support": len(inside)}
    return scores


def score(gold: Sequence[Document], predicted: Sequence[Document]) -> Scores:
    """`precision`, `recall`, `f1` and `support`, overall and under `labels` for each label.

    `inner` has the recall of the entities within longer ones, if there are any.
    """
    if not all(is_flat(document.spans) for document in (*gold, *predicted)):
        return score_sets(gold, predicted)
    labels = labels_of([*gold, *predicted])
    if not labels:
        return {**_row({}), "labels": {}}
    # seqeval reads dashes in a label as syntax, so it sees numbers.
    codes = {label: str(index) for index, label in enumerate(labels)}

    def tags(documents: Iterable[Document]) -> list[list[str]]:
        return [
            to_bioes(len(document.text), (s._replace(label=codes[s.label]) for s in document.spans))
            for document in documents
        ]

    report = classification_report(
        tags(gold), tags(predicted), mode="strict", scheme=IOBES, output_dict=True, zero_division=0
    )
    by_label = {label: _row(report[code]) for label, code in codes.items()}
    return {**_row(report["micro avg"]), "labels": by_label}


def f1_interval(gold: Sequence[Document], predicted: Sequence[Document]) -> list[float]:
    """The middle 95% of F1 over resamples of the texts."""
    counts = [
        (len(set(expected.spans) & set(found.spans)), len(expected.spans) + len(found.spans))
        for expected, found in zip(gold, predicted, strict=True)
    ]
    kinds, times = np.unique(counts, axis=0, return_counts=True)
    drawn = np.random.default_rng(0).multinomial(len(counts), times / len(counts), _RESAMPLES)
    hits, spans = (drawn @ kinds).T
    return np.quantile(2 * hits / np.maximum(spans, 1), [0.025, 0.975]).tolist()


def warn_of_unpredicted(gold: Sequence[Document], predicted: Sequence[Document]) -> None:
    if missed := sorted(set(labels_of(gold)) - set(labels_of(predicted))):
        logger.warning("the model never predicted %s", ", ".join(missed))


def named_and_nominal(gold: Sequence[Document], predicted: Sequence[Document]) -> Scores:
    """Weibo's NE (`.NAM` labels) and NM (`.NOM` labels); empty for other corpora."""

    groups = {}
    for name, suffix in (("NE", ".NAM"), ("NM", ".NOM")):
        if any(label.endswith(suffix) for label in labels_of(gold)):
            labels = [label for label in labels_of([*gold, *predicted]) if label.endswith(suffix)]
            groups[name] = score(with_labels(gold, labels), with_labels(predicted, labels))
            del groups[name]["labels"]
    return groups


def _mention(document: Document, span: Span) -> str:
    return document.text[span.start : span.end]


def unseen_recall(
    train: Sequence[Document], gold: Sequence[Document], predicted: Sequence[Document]
) -> Scores:
    """Recall on the entities whose text is no entity in `train`."""
    seen = {_mention(document, span) for document in train for span in document.spans}
    hits = []
    for document, prediction in zip(gold, predicted, strict=True):
        found = set(prediction.spans)
        hits += [span in found for span in document.spans if _mention(document, span) not in seen]
    return {"recall": sum(hits) / max(len(hits), 1), "support": len(hits)}
