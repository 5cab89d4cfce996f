"""Fine-tune BERT on every labelled corpus."""

import random
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np
import torch

from hanner.corpus.pieces import training_pieces
from hanner.document import Document
from hanner.errors import HannerError, unknown
from hanner.evaluation.scores import score
from hanner.features.characters import Ints
from hanner.files.writing import write_json
from hanner.model.bert import BertEmbedder, load_pretrained
from hanner.model.inputs import Batch, to_batch
from hanner.training.devices import Worker, choose_device, describe, flushing_denormals
from hanner.training.distillation.selection import Sieve
from hanner.training.examples import planned
from hanner.training.loop import Loop, checkpoint_path
from hanner.training.settings import Settings
from hanner.training.step import Stepper
from pipeline.pretraining import params, paths
from pipeline.pretraining.labels.documents import read_labelled
from pipeline.pretraining.shards import code_of
from pipeline.pretraining.text import held_out_sieve
from pipeline.pretraining.tuning.corpora import training_documents
from pipeline.pretraining.tuning.mapping import CONVENTIONS, allowed_tags, flat
from pipeline.pretraining.tuning.network import TunedBert
from pipeline.pretraining.tuning.tokens import Tokens, padded


class Gold(NamedTuple):
    corpus: str
    sentence: Document


def gold_sentences(corpus: str, sieve: Sieve) -> list[Gold]:
    """Those that say something, and quote no dev or test text."""
    if corpus not in CONVENTIONS:
        raise unknown("labelled corpus", corpus, CONVENTIONS)
    pieces = (p for d in training_documents(corpus) for p in training_pieces(flat(d, corpus)))
    is_complete = bool(CONVENTIONS[corpus].complete)
    telling = [p for p in pieces if p.text.strip() and (is_complete or p.spans)]
    return [Gold(corpus, p) for p in compress(telling, sieve.allows([p.text for p in telling]))]


def _turns(gold: list[Gold], indices: list[int], characters: int, seed: int) -> Iterator[list[int]]:
    """For each epoch, the next so many characters. No sentence comes again before all have come."""
    chance, turn, size = random.Random(seed), [], 0
    while True:
        for index in chance.sample(indices, len(indices)):
            turn.append(index)
            if (size := size + len(gold[index].sentence.text)) >= characters:
                yield turn
                turn, size = [], 0


def tune() -> None:
    """Fine-tune BERT with eight labels on all the gold. A stopped run goes on where it was."""
    given, sieve = params.load(), held_out_sieve()
    settings = Settings.from_flat({"bert": given.bert.name} | given.tuning.settings)
    training, quotas = settings.training, given.tuning.characters
    gold = [sentence for corpus in quotas for sentence in gold_sentences(corpus, sieve)]
    lengths = [len(sentence.text) for _, sentence in gold]
    places = {name: [i for i, (corpus, _) in enumerate(gold) if corpus == name] for name in quotas}
    if empty := [name for name in quotas if not places[name]]:
        raise HannerError(f"{empty[0]} has no training sentence that is not in a dev or test part")
    turns = [_turns(gold, places[name], quota, given.seed) for name, quota in quotas.items()]
    plans = []
    for epoch in range(training.epochs):
        chosen = np.concatenate([next(each) for each in turns])
        size, seed = training.batch_characters, (given.seed, epoch)
        plans.append(planned([chosen], lengths, size, 10**9, seed))

    torch.manual_seed(given.seed)
    worker, pretrained = Worker(choose_device(given.device)), load_pretrained(given.bert.name, "一")
    bert = BertEmbedder(
        pretrained, frozen=training.bert_frozen, frozen_layers=training.bert_frozen_layers
    )
    autocast, tokens = worker.autocast_type(settings), Tokens.of_encoder(given.bert.name)
    network, dev = TunedBert(bert, autocast), read_labelled("dev")

    def batch(indices: Ints) -> Batch:
        rows = [gold[index] for index in indices]
        inputs = tokens([sentence.text for _, sentence in rows])
        inputs["allowed"] = padded([allowed_tags(sentence, corpus) for corpus, sentence in rows])
        inputs["weight"] = np.array(1 / training.batch_characters, np.float32)
        return to_batch(inputs, worker.device)

    def dev_f1() -> float:
        def emissions(sentence: str) -> torch.Tensor:
            return network.emissions(to_batch(tokens([sentence]), worker.device))

        network.eval()
        return float(score(dev, [network.head.tagged(d.text, emissions) for d in dev])["f1"])

    code = code_of(tune, allowed_tags, TunedBert, Tokens)
    checkpoint = checkpoint_path(network, code, given.tuning, given.seed, gold)
    stepper = Stepper(network, training, worker, sum(map(len, plans)), autocast)
    with flushing_denormals():
        history = Loop(
            stepper=stepper,
            plans=plans,
            batch=batch,
            seed=given.seed,
            checkpoint=checkpoint,
            dev_f1=dev_f1,
            by_dev=True,
        ).run()
    network.cpu().export(tokens, paths.TUNED)
    figures = {
        "characters": {name: sum(lengths[i] for i in places[name]) for name in quotas},
        "epochs": [epoch._asdict() for epoch in history],
        "hardware": describe(worker.device),
    }
    write_json(paths.FIGURES / "tune.json", figures)
    checkpoint.unlink()
