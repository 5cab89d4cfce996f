"""The plot of each system's accuracy against its speed."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hanner.errors import HannerError
from hanner.files.writing import replacing, text_file
from hanner.runtime.machine import processor
from hanner.tagging.tagger import Tagger
from hanner.training.presets import preset
from pipeline import params, paths, results
from pipeline.benchmark import sample_texts
from pipeline.benchmarks.peers import ours

if TYPE_CHECKING:
    import pandas as pd

TABLE = paths.METRICS / "tradeoff.csv"
PLOT = paths.METRICS / "tradeoff.png"


def _plot(table: "pd.DataFrame", dataset: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    for row in table.sort_values("test_f1", ascending=False).to_dict("records"):
        place = (row["characters_per_second"], 100 * row["test_f1"])
        axes.plot(*place, "D" if preset(row["system"]).teacher else "o", label=row["system"])
    # Systems can all but coincide, so names beside the points would overlap.
    figure.legend(loc="outside right center")
    axes.set(xscale="log", xlabel="characters a second, on one core", ylabel="test F1")
    axes.set_title(dataset.capitalize())
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(alpha=0.3)
    with replacing(PLOT) as draft:
        figure.savefig(draft, format="png", dpi=110)


def tradeoff(
    models: Annotated[list[Path], typer.Argument(help="Model folders, each named by its preset.")],
) -> None:
    """Time models on the current test text, and plot that against their F1 in results.csv."""
    import pandas as pd

    from pipeline.benchmarks.timing import one_core, throughputs

    given = params.load()
    f1 = results.mean_test_f1(given.dataset, given.resources)
    for model in models:
        if model.name not in f1:
            raise HannerError(f"{results.RESULTS} has no run of {model.name} on {given.dataset}")
    systems = {model.name: ours(Tagger(model)) for model in models}
    timing = given.benchmark
    texts = sample_texts(timing.characters)
    with one_core():
        rates = throughputs(systems, texts, repeats=timing.repeats, at_least=timing.seconds)
    table = pd.DataFrame(
        {"system": name, "test_f1": round(f1[name], 4), "characters_per_second": round(rate)}
        for name, rate in rates.items()
    ).assign(dataset=given.dataset, hardware=processor())
    with text_file(TABLE) as stream:
        table.to_csv(stream, index=False, lineterminator="\n")
    _plot(table, given.dataset)
