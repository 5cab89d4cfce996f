import os
from pathlib import Path

import pytest
import torch

import hanner
from hanner.corpus.document import Document, Span
from hanner.errors import HannerError
from hanner.evaluation.scores import predict, score
from hanner.model.inputs import to_batch
from hanner.settings import resolve
from hanner.training import loop
from hanner.training.devices import Worker
from hanner.training.storage import load_network
from hanner.training.train import train
from tests.conftest import SMALL
from tests.support import SENTENCE, SENTENCE_SPANS, corpus, spans_of

DEV = corpus(20, seed=1)


@pytest.fixture
def run(tmp_path, resources):
    def run(name, *, documents=None, dev=DEV, overrides=None, **options):
        settings = resolve(overrides=SMALL | {"min_batches": 8} | (overrides or {}))
        options |= {"settings": settings, "resources": resources, "export": False}
        history = train(documents or corpus(60), dev, tmp_path / name, **options)
        return history, (tmp_path / name / "training/weights.safetensors").read_bytes()

    return run


def test_a_model_learns_its_corpus(tagger):
    unseen = corpus(100, seed=2)
    assert score(unseen, predict(tagger, unseen))["f1"] > 0.97


def test_the_seed_decides_the_weights(run):
    assert run("a")[1] == run("b")[1] != run("c", seed=2)[1]


def test_dev_text_changes_no_weight(run):
    other = [Document("柏林很远", (Span(0, 2, "CITY"),))]
    assert run("a", overrides={"epochs": 1})[1] == run("b", dev=other, overrides={"epochs": 1})[1]


def test_the_best_epoch_on_dev_is_kept(run, monkeypatch):
    def weights(scores):
        monkeypatch.setattr(loop, "score", lambda *_: {"f1": scores.pop(0)})
        return run("model")[1]

    assert weights([0.1, 0.9, 0.2]) == weights([0.3, 0.4, 0.0]) != weights([0.1, 0.2, 0.9])


def test_a_killed_run_resumes_to_the_same_weights(run, monkeypatch, tmp_path, caplog):
    history, weights = run("whole")
    calls = []

    def killed_in_epoch_three(*sides):
        calls.append(sides)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return score(*sides)

    monkeypatch.setattr(loop, "score", killed_in_epoch_three)
    with pytest.raises(KeyboardInterrupt):
        run("broken")
    assert not (tmp_path / "broken").exists()
    resumed_history, resumed = run("broken")
    assert len(calls) == 4
    assert (resumed, [e.loss for e in resumed_history]) == (weights, [e.loss for e in history])
    assert not list(Path(os.environ["HANNER_CACHE"], "checkpoints").iterdir())


def test_continuing_keeps_what_was_learned_and_adds_labels(model, resources, tmp_path):
    parent, _ = load_network(model)
    meetings = [Document("今天没有会议。", (Span(4, 6, "EVENT"),))] * 30
    documents = meetings + [d for d in corpus(60) if d.spans]

    def continued(**changes):
        settings = parent.settings.model_copy(update=changes)
        options = {"settings": settings, "resources": resources, "parent": parent}
        train(documents, meetings, tmp_path / "next", **options)
        return tmp_path / "next"

    batch = to_batch(resources.featuriser(parent.settings)([SENTENCE]), torch.device("cpu"))
    barely_moved, _ = load_network(continued(lr=1e-12, epochs=1))
    torch.testing.assert_close(barely_moved(batch)[..., :13], parent(batch))
    tagger = hanner.load(continued())
    assert tagger.labels == ["LOC", "ORG", "PER", "EVENT"]
    assert spans_of(tagger.tag("今天没有会议。")) == [Span(4, 6, "EVENT")]
    assert spans_of(tagger.tag(SENTENCE)) == SENTENCE_SPANS
    with pytest.raises(HannerError, match="hidden cannot change"):
        continued(hidden=8)


def test_only_a_model_is_replaced(run, tmp_path):
    run("model")
    for folder in ("model", "notes"):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "mine.txt").write_text("mine")
        with pytest.raises(HannerError, match=r"not a model|not part of the model"):
            run(folder)
        assert (tmp_path / folder / "mine.txt").read_text() == "mine"


def test_data_without_entities_is_refused(run):
    with pytest.raises(HannerError, match="no entities"):
        run("model", documents=[Document("今天")])


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"epoch": 3}, "unknown parameter 'epoch'; did you mean 'epochs'"),
        ({"lr": "fast"}, "the parameter lr is 'fast'"),
        ({"dropout": 1}, "the parameter dropout is 1"),
        ({"embeddings": "CX"}, "distinct letters of CLGP"),
        ({"heads": 5}, r"heads \(5\) must divide"),
    ],
)
def test_bad_settings(overrides, message):
    with pytest.raises(HannerError, match=message):
        resolve(overrides=overrides)


def test_a_rate_that_yaml_reads_as_text():
    assert resolve(overrides={"lr": "3e-05"}).lr == 0.00003


@pytest.mark.parametrize(
    ("model", "precision", "has_bf16", "expected"),
    [
        ("clgp", "auto", True, None),
        ("clgp", "bf16", True, torch.bfloat16),
        ("can", "auto", True, torch.bfloat16),
        ("bert", "auto", True, torch.bfloat16),
        ("bert", "auto", False, None),
        ("bert", "fp32", True, None),
    ],
)
def test_a_cpu_takes_bf16_where_it_pays(monkeypatch, model, precision, has_bf16, expected):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: has_bf16)
    settings = resolve(model, overrides={"precision": precision})
    assert Worker(torch.device("cpu")).autocast_type(settings) == expected
