"""Measurements of the current model that are not stages. Each prints JSON."""

import json
from typing import Annotated, Any

import typer

from hanner.corpus.document import labels_of
from hanner.corpus.read import read_corpus
from pipeline import params, paths
from pipeline.benchmark import sample_texts

Count = Annotated[int, typer.Option(min=1)]


def _report(figures: dict[str, Any]) -> None:
    from hanner.machine import processor

    print(json.dumps({"hardware": processor(), **figures}, indent=2))


def footprint(repeats: Count = 7) -> None:
    """Measure `hanner tag` as a process: cold start, memory, and growth with the input."""
    from pipeline.benchmarks import footprint as measuring
    from pipeline.benchmarks.timing import one_core

    with one_core():
        _report(measuring.footprint(paths.MODEL, sample_texts(100_000), repeats))


def load_test(clients: Count = 32, seconds: Count = 60) -> None:
    """Send sentences to a private `hanner serve` from many clients at once."""
    from pipeline.benchmarks import load

    _report(load.load_test(paths.MODEL, sample_texts(20_000), clients=clients, seconds=seconds))


def train_speed(repeats: Count = 3) -> None:
    """Time a training epoch beside a plain loop over the same network."""
    from hanner.training.devices import Worker, choose_device, describe
    from hanner.training.examples import Examples
    from hanner.training.storage import load_model
    from pipeline.benchmarks.training import compare

    model = load_model(paths.MODEL)
    documents = read_corpus(paths.split("train"))
    examples = Examples(documents, labels_of(documents), model.featuriser())
    device = choose_device(params.load().device)
    _report({"hardware": describe(device), **compare(model, examples, Worker(device), repeats)})
