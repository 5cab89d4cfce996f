import pickle
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hanner
from hanner.document import Entity, Span
from hanner.tagging.dictionary import Constraints
from hanner.tagging.labels import NAME_LABELS
from hanner.tagging.names.whole_text import WholeText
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


def names(text, *arguments, **options):
    return [(entity.text, entity.label) for entity in agreed(text, *arguments, **options)]


@pytest.mark.parametrize(
    ("text", "start", "end", "expected"),
    [
        ("英国《青澄报》称", 0, 6, [("英国", "LOC"), ("青澄报", "ORG")]),
        ("《青澄》杂志", 1, 6, [("青澄", "ORG")]),
        ("“青澄”客栈", 1, 6, [("“青澄”客栈", "ORG")]),
        ("青澄基金会（香港）", 0, 8, [("青澄基金会（香港）", "ORG")]),
        ("青澄管理局(青管局)", 0, 9, [("青澄管理局", "ORG"), ("青管局", "ORG")]),
        ("（见）青澄局", 2, 6, [("青澄局", "ORG")]),
    ],
)
def test_no_name_stops_halfway_through_a_pair_of_marks(text, start, end, expected):
    assert names(text, [(start, end, "ORG", 0.8)]) == expected


def test_a_mended_boundary_respects_a_forbidden_term():
    assert names("英国《青澄报》", [(0, 6, "ORG", 0.8)], forbidden=[(0, 2)]) == [("青澄报", "ORG")]


def test_a_board_is_left_out_of_a_name_that_stands_alone_elsewhere():
    found = [(0, 4, "ORG", 0.9), (5, 12, "ORG", 0.9), (15, 21, "ORG", 0.9)]
    mended = names("青澄银行。青澄银行董事会主席。蓝水银行党委", found, {})
    assert [name for name, _ in mended] == ["青澄银行", "青澄银行", "蓝水银行党委"]


def test_a_company_keeps_its_ending_however_often_its_brand_stands_alone():
    found = [(3 * n, 3 * n + 2, "ORG", 0.99) for n in range(6)]
    assert names("青澄，" * 5 + "青澄公司", found, {(15, 19, "ORG"): 0.3})[-1] == (
        "青澄公司",
        "ORG",
    )


def test_a_place_does_not_take_the_first_character_of_the_next_word():
    found = [(0, 3, "LOC", 1.0), (4, 7, "LOC", 1.0), (8, 10, "LOC", 0.8)]
    assert names("青澄市，青澄市，青澄市民", found, {(8, 11, "LOC"): 0.2})[-1] == ("青澄", "LOC")


@pytest.mark.parametrize(("endings", "name"), [("的在将", "青澄新片区"), ("的的的", "青澄")])
def test_a_place_that_always_goes_on_alike_is_completed(endings, name):
    text = "".join(f"青澄新片区{ending}。" for ending in endings)
    found = [(7 * n, 7 * n + 2, "LOC", 0.9) for n in range(3)]
    assert names(text, found, {(0, 5, "LOC"): 0.08}) == [(name, "LOC")] * 3


def test_a_full_name_settles_the_label_of_its_part():
    found = [(0, 6, "PER", 1.0), *((7 + 4 * n, 10 + 4 * n, "LOC", 0.9) for n in range(3))]
    assert {label for _, label in names("汤姆·青澄兰，" + "青澄兰，" * 3, found, {})} == {"PER"}


def test_a_company_is_evidence_for_its_brand():
    assert names("青澄纺织有限公司。青澄称", [(0, 8, "ORG", 1.0)], {})[1:] == [("青澄", "ORG")]


def test_a_defined_brand_is_a_name_though_it_is_an_ordinary_word():
    text = "天津海棠实业有限公司（下称“海棠”）。海棠应当付款。"
    assert names(text, [(0, 10, "ORG", 1.0)], {})[1:] == [("海棠", "ORG")] * 2


@pytest.mark.parametrize(
    ("ending", "count"), [("国庆期间很忙", 1), ("国庆笑了", 2), ("“国庆，来", 2)]
)
def test_a_given_name_that_is_a_common_word_must_act(ending, count):
    start = (text := "张国庆是店长。" + ending).rindex("国庆")
    assert len(agreed(text, [(0, 3, "PER", 1.0)], {(start, start + 2, "PER"): 0.06})) == count


def test_a_doubtful_name_that_keeps_acting_is_a_person():
    rivals = {(6 * n, 6 * n + 3, "PER"): 0.04 for n in range(3)}
    assert names("青澄天笑了。" * 3, [], rivals) == [("青澄天", "PER")] * 3


def test_a_doubtful_name_and_its_acting_given_name_bear_each_other_out():
    found = names("青澄天一掌拍出。澄天冷哼一声。", [], {(0, 3, "PER"): 0.02})
    assert found == [("青澄天", "PER"), ("澄天", "PER")]


def test_a_title_does_not_join_a_surname_that_acts():
    found = [(6 * n, 6 * n + 1, "PER", 0.7) for n in range(3)]
    rivals = {(6 * n, 6 * n + 3, "PER"): 0.1 for n in range(3)}
    assert names("孟先生表示。" * 3, found, rivals) == [("孟", "PER")] * 3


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


@given(
    st.lists(
        st.sampled_from([*TEXTS, "澜栖", "无尘", "（简称", "）", "《", "”", "“", " ", "\n", "3月"])
    )
)
def test_entities_stay_apart_and_true_to_the_text(ready, parts):
    found = ready.tag(text := "".join(parts))
    assert all(first.end <= second.start for first, second in pairwise(found))
    assert all(
        e.text == text[e.start : e.end] == e.text.strip() and 0 < e.score <= 1 for e in found
    )
