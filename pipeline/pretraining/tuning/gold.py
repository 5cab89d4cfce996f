"""The sentences of each labelled corpus that may be learned from."""

from itertools import compress

from hanner.corpus.pieces import training_pieces
from hanner.errors import unknown
from hanner.training.distillation.selection import Sieve
from pipeline.pretraining.sentences import Sentence
from pipeline.pretraining.tuning.corpora import training_documents
from pipeline.pretraining.tuning.mapping import CONVENTIONS, flat

TRANSFER = ("cluener", "video-music-book", "address")
"""These measure what the backbone learns from a few labels, so they teach `general` alone."""


def gold_sentences(corpus: str, sieve: Sieve) -> list[Sentence]:
    """Those that say something, and quote no dev or test text."""
    if corpus not in CONVENTIONS:
        raise unknown("labelled corpus", corpus, CONVENTIONS)
    pieces = (p for d in training_documents(corpus) for p in training_pieces(flat(d, corpus)))
    is_complete = bool(CONVENTIONS[corpus].complete)
    telling = [p for p in pieces if p.text.strip() and (is_complete or p.spans)]
    allowed = compress(telling, sieve.allows([piece.text for piece in telling]))
    return [Sentence(corpus, piece.text, piece.spans) for piece in allowed]
