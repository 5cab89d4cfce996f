import sys

import torch

import hanner
from hanner.training.devices import Worker
from tests.support import ROOT, SENTENCE, SENTENCE_SPANS, corpus, run, spans_of, write_corpus
from tests.training.gradients import gradients

TORCHRUN = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
TORCHRUN += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]


def test_two_processes_give_the_gradients_of_one(model, tmp_path):
    sizes = [7, 1]  # the second leaves one process without a sentence
    run(*TORCHRUN, "-m", "tests.training.gradients", model, tmp_path, *sizes, cwd=ROOT)
    expected = [gradients(model, Worker(torch.device("cpu")), size) for size in sizes]
    assert all(max(g.abs().max() for g in step) > 0.1 for step in expected)
    for rank in (0, 1):
        torch.testing.assert_close(
            torch.load(tmp_path / f"{rank}.pt"), expected, atol=1e-3, rtol=1e-3
        )


def test_only_the_first_process_writes(model, tmp_path):
    labelled = write_corpus(tmp_path / "train.jsonl", corpus(60))
    command = 'HANNER_CACHE=cache-$RANK "$@" --device cpu --out out-$RANK'
    training = [sys.executable, "-m", "hanner", "train", labelled, "--init", model, "--epochs", 2]
    run(*TORCHRUN, "--no-python", "sh", "-c", command, "sh", *training, cwd=tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cache-0", "out-0", "train.jsonl"]
    assert spans_of(hanner.load(tmp_path / "out-0").tag(SENTENCE)) == SENTENCE_SPANS
