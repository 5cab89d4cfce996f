import pytest

from hanner.document import Entity
from hanner.tagging.dictionary import Constraints
from hanner.tagging.merging import merged

TEXT = "甲乙丙丁戊己"


@pytest.mark.parametrize(
    ("start", "end", "label", "wins"),
    [
        (2, 3, "LOC", False),
        (1, 4, "ORG", False),
        (0, 4, "ORG", True),
        (3, 5, "PER", True),
        (1, 4, "金额", True),
    ],
)
def test_a_learned_entity_against_a_rules(start, end, label, wins):
    learned, ruled = (
        Entity(start, end, label, TEXT[start:end], 0.9),
        Entity(1, 4, "MONEY", TEXT[1:4], 1),
    )
    assert merged(TEXT, Constraints([], []), [learned], [ruled]) == [learned if wins else ruled]


def settled(text, learned, ruled):
    def entities(items):
        spans = ((text.index(part), part, label, score) for part, label, score in items)
        return [Entity(at, at + len(part), label, part, score) for at, part, label, score in spans]

    found = merged(text, Constraints([], []), entities(learned), entities(ruled))
    return [(entity.text, entity.label, entity.score) for entity in found]


def test_an_identifier_cuts_the_names_that_run_into_it():
    phone, names = ("138", "PHONE", 1), [("张三1", "PER", 0.9), ("8，李四", "PER", 0.8)]
    expected = [("张三", "PER", 0.9), phone, ("李四", "PER", 0.8)]
    assert settled("张三138，李四", names, [phone]) == expected


def test_a_rule_beats_a_product_but_not_a_work_named_for_a_day():
    plate, day = ("京A12345", "PLATE", 1), ("昨天", "DATE", 1)
    assert settled("京A12345", [("京A12345", "PRODUCT", 0.9)], [plate]) == [plate]
    assert settled("昨天", [("昨天", "EVENT", 0.9)], [day]) == [day]
    assert settled("《昨天》", [("昨天", "WORK", 0.9)], [day]) == [("昨天", "WORK", 0.9)]


def test_a_users_label_beats_an_identifier_unless_it_lies_inside():
    url = ("a.cn/b", "URL", 1)
    assert settled("见a.cn/b", [("b", "型号", 0.9)], [url]) == [url]
    assert settled("见a.cn/b", [("a.cn/b", "网址", 0.9)], [url]) == [("a.cn/b", "网址", 0.9)]


@pytest.mark.parametrize(
    ("learned", "expected"),
    [
        ([], []),
        ([("树", "PER", 0.7)], [("树某", "PER", 0.7)]),
        ([("黄树", "PER", 0.7)], [("黄树某", "PER", 0.7)]),
        ([("树", "LOC", 0.7)], [("树", "LOC", 0.7)]),
    ],
)
def test_a_doubtful_masked_name_needs_the_network(learned, expected):
    assert settled("黄树某说", learned, [("树某", "PER", 0)]) == expected


def test_a_masked_name_takes_no_digit_that_its_rule_refused():
    name = ("陈某", "PER", 1)
    assert settled("陈某3次", [("陈某3", "PER", 0.7)], [name]) == [name]


def test_an_amount_in_figures_is_no_part_of_a_person():
    amount = ("5元", "MONEY", 1)
    assert settled("付5元", [("付5元", "PER", 0.5)], [amount]) == [amount]
    assert settled("5元店", [("5元店", "ORG", 0.5)], [amount]) == [("5元店", "ORG", 0.5)]
