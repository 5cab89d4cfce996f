"""The ready model, as it ships."""

import json
import pickle
import shutil
from datetime import date, datetime

import pytest
from hypothesis import given

import hanner
from hanner.corpus.read import read_corpus
from hanner.document import Entity, with_labels
from hanner.evaluation.scores import predict, score
from hanner.rules import LABELS, QUANTITIES
from hanner.runtime.shipped import SHIPPED
from pipeline.benchmarks.timing import profile
from tests import support
from tests.support import CASES, SENTENCE, SENTENCE_SPANS, any_text, records, spans_of

NEWS = "2025年3月17日下午3点半，比亚迪在深圳向招商银行借款人民币38,500.50元，利率百分之五。"


@pytest.fixture(scope="module")
def general():
    return hanner.load()


def found(tagger, text):
    return [(entity.text, entity.label) for entity in tagger.tag(text)]


def test_names_dates_and_amounts(general):
    assert found(general, NEWS) == [
        ("2025年3月17日", "DATE"),
        ("下午3点半", "TIME"),
        ("比亚迪", "ORG"),
        ("深圳", "LOC"),
        ("招商银行", "ORG"),
        ("人民币38,500.50元", "MONEY"),
        ("百分之五", "PERCENT"),
    ]


@pytest.mark.parametrize("case", sorted((CASES / "tagging").iterdir()), ids=lambda path: path.name)
def test_text_as_it_really_comes(case):
    tagger = hanner.load(labels=["PER", "LOC", "ORG"], join_lines=case.name == "wrapped-line")
    for record in records((case / "expected.jsonl").read_text("utf-8")):
        assert spans_of(tagger.tag(record["text"])) == spans_of(record["entities"])


def test_most_of_the_hard_names_are_wholly_right():
    tagger = hanner.load(labels=["PER", "LOC", "ORG"])
    cases = records((CASES / "hard-names.jsonl").read_text("utf-8"))
    assert sum(spans_of(tagger.tag(c["text"])) == spans_of(c["entities"]) for c in cases) >= 14


def test_a_name_is_found_across_a_wrapped_line():
    text = "考察团下午抵达呼和\n浩特，受到热烈欢迎。"
    assert found(hanner.load(labels=["LOC"], join_lines=True), text) == [("呼和\n浩特", "LOC")]


def test_a_masked_name_is_whole(general):
    text = "被告人李某某与王某甲、赵某在某小区发生争执。"
    assert found(general, text) == [("李某某", "PER"), ("王某甲", "PER"), ("赵某", "PER")]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("被告人张某某犯盗窃罪，被害人刘某1、刘某2陈述属实。", ["张某某", "刘某1", "刘某2"]),
        ("被害人于某于某日报案，黄某华作证。", ["于某", "黄某华"]),
        ("經查，陳某3次到場。", ["陳某"]),
        ("被告向某公司借款，并主张某些条款无效。", []),
        ("原告主张某人违约，车主张某某拿着一张某品牌的卡。", ["张某某"]),
        ("其中一张某某超市的购物卡", []),
        ("被告一张某辩称", ["张某"]),
    ],
)
def test_masked_names_and_their_lookalikes(general, text, names):
    assert [name for name, label in found(general, text) if label == "PER"] == names


def test_a_surname_that_is_also_a_word_is_not_cut_from_its_mask(general):
    text = "随后，马某驾车离开，田某随即被送往医院，王*报了警。"
    assert found(general, text) == [("马某", "PER"), ("田某", "PER"), ("王*", "PER")]


def test_only_the_ready_model_drops_non_names(general):
    text = "考察团下午抵达呼和浩特，受到热烈欢迎。"
    bare = [Entity(0, 3, "ORG", "考察团", 0.9)]
    assert hanner.Tagger(general.engine).steps.ruling.without_non_names("", bare) == bare
    assert general.steps.ruling.without_non_names("", bare) == []
    assert found(general, text) == [("呼和浩特", "LOC")]
    assert found(general, "中国代表團抵達東京。") == [("中国代表團", "ORG"), ("東京", "LOC")]


