"""The committed labels, and the reader that joins them to their text."""

import hashlib
import json
from itertools import pairwise

import pytest

from hanner.corpus.downloads import SOURCES
from hanner.errors import HannerError
from pipeline.pretraining.held_out import without_repeats
from pipeline.pretraining.labels import documents as own

PARTS = ("train", *own.HELD_OUT)
ARTICLE = "中国建设银行发布年报。建行表示将继续分红。"


@pytest.mark.parametrize("part", PARTS)
def test_spans_are_flat_and_links_join_two_of_one_label(part):
    for record in own.records(part):
        labels = {(start, end): label for start, end, label in record["spans"]}
        edges = [0, *(edge for span in labels for edge in span), record["end"] - record["start"]]
        assert all(before <= after for before, after in pairwise(edges))
        assert set(labels.values()) <= set(own.LABELS)
        assert all(labels[a, b] == labels[c, d] for a, b, c, d in record["links"])
        assert record["file"] in SOURCES
        assert json.dumps(record, ensure_ascii=False).isascii()


def test_no_document_is_in_two_parts():
    parts = [{(r["file"], r["index"]) for r in own.records(part)} for part in PARTS]
    assert len(set().union(*parts)) == sum(map(len, parts))


@pytest.fixture
def record(monkeypatch):
    record = {"file": "news", "index": 1, "start": 3, "end": 3 + len(ARTICLE)}
    record |= {"spans": [[0, 6, "ORG"], [11, 13, "ORG"]], "links": [[11, 13, 0, 6]]}
    record["sha256"] = hashlib.sha256(ARTICLE.encode()).hexdigest()[:16]
    monkeypatch.setattr(own, "records", lambda _: [record])
    monkeypatch.setattr(own, "texts_in", lambda _: ["别的文章", f"导语：{ARTICLE}（完）"])
    return record


def test_a_document_is_rebuilt_with_its_links(record):
    (document,) = own.read_labelled("dev")
    assert (document.text, document.spans) == (ARTICLE, ((0, 6, "ORG"), (11, 13, "ORG")))
    assert own.full_names(document) == {(11, 13): "中国建设银行"}


def test_a_text_that_has_moved_is_refused(record):
    record["start"] -= 1
    with pytest.raises(HannerError, match="text 1 of news is not the one that was labelled"):
        own.read_labelled("dev")


def test_a_reprint_is_dropped_whole():
    reprint, other = (
        f"转载：{ARTICLE * 2}另有一句是新写的。",
        "今天下午，本市图书馆新馆正式向读者开放。",
    )
    assert list(without_repeats([reprint, other], [ARTICLE * 2])) == [other]
