import os
from pathlib import Path

import numpy as np
import pytest

import hanner
from hanner.document import Document, Span
from hanner.errors import HannerError
from hanner.evaluation.scores import predict, score
from hanner.training.distillation import lesson as lessons
from hanner.training.distillation.labelling import label
from hanner.training.examples import Examples, Material
from hanner.training.model_labelled import ModelLabelled
from hanner.training.presets import resolve
from hanner.training.train import train
from tests import support
from tests.conftest import SMALL
from tests.model.test_systems import trained
from tests.support import SENTENCE, SENTENCE_SPANS, TEXTS, corpus, nested, spans_of, write_corpus

FEW = [Document(SENTENCE, tuple(SENTENCE_SPANS)), Document("新华社", (Span(0, 3, "ORG"),))]
MANY = [document.text for document in corpus(500, seed=3)]


@pytest.fixture(scope="module")
def labelled(model):
    return label(model, MANY, gold=FEW, exclude=[])


def test_a_student_learns_what_only_the_teacher_knows(labelled, resources, tmp_path):
    settings, test = resolve(overrides=SMALL | {"min_batches": 60}), corpus(60, seed=4)
    f1 = []
    for extra in (None, labelled):
        train(FEW, test[:9], tmp_path, settings=settings, resources=resources, model_labelled=extra)
        f1.append(score(test, predict(hanner.load(tmp_path), test))["f1"])
    assert f1[0] < 0.6 < 0.9 < f1[1]


@pytest.mark.parametrize("system", ["clgp", "can", "clgp-bert"])
def test_any_system_labels_as_it_tags(system, resources, tiny_bert, tmp_path):
    trained(tmp_path, resources, system, "precision=fp32 epochs=3 min_batches=9", tiny_bert)
    documents = label(tmp_path, MANY[:40], gold=FEW, exclude=[]).documents
    assert any(document.spans for document in documents)
    tagged = hanner.load(tmp_path).tag_many(document.text for document in documents)
    assert [list(document.spans) for document in documents] == list(map(spans_of, tagged))


def test_labels_of_any_text_are_saved_whole(model, tmp_path):
    labelled = label(model, [*TEXTS, "王芳" * 300], gold=FEW, exclude=[])
    labelled.save(tmp_path)
    assert ModelLabelled.load(tmp_path).digest() == labelled.digest()


def test_targets_follow_the_students_order_of_labels(labelled):
    labels, batch = labelled.labels[::-1], np.arange(8)
    best = labelled.targets(batch, labels)["marginals"][0].argmax(axis=2).T
    for tags, document in zip(best, labelled.documents, strict=False):
        assert document.spans or not tags.any()
        for start, _, name in document.spans:
            assert labels[(tags[start] - 1) // 4] == name


def test_an_epoch_has_every_sentence_and_no_mixed_batch(labelled, resources):
    settings = resolve()
    material = Material(gold=FEW, model_labelled=labelled)
    examples = Examples(material, labelled.labels, resources.featuriser(settings.network))
    plan = examples.plan(settings, (1, 0))
    assert list(np.bincount(np.concatenate(plan))) == [1] * (2 + len(labelled.documents))
    assert all(max(batch) < 2 or min(batch) >= 2 for batch in plan)


def test_a_teacher_must_know_every_label_and_have_some_text(model):
    with pytest.raises(HannerError, match="does not know the label 'DRUG'"):
        label(model, MANY, gold=[Document("阿司匹林", (Span(0, 4, "DRUG"),))], exclude=[])
    with pytest.raises(HannerError, match="no unlabelled text is left"):
        label(model, MANY, gold=FEW, exclude=MANY)


@pytest.mark.parametrize(
    ("more", "left_out"),
    [
        ("--unlabelled more.txt --exclude test.bio --copies 0", "left out 2 of 3 "),
        ("", "left out "),
    ],
)
def test_the_command(model, tmp_path, more, left_out):
    write_corpus(tmp_path / "train.jsonl", corpus(40))
    write_corpus(tmp_path / "dev.jsonl", [Document("陈静很忙", (Span(0, 2, "PER"),))])
    (tmp_path / "more.txt").write_text("陈静很忙。\n刘洋很好\n李明很累\n", "utf-8")
    (tmp_path / "test.bio").write_text("刘 B-PER\n洋 I-PER\n很 O\n好 O\n", "utf-8")
    given = f"train train.jsonl --dev dev.jsonl --out student --epochs 2 {more}".split()
    done = support.hanner(*given, "--init", model, "--teacher", model, cwd=tmp_path)
    assert left_out in done.stderr
    assert spans_of(hanner.load(tmp_path / "student").tag(SENTENCE)) == SENTENCE_SPANS


def test_a_new_teacher_and_its_labels_outlive_a_stopped_student(tiny_teacher, monkeypatch):
    teaching = lessons.Teaching(Path("bert"), MANY, excluded=[], copies=0)

    def lesson():
        return lessons.lesson(teaching, gold=corpus(40), dev=FEW, seed=1, device="cpu")

    with pytest.raises(KeyboardInterrupt), lesson() as first:
        raise KeyboardInterrupt
    assert any(document.spans for document in first.documents)
    monkeypatch.setattr(lessons, "train", None)
    monkeypatch.setattr("hanner.training.distillation.labelling.model_labelled", None)
    with lesson() as second:
        assert second.digest() == first.digest()
    assert not list(Path(os.environ["HANNER_CACHE"], "lessons").iterdir())


def test_a_nested_student_learns_every_layer_from_its_teacher(nested_model, model, tmp_path):
    (tmp_path / "pool.txt").write_text("\n".join(MANY), "utf-8")
    given = {"init": model, "nested": True, "unlabelled": tmp_path / "pool.txt", "epochs": 5}
    hanner.train(FEW, tmp_path / "m", teacher=nested_model, **given)
    test = list(map(nested, corpus(60, seed=4)))
    scores = score(test, predict(hanner.load(tmp_path / "m"), test))
    assert min(scores["f1"], scores["inner"]["recall"]) > 0.9
    with pytest.raises(HannerError, match="needs a teacher that was trained with --nested"):
        hanner.train(FEW, tmp_path / "m", teacher=model, **given)
