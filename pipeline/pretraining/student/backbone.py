"""Pretrain the backbone, and fold what it knows of characters and words into ready rows."""

from bisect import bisect_left
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from safetensors.numpy import save_file

from hanner.features.lexicon import Rows
from hanner.files.writing import write_json
from hanner.model.backbone import Backbone
from hanner.model.inputs import Vocabulary
from hanner.model.network import CrfHead
from hanner.runtime.folder import CHARACTERS, VECTORS, WORDS
from hanner.training.destination import Destination
from hanner.training.examples import frequent_vocabulary, planned
from hanner.training.resources import Resources
from hanner.training.settings import Settings
from hanner.training.storage import Model, save_model
from pipeline.pretraining import params, paths
from pipeline.pretraining.labels.documents import LABELS
from pipeline.pretraining.sentences import Sentence, sizes
from pipeline.pretraining.student.lessons import Lessons
from pipeline.pretraining.student.taught import Taught

_FAMILY = {"embeddings": "CL", "fusion": "concat", "pooling": "mean"}
_FUSION = "fusion.output.1.weight"


@torch.no_grad()
def _save_folded(model: Model, out: Path) -> None:
    """Write a folder in which every character and word has one row, and nothing it came from."""
    trained, settings, resources = model.backbone, model.settings, model.resources
    characters, words = trained.embedders.character, trained.embedders.lexicon
    assert characters and words
    parts = torch.arange(len(resources.lexicon)).split(10_000)
    vectors = torch.cat([words.word_vectors({"words": ids}) for ids in parts]).numpy()
    folded_away = ("embedders.character.", "embedders.lexicon.")
    state = {k: v for k, v in trained.state_dict().items() if not k.startswith(folded_away)}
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
        save_model(replace(model, settings=settings, resources=ready, backbone=folded), draft)


def _first(characters: int | None, sentences: list[Sentence]) -> list[Sentence]:
    """The text is shuffled, so these are a fair sample."""
    ends = list(accumulate(len(sentence.text) for sentence in sentences))
    return sentences[: bisect_left(ends, characters or ends[-1]) + 1]


def backbone() -> None:
    """Train the fast network to give the teacher's states and tags. It can be stopped."""
    given, taught = params.load(), Taught()
    chosen, settings = given.backbone, Settings.from_flat(given.backbone.settings | _FAMILY)
    resources = Resources({name: paths.WORDS / name for name in (WORDS, CHARACTERS, VECTORS)})
    sentences = _first(chosen.characters, taught.for_the_backbone())
    texts, featuriser = [s.text for s in sentences], resources.featuriser(settings.network)
    torch.manual_seed(given.seed)
    network = Backbone(
        settings.network,
        settings.training,
        tables=resources.tables,
        vocabulary=frequent_vocabulary(texts, featuriser, chosen.least_word_count),
    )
    head = CrfHead(network.width, LABELS)
    model = Model(settings=settings, resources=resources, backbone=network, head=head)
    every, size = [np.arange(len(texts))], settings.training.batch_characters
    lengths = [len(text) for text in texts]
    plans = [
        planned(every, lengths, size, 10**9, (given.seed, epoch))
        for epoch in range(settings.training.epochs)
    ]
    with Lessons(taught, sentences, plans, chosen.state_weight).taught_to(model) as figures:
        _save_folded(model, paths.BACKBONE)
        write_json(paths.FIGURES / "backbone.json", {"characters": sizes(sentences)} | figures)
