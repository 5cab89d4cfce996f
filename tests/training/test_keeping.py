"""Adding a label to a model, and files that mark different labels."""

from copy import deepcopy

import pytest
import torch

import hanner
from hanner.corpus.unmarked import unmarked_labels
from hanner.document import Document, Span, labels_of, with_labels
from hanner.evaluation.scores import predict, score
from hanner.training.storage import load_model
from tests.conftest import SMALL
from tests.model.test_systems import trained
from tests.support import SENTENCE, corpus, spans_of, write_corpus

QUICK = {"epochs": 4, "settings": {"min_batches": 8}}
TEST = corpus(60, seed=4)


def with_job(document):
    start = document.text.find("记者")
    job = [Span(start, start + 2, "JOB")] * (start >= 0)
    return Document(document.text, (*job, *document.spans))


def f1(folder, gold):
    return score(gold, predict(hanner.load(folder), gold))["f1"]


@pytest.fixture(scope="module")
def jobs():
    """Sentences of one pattern alone, in which only the new label is marked."""
    return with_labels([with_job(d) for d in corpus(200) if "记者" in d.text], ["JOB"])


@pytest.mark.parametrize("nested", [False, True])
def test_a_new_label_costs_none_of_the_old(model, jobs, tmp_path, caplog, nested):
    caplog.set_level("INFO")
    result = hanner.train(jobs, tmp_path, init=model, dev=jobs[:9], nested=nested, **QUICK)
    assert f1(tmp_path, list(map(with_job, TEST))) > 0.97
    assert "keeping LOC, ORG, PER" in caplog.text
    assert result["epochs"][-1]["dev_f1"] == 1
    assert hanner.evaluate(tmp_path, jobs)["f1"] == 1


def test_relabel_drops_and_renames_the_parents_labels(model, jobs, tmp_path, caplog):
    hanner.train(jobs, tmp_path, init=model, **QUICK, relabel={"PER": "O", "LOC": "PLACE"})
    tagger = hanner.load(tmp_path)
    assert tagger.labels == ["PLACE", "ORG", "JOB"]
    assert spans_of(tagger.tag(SENTENCE)) == [(3, 5, "PLACE")]
    assert "--relabel found no" not in caplog.text


def test_the_new_label_wins_where_both_mark_a_span(model, tmp_path):
    cities = [Document(SENTENCE, (Span(3, 5, "CITY"),))] * 40
    hanner.train(cities, tmp_path, init=model, **QUICK)
    assert spans_of(hanner.load(tmp_path).tag(SENTENCE)) == [(0, 2, "PER"), (3, 5, "CITY")]


def test_two_files_may_each_mark_their_own_labels(model, tmp_path, caplog):
    caplog.set_level("INFO")
    texts = list(map(with_job, corpus(100)))
    files = [
        write_corpus(tmp_path / f"{name}.jsonl", with_labels(texts, labels))
        for name, labels in {"names": ["PER", "LOC", "ORG"], "jobs": ["JOB"]}.items()
    ]
    result = hanner.train(files, tmp_path / "m", init=model, **QUICK, folds=2)
    assert f1(tmp_path / "m", list(map(with_job, TEST))) > 0.97
    assert result["precision"] > 0.9
    assert "jobs.jsonl never marks LOC, ORG, PER" in caplog.text


def test_a_small_file_and_one_with_no_entity_mean_what_they_say():
    files = {"all": corpus(100), "small": with_labels(corpus(3), ["PER"])}
    assert labels_of(files["small"]) == ["PER"]
    assert unmarked_labels(files | {"none": with_labels(corpus(100), [])}) == {}


def test_folds_leave_a_tuned_bert_parent_as_it_was(resources, tiny_bert, tmp_path, monkeypatch):
    trained(tmp_path, resources, "bert", "", tiny_bert)
    parent = load_model(tmp_path)
    before = deepcopy(parent.network.state_dict())
    monkeypatch.setattr("hanner.training.recipe.load_model", lambda _: parent)
    hanner.train(corpus(12), init=tmp_path, folds=2, epochs=1, settings={"bert_lr": SMALL["lr"]})
    torch.testing.assert_close(parent.network.state_dict(), before, atol=0, rtol=0)
