"""spaCy's recogniser, trained on the same sentences as ours."""

import random
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hanner.corpus.bundles import copy_files
from hanner.document import Document, Span

_EPOCHS, _BATCH, _DROPOUT = 15, 8, 0.1


def spacy_document(doc: Any) -> Document:
    return Document(doc.text, tuple(Span(e.start_char, e.end_char, e.label_) for e in doc.ents))


def trained_spacy(
    documents: Sequence[Document], dev: Sequence[Document], test: Sequence[Document], seed: int
) -> list[Document]:
    """Its entities on `test`. It has the default network, characters as tokens, and vectors."""
    import spacy
    from spacy.training import Example
    from thinc.api import fix_random_seed

    from hanner.evaluation.scores import score

    fix_random_seed(seed)
    nlp = spacy.blank("zh")
    with TemporaryDirectory() as scratch:
        copy_files("zh_core_web_md", Path(scratch))
        nlp.vocab.from_disk(scratch)
    ner: Any = nlp.add_pipe("ner", config={"model": {"tok2vec": {"pretrained_vectors": True}}})
    examples = [
        Example.from_dict(nlp.make_doc(d.text), {"entities": [*d.spans]}) for d in documents
    ]
    optimiser = nlp.initialize(lambda: examples)

    def tagged(part: Sequence[Document]) -> list[Document]:
        return [spacy_document(doc) for doc in nlp.pipe(document.text for document in part)]

    chance, kept = random.Random(seed), []
    for epoch in range(_EPOCHS):
        chance.shuffle(examples)
        for batch in spacy.util.minibatch(examples, _BATCH):
            nlp.update(batch, sgd=optimiser, drop=_DROPOUT)
        kept.append((score(dev, tagged(dev))["f1"], epoch, ner.model.to_bytes()))
    ner.model.from_bytes(max(kept)[2])
    return tagged(test)
