"""Names inside a work, an event, a law or a product, for those who leave that label out."""

from unittest.mock import Mock

import pytest
from fastapi.testclient import TestClient

import hanner
from hanner.document import Document, Span
from hanner.evaluation import scores
from hanner.serving.http import create_app
from tests.support import spans_of

NAMES = ["PER", "LOC", "ORG"]
BOOKS = "他读了《邓小平文选》和《红楼梦》，又去了杭州。"


def found(text, **options):
    return [(entity.text, entity.label) for entity in hanner.load(**options).tag(text)]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (None, [("邓小平文选", "WORK"), ("红楼梦", "WORK"), ("杭州", "LOC")]),
        (NAMES, [("邓小平", "PER"), ("杭州", "LOC")]),
        (["LOC"], [("杭州", "LOC")]),
        (["PER", "WORK"], [("邓小平文选", "WORK"), ("红楼梦", "WORK")]),
    ],
)
def test_a_name_is_given_only_where_its_holder_is_left_out(labels, expected):
    assert found(BOOKS, labels=labels) == expected


def test_offsets_are_those_of_the_whole_text():
    text = "今天天气很好。" * 40 + "依据《上海市生活\n垃圾管理条例》处罚。"
    (name,) = hanner.load(labels=NAMES, join_lines=True).tag(text)
    assert (name.text, text[name.start : name.end]) == ("上海市", "上海市")


@pytest.mark.parametrize("terms", [{"邓小平文选": "WORK"}, {"邓小平": "O"}])
def test_a_dictionary_has_the_last_word(terms):
    assert found(BOOKS, labels=NAMES, dictionary=terms) == [("杭州", "LOC")]


def test_a_request_gets_what_the_option_gives():
    with TestClient(create_app(hanner.load())) as client:
        reply = client.post("/v1/tag", json={"texts": [BOOKS], "labels": NAMES})
    (result,) = reply.json()["results"]
    assert spans_of(result["entities"]) == spans_of(hanner.load(labels=NAMES).tag(BOOKS))


@pytest.mark.parametrize("labels", [None, ["PER", "LOC"]])
def test_gold_with_no_works_is_scored_with_the_names_inside_them(labels):
    gold = [Document(BOOKS, (Span(4, 7, "PER"), Span(20, 22, "LOC")))] * 5
    assert hanner.evaluate("general", gold, labels=labels)["f1"] == 1


def test_gold_that_lacks_only_the_rules_labels_is_tagged_once(monkeypatch):
    predict = Mock(wraps=scores.predict)
    monkeypatch.setattr(scores, "predict", predict)
    gold = [Document("他今天在杭州。", (Span(4, 6, "LOC"),))]
    assert hanner.evaluate("general", gold)["f1"] == 1
    assert predict.call_count == 1


def test_names_inside_works_count_when_works_share_a_name_with_a_rules_label():
    gold = [Document(BOOKS, (Span(4, 7, "PER"), Span(20, 22, "LOC")))] * 5
    merged = {"WORK": "OTHER", "DATE": "OTHER"}
    assert hanner.evaluate("general", gold, relabel=merged)["f1"] == 1
