"""Short pretraining runs, to choose the network and weigh each lever before the long one."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import numpy as np
import typer
from safetensors.numpy import load_file, save_file

from hanner.corpus.read import read_corpus
from hanner.errors import unknown
from hanner.runtime.folder import VECTORS
from hanner.training.loop import best_epoch
from hanner.training.presets import resolve
from hanner.training.resources import Resources
from hanner.training.storage import Model, load_model
from hanner.training.train import train
from hanner.training.validation import validate
from pipeline.pages import fill, markdown
from pipeline.params import read_yaml
from pipeline.pretraining import params, paths
from pipeline.pretraining.backbone import compiled_words, pretrained, save_folded, settings_of
from pipeline.pretraining.states import encoded_sentences
from pipeline.pretraining.words import BERT_WIDTH
from pipeline.tables import put_row, read_rows

TRIALS, TABLE = Path("pipeline/pretraining/trials.yaml"), paths.FIGURES / "trials.csv"
PAGE = Path("docs/pretraining.md")
_CORPORA = ("cluener", "video-music-book")
_POOL, _SENTENCES, _LABELLED, _DEV = 46_000, 16_000, 300, 1000


def _without_bert_vectors(resources: Resources, scratch: Path) -> Resources:
    tables = load_file(resources.files[VECTORS])
    tables["word_vectors"] = np.ascontiguousarray(tables["word_vectors"][:, BERT_WIDTH:])
    save_file(tables, scratch / "vectors")
    return resources.with_file(VECTORS, scratch / "vectors")


def _dev_f1(parent: Model, corpus: str, out: Path) -> float:
    labelled = random.Random(0).sample(read_corpus(paths.split(corpus, "train")), _LABELLED)
    dev = read_corpus(paths.split(corpus, "dev"))[:_DEV]
    shape = parent.settings.network.model_dump() | {"learned_words": True}
    settings = resolve("pretrained", overrides=shape)
    history = train(labelled, dev, out, settings=settings, parent=parent, words=None, export=False)
    return round(best_epoch(history).dev_f1, 4)


def _trial(changes: dict[str, Any], scratch: Path) -> dict[str, float]:
    changes, base, resources = dict(changes), params.load().backbone.model_dump(), compiled_words()
    if not changes.pop("bert_vectors", True):
        resources = _without_bert_vectors(resources, scratch)
    settings = (
        base["settings"] | {"epochs": 1, "batch_characters": 1000} | changes.pop("settings", {})
    )
    chosen = validate(params.Pretraining, base | changes | {"settings": settings})
    sentences = random.Random(0).sample(encoded_sentences()[:_POOL], _SENTENCES)
    heads, losses = pretrained(chosen, resources, sentences)
    save_folded(heads.backbone, settings_of(chosen), resources, scratch / "backbone")
    parent = load_model(scratch / "backbone")
    return losses | {corpus: _dev_f1(parent, corpus, scratch / "model") for corpus in _CORPORA}


def _publish(declared: dict[str, Any]) -> None:
    rows = {row["trial"]: row for row in read_rows(TABLE)}
    cells = [
        [
            f"`{name}`",
            f"{float(rows[name]['state_error']):.3f}" if changes.get("regression", True) else "",
            *(f"{100 * float(rows[name][corpus]):.1f}" for corpus in _CORPORA),
        ]
        for name, changes in declared.items()
        if name in rows
    ]
    fill(PAGE, "pipeline.pretraining trials", markdown(["Trial", "State error", *_CORPORA], cells))


def trials(
    names: Annotated[
        list[str] | None, typer.Argument(help="By default, those not yet run.")
    ] = None,
) -> None:
    """Run the entries of trials.yaml, adding each to metrics/pretraining/trials.csv."""
    declared = read_yaml(TRIALS)
    done = {row["trial"] for row in read_rows(TABLE)}
    for name in names or [name for name in declared if name not in done]:
        if name not in declared:
            raise unknown("trial", name, declared)
        with TemporaryDirectory() as scratch:
            put_row(TABLE, {"trial": name}, _trial(declared[name], Path(scratch)))
    _publish(declared)
