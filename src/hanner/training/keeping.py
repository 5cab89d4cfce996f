"""Keep the labels of a continued model that the new files never use.

The parent marks them in the new texts. The child also rehearses the parent's scores on made-up
text, or it would forget how to read any kind but the new.
"""

import random
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from hanner.corpus.downloads import SOURCES, fetch
from hanner.corpus.nesting import distinct
from hanner.corpus.relabelling import DROPPED, relabel
from hanner.document import Document, Span
from hanner.evaluation.scores import predict
from hanner.model.network import CrfHead
from hanner.runtime.engine import Engine
from hanner.tagging.tagger import Tagger
from hanner.training.devices import own_device
from hanner.training.distillation.labelling import model_labelled
from hanner.training.model_labelled import ModelLabelled
from hanner.training.storage import Model, eager_engine

_MOST_SCORES, _MOST_FOR_BERT = 100_000_000, 200_000
"""A rehearsal's scores stay in memory, and BERT reads its characters slowly."""
_MARKS = "，，，，，、、：；“”（）《》 "
_SHARE_OF_MARKS, _SHARE_OF_RARE = 0.12, 0.12


def with_head_relabelled(parent: Model, names: Mapping[str, str]) -> Model:
    """With its labels renamed, merged or dropped. Of merged ones, the first gives its weights."""
    parent = replace(parent, rules=tuple(r for r in parent.rules if names.get(r) != DROPPED))
    renamed = [names.get(label, label) for label in parent.labels]
    if not parent.head or renamed == parent.labels:
        return parent
    labels = [label for label in dict.fromkeys(renamed) if label != DROPPED]
    tags = [0, *(4 * renamed.index(label) + part for label in labels for part in (1, 2, 3, 4))]
    head = CrfHead(parent.backbone.width, labels, len(parent.head.crfs))
    head.load_state_dict(
        {
            name: value[tags][:, tags] if name.endswith(".transitions") else value[tags]
            for name, value in parent.head.state_dict().items()
        }
    )
    return replace(parent, head=head)


def made_up_sentences(parent: Model, seed: int) -> Iterator[str]:
    """Common words as often as they really occur, among rare ones that the parent knows."""
    fields = fetch(SOURCES["jieba/dict.txt"]).read_text("utf-8").split()  # word, count, kind
    common, totals = fields[::3], list(accumulate(map(int, fields[1::3])))
    chance = random.Random(seed)
    rare = parent.resources.lexicon.trie.spelled() or common

    def word() -> str:
        draw = chance.random()
        if draw < _SHARE_OF_MARKS:
            return chance.choice(_MARKS)
        if draw < _SHARE_OF_MARKS + _SHARE_OF_RARE:
            return chance.choice(rare)
        return chance.choices(common, cum_weights=totals)[0]

    while True:
        yield "".join(word() for _ in range(chance.randint(4, 30))) + "。"


def _with_more(document: Document, more: Sequence[Span], *, nested: bool) -> Document:
    """A nested model takes any span but one that it has; a flat one, none that overlaps."""
    taken, own = bytearray(len(document.text)), {span[:2] for span in document.spans}
    for start, end, _ in () if nested else document.spans:
        taken[start:end] = b"\1" * (end - start)
    free = (s for s in more if s[:2] not in own and taken.find(1, s.start, s.end) < 0)
    return Document(document.text, distinct([*document.spans, *free]))


@dataclass(frozen=True)
class Keeper:
    parent: Model
    names: Mapping[str, str]
    """For each of the parent's labels, what the child calls it if it is to be kept, or else O."""
    device: str

    @cached_property
    def _engine(self) -> Engine:
        network = deepcopy(self.parent.network).to(own_device(self.device))
        return eager_engine(network, self.parent.featuriser())

    def filled(self, documents: Sequence[Document], *, nested: bool) -> list[Document]:
        """With the parent's entities too, but for those that clash with the documents' own."""
        found = predict(Tagger(self._engine), documents)
        return [
            _with_more(own, relabel(theirs, self.names).spans, nested=nested)
            for own, theirs in zip(documents, found, strict=True)
        ]

    def rehearsal(self, trained: int, seed: int) -> ModelLabelled:
        """As many characters as the run reads of other text, `trained`, up to a limit."""
        has_bert, width = self.parent.settings.network.bert, self._engine.decoder.width
        characters = min(trained, _MOST_SCORES // width, _MOST_FOR_BERT if has_bert else trained)
        sentences = []
        for sentence in made_up_sentences(self.parent, seed):
            sentences.append(sentence)
            if (characters := characters - len(sentence)) <= 0:
                break
        taught = model_labelled(self._engine, self.parent.network.head.transitions(), sentences)
        return replace(
            taught,
            documents=[relabel(document, self.names) for document in taught.documents],
            labels=[self.names[label] for label in taught.labels],
        )
