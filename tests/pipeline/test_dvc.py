"""Real DVC on a tiny corpus, in a temporary repository. The tests share it, in order."""

import json
import os
import re
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
import pytest
import yaml

import hanner
from hanner.corpus.read import read_corpus
from hanner.document import Document, Span
from hanner.runtime.folder import WORDS
from tests.conftest import SMALL
from tests.support import (
    ROOT,
    SENTENCE,
    SENTENCE_SPANS,
    corpus,
    run,
    spans_of,
    warm_python,
    write_corpus,
)

STAGES = list(yaml.safe_load((ROOT / "dvc.yaml").read_bytes())["stages"])
_COPIED = [
    "src",
    "pipeline",
    "dvc.yaml",
    ".dvcignore",
    ".gitignore",
    ".dvc/config",
    ".dvc/.gitignore",
]


class Repository:
    def __init__(self, path):
        self.path = path
        folders = [str(Path(python).parent) for python in (warm_python(), sys.executable)]
        self.environment = os.environ | {
            "PATH": os.pathsep.join([*folders, os.environ["PATH"]]),
            "DVC_SITE_CACHE_DIR": str(path.parent / "dvc-site"),
        }

    def __call__(self, command, **options):
        started = [warm_python(), "-m"] * command.startswith("dvc")
        return run(*started, *command.split(), cwd=self.path, env=self.environment, **options)

    def stages_run(self, command):
        return re.findall(r"Running stage '(\w+)'", self(command).stdout)

    def json(self, name):
        return json.loads((self.path / name).read_bytes())

    def commit(self):
        self("git add -A")
        self("git commit -qm step")


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    path = tmp_path_factory.mktemp("dvc") / "repository"
    pages = [f"docs/research/{name}" for name in ("published.csv", "results.md", "runs.md")]
    for name in [*_COPIED, *pages]:
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, path / name)
    for weights in path.glob("src/hanner/shipped/**/*.safetensors"):
        weights.unlink()  # no test here needs them, and git and DVC would copy them for each
    # Names are checked against the shipped words, and a short list will do.
    shutil.copy(
        ROOT / "tests/released/format-1/model" / WORDS, path / "src/hanner/shipped/backbone"
    )
    params = yaml.safe_load((ROOT / "params.yaml").read_bytes())
    params |= {"dataset": "custom", "resources": "bundled", "model": "clgp-small", "seed": 1}
    params["train"] = dict.fromkeys(params["train"]) | SMALL
    params["benchmark"] = {
        "characters": 200,
        "repeats": 1,
        "seconds": 0,
        "peers": ["eager", "bert"],
    }
    for seed, (name, size) in enumerate({"train": 200, "dev": 20, "test": 30}.items()):
        params["custom"][name] = write_corpus(path / f"{name}.jsonl", corpus(size, seed)).name
    (path / "params.yaml").write_text(yaml.safe_dump(params))

    repository = Repository(path)
    repository.environment["HF_HOME"] = str(path.parent / "no-models")
    for command in ("init -q", "config user.name test", "config user.email test@example.com"):
        repository(f"git {command}")
    stages = repository.stages_run("dvc repro")
    repository.commit()
    return repository, stages


@pytest.fixture
def repository(first_run):
    yield first_run[0]
    first_run[0]("git checkout -q .")


def test_every_stage_runs_once(first_run, repository):
    assert sorted(first_run[1]) == sorted(STAGES)
    assert repository.stages_run("dvc repro") == []
    assert spans_of(hanner.load(repository.path / "data/model").tag(SENTENCE)) == SENTENCE_SPANS
    entities = sum(len(document.spans) for document in corpus(30, seed=2))
    scores = repository.json("metrics/eval.json")["test"]
    assert scores["f1"] > 0.9
    assert (
        scores["support"] == repository.json("metrics/corpus.json")["test"]["entities"] == entities
    )
    speed = repository.json("metrics/speed.json")
    assert list(speed["systems"]) == ["hanner", "eager"]
    assert speed["not_run"]["bert"] == "not installed"
    plots = json.loads(repository("dvc plots show --json").stdout)
    assert {"loss", "metrics/curves.csv", "metrics/confusion.csv"} <= set(plots["data"])
    assert "errors" not in plots


def test_a_learning_rate_reruns_train_onwards(repository):
    stages = repository.stages_run("dvc exp run -n slow -S train.lr=0.00003")
    assert sorted(stages) == ["benchmark", "evaluate", "export", "train"]
    difference = json.loads(repository("dvc metrics diff --json").stdout)
    assert difference["metrics/eval.json"]["test.f1"]["diff"] < -0.3
    assert "slow" in repository("dvc exp show --csv").stdout


def test_another_test_file_changes_no_weight(repository):
    write_corpus(repository.path / "test.jsonl", corpus(10, seed=9))
    assert repository.stages_run("dvc repro evaluate") == ["convert", "label", "evaluate"]


def test_another_dataset_leaves_lexicon_and_glyphs_cached(repository, tmp_path):
    for name in ("train", "dev", "test"):
        (tmp_path / f"{name}.char.bmes").write_text("沪 S-GPE\n", "utf-8")
    command = f"dvc exp run pinyin lexicon glyphs -S dataset=ontonotes4 -S ontonotes4={tmp_path}"
    assert repository.stages_run(command) == ["download", "convert", "pinyin"]


