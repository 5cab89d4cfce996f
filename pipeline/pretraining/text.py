"""The text that the teacher labels."""

import json
import random
from collections.abc import Iterable, Iterator

from hanner.corpus.pieces import training_pieces
from hanner.document import Document, Span
from hanner.files.writing import text_file, write_json
from hanner.training.distillation.selection import Sieve
from pipeline.pretraining import params, paths, sources
from pipeline.pretraining.held_out import held_out_sieve, without_repeats
from pipeline.pretraining.labels import documents as own
from pipeline.pretraining.sentences import Sentence, sizes
from pipeline.pretraining.tuning.gold import gold_sentences

_SHORTEST = 6
_LEAST_HAN = 0.3


def read_sentences() -> list[Sentence]:
    rows = map(json.loads, paths.TEXT.read_bytes().splitlines())
    return [Sentence(source, text, tuple(Span(*s) for s in spans)) for source, text, spans in rows]


def _prose(texts: Iterable[str]) -> Iterator[str]:
    """Sentences, less the tables, links and scraps among them."""
    for text in texts:
        for piece in training_pieces(Document(text)):
            sentence = piece.text.strip()
            han = sum("\u4e00" <= char <= "\u9fff" for char in sentence)
            if len(sentence) >= _SHORTEST and han >= _LEAST_HAN * len(sentence):
                yield sentence


def _candidates(source: str, sieve: Sieve) -> list[Sentence]:
    if source not in sources.UNLABELLED:
        return gold_sentences(source, sieve)
    texts = without_repeats(sources.texts_of(source), own.held_out_documents())
    return [Sentence(source, text) for text in _prose(texts)]


def text() -> None:
    """Draw distinct sentences from each source, with no dev or test text, and shuffle them."""
    given, sieve = params.load(), held_out_sieve()
    chance, sentences = random.Random(given.seed), list[Sentence]()
    # A sentence goes to the first source that has it, and its labels should not be lost.
    for source in sorted(given.text, key=sources.UNLABELLED.__contains__):
        candidates = {sentence.text: sentence for sentence in _candidates(source, sieve)}
        size = 0
        for drawn in sieve.new(chance.sample([*candidates], len(candidates))):
            sentences.append(candidates[drawn])
            if (size := size + len(drawn)) >= given.text[source]:
                break
    chance.shuffle(sentences)
    with text_file(paths.TEXT) as stream:
        stream.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in sentences)
    counts = sizes(sentences)
    write_json(paths.FIGURES / "text.json", {"characters": sum(counts.values()), "sources": counts})
