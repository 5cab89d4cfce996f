import json
import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hanner.corpus.datasets import PUBLIC_DATASETS
from hanner.corpus.pieces import training_pieces
from hanner.corpus.read import read_corpus
from hanner.document import Document
from hanner.features.variants import build_folding
from hanner.files.writing import text_file, write_json
from hanner.training.distillation.selection import Sieve
from pipeline.pretraining import params, paths, sources

_SHORTEST = 6
_LEAST_HAN = 0.5


class Sentence(NamedTuple):
    source: str
    text: str


def read_sentences() -> list[Sentence]:
    return [Sentence(**json.loads(line)) for line in paths.TEXT.read_bytes().splitlines()]


def held_out_sieve() -> Sieve:
    """Stops what quotes any corpus's dev or test part."""
    parts = (paths.split(name, part) for name in PUBLIC_DATASETS for part in ("dev", "test"))
    texts = [document.text for path in parts for document in read_corpus(path)]
    return Sieve(texts + sources.held_out_texts(), build_folding())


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
        return list(_prose(sources.texts_of(source)))
    documents = read_corpus(paths.split(source, "train"))
    return [piece.text for document in documents for piece in training_pieces(document)]


def text() -> None:
    """Draw distinct sentences from each source, with no dev or test text, and shuffle them."""
    given, sieve = params.load(), held_out_sieve()
    chance = random.Random(given.seed)
    sentences, counts = [], {}
    for source, limit in given.text.items():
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
    with text_file(paths.TEXT) as stream:
        stream.writelines(json.dumps(s._asdict(), ensure_ascii=False) + "\n" for s in sentences)
    total = sum(count["characters"] for count in counts.values())
    write_json(paths.FIGURES / "text.json", {"characters": total, "sources": counts})
