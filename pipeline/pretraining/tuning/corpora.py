"""The training sentences of each labelled corpus, with the labels that it was published with."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from hanner.corpus.downloads import SOURCES, fetch
from hanner.corpus.nesting import distinct
from hanner.corpus.read import read_corpus
from hanner.document import Document, Span
from pipeline.pretraining import paths
from pipeline.pretraining.labels.documents import read_labelled

OWN = "own"


def chinese_nested(record: dict[str, Any]) -> Document:
    spans = (
        Span(start, last + 1, label)
        for label, mentions in record["label"].items()
        for places in mentions.values()
        for start, last in places
    )
    return Document(record["text"], distinct(spans))


def fewfc(record: dict[str, Any]) -> Document:
    """The arguments of events, by role."""
    text, mentions = record["content"], (m for e in record["events"] for m in e["mentions"])
    spans = (Span(m["span"][0], m["span"][1], m["role"]) for m in mentions)
    return Document(text, distinct(spans))


def _arguments(record: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for relation in record["spo_list"]:
        yield relation["subject"], relation["subject_type"]
        yield from ((name, relation["object_type"][k]) for k, name in relation["object"].items())


def duie(record: dict[str, Any]) -> Document:
    """The arguments of relations have no offsets, so they are looked for.

    A short one is often a common word too, so it is taken only where it is alone or in brackets.
    """
    text, spans = record["text"], list[Span]()
    for name, kind in _arguments(record):
        places = [match.span() for match in re.finditer(re.escape(name), text) if name]
        is_plain = len(name) > 2 or len(places) == 1
        spans += [Span(s, e, kind) for s, e in places if is_plain or text[s - 1 : s] == "《"]
    return Document(text, distinct(spans))


_RECORDS: dict[str, tuple[Callable[[dict[str, Any]], Document], list[str]]] = {
    "chinese-nested": (chinese_nested, ["new_eval.json"]),
    "fewfc": (fewfc, ["train_base.json", "train_trans.json"]),
    "duie": (duie, ["train_data_5000.json"]),
}


def training_documents(corpus: str) -> list[Document]:
    """Their spans may overlap."""
    if corpus == OWN:
        return read_labelled("train")
    if corpus not in _RECORDS:
        return read_corpus(paths.split(corpus, "train"))
    read, files = _RECORDS[corpus]
    contents = (fetch(SOURCES[f"{corpus}/{file}"]).read_bytes() for file in files)
    return [read(json.loads(line)) for content in contents for line in content.splitlines()]
