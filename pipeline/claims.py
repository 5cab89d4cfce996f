"""Each claim of the two papers beside our runs, and the learning curves on MSRA."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hanner.files.writing import replacing
from pipeline import paths, results
from pipeline.pages import fill, markdown

if TYPE_CHECKING:
    import pandas as pd

PAGE = Path("docs/research/results.md")
CURVES = paths.METRICS / "msra-curves.png"
_CORPORA = {"resume": "Resume", "weibo": "Weibo", "msra": "MSRA"}
_RESOURCES = "rich"
_LONGER = {("resume", "clgp-bert"): "train.epochs=12", ("resume", "bert"): "train.epochs=12"}
"""On Resume, clgp-bert's dev F1 rises past its preset's epochs. Its baseline gets as many."""


class System(NamedTuple):
    preset: str
    overrides: str = ""
    resources: str = _RESOURCES


_CLGP, _CAN, _CNN = System("clgp"), System("can"), System("cnn-bigru-crf")
_LOCAL_ONLY = System("can", "train.global_attention=0")
CLAIMS = {
    "The lexicon": (_CLGP, System("clgp", "train.embeddings=CGP")),
    "Glyphs": (_CLGP, System("clgp", "train.embeddings=CLP")),
    "Pinyin": (_CLGP, System("clgp", "train.embeddings=CLG")),
    "Cross-attention, over concatenation": (_CLGP, System("clgp", "train.fusion=concat")),
    "CLGP, over SoftLexicon": (_CLGP, System("softlexicon")),
    "CLGP with BERT, over BERT alone": (
        System("clgp-bert", resources="full"),
        System("bert", resources="full"),
    ),
    "A convolution before the BiGRU": (_CNN, System("bigru-crf")),
    "Both attentions, over that convolution": (_CAN, _CNN),
    "Local attention alone": (_LOCAL_ONLY, _CNN),
    "Global attention": (_CAN, _LOCAL_ONLY),
}
"""What is said to help: a system with it, and one without."""


class Gain(NamedTuple):
    """In points of F1. The standard error is NaN if either system has only one seed."""

    mean: float
    error: float

    @classmethod
    def between(cls, better: "pd.Series[float]", worse: "pd.Series[float]") -> "Gain":
        errors = (scores.std() / math.sqrt(len(scores)) for scores in (better, worse))
        return cls(100 * (better.mean() - worse.mean()), 100 * math.hypot(*errors))

    def __str__(self) -> str:
        return f"{self.mean:+.1f}" + ("" if math.isnan(self.error) else f" ± {self.error:.1f}")


def verdict(theirs: float, test: Gain, dev: Gain) -> str:
    """`theirs` is NaN where the paper has no figure."""
    if math.isnan(test.error):
        return "One seed"
    if all(gain.mean > 2 * gain.error for gain in (test, dev)):
        return "Yes"
    claimed = 0 if math.isnan(theirs) else theirs
    is_short = all(gain.mean + 2 * gain.error < claimed for gain in (test, dev))
    return "Not by that much" if is_short else "Unclear"


def _runs(rows: "pd.DataFrame", dataset: str, system: System) -> "pd.DataFrame":
    overrides = f"{system.overrides} {_LONGER.get((dataset, system.preset), '')}".strip()
    same = (rows.system == system.preset) & (rows.overrides == overrides)
    return rows[same & (rows.dataset == dataset) & (rows.resources == system.resources)]


def _table(rows: "pd.DataFrame") -> str:
    published, lines = results.published(), []
    for claim, systems in CLAIMS.items():
        for dataset, corpus in _CORPORA.items():
            better, worse = (_runs(rows, dataset, system) for system in systems)
            if len(better) and len(worse):
                test, dev = (Gain.between(better[n], worse[n]) for n in ("test_f1", "dev_f1"))
                with_it, without = (
                    published.get((dataset, s.preset, s.overrides), math.nan) for s in systems
                )
                theirs = "" if math.isnan(gain := with_it - without) else f"{gain:+.1f}"
                lines.append([claim, corpus, theirs, str(test), str(dev), verdict(gain, test, dev)])
    headings = ["What should help", "Corpus", "Their gain", "Ours on test", "On dev", "Holds?"]
    return markdown(headings, lines)


def _plot(rows: "pd.DataFrame") -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.8), layout="constrained")
    axes = figure.subplots()
    colours = {system: f"C{index}" for index, system in enumerate(rows.system.unique())}
    for row in rows.to_dict("records"):
        curve = [100 * float(f1) for f1 in row["dev_curve"].split()]
        name = f"{row['system']} {row['overrides'].replace('train.', '')}"
        style = ".--" if row["overrides"] else ".-"
        axes.plot(range(1, len(curve) + 1), curve, style, color=colours[row["system"]], label=name)
    axes.set(xlabel="epoch", ylabel="dev F1", title="MSRA")
    axes.locator_params("x", integer=True)
    figure.legend(loc="outside right center")
    axes.grid(alpha=0.3)
    with replacing(CURVES) as draft:
        figure.savefig(draft, format="png", dpi=110)


def write_claims() -> None:
    rows = results.read()
    fill(PAGE, "pipeline table", _table(rows))
    on_msra = (rows.dataset == "msra") & (rows.resources == _RESOURCES)
    if len(curves := rows[on_msra & rows.dev_curve.notna()]):
        _plot(curves)
