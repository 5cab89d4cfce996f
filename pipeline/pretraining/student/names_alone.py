"""What the ready model should find when it may give only PER, LOC and ORG.

Three corpora mark every such name, also inside a work or an event, where our own labels have none.
"""

from hanner.corpus.pieces import training_pieces
from hanner.features.characters import Ints
from hanner.scheme import tag_ids
from pipeline.pretraining.conventions import AS_GENERAL, relabelled
from pipeline.pretraining.labels.documents import LABELS
from pipeline.pretraining.tuning.corpora import training_documents
from pipeline.pretraining.tuning.mapping import departs


def published_tags(corpora: list[str]) -> dict[str, Ints]:
    """By sentence, but for those with a name that is cut otherwise than we would cut it."""
    tags = {}
    for corpus in sorted(AS_GENERAL.keys() & corpora):
        for document in training_documents(corpus):
            for piece in training_pieces(relabelled(document, AS_GENERAL[corpus])):
                if not departs(piece, corpus):
                    spans = ((start, end, LABELS.index(name)) for start, end, name in piece.spans)
                    tags[piece.text] = tag_ids(len(piece.text), spans)
    return tags