def test_today_comes_from_the_text_then_the_call_then_the_tagger():
    tagger = pickle.loads(pickle.dumps(hanner.load(today="2026/3/18")))
    texts = ["明天", ("明天", date(2000, 1, 1)), ("明天", None)]
    results = [*tagger.tag_many(texts, today="2010年5月6日"), tagger.tag("明天")]
    values = [entity.value for (entity,) in results]
    assert values == ["2010-05-07", "2000-01-02", "2010-05-07", "2026-03-19"]
    assert tagger.tag("明天", today=datetime(2020, 2, 28, 23))[0].value == "2020-02-29"
    with pytest.raises(hanner.HannerError, match="2026-02-30"):
        tagger.tag("明天", today="2026-02-30")


def test_any_model_can_be_given_rules(model):
    texts = ["3月5日", "https://example.com/2024-01-02", "13800138000"]

    def ruled(rules):
        tagger = pickle.loads(pickle.dumps(hanner.load(model, rules=rules)))
        return [e.label for text in texts for e in tagger.tag(text) if e.label in LABELS]

    assert ruled(None) == []
    assert ruled(["DATE"]) == ["DATE"]
    assert ruled("all") == ["DATE", "URL", "PHONE"]
    with pytest.raises(hanner.HannerError, match="did you mean 'PHONE'"):
        ruled(["PHONES"])


def test_the_ready_model_has_every_rule(general):
    assert general.engine.rules == LABELS


def test_a_texts_scores_are_the_same_in_any_batch(general):
    texts = [NEWS, *support.TEXTS, *(document.text for document in support.corpus(200))]
    assert list(general.tag_many(texts)) == [general.tag(text) for text in texts]


def test_dates_and_amounts_that_the_rules_were_not_written_from(general):
    gold = read_corpus(CASES / "quantities.jsonl")
    assert score(gold, with_labels(predict(general, gold), QUANTITIES))["f1"] >= 0.92


@given(text=any_text)
def test_offsets_are_those_of_the_text_as_given(general, text):
    for given_text in (text + "5元", " ".join(text)):
        end = 0
        for entity in general.tag(given_text):
            assert entity.text == given_text[entity.start : entity.end] == entity.text.strip()
            assert end <= entity.start < (end := entity.end)


def test_labels_and_a_dictionary_overrule_the_rules():
    tagger = hanner.load(labels=["MONEY", "X"], dictionary={"3月": "X", "5元": "O"})
    for each in (tagger, pickle.loads(pickle.dumps(tagger))):
        assert found(each, "王芳3月8日付了5元，昨天又付了6元") == [("3月", "X"), ("6元", "MONEY")]
    assert tagger.labels == ["MONEY"]


def test_the_command_needs_no_model(tmp_path):
    (tmp_path / "news.txt").write_text("王芳在北\n京工作。\n\n\n今天\n", "utf-8")
    done = support.hanner("tag", "news.txt", "--join-lines", "--labels", "LOC，DATE", cwd=tmp_path)
    assert [spans_of(r["entities"]) for r in records(done.stdout)] == [
        [(3, 6, "LOC")],
        [(0, 2, "DATE")],
    ]
    (record,) = records(support.hanner("tag", input=SENTENCE.encode(), cwd=tmp_path).stdout)
    assert spans_of(record["entities"]) == SENTENCE_SPANS


def test_evaluate_leaves_out_the_rules_that_gold_has_no_labels_for(tmp_path):
    gold = {"text": "王芳今天在北京", "label": [[0, 2, "PER"], [5, 7, "LOC"]]}
    (tmp_path / "gold.jsonl").write_text(json.dumps(gold))
    done = support.hanner("evaluate", "general", "gold.jsonl", "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["f1"] == 1


def test_a_folder_of_that_name_wins(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "DATE" in hanner.load("general").labels
    shutil.copytree(model, "general")
    assert hanner.load("general").labels == hanner.load().labels == ["LOC", "ORG", "PER"]


def test_the_package_stays_within_its_size():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*")) < 60_000_000


def test_texts_of_like_length_share_a_batch(general):
    assert list(general.engine.batches([10, 3000, 12, 11, 2900, 10])) == [[0, 5, 3, 2, 4], [1]]
    assert list(general.engine.batches([])) == []


def test_the_benchmark_profiles_a_model_with_rules(general):
    assert sum(profile(general.engine, [NEWS], 0).values()) == pytest.approx(1, abs=0.01)
