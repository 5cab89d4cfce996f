"""Fine-tune BERT on every labelled corpus."""

import numpy as np
import torch
from safetensors.torch import save_model

from hanner.errors import HannerError
from hanner.evaluation.scores import score
from hanner.features.characters import Ints
from hanner.files.writing import replacing, write_json
from hanner.model.bert import BertEmbedder, load_pretrained
from hanner.model.inputs import Batch, to_batch
from hanner.training.devices import Worker, choose_device, describe, flushing_denormals
from hanner.training.loop import Loop, checkpoint_path
from hanner.training.settings import Settings
from hanner.training.step import Stepper
from pipeline.pretraining import params, paths
from pipeline.pretraining.held_out import held_out_sieve
from pipeline.pretraining.labels.documents import read_labelled
from pipeline.pretraining.sentences import plans_by_quota, sizes
from pipeline.pretraining.shards import code_of
from pipeline.pretraining.tuning.gold import TRANSFER, gold_sentences
from pipeline.pretraining.tuning.mapping import tag_penalties
from pipeline.pretraining.tuning.network import TunedBert
from pipeline.pretraining.tuning.tokens import Tokens, padded


def tune() -> None:
    """Fine-tune BERT with eight labels on all the gold. A stopped run goes on where it was."""
    given, sieve = params.load(), held_out_sieve()
    settings = Settings.from_flat({"bert": given.bert.name} | given.tuning.settings)
    training, quotas = settings.training, given.tuning.characters
    if kept_out := [corpus for corpus in quotas if corpus in TRANSFER]:
        raise HannerError(f"{kept_out[0]} measures transfer; remove it from tuning.characters")
    gold = [sentence for corpus in quotas for sentence in gold_sentences(corpus, sieve)]
    plans = plans_by_quota(gold, quotas, training, given.seed)

    torch.manual_seed(given.seed)
    worker, pretrained = Worker(choose_device(given.device)), load_pretrained(given.bert.name, "一")
    bert = BertEmbedder(
        pretrained, frozen=training.bert_frozen, frozen_layers=training.bert_frozen_layers
    )
    autocast, tokens = worker.autocast_type(settings), Tokens.of_encoder(given.bert.name)
    network, dev = TunedBert(bert, autocast), read_labelled("dev")

    def batch(indices: Ints) -> Batch:
        rows = [gold[index] for index in indices]
        inputs = tokens([sentence.text for sentence in rows])
        inputs["penalties"] = padded([tag_penalties(s.document, s.source) for s in rows])
        inputs["weight"] = np.array(1 / training.batch_characters, np.float32)
        return to_batch(inputs, worker.device)

    def dev_f1() -> float:
        def emissions(sentence: str) -> torch.Tensor:
            return network.emissions(to_batch(tokens([sentence]), worker.device))

        network.eval()
        # Weights that autocast has converted are kept until the outermost block ends.
        with torch.autocast(worker.device.type, enabled=False):
            found = [network.head.tagged(document.text, emissions) for document in dev]
        return float(score(dev, found)["f1"])

    code = code_of(tune, plans_by_quota, tag_penalties, TunedBert, Tokens)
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
    with replacing(paths.TUNED) as draft:
        save_model(network.cpu(), str(draft))
    figures = {
        "characters": sizes(gold),
        "epochs": [epoch._asdict() for epoch in history],
        "hardware": describe(worker.device),
    }
    write_json(paths.FIGURES / "tune.json", figures)
    checkpoint.unlink()
