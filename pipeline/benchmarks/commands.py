"""Measurements of the current model that are not stages. Each prints JSON."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from hanner.corpus.read import read_corpus
from hanner.document import labels_of, with_labels
from pipeline import params, paths
from pipeline.benchmark import sample_texts

Count = Annotated[int, typer.Option(min=1)]
ModelPath = Annotated[Path, typer.Option(help="A model folder, or general.")]


def _report(figures: dict[str, Any]) -> None:
    from hanner.runtime.kernel.library import instruction_set
    from hanner.runtime.machine import processor

    print(
        json.dumps({"hardware": processor(), "kernel": instruction_set().name, **figures}, indent=2)
    )


def footprint(repeats: Count = 7, model: ModelPath = paths.MODEL) -> None:
    """Measure `hanner tag` as a process: cold start, memory, and growth with the input."""
    from pipeline.benchmarks import footprint as measuring
    from pipeline.benchmarks.timing import one_core

    with one_core():
        _report(measuring.footprint(model, sample_texts(100_000), repeats))


def load_test(
    clients: Count = 32,
    seconds: Count = 60,
    large: Annotated[int, typer.Option(min=0, help="More clients, each sending megabytes.")] = 0,
    model: ModelPath = paths.MODEL,
) -> None:
    """Send sentences to a private `hanner serve` from many clients at once."""
    from pipeline.benchmarks import load

    _report(
        load.load_test(model, sample_texts(20_000), clients=clients, seconds=seconds, large=large)
    )


def speed(
    models: Annotated[list[Path], typer.Argument(help="The first is also measured in parts.")],
    characters: Count = 40_000,
    repeats: Count = 5,
    labels: Annotated[bool, typer.Option(help="Train and time models with 3 and 200.")] = False,
) -> None:
    """Time models on one core beside the bare network, with more labels, and as a command."""
    from hanner.runtime.engine import Engine
    from hanner.runtime.shipped import locate
    from hanner.tagging.tagger import Tagger
    from pipeline.benchmarks import parts, peers, timing

    texts, engine = sample_texts(characters), Engine.open(locate(models[0]))
    systems = {str(model): peers.ours(Tagger(model)) for model in models}
    systems["bare network"] = parts.bare_network(engine, texts)
    if labels:
        systems |= parts.label_systems(read_corpus(paths.split("train")))
    with timing.one_core():
        rates = timing.throughputs(systems, texts, repeats=repeats, at_least=0.5)
        shares = timing.profile(engine, texts, at_least=2)
    work = parts.multiply_adds(models[0])
    figures = {
        "characters_per_second": {name: round(rate) for name, rate in rates.items()},
        "time_shares": shares,
        "billion_multiply_adds_a_second": round(work * rates["bare network"] / 1e9, 1),
        "a_million_characters": parts.command_rates(models[0], texts),
    }
    _report(figures)


def rounding(corpus: Path, model: ModelPath = paths.MODEL) -> None:
    """Score a model on a labelled file as it is exported, and in torch's floats."""
    from hanner.evaluation.scores import predict, score
    from hanner.runtime.engine import Engine
    from hanner.runtime.shipped import locate
    from hanner.tagging.tagger import Tagger
    from hanner.training.storage import eager_engine, load_model

    dev, trained = read_corpus(corpus), load_model(model)
    eager = eager_engine(trained.network, trained.featuriser())
    exported = replace(eager, emissions=Engine.open(locate(model)).emissions)
    engines = {"exported_f1": exported, "torch_f1": eager}
    shared = set(eager.labels) & set(labels_of(dev))
    found = {name: with_labels(predict(Tagger(e), dev), shared) for name, e in engines.items()}
    scores = {name: score(with_labels(dev, shared), each) for name, each in found.items()}
    _report({name: round(100 * row["f1"], 2) for name, row in scores.items()})


def train_speed(repeats: Count = 3) -> None:
    """On the pipeline's device, time an epoch beside a plain loop, and tagging in torch."""
    from hanner.training.devices import Worker, choose_device, describe
    from hanner.training.examples import Examples, Material
    from hanner.training.storage import load_model
    from pipeline.benchmarks.training import compare, tagging_rate

    model = load_model(paths.MODEL)
    documents = read_corpus(paths.split("train"))
    examples = Examples(Material(gold=documents), labels_of(documents), model.featuriser())
    device = choose_device(params.load().device)
    model.network.to(device)
    rate = tagging_rate(model, sample_texts(100_000), repeats)
    epochs = compare(model, examples, Worker(device), repeats)
    _report({"hardware": describe(device), **epochs, "tagged_characters_per_second": rate})
