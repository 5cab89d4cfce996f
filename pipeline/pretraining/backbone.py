"""Pretrain the backbone, and fold what it knows of characters and words into ready rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from safetensors.numpy import save_file

from hanner.features.lexicon import Rows
from hanner.files.writing import replacing, write_json
from hanner.model.backbone import Backbone
from hanner.model.inputs import Vocabulary
from hanner.runtime.folder import CHARACTERS, VECTORS, WORDS
from hanner.training.destination import Destination
from hanner.training.examples import frequent_vocabulary
from hanner.training.presets import resolve
from hanner.training.resources import Resources
from hanner.training.settings import Settings
from hanner.training.storage import Model, save_model
from pipeline.pretraining import params, paths
from pipeline.pretraining.conventions import GENERAL
from pipeline.pretraining.heads import Heads, tag_columns, with_gold
from pipeline.pretraining.lessons import Lessons
from pipeline.pretraining.shards import rows_by_text
from pipeline.pretraining.states import encoded_sentences
from pipeline.pretraining.teacher import target_shards
from pipeline.pretraining.text import Sentence

_HELD_OUT = 500
_FUSION = "fusion.output.1.weight"


def settings_of(chosen: params.Pretraining) -> Settings:
    """The `pretrained` preset's network, with rows still to be made, and none of its training."""
    shape = resolve("pretrained").network.model_dump()
    return Settings.from_flat(shape | chosen.settings | {"ready_rows": False})


def compiled_words() -> Resources:
    return Resources({name: paths.WORDS / name for name in (WORDS, CHARACTERS, VECTORS)})


def pretrained(
    chosen: params.Pretraining, resources: Resources, sentences: Sequence[Sentence]
) -> tuple[Heads, dict[str, float]]:
    """The trained heads, and their losses on the last sentences, which they do not train on."""
    given, settings, shards = params.load(), settings_of(chosen), target_shards()
    rows, featuriser = rows_by_text(shards), resources.featuriser(settings.network)

    def lessons(part: Sequence[Sentence]) -> Lessons:
        return Lessons(part, featuriser, lambda s: with_gold(s, rows[s.text]))

    taught, held_out = lessons(sentences[:-_HELD_OUT]), lessons(sentences[-_HELD_OUT:])
    texts = [sentence.text for sentence in taught.sentences]
    torch.manual_seed(given.seed)
    backbone = Backbone(
        settings.network,
        settings.training,
        tables=resources.tables,
        vocabulary=frequent_vocabulary(texts, featuriser, chosen.least_word_count),
    )
    heads = Heads(backbone, given.regressed, chosen.tag_weight)
    taught.teach(heads, settings.training, resources.files.values(), chosen, list(shards))
    with torch.no_grad():
        batches = [
            held_out.batch(indices, torch.device("cpu")) for indices in held_out.plan(2048, 0)
        ]
        losses = torch.tensor([heads.losses(batch) for batch in batches]).mean(dim=0).tolist()
    return heads, {"tag_entropy": round(losses[0], 4), "state_error": round(losses[1], 4)}


@torch.no_grad()
def save_folded(trained: Backbone, settings: Settings, resources: Resources, out: Path) -> None:
    """Write a folder in which every character and word has one row, and nothing it came from."""
    characters, words = trained.embedders.character, trained.embedders.lexicon
    assert characters and words
    parts = torch.arange(len(resources.lexicon)).split(10_000)
    vectors = torch.cat([words.word_vectors({"words": ids}) for ids in parts]).numpy()
    state = {k: v for k, v in trained.state_dict().items() if not k.startswith("embedders.")}
    state["embedders.character.weight"] = characters(torch.arange(characters.size))
    # The last inputs are those of the S set, which was always empty.
    state[_FUSION] = state[_FUSION][:, : -settings.network.width]
    settings = settings.changed(ready_rows=True, learned_words=False)
    nothing = np.empty(0, np.int64)
    with TemporaryDirectory() as scratch, Destination(out).draft() as draft:
        lexicon = replace(resources.lexicon, rows=Rows.quantised(vectors))
        save_file(lexicon.to_arrays(), Path(scratch, WORDS))
        ready = Resources({WORDS: Path(scratch, WORDS), CHARACTERS: resources.files[CHARACTERS]})
        folded = Backbone(
            settings.network,
            settings.training,
            tables=ready.tables,
            vocabulary=Vocabulary(characters=nothing, words=nothing),
        )
        folded.load_state_dict(state)
        save_model(Model(settings=settings, resources=ready, backbone=folded.half()), draft)


def backbone() -> None:
    """Train the fast network to give BERT's states and the teacher's tags. It can be stopped."""
    chosen, resources, sentences = params.load().backbone, compiled_words(), encoded_sentences()
    heads, losses = pretrained(chosen, resources, sentences)
    save_folded(heads.backbone, settings_of(chosen), resources, paths.BACKBONE)
    general = {k: v[tag_columns()[GENERAL]].numpy() for k, v in heads.output.state_dict().items()}
    with replacing(paths.GENERAL_HEAD) as draft:
        save_file(general, draft)
    characters = Counter[str]()
    for sentence in sentences:
        characters[sentence.source] += len(sentence.text)
    read = {"characters": characters.total(), "sources": dict(characters.most_common())}
    write_json(paths.FIGURES / "backbone.json", losses | read)
