"""The labelled corpora of pretraining, and how their labels become those of `general`."""

from collections.abc import Mapping
from functools import cache

from hanner.corpus.pieces import training_pieces
from hanner.corpus.read import read_corpus
from hanner.document import Document, labels_of
from pipeline.pretraining import paths

GENERAL = "general"
GENERAL_LABELS = ["LOC", "ORG", "PER"]
_SAME = {label: label for label in GENERAL_LABELS}
AS_GENERAL = {
    "weibo": {"PER.NAM": "PER", "GPE.NAM": "LOC", "LOC.NAM": "LOC", "ORG.NAM": "ORG"},
    "uner-gsdsimp": _SAME,
    "cmner": _SAME,
    "msra": _SAME,
}
UNSEEN = {"resume": {"NAME": "PER", "ORG": "ORG", "LOC": "LOC"}}
"""A corpus that no stage trains on, to choose by."""


@cache
def training_sentences(corpus: str) -> list[Document]:
    documents = read_corpus(paths.split(corpus, "train"))
    return [piece for document in documents for piece in training_pieces(document)]


def relabelled(document: Document, names: Mapping[str, str]) -> Document:
    """With only the labels in `names`, renamed."""
    spans = (
        span._replace(label=names[span.label]) for span in document.spans if span.label in names
    )
    return Document(document.text, tuple(spans))


@cache
def head_labels() -> dict[str, list[str]]:
    """A head for each corpus, in its own convention, and one that learns from them all."""
    return {n: labels_of(training_sentences(n)) for n in AS_GENERAL} | {GENERAL: GENERAL_LABELS}
