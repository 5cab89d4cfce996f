import logging
from itertools import accumulate
from typing import Any

from hanner.corpus.read import read_corpus
from hanner.files.writing import replacing, write_json
from hanner.runtime.engine import Engine
from hanner.runtime.kernel.library import instruction_set
from hanner.runtime.machine import processor
from hanner.tagging.tagger import Tagger
from pipeline import params, paths
from pipeline.benchmarks.peers import PEERS, System, ours

logger = logging.getLogger("hanner.pipeline")


def _eager() -> System:
    from hanner.training.storage import eager_engine, load_model

    model = load_model(paths.MODEL)
    return ours(Tagger(eager_engine(model.network, model.featuriser())))


def _plot(results: dict[str, Any]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    for name, result in results.items():
        lengths = [int(length) for length in result["latency_ms"]]
        low, median, high = (
            [times[key] for times in result["latency_ms"].values()]
            for key in ("min", "median", "max")
        )
        axes.plot(lengths, median, marker="o", label=name)
        axes.fill_between(lengths, low, high, alpha=0.2)
    axes.set(xlabel="characters in the sentence", ylabel="milliseconds", yscale="log")
    axes.set(title="Latency at batch 1, on one core", xticks=lengths)
    figure.legend(loc="outside right center")
    with replacing(paths.METRICS / "speed.png") as draft:
        figure.savefig(draft, format="png", dpi=110)


def sample_texts(characters: int) -> list[str]:
    """The first test texts, up to about so many characters."""
    texts = [document.text for document in read_corpus(paths.split("test"))]
    before = accumulate(map(len, texts), initial=0)
    return [text for text, offset in zip(texts, before, strict=False) if offset < characters]


def benchmark() -> None:
    """Time tagging on one core, batched and by sentence length, beside the installed peers."""
    from pipeline.benchmarks.timing import measure, one_core, profile

    given = params.load().benchmark
    texts = sample_texts(given.characters)
    engine = Engine.open(paths.MODEL)
    systems, not_run = {"hanner": ours(Tagger(engine))}, {}
    for name, load in {"eager": _eager, **PEERS}.items():
        try:
            if name in given.peers:
                systems[name] = load()
            else:
                not_run[name] = "not in benchmark.peers"
        except (ImportError, OSError) as error:
            not_run[name] = "not installed"
            logger.info("%s is not run: %s", name, str(error).split(". ")[0].splitlines()[0])
    with one_core():
        results = measure(systems, texts, repeats=given.repeats, at_least=given.seconds)
        shares = profile(engine, texts, at_least=given.repeats * given.seconds)
    summary = {
        "hardware": f"{processor()}, one core",
        "kernel": instruction_set().name,
        "characters": sum(map(len, texts)),
    }
    report = summary | {"systems": results, "not_run": not_run, "time_shares": shares}
    write_json(paths.METRICS / "speed.json", report)
    _plot(results)
