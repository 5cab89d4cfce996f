"""Score the ready model beside LAC and spaCy."""

import json
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Annotated

import typer

from hanner.corpus.read import read_corpus
from hanner.document import Document, Span, with_labels
from hanner.files.writing import write_json
from hanner.tagging.labels import NAME_LABELS
from hanner.tagging.tagger import Tagger
from pipeline.benchmarks import peers
from pipeline.benchmarks.spacy_ner import spacy_document
from pipeline.pages import fill, markdown
from pipeline.pretraining import paths
from pipeline.pretraining.conventions import AS_GENERAL, UNSEEN, relabelled

System = Callable[[Sequence[Document]], list[Document]]

SCORES = paths.FIGURES / "compare.json"
_CORPORA = {name: AS_GENERAL[name] for name in ("uner-gsdsimp", "cmner", "msra")} | UNSEEN
_LAC = {"PER": "PER", "nr": "PER", "LOC": "LOC", "ns": "LOC", "ORG": "ORG", "nt": "ORG"}
_SPACY = {"PERSON": "PER", "LOC": "LOC", "GPE": "LOC", "FAC": "LOC", "ORG": "ORG"}


def _lac() -> System:
    run = peers.lac()

    def tag(documents: Sequence[Document]) -> list[Document]:
        tagged = []
        for document, (words, tags) in zip(
            documents, run([d.text for d in documents]), strict=True
        ):
            ends = zip(words, accumulate(map(len, words)), tags, strict=True)
            spans = tuple(Span(end - len(word), end, tag) for word, end, tag in ends)
            tagged.append(relabelled(Document(document.text, spans), _LAC))
        return tagged

    return tag


def _spacy() -> System:
    import spacy

    nlp = spacy.load("zh_core_web_md", enable=["ner"])
    return lambda documents: [
        relabelled(spacy_document(doc), _SPACY) for doc in nlp.pipe(d.text for d in documents)
    ]


def compare(
    lac: Annotated[bool, typer.Option("--lac", help="Run LAC too, by HANNER_LAC.")] = False,
    spacy: Annotated[bool, typer.Option("--spacy", help="Run zh_core_web_md too.")] = False,
) -> None:
    """Score `general` and the peers on the test parts, and rewrite the model card's table."""
    from hanner.evaluation.scores import predict, score

    tagger = Tagger(labels=NAME_LABELS)
    systems: dict[str, System] = {"general": lambda documents: predict(tagger, documents)}
    systems |= ({"LAC": _lac()} if lac else {}) | ({"spaCy": _spacy()} if spacy else {})
    scores: dict[str, dict[str, float]] = {name: {} for name in systems}
    for corpus, names in _CORPORA.items():
        gold = [relabelled(d, names) for d in read_corpus(paths.split(corpus, "test"))]
        for name, system in systems.items():
            found = with_labels(system(gold), NAME_LABELS)
            scores[name][corpus] = round(score(gold, found)["f1"], 4)
    if SCORES.exists():  # a peer that was not run keeps its scores, which our code cannot change
        scores = json.loads(SCORES.read_bytes())["names"] | scores
    write_json(SCORES, {"names": scores})
    cells = [[name, *(f"{100 * f1:.1f}" for f1 in row.values())] for name, row in scores.items()]
    fill(
        paths.CARD, "pipeline.pretraining compare", markdown(["PER, LOC and ORG", *_CORPORA], cells)
    )
