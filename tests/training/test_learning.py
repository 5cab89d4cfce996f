"""`hanner.train` and `hanner.evaluate`, and the guide's loop."""

import json
import re
import shlex

import openpyxl
import pytest

import hanner
from hanner.corpus.splits import folds
from hanner.document import Document, Span, to_record
from hanner.evaluation.scores import f1_interval
from tests import support
from tests.support import ROOT, SENTENCE, SENTENCE_SPANS, corpus, spans_of, write_corpus


def test_a_small_corpus_in_memory_trains_on_everything(model, tmp_path, caplog):
    caplog.set_level("INFO")
    given = [to_record(d.text, d.spans) for d in corpus(60)]
    given.append(("今天没有会议。", {"entities": [(4, 6, "EVENT")]}))
    given += [{"text": "今天没有会议。", "label": []}] * 20
    options = {"init": model, "epochs": 1, "relabel": {"ORG": "UNIT", "X": "O"}}
    result = hanner.train(given, tmp_path / "m", **options)
    assert (len(result["epochs"]), hanner.load(tmp_path / "m").labels) == (
        1,
        ["LOC", "UNIT", "PER", "EVENT"],
    )
    for said in (
        "on all 81 texts",
        "too few examples of EVENT (1)",
        "never predicted EVENT",
        "no X",
    ):
        assert said in caplog.text


def test_evaluate_renames_both_sides(tagger):
    gold = [{"text": SENTENCE, "label": [[0, 2, "人"], [3, 5, "LOC"], [5, 7, "JOB"]]}]
    scores = hanner.evaluate(tagger, gold, relabel={"PER": "NAME", "人": "NAME", "JOB": "O"})
    assert (scores["f1"], list(scores["labels"]), scores["f1_interval"]) == (
        1,
        ["LOC", "NAME"],
        [1, 1],
    )
    with pytest.raises(hanner.HannerError, match="record 2: the span 0–9 runs past"):
        hanner.evaluate(tagger, [*gold, {"text": "王", "label": [[0, 9, "PER"]]}])


def test_the_interval_is_that_of_a_share():
    gold = [Document("王", (Span(0, 1, "A"),))] * 400
    predicted = gold[:200] + [Document("王", (Span(0, 1, "B"),))] * 200
    assert f1_interval(gold, predicted) == pytest.approx([0.451, 0.549], abs=0.006)


def test_each_text_is_tested_once_and_never_trained_on_then():
    documents = corpus(200)
    parts = list(folds(documents, 5))
    assert sorted(d.text for _, test in parts for d in test) == sorted(d.text for d in documents)
    assert all(test and not set(rest) & set(test) for rest, test in parts)


def test_the_guides_commands(tmp_path, tiny_teacher, monkeypatch, capsys, caplog):
    """Between them, a person is played by copying predictions into annotations."""
    guide = (ROOT / "docs/own-labels.md").read_text("utf-8").partition("## Add a label")[0]
    monkeypatch.chdir(tmp_path)
    caplog.set_level("INFO")
    commands = re.findall(r"^hanner (.*)", guide, re.MULTILINE)
    documents = corpus(400)
    write_corpus(tmp_path / "first.jsonl", documents[:60])
    write_corpus(tmp_path / "test.jsonl", corpus(30, seed=1))
    book = openpyxl.Workbook()
    for row in [["编号", "正文"], *([f"{n:03}", d.text] for n, d in enumerate(documents))]:
        book.active.append(row)
    book.save(tmp_path / "pool.xlsx")
    printed = {}
    for command in commands:
        words = shlex.split(command)
        if "--folds" in words:
            words[words.index("--folds") + 1] = "2"
        quick = ["--epochs", 3, "-S", "min_batches=8"] * (words[0] == "train")
        support.invoke(*words, *quick)
        printed[words[0]] = printed.get(words[0], "") + capsys.readouterr().out
        if words[0] == "suggest":
            tasks = json.loads((tmp_path / "next.json").read_text("utf-8"))
            assert len(tasks) == 100
            assert not {task["data"]["text"] for task in tasks} & {d.text for d in documents[:60]}
            exported = [task | {"annotations": task["predictions"]} for task in tasks]
            (tmp_path / "second.json").write_text(json.dumps(exported))
    assert re.search("a download of 400 MB.* minutes", caplog.text)
    assert printed.keys() == {"train", "suggest", "evaluate", "tag"}
    assert all(
        "95% interval" in printed[name] and "ORG" in printed[name] for name in ("train", "evaluate")
    )
    assert spans_of(hanner.load(tmp_path / "my-model").tag(SENTENCE)) == SENTENCE_SPANS
    header, first = list(openpyxl.load_workbook(tmp_path / "tagged.xlsx").active.values)[:2]
    assert (header[-2:], first[-2:]) == (("编号", "正文"), ("000", documents[0].text))
    assert (tmp_path / "errors.html").exists()
