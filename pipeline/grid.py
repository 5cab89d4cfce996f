"""Run the experiments of `grid.yaml` that `metrics/results.csv` does not have yet."""

import csv
import hashlib
import json
import logging
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Annotated, Any

import psutil
import typer
import yaml

from hanner.errors import HannerError
from hanner.model.validation import Checked, validate
from hanner.runtime.machine import usable_cores
from hanner.training.presets import resolve
from pipeline import params, results
from pipeline.claims import write_claims
from pipeline.results import Run

logger = logging.getLogger("hanner.pipeline")

GRID = Path("grid.yaml")
_INPUTS = ["src", "pipeline", "dvc.yaml"]


class _Block(Checked):
    systems: list[str]
    datasets: list[str]
    resources: str | None = None
    seeds: list[int] = [1]  # noqa: RUF012
    overrides: list[str] = [""]  # noqa: RUF012


class _Grid(Checked):
    resources: str
    runs: list[_Block]


def declared() -> Iterator[Run]:
    grid = validate(_Grid, params.read_yaml(GRID))
    for block in grid.runs:
        for seed, overrides, system, dataset in product(
            block.seeds, block.overrides, block.systems, block.datasets
        ):
            pairs = (item.partition("=") for item in overrides.split())
            resolve(system, dataset, {n[6:]: v for n, _, v in pairs if n.startswith("train.")})
            yield Run(system, dataset, block.resources or grid.resources, seed, overrides)


def _git(*arguments: str) -> str:
    done = subprocess.run(["git", *arguments], capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise HannerError(f"git {arguments[0]} failed: {done.stderr.strip()}")
    return done.stdout.strip()


def _committed_code() -> str:
    """The commit that a row names, which must be all there is to the run."""
    selection = ("dataset", "resources", "model", "seed")
    now, then = (
        params.read_yaml(Path("params.yaml")),
        yaml.safe_load(_git("show", "HEAD:./params.yaml")),
    )
    if _git("status", "--porcelain", "--", *_INPUTS) or any(
        now[key] != then.get(key) for key in now if key not in selection
    ):
        raise HannerError("the code or params.yaml has uncommitted changes; commit or undo them")
    return _git("rev-parse", "--short", "HEAD")


@dataclass
class _Experiment:
    run: Run
    commit: str
    name: str
    process: subprocess.Popen[bytes]
    log: Path

    def row(self) -> dict[str, Any]:
        ref = _git("for-each-ref", "--format=%(refname)", f"refs/exps/*/*/{self.name}")
        scores, training = (
            json.loads(_git("show", f"{ref}:./metrics/{name}.json")) for name in ("eval", "train")
        )
        epochs = csv.DictReader(_git("show", f"{ref}:./metrics/curves.csv").splitlines())
        test = scores["test"]
        figures = {
            "dev_f1": scores.get("dev", {}).get("f1"),
            **{f"test_{name}": test[name] for name in ("precision", "recall", "f1")},
            "test_short_f1": test.get("short_f1"),
            "test_inner_recall": test.get("inner", {}).get("recall"),
        }
        return {
            **self.run._asdict(),
            **{name: round(value, 4) for name, value in figures.items() if value is not None},
            "train_seconds": training["seconds"],
            "hardware": training["hardware"],
            "commit": self.commit,
            "dev_curve": " ".join(row["dev_f1"] for row in epochs if float(row["dev_f1"])) or None,
        }


def _start(run: Run, threads: int | None, logs: Path) -> _Experiment:
    commit = _committed_code()
    name = (
        f"{run.system}-{run.dataset}-{hashlib.sha256(repr((run, commit)).encode()).hexdigest()[:6]}"
    )
    command = [sys.executable, "-m", "dvc", "exp", "run", "evaluate", "--temp", "--name", name]
    # DVC's --force would also rebuild every cached stage, so an earlier try is removed instead.
    if _git("for-each-ref", f"refs/exps/*/*/{name}"):
        subprocess.run([sys.executable, "-m", "dvc", "exp", "remove", "-q", name], check=False)
    environment = os.environ | ({"OMP_NUM_THREADS": str(threads)} if threads else {})
    logger.info("starting %s; its log is %s", run, logs / name)
    with (logs / name).open("wb") as log:
        process = subprocess.Popen(
            [*command, *run.arguments()], env=environment, stdout=log, stderr=subprocess.STDOUT
        )
    return _Experiment(run, commit, name, process, logs / name)


def grid(
    system: Annotated[list[str] | None, typer.Option(help="Only this system.")] = None,
    dataset: Annotated[list[str] | None, typer.Option(help="Only this dataset.")] = None,
    jobs: Annotated[int, typer.Option(min=1, help="Experiments that share the cores.")] = 1,
    rerun: Annotated[bool, typer.Option(help="Replace rows that are there already.")] = False,
    dry_run: Annotated[bool, typer.Option(help="List the runs, and start none.")] = False,
) -> None:
    """Run grid.yaml as DVC experiments, adding each to metrics/results.csv. It can be stopped."""
    chosen = [
        run
        for run in declared()
        if run.system in (system or [run.system]) and run.dataset in (dataset or [run.dataset])
    ]
    if not chosen:
        raise HannerError(f"{GRID} declares no such run")
    done = set() if rerun else results.finished()
    waiting = [run for run in chosen if run not in done]
    logger.info("%d of %d runs are left", len(waiting), len(chosen))
    if dry_run:
        print(*waiting, sep="\n")
        return

    threads = max(usable_cores() // jobs, 1) if jobs > 1 else None
    logs = Path(tempfile.mkdtemp(prefix="hanner-grid-"))
    running: list[_Experiment] = []
    failures = 0
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that `kill` stops the runs too
    try:
        while waiting or running:
            if waiting and len(running) < jobs:
                running.append(_start(waiting.pop(0), threads, logs))
            # DVC locks the repository for a moment as it starts, so starts are spaced.
            time.sleep(10 if jobs > 1 else 0.2)
            for experiment in [e for e in running if e.process.poll() is not None]:
                running.remove(experiment)
                if experiment.process.returncode:
                    failures += 1
                    logger.warning("%s failed; see %s", experiment.run, experiment.log)
                else:
                    results.add(row := experiment.row())
                    table()
                    logger.info("%s: test F1 %.2f", experiment.run, 100 * row["test_f1"])
    finally:
        for experiment in running:
            _stop(experiment.process)
    if failures:
        raise HannerError(f"{failures} runs failed, and have no row")


def _stop(process: subprocess.Popen[bytes]) -> None:
    """End DVC and the stage under it, which would otherwise train on."""
    with suppress(psutil.NoSuchProcess):
        for child in psutil.Process(process.pid).children(recursive=True):
            child.terminate()
    try:
        process.wait(20)
    except subprocess.TimeoutExpired:
        process.kill()


def table() -> None:
    """Rewrite the tables of runs and of claims in docs/research from metrics/results.csv."""
    results.write_tables(list(declared()))
    write_claims()
