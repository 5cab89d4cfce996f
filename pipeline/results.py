"""`metrics/results.csv`, and the tables that are made from it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from hanner.files.writing import text_file
from hanner.training.presets import preset
from pipeline import paths
from pipeline.ledger import read_rows
from pipeline.pages import fill

if TYPE_CHECKING:
    import pandas as pd

RESULTS = paths.METRICS / "results.csv"
PUBLISHED = Path("docs/research/published.csv")
PAGE = Path("docs/research/runs.md")
_ASIDES = {"test_short_f1": "under 250 characters", "test_inner_recall": "inner recall"}
_FIGURES = ["dev_f1", "test_precision", "test_recall", "test_f1", *_ASIDES]
_RECORD = ["train_seconds", "hardware", "commit", "dev_curve"]
_TYPES = {"commit": str, "dev_curve": str}


class Run(NamedTuple):
    system: str
    dataset: str
    resources: str
    seed: int
    overrides: str

    def __str__(self) -> str:
        return f"{self.system} {self.overrides}".strip() + f" on {self.dataset}, seed {self.seed}"

    def arguments(self) -> list[str]:
        chosen = [f"model={self.system}", f"dataset={self.dataset}", f"resources={self.resources}"]
        items = [*chosen, f"seed={self.seed}", *self.overrides.split()]
        return [word for item in items for word in ("-S", item)]


_COLUMNS = [*Run._fields, *_FIGURES, *_RECORD]


def read() -> "pd.DataFrame":
    import pandas as pd

    rows = pd.read_csv(RESULTS, dtype=_TYPES) if RESULTS.exists() else pd.DataFrame()
    rows = rows.reindex(columns=_COLUMNS)
    return rows.astype({"overrides": object}).fillna({"overrides": ""})


def published() -> dict[tuple[str, str, str], float]:
    """The papers' test F1, by corpus, system and overrides."""
    rows = read_rows(PUBLISHED)
    return {(r["dataset"], r["system"], r["overrides"]): float(r["test_f1"]) for r in rows}


def finished() -> set[Run]:
    return {Run(*row) for row in read()[list(Run._fields)].itertuples(index=False)}


def mean_test_f1(dataset: str, resources: str) -> dict[str, float]:
    """Of each plain preset, over its seeds: with `resources`, or the only ones that it has had."""
    rows = read()
    plain = rows[(rows.dataset == dataset) & (rows.overrides == "")]
    has_one = plain.groupby("system")["resources"].transform("nunique") == 1
    chosen = plain[has_one | (plain.resources == resources)]
    return {str(name): float(runs["test_f1"].mean()) for name, runs in chosen.groupby("system")}


def add(row: dict[str, Any]) -> None:
    """Add a run, in place of an earlier row for the same run."""
    import pandas as pd

    rows = pd.DataFrame([*read().to_dict("records"), row], columns=_COLUMNS)
    rows = rows.drop_duplicates(list(Run._fields), keep="last")
    rows["train_seconds"] = rows["train_seconds"].astype("Int64")  # a paused run has none
    with text_file(RESULTS) as stream:
        order = ["system", "overrides", "dataset", "seed"]
        rows.sort_values(order).to_csv(stream, index=False, lineterminator="\n")


def _mean(scores: "pd.Series[float]") -> str:
    if scores.isna().any():
        return ""
    spread = f" ± {100 * scores.std():.2f}" if len(scores) > 1 else ""
    return f"{100 * scores.mean():.2f}{spread}"


def _in_the_paper(run: Run) -> tuple[str, str, str]:
    """A paper's figure stands beside each size of its system, whatever its training budget."""
    settings = (item for item in run.overrides.split() if item.startswith("train."))
    changes = (item for item in settings if not item.startswith("train.epochs="))
    return run.dataset, run.system.removesuffix("-small"), " ".join(changes)


def _tables(declared: list[Run]) -> str:
    key = ["dataset", "system", "overrides", "resources"]
    groups = dict(list(read().groupby(key)))
    in_papers = published()
    sections: dict[str, dict[Run, None]] = {}
    for run in [*declared, *sorted(finished())]:
        # Pretraining, a teacher and more text are not the papers' setting, so they stand apart.
        system = preset(run.system)
        title = run.dataset + ", with a teacher and more text" * bool(system.teacher)
        title = f"{run.dataset}, from the pretrained backbone" if system.pretrained else title
        sections.setdefault(title, {})[run._replace(seed=0)] = None
    lines = []
    for title, runs in sections.items():
        lines += [f"## {title}", ""]
        lines += ["| System | Seeds | Dev F1 | Test F1 | Published | Command |", "|---" * 6 + "|"]
        for run in runs:
            rows = groups.get((run.dataset, run.system, run.overrides, run.resources))
            seeds, dev, test = [1], "", "not run"
            if rows is not None:
                seeds, dev, test = list(rows["seed"]), _mean(rows["dev_f1"]), _mean(rows["test_f1"])
                asides = {words: _mean(rows[name]) for name, words in _ASIDES.items()}
                test += "".join(f" ({words}: {mean})" for words, mean in asides.items() if mean)
            theirs = in_papers.get(_in_the_paper(run))
            cells = [
                f"`{run.system}` {run.overrides.replace('train.', '')}".strip(),
                "" if rows is None else ", ".join(map(str, seeds)),
                dev,
                test,
                f"{theirs:.2f}" if theirs else "",
                f"`dvc exp run {' '.join(run._replace(seed=seeds[0]).arguments())}`",
            ]
            lines.append(f"| {' | '.join(cells)} |")
        lines.append("")
    return "\n".join(lines)


def write_tables(declared: list[Run]) -> None:
    fill(PAGE, "pipeline table", _tables(declared))
