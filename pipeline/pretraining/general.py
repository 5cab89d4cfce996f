"""Train the ready model from the backbone, whose table of words it leaves as it is."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import torch
from safetensors.torch import load_file

from hanner.corpus.read import read_corpus
from hanner.document import Document
from hanner.evaluation.scores import predict, score
from hanner.features.characters import Arrays, Characters
from hanner.features.featuriser import Featuriser
from hanner.features.variants import build_folding
from hanner.files.writing import write_json
from hanner.model.network import CrfHead
from hanner.runtime.engine import Engine
from hanner.runtime.kernel.decoder import Decoder
from hanner.scheme import IMPOSSIBLE, legal_moves
from hanner.tagging.tagger import Tagger
from hanner.training.distillation.labelling import model_labelled
from hanner.training.examples import OUTSIDE
from hanner.training.model_labelled import ModelLabelled
from hanner.training.storage import Model, load_model
from hanner.training.train import train
from pipeline.pretraining import params, paths
from pipeline.pretraining.conventions import (
    AS_GENERAL,
    GENERAL,
    GENERAL_LABELS,
    UNSEEN,
    relabelled,
    training_sentences,
)
from pipeline.pretraining.heads import tag_columns
from pipeline.pretraining.names import Names
from pipeline.pretraining.shards import rows_by_text
from pipeline.pretraining.states import encoded_sentences
from pipeline.pretraining.teacher import target_shards
from pipeline.pretraining.text import held_out_sieve

# CLUENER leaves many names out, and its other labels cut across ours, so the rest is unknown.
_CLUENER = {"name": "PER", "company": "ORG", "government": "ORG", "game": OUTSIDE}
_LEAST_SHARE = 1e-5
_SURE = 0.8


def _taught(texts: Sequence[str]) -> tuple[ModelLabelled, list[Document]]:
    """The teacher's labels, and those of its sentences in which it is sure of every character."""
    rows, columns = rows_by_text(target_shards()), tag_columns()[GENERAL]
    legal = (np.where(is_legal, 0, IMPOSSIBLE) for is_legal in legal_moves(len(GENERAL_LABELS)))
    crf: Arrays = {
        n: a.astype(np.float32) for n, a in zip(("start", "moves", "end"), legal, strict=True)
    }

    def emissions(batch: Sequence[str]) -> np.ndarray:
        shares = np.concatenate([rows[text][:, columns] for text in batch], dtype=np.float32)
        return np.log(shares + _LEAST_SHARE)

    engine = Engine(
        labels=GENERAL_LABELS,
        featuriser=Featuriser(characters=Characters(build_folding(), np.empty(0, np.int64))),
        emissions=emissions,
        decoder=Decoder(crf, len(GENERAL_LABELS)),
    )
    taught = model_labelled(engine, crf, texts)
    sure = [d for d in taught.documents if rows[d.text][:, columns].max(axis=1).min() > _SURE]
    return taught, sure


def _parent() -> Model:
    """The backbone, with the head that pretraining gave it for these labels."""
    backbone = load_model(paths.BACKBONE)
    head = CrfHead(backbone.backbone.width, GENERAL_LABELS)
    head.output.load_state_dict(load_file(paths.GENERAL_HEAD))
    return replace(backbone, head=head)


def general() -> None:
    """Train `general` on gold, on varied copies with other names, and on the teacher's labels."""
    given, sieve = params.load(), held_out_sieve()
    chosen, chance = given.general, random.Random(given.seed)

    def allowed(documents: list[Document]) -> list[Document]:
        return list(compress(documents, sieve.allows([document.text for document in documents])))

    def sentences(corpus: str, names: dict[str, str]) -> list[Document]:
        return [relabelled(document, names) for document in allowed(training_sentences(corpus))]

    corpora = {corpus: sentences(corpus, names) for corpus, names in AS_GENERAL.items()}
    gold = [d for corpus, part in corpora.items() for d in part * chosen.repeats.get(corpus, 1)]
    partial = sentences("cluener", _CLUENER)
    texts = [s.text for s in encoded_sentences() if s.source in chosen.model_labelled]
    taught, sure = _taught(texts[: chosen.model_labelled_sentences])
    made_up = Names([*gold, *partial], given.seed)
    patterns = [document for document in (*corpora["msra"], *sure) if document.spans]
    varied = [made_up.copy(document) for document in chance.choices(patterns, k=chosen.varied)]
    varied = allowed(varied + [made_up.roll() for _ in range(chosen.rolls)])

    torch.manual_seed(given.seed)
    parent, (corpus, names) = _parent(), next(iter(UNSEEN.items()))
    train(
        gold + varied,
        [],  # The dev corpus has another convention, so it would choose an epoch by chance.
        paths.GENERAL,
        settings=parent.settings.changed(**chosen.settings),
        parent=parent,
        words=None,
        seed=given.seed,
        device=given.device,
        model_labelled=taught,
        partial=partial,
    )
    parts = corpora | {"cluener": partial, "varied": varied, "model_labelled": taught.documents}
    sizes = {name: sum(len(document.text) for document in part) for name, part in parts.items()}
    dev = [relabelled(document, names) for document in read_corpus(paths.split(corpus, "dev"))]
    f1 = score(dev, predict(Tagger(paths.GENERAL, agree=False), dev))["f1"]
    write_json(paths.FIGURES / "general.json", {"characters": sizes, "dev_f1": round(f1, 4)})