def test_a_fresh_clone_reuses_one_experiments_stages_in_the_next(repository, tmp_path):
    repository(f"git clone -q . {tmp_path / 'clone'}")
    clone = Repository(tmp_path / "clone")
    clone("git config user.name test")
    clone("git config user.email test@example.com")
    command = "dvc exp run pinyin --temp -S custom.train=test.jsonl"
    assert clone.stages_run(command) == ["download", "convert", "pinyin"]
    assert clone.stages_run(f"{command} -S seed=2") == []


def test_one_teacher_serves_every_seed_and_labels_no_dev_or_test_text(repository):
    assert [file.name for file in (repository.path / "data/teacher").iterdir()] == ["unused.txt"]
    held_out = [d.text for part in (corpus(20, seed=1), corpus(30, seed=2)) for d in part]
    (repository.path / "more.txt").write_text("\n".join([*held_out, "陈静去了南京"]), "utf-8")
    small = " ".join(f"-S +teacher.train.{name}={value}" for name, value in SMALL.items())
    chosen = (
        f"-S model=clgp-distilled -S teacher.model=clgp-small {small} -S unlabelled.file=more.txt"
    )
    stages = repository.stages_run(f"dvc exp run evaluate {chosen}")
    assert stages == ["teacher", "label", "train", "export", "evaluate"]
    assert repository.json("metrics/eval.json")["test"]["f1"] > 0.9
    taught = {d.text for d in read_corpus(repository.path / "data/model-labelled/texts.jsonl")}
    assert "陈静去了南京" in taught
    assert not taught & set(held_out)
    assert repository.stages_run("dvc exp run train -S seed=2") == ["train"]
    (repository.path / "more.txt").unlink()


def test_a_bad_unlabelled_file_is_refused_before_the_teacher_trains(repository, tmp_path):
    (posts := tmp_path / "posts.csv").write_text(
        "question,answer\n王芳来了吗,王芳还没来\n", "utf-8"
    )
    chosen = f"-S model=clgp-distilled -S teacher.model=clgp-small -S unlabelled.file={posts}"
    done = repository(f"dvc exp run teacher {chosen} -S teacher.seed=9", check=False)
    assert done.returncode
    assert "posts.csv: cannot tell which column is the text" in done.stderr
    assert "epoch" not in done.stderr


def test_training_in_two_processes(repository):
    repository("dvc exp run evaluate -S distributed.processes=2")
    assert repository.json("metrics/train.json")["hardware"].startswith("2 × ")
    assert repository.json("metrics/eval.json")["test"]["f1"] > 0.9


def test_a_private_corpus_stays_out_of_git(repository):
    (repository.path / "private").mkdir()
    write_corpus(repository.path / "private/标注 (1).jsonl", [Document("绝密", (Span(0, 2, "X"),))])
    page = (ROOT / "docs/research/pipeline.md").read_text("utf-8")
    chosen = re.search(r'-S "(custom.train=.*?)"', page)[1]
    command = ["dvc", "exp", "run", "convert", "-n", "private", "-S", chosen]
    run(*command, cwd=repository.path, env=repository.environment)
    assert "绝密" in (repository.path / "data/corpus/train.jsonl").read_text("utf-8")
    assert repository("git for-each-ref refs/exps/*/*/private").stdout
    assert repository("git log --all --oneline -S绝密").stdout == ""


def test_a_slip_gets_one_line(repository):
    done = repository("dvc exp run -S dataset=wiebo", check=False)
    assert "error: unknown dataset 'wiebo'; did you mean 'weibo'?" in done.stderr
    assert "Traceback" not in done.stderr


def _declare_one_run(repository, epochs):
    run = {
        "systems": ["clgp-small"],
        "datasets": ["custom"],
        "overrides": [f"train.epochs={epochs}"],
    }
    grid = {"resources": "bundled", "runs": [run]}
    (repository.path / "grid.yaml").write_text(yaml.safe_dump(grid))


def test_the_grid_adds_each_row_once_and_runs_the_experiments_own_code(repository):
    _declare_one_run(repository, epochs=1)
    with (repository.path / "src/hanner/training/devices.py").open("a") as source:
        source.write("describe = lambda *_: 'this copy'\n")
    assert "uncommitted" in repository("python -m pipeline grid", check=False).stderr
    repository.commit()
    repository("python -m pipeline grid")
    assert "0 of 1 runs are left" in repository("python -m pipeline grid").stderr
    (row,) = pd.read_csv(
        repository.path / "metrics/results.csv", dtype={"commit": str}
    ).itertuples()
    assert (row.overrides, row.hardware) == ("train.epochs=1", "this copy")
    assert row.dev_curve > 0
    assert repository("git rev-parse HEAD").stdout.startswith(row.commit)
    assert f"| {100 * row.test_f1:.2f} |" in (repository.path / "docs/research/runs.md").read_text(
        "utf-8"
    )


def test_killing_the_grid_ends_its_training_and_adds_no_row(repository):
    _declare_one_run(repository, epochs=9999)
    rows = (repository.path / "metrics/results.csv").read_bytes()
    # Not the warm Python, whose stages would be its server's children.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = [sys.executable, "-m", "pipeline", "grid"]
    with psutil.Popen(
        command, cwd=repository.path, env=repository.environment | {"PATH": path}
    ) as grid:
        started = []
        while not any(_is_training(process) for process in started):
            assert grid.poll() is None
            time.sleep(0.1)
            started = grid.children(recursive=True)
        grid.terminate()
        assert grid.wait(60) == 130
    psutil.wait_procs(started, timeout=2)
    assert not any(map(_is_training, started))
    assert (repository.path / "metrics/results.csv").read_bytes() == rows


def _is_training(process):
    with suppress(psutil.NoSuchProcess):
        return process.cmdline()[-2:] == ["pipeline", "train"]
    return False
