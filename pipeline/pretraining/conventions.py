"""How the labels of the public corpora that `general` is scored on become its own."""

from collections.abc import Mapping

from hanner.document import Document
from hanner.tagging.labels import NAME_LABELS

_SAME = {label: label for label in NAME_LABELS}
AS_GENERAL = {"uner-gsdsimp": _SAME, "cmner": _SAME, "msra": _SAME}
UNSEEN = {"resume": {"NAME": "PER", "ORG": "ORG", "LOC": "LOC"}}
"""A corpus that no stage trains on."""


def relabelled(document: Document, names: Mapping[str, str]) -> Document:
    """With only the labels in `names`, renamed."""
    spans = (
        span._replace(label=names[span.label]) for span in document.spans if span.label in names
    )
    return Document(document.text, tuple(spans))
