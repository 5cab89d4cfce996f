"""The text, with what the teacher made of it and what its gold labels say."""

from collections.abc import Iterator, Sequence

import numpy as np

from hanner.document import Document, Span
from hanner.runtime.kernel.decoder import Decoder
from hanner.scheme import IMPOSSIBLE, tag_count
from pipeline.pretraining.labels.documents import LABELS
from pipeline.pretraining.sentences import Sentence
from pipeline.pretraining.text import read_sentences
from pipeline.pretraining.tuning.corpora import OWN
from pipeline.pretraining.tuning.gold import TRANSFER
from pipeline.pretraining.tuning.labelling import labelled_rows
from pipeline.pretraining.tuning.mapping import CONVENTIONS, tag_penalties
from pipeline.pretraining.tuning.teacher import teacher_crf

MADE_UP = "made-up"
"""The source of sentences that have all their labels, and that the teacher never read."""
_TAGS = tag_count(len(LABELS))
_AT_ONCE = 2000


class Taught:
    def __init__(self) -> None:
        self.sentences, self.crf = read_sentences(), teacher_crf()
        self._rows = labelled_rows([sentence.text for sentence in self.sentences])

    def for_the_backbone(self) -> list[Sentence]:
        return [sentence for sentence in self.sentences if sentence.source not in TRANSFER]

    def emissions(self, sentence: Sentence) -> np.ndarray:
        """Gold rules out the tags that it knows to be wrong, and the teacher weighs the rest."""
        if sentence.source == MADE_UP:
            return tag_penalties(sentence.document, OWN)
        scores = self._rows[sentence.text][:, :_TAGS].astype(np.float32)
        if sentence.source in CONVENTIONS:
            scores[tag_penalties(sentence.document, sentence.source) == IMPOSSIBLE] = IMPOSSIBLE
        return scores

    def states(self, sentence: Sentence) -> np.ndarray:
        return self._rows[sentence.text][:, _TAGS:]

    def decoded(self, sentences: Sequence[Sentence]) -> Iterator[tuple[Document, float]]:
        """The likeliest labels of each sentence, and their probability."""
        decoder = Decoder(self.crf.to_arrays(), len(LABELS))
        for part in (sentences[i : i + _AT_ONCE] for i in range(0, len(sentences), _AT_ONCE)):
            scores, lengths = np.vstack([*map(self.emissions, part)]), [len(s.text) for s in part]
            spans: list[list[Span]] = [[] for _ in part]
            for row, start, end, label, _ in decoder(scores, lengths).best:
                spans[row].append(Span(start, end, LABELS[label]))
            chances = np.exp(-decoder.doubts(scores, lengths)).tolist()
            for sentence, found, chance in zip(part, spans, chances, strict=True):
                yield Document(sentence.text, tuple(sorted(found))), chance
