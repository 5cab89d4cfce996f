import os
from itertools import product
from pathlib import Path

import pytest
import torch

import hanner
from hanner.document import Document, Span
from hanner.errors import HannerError
from hanner.evaluation.scores import predict, score
from hanner.model.inputs import to_batch
from hanner.training import loop
from hanner.training import train as training
from hanner.training.devices import Worker
from hanner.training.presets import resolve
from hanner.training.step import Stepper
from hanner.training.storage import eager_engine, load_model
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


def test_a_model_finds_names_that_it_never_saw(run, tmp_path):
    def people(surnames, given_names):
        names = map("".join, product(surnames, given_names))
        return [Document(f"记者{n}来自北京", (Span(2, 2 + len(n), "PER"),)) for n in names]

    seen = people("王李张林周赵", ["芳", "明", "晓岚", "启明", "伟", "一帆"])
    unseen = people("刘陈", ["洋", "静", "海盐", "长华"])
    run("model", documents=seen, dev=seen, overrides={"epochs": 6, "character_dropout": 0.2})
    model = load_model(tmp_path / "model")
    tagger = hanner.Tagger(eager_engine(model.network, model.featuriser()))
    assert score(unseen, predict(tagger, unseen))["f1"] > 0.9


def test_the_seed_decides_the_weights(run):
    assert run("a")[1] == run("b")[1] != run("c", seed=2)[1]


def test_dev_text_changes_no_weight(run):
    other = [Document("柏林很远", (Span(0, 2, "CITY"),))]
    assert run("a", overrides={"epochs": 1})[1] == run("b", dev=other, overrides={"epochs": 1})[1]


def test_the_best_epoch_is_kept_only_by_a_dev_part_large_enough(run, monkeypatch):
    def weights(scores, dev):
        monkeypatch.setattr(training, "score", lambda *_: {"f1": scores.pop(0)})
        return run("model", dev=dev)[1]

    large = corpus(200, seed=1)
    last = weights([0.1, 0.2, 0.9], large)
    assert weights([0.1, 0.9, 0.2], large) == weights([0.3, 0.4, 0.0], large) != last
    assert weights([0.1, 0.9, 0.2], DEV) == last


def test_a_killed_run_resumes_to_the_same_weights(run, monkeypatch, tmp_path, caplog):
    history, weights = run("whole")
    calls = []

    def killed_in_epoch_three(*sides):
        calls.append(sides)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return score(*sides)

    monkeypatch.setattr(training, "score", killed_in_epoch_three)
    with pytest.raises(KeyboardInterrupt):
        run("broken")
    assert not (tmp_path / "broken").exists()
    resumed_history, resumed = run("broken")
    assert len(calls) == 4
    assert (resumed, [e.loss for e in resumed_history]) == (weights, [e.loss for e in history])
    assert not list(Path(os.environ["HANNER_CACHE"], "checkpoints").iterdir())


def test_a_run_killed_inside_an_epoch_loses_only_its_last_steps(run, monkeypatch):
    history, weights = run("whole")
    monkeypatch.setattr(loop, "STRETCH", 3)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    step, taken = Stepper.step, []

    def killed_twice(stepper, batch):
        taken.append(stepper.steps)
        if len(taken) in (5, 19):
            raise KeyboardInterrupt
        return step(stepper, batch)

    monkeypatch.setattr(Stepper, "step", killed_twice)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            run("broken")
    resumed_history, resumed = run("broken")
    assert taken[5] == 3
    assert taken[18] - taken[19] < 3
    assert (resumed, [e[:3] for e in resumed_history]) == (weights, [e[:3] for e in history])


def test_continuing_keeps_what_was_learned_and_adds_labels(model, resources, tmp_path):
    parent = load_model(model)
    meetings = [Document("今天没有会议。", (Span(4, 6, "EVENT"),))] * 30
    documents = meetings + [d for d in corpus(60) if d.spans]

    def continued(**changes):
        settings = parent.settings.changed(**changes)
        options = {"settings": settings, "resources": resources, "parent": parent}
        train(documents, meetings, tmp_path / "next", **options)
        return tmp_path / "next"

    batch = to_batch(parent.featuriser()([SENTENCE]), torch.device("cpu"))
    barely_moved = load_model(continued(lr=1e-12, epochs=1)).network
    torch.testing.assert_close(barely_moved(batch)[..., :13], parent.network(batch))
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


def test_hidden_files_and_those_saved_during_training_are_kept(run, tmp_path, monkeypatch):
    kept = {".notes": "a", ".git/config": "b", "late.txt": "c", "training/late/r.csv": "d"}

    def save(*names):
        for name in names:
            (tmp_path / "model" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "model" / name).write_text(kept[name])
        return {"f1": 1}

    save(".notes")
    old = run("model", overrides={"epochs": 1})[1]
    save(".git/config")
    monkeypatch.setattr(training, "score", lambda *_: save("late.txt", "training/late/r.csv"))
    assert run("model", overrides={"epochs": 1}, seed=2)[1] != old
    assert {name: (tmp_path / "model" / name).read_text() for name in kept} == kept
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_a_file_saved_under_one_of_the_models_names_is_set_aside(run, tmp_path, monkeypatch):
    (tmp_path / "model").mkdir()
    mine = tmp_path / "model/model.json"
    monkeypatch.setattr(training, "score", lambda *_: {"f1": mine.write_text("mine")})
    run("model", overrides={"epochs": 1})
    assert load_model(tmp_path / "model").labels == ["LOC", "ORG", "PER"]
    assert [path.read_text() for path in tmp_path.glob("model.old-*/*")] == ["mine"]


def test_a_checkpoint_resumes_under_another_precision(run, monkeypatch):
    scores = [0.2, 0.1]
    monkeypatch.setattr(training, "score", lambda *_: {"f1": scores.pop()})
    with pytest.raises(IndexError):
        run("model", overrides={"precision": "bf16"})
    scores.append(0.3)
    # As on a GPU without bf16, whose loss scaler the checkpoint knows nothing of.
    scaler = torch.GradScaler
    monkeypatch.setattr(torch, "GradScaler", lambda device, enabled: scaler(device, init_scale=2))
    history, _ = run("model", overrides={"precision": "fp32"})
    assert [epoch.dev_f1 for epoch in history] == [0.1, 0.2, 0.3]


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
    assert resolve(overrides={"lr": "3e-05"}).training.lr == 0.00003


@pytest.mark.parametrize(
    ("model", "precision", "has_bf16", "expected"),
    [
        ("clgp", "auto", True, None),
        ("clgp", "bf16", True, torch.bfloat16),
        ("softlexicon", "auto", True, torch.bfloat16),
        ("bert", "auto", True, torch.bfloat16),
        ("bert", "auto", False, None),
        ("bert", "fp32", True, None),
    ],
)
def test_a_cpu_takes_bf16_where_it_pays(monkeypatch, model, precision, has_bf16, expected):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: has_bf16)
    settings = resolve(model, overrides={"precision": precision})
    assert Worker(torch.device("cpu")).autocast_type(settings) == expected


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ({"global_attention": 32}, None),
        ({"global_attention": 300}, torch.bfloat16),
        ({"global_attention": 32, "batch_characters": 5000}, torch.bfloat16),
    ],
)
def test_large_products_take_bf16(monkeypatch, overrides, expected):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
    settings = resolve("can", overrides=overrides)
    assert Worker(torch.device("cpu")).autocast_type(settings) == expected
