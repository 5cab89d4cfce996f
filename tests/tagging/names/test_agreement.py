import pickle
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hanner
from hanner.document import Entity, Span
from hanner.tagging.dictionary import Constraints
from hanner.tagging.names.whole_text import NAME_LABELS, WholeText
from tests.support import CASES, records

WHOLE_TEXTS = records((CASES / "whole-texts.jsonl").read_text("utf-8"))
TEXTS = [record["text"] for record in WHOLE_TEXTS]


@pytest.fixture(scope="module")
def ready():
    return hanner.load(labels=["PER", "ORG"])


def agreed(text, found, rivals=None, forced=(), forbidden=()):
    entities = [Entity(start, end, label, text[start:end], p) for start, end, label, p in found]
    constraints = Constraints([Span(*s) for s in forced], [Span(*s, "O") for s in forbidden])
    return WholeText(NAME_LABELS, {}).agreed(text, entities, rivals, constraints)


def spans(*arguments, **options):
    return [entity.span for entity in agreed(*arguments, **options)]


@pytest.mark.parametrize("record", WHOLE_TEXTS, ids=lambda record: record["text"][:4])
def test_whole_texts(ready, record):
    found = [(*entity.span, entity.value) for entity in ready.tag(record["text"])]
    assert found == [(e["start"], e["end"], e["label"], e.get("value")) for e in record["entities"]]


def test_a_name_is_evidence_for_its_other_mentions_and_no_surer_than_it_was():
    first, second = agreed("青澄来了，青澄走了", [(0, 2, "PER", 0.9)])
    assert (second.span, 0.5 < second.score <= first.score) == ((5, 7, "PER"), True)
    assert len(agreed("青澄来了，青澄走了", [(0, 2, "PER", 0.4)])) == 1


def test_the_likelier_label_wins():
    found = [(0, 2, "PER", 0.95), (3, 5, "PER", 0.9), (6, 8, "ORG", 0.7)]
    assert {span.label for span in spans("青澄，青澄，青澄", found)} == {"PER"}


def test_a_name_mends_its_own_boundaries():
    found = [(0, 4, "ORG", 0.99), (5, 9, "ORG", 0.99), (10, 12, "ORG", 0.7), (15, 20, "ORG", 0.6)]
    mended = spans("青澄智造，青澄智造，青澄智造，青澄智造新", found, {(15, 19, "ORG"): 0.2})
    assert mended == [(start, start + 4, "ORG") for start in range(0, 20, 5)]


def test_one_mention_that_took_in_a_verb_does_not_spread():
    found = [(0, 3, "PER", 0.9), *((4 * n, 4 * n + 2, "PER", 0.95) for n in range(1, 9))]
    rivals = {(4 * n, 4 * n + 3, "PER"): 0.04 for n in range(1, 9)}
    assert spans("青澄笑，" * 9, found, rivals)[1:] == [span[:3] for span in found[1:]]


def test_an_ordinary_word_that_is_never_surely_a_name_does_not_spread():
    found = [(0, 2, "ORG", 0.7), (3, 5, "ORG", 0.7)]
    assert len(agreed("议会，议会，议会", found, {(6, 8, "ORG"): 0.3})) == 2


def test_a_frequent_name_leaves_a_sure_longer_one_whole():
    text, found = "青澄，" * 50 + "青澄水务局", [(3 * n, 3 * n + 2, "LOC", 1.0) for n in range(50)]
    last = spans(text, [*found, (150, 155, "ORG", 0.95)], {(150, 152, "LOC"): 0.04})[-1]
    assert last == (150, 155, "ORG")


@pytest.mark.parametrize(
    ("longer", "label", "parts"),
    [("青澄观复博物馆", "LOC", 1), ("青澄一中", "ORG", 1), ("青澄蓝水县", "LOC", 2)],
)
def test_a_frequent_place_parts_only_from_another_place(longer, label, parts):
    text, found = "青澄，" * 5 + longer, [(3 * n, 3 * n + 2, "LOC", 1.0) for n in range(5)]
    rivals = {(15, 17, "LOC"): 0.3, (17, len(text), label): 0.3}
    assert len(spans(text, [*found, (15, len(text), label, 0.6)], rivals)) == 5 + parts


@pytest.mark.parametrize(("ending", "probability"), [("用电高峰来了", 0.011), ("晚高峰来了", 0.2)])
def test_an_ordinary_word_stays_one_however_often_it_is_a_name(ending, probability):
    text, found = "高峰，" * 50 + ending, [(3 * n, 3 * n + 2, "PER", 1.0) for n in range(50)]
    start = text.rindex("高峰")
    assert len(agreed(text, found, {(start, start + 2, "PER"): probability})) == 50


def test_terms_and_other_labels_never_change():
    text, first = "青澄，青澄，青澄，青澄", (0, 2, "PER", 1.0)
    found = [first, (3, 5, "ORG", 1.0), (6, 8, "BUYER", 0.5)]
    kept = spans(text, found, forced=[(3, 5, "ORG")], forbidden=[(9, 11)])
    assert kept == [span[:3] for span in found]


def test_many_names_are_found_as_few_are():
    names = [chr(0x3500 + n) + chr(0x3600 + n) for n in range(100)]
    found = [(6 * n, 6 * n + 2, "ORG", 1.0) for n in range(100)]
    assert len(agreed("".join(f"{name}，{name}。" for name in names), found)) == 200


def test_it_can_be_turned_off():
    alone = pickle.loads(pickle.dumps(hanner.load(agree=False)))
    text = "中国建设银行发布年报。建行表示将继续分红。"
    assert [(e.text, e.value) for e in alone.tag(text)] == [("中国建设银行", None), ("建行", None)]


def test_texts_are_independent(ready):
    sentences = [sentence for text in TEXTS for sentence in text.split("。")]
    texts = [*TEXTS, *sentences]
    assert list(ready.tag_many(texts)) == [ready.tag(text) for text in texts]


def test_a_lower_floor_gives_more_rivals_and_the_same_entities(ready):
    text, steps = TEXTS[0].replace("杭州", "杭 州 "), replace(ready.steps, floor=0.001)
    owner = steps.begin(text)
    steps.run(list(steps.jobs(owner)))
    assert steps.finish(owner) == hanner.load().tag(text)
    rivals = steps.rivals(owner)
    assert min(entity.score for entity in rivals) < 0.01
    assert all(text[entity.start : entity.end] == entity.text for entity in rivals)


@given(st.lists(st.sampled_from([*TEXTS, "澜栖", "无尘", "（简称", "）", "“", " ", "\n", "3月"])))
def test_entities_stay_apart_and_true_to_the_text(ready, parts):
    found = ready.tag(text := "".join(parts))
    assert all(first.end <= second.start for first, second in pairwise(found))
    assert all(
        e.text == text[e.start : e.end] == e.text.strip() and 0 < e.score <= 1 for e in found
    )
