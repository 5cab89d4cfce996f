import json
import random
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from hanner.corpus.datasets import PUBLIC_DATASETS
from hanner.corpus.pieces import training_pieces
from hanner.corpus.read import read_corpus
from hanner.document import Document
from hanner.features.variants import build_folding
from hanner.files.writing import text_file, write_json
from hanner.training.distillation.selection import RUN, Sieve
from pipeline.pretraining import params, paths, sources
from pipeline.pretraining.labels import documents as own

_SHORTEST = 6
_LEAST_HAN = 0.5
_REPEATED = 0.25
"""A text is a near-repeat if so much of it is in held-out documents."""


class Sentence(NamedTuple):
    source: str
    text: str


def read_sentences(path: Path = paths.TEXT) -> list[Sentence]:
    return [Sentence(**json.loads(line)) for line in path.read_bytes().splitlines()]


def held_out_sieve() -> Sieve:
    """Stops what quotes the dev or test part of any corpus, or of the project's labels."""
    parts = (paths.split(name, part) for name in PUBLIC_DATASETS for part in ("dev", "test"))
    texts = [document.text for path in parts for document in read_corpus(path)]
    return Sieve(texts + sources.held_out_texts() + own.held_out_documents(), build_folding())


def without_repeats(texts: Iterable[str], held_out: Iterable[str]) -> Iterator[str]:
    """Drops whole texts, since the sieve lets a reprint's reworded sentences through."""
    runs = {text[start : start + RUN] for text in held_out for start in range(len(text))}
    for text in texts:
        starts = range(0, len(text), RUN)
        if sum(text[start : start + RUN] in runs for start in starts) < _REPEATED * len(starts):
            yield text


def _prose(texts: Iterable[str]) -> Iterator[str]:
    """Sentences, less the tables, links and scraps among them."""
    for text in texts:
        for piece in training_pieces(Document(text)):
            sentence = piece.text.strip()
            han = sum("\u4e00" <= char <= "\u9fff" for char in sentence)
            if len(sentence) >= _SHORTEST and han >= _LEAST_HAN * len(sentence):
                yield sentence


def _candidates(source: str) -> list[str]:
    if source in sources.UNLABELLED:
        return list(_prose(without_repeats(sources.texts_of(source), own.held_out_documents())))
    documents = read_corpus(paths.split(source, "train"))
    return [piece.text for document in documents for piece in training_pieces(document)]


def draw(limits: Mapping[str, int], path: Path) -> None:
    """Draw distinct sentences from each source, with no dev or test text, and shuffle them."""
    chance, sieve = random.Random(params.load().seed), held_out_sieve()
    sentences, counts = [], {}
    for source, limit in limits.items():
        candidates = _candidates(source)
        chance.shuffle(candidates)
        taken, size = [], 0
        for sentence in sieve.new(candidates):
            taken.append(Sentence(source, sentence))
            if (size := size + len(sentence)) >= limit:
                break
        sentences += taken
        counts[source] = {"sentences": len(taken), "characters": size}
    chance.shuffle(sentences)
    # BERT may read only the first part, and the teacher needs the states of all labelled text.
    sentences.sort(key=lambda sentence: sentence.source in sources.UNLABELLED)
    with text_file(path) as stream:
        stream.writelines(json.dumps(s._asdict(), ensure_ascii=False) + "\n" for s in sentences)
    total = sum(count["characters"] for count in counts.values())
    write_json(paths.FIGURES / f"{path.stem}.json", {"characters": total, "sources": counts})


def text() -> None:
    """Draw the text that the backbone learns from."""
    draw(params.load().text, paths.TEXT)
