import random
import re

import pytest

from hanner.features.build_lexicon import Entry
from hanner.training.augmentation import joined
from pipeline.pretraining.student import word_lists
from pipeline.pretraining.student.made_up.copies import Copies
from pipeline.pretraining.student.made_up.names import Names
from pipeline.pretraining.student.made_up.templates import Templates
from pipeline.pretraining.student.made_up.variations import variations

LABELS = {"PER", "LOC", "ORG", "TITLE", "WORK", "PRODUCT", "EVENT", "LAW"}


def entries(words, tag="", frequency=1000):
    return dict.fromkeys(words.split(), Entry(frequency, tag))


LISTS = {
    word_lists.CORE: entries("高峰 山峰 提高 明显 温度", "n") | entries("记者", "nnt"),
    word_lists.PEOPLE: entries("李晓峰 王青山 高明", "nr"),
    word_lists.SURNAMES: entries("李 王 高"),
    word_lists.FOREIGNERS: entries("尤恩 拉德金"),
    word_lists.BRANDS: entries("雍华 纽埃尔"),
    word_lists.COMPANIES: entries("康芝药业"),
    word_lists.UNIVERSITIES: entries("西昌学院"),
    word_lists.LAWS: entries("电力法"),
    word_lists.ENGLISH: entries("bicycle surge Barnard"),
}
CHAINS = [["浙江省", "衢州市", "常山县", "青石镇"], ["北京市", "东城区", "东华门街道"]]


def labelled(text):
    pieces = re.findall(r"\[(.+?)/(\w+)\]|([^\[]+)", text)
    return joined((name or plain, label or None) for name, label, plain in pieces)


def shown(document):
    text = document.text
    for start, end, label in reversed(document.spans):
        text = f"{text[:start]}[{text[start:end]}/{label}]{text[end:]}"
    return text


PATTERNS = 2 * [
    labelled(text)
    for text in [
        "[记者/TITLE][李晓峰/PER]来了，[李晓峰/PER]见到了[王/PER]总。",
        "[英国/LOC][康芝药业/ORG]在[杭州亚运会/EVENT]上展出了[X100/PRODUCT]。",
        "他读过《[红楼梦/WORK]》。",
        "今天早上又遇到了高峰。",
        "这一年的产量提高明显。",
        "这里的温度一直很稳定。",
    ]
]


@pytest.fixture(scope="module", autouse=True)
def tiny_lists():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(word_lists, "read_list", LISTS.__getitem__)
        patch.setattr(word_lists, "division_chains", lambda: CHAINS)
        patch.setattr(word_lists, "country_names", lambda: ["英国", "丹麦"])
        yield


@pytest.fixture(scope="module")
def made(tiny_lists):
    return variations(PATTERNS, 150_000, 1)


@pytest.fixture(scope="module")
def makers(tiny_lists):
    chance = random.Random(0)
    names = Names(PATTERNS, chance)
    templates = Templates(names.slots, chance)
    return names, templates, Copies(PATTERNS, names, templates, chance)


def test_the_seed_settles_the_output():
    first = variations(PATTERNS, 2000, 1)
    assert first == variations(PATTERNS, 2000, 1) != variations(PATTERNS, 2000, 2)


def test_there_are_about_so_many_characters_in_short_lines(made):
    assert 150_000 <= sum(len(document.text) for document in made) < 153_000
    assert all(re.fullmatch(r".{1,200}", document.text) for document in made)


def test_spans_lie_on_names(made):
    mentions = {(d.text[start:end], label) for d in made for start, end, label in d.spans}
    assert {label for _, label in mentions} == LABELS
    assert [m for m, _ in mentions if not re.fullmatch(r"[^\s《，：](.*[^\s》，：])?", m)] == []
    assert [m for m, label in mentions if label == "PER" and m.endswith(("先生", "总"))] == []
    outside = "\n".join(re.sub(r"\[[^\[]+?/[A-Z]+\]", " ", shown(d)) for d in made)
    assert (
        re.findall("雍华|尤恩|西昌学院|康芝药业|衢州|常山|电力法|有限公司|经理|记者", outside) == []
    )


def test_every_template_expands_and_leaves_no_markup(makers):
    names, templates, _ = makers
    assert not set(templates.rules) & set(names.slots)
    for rule in templates.rules.values():
        for (template,) in rule.options:
            for _ in range(10):
                text = joined(templates.expand(template, {})).text
                assert not re.search(r"[{}^\\]|<[A-Z]+:", text), text


@pytest.mark.parametrize(
    "kind",
    [
        r"我叫\[高峰/PER\]",
        r"\[.某某/PER\]",
        r"\[\w+·\w+/PER\]",
        r"\[\w \w \w/PER\]",
        r"民族[：:]汉族",
        r"/PER\]\[\w+/PER\]\[\w+/PER\]",
        r"/ORG\][向对诉]\[\w+/ORG\]",
        r"\[\d+[栋幢]/LOC\]\[.单元/LOC\]\[\d+室/LOC\]",
        r"[一-鿿]\[[A-Z][a-z]+ [A-Z][a-z]+/PER\][一-鿿]",
        r"^[^\[]*[一-鿿][a-z]+[一-鿿][^\[]*$",
        r"小\[./PER\]",
        r"^[^\[]*民初\d+号[^\[]*$",
        r"^[^\[]*《\w+合同》[^\[]*$",
    ],
)
def test_each_kind_appears(made, kind):
    assert any(re.search(kind, shown(document)) for document in made)


def test_a_copy_changes_a_name_throughout_and_keeps_what_must_stay(makers):
    copies = {shown(joined(makers[2].swapped())) for _ in range(200)}
    people = [copy for copy in copies if "来了" in copy]
    assert len(people) > 10
    assert all(re.search(r"(\[.+/PER\])来了，\1见到了\[王/PER\]总", copy) for copy in people)
    assert {c[:18] for c in copies if "展出" in c} == {"[英国/LOC][康芝药业/ORG]"}


def test_sentences_whose_words_look_like_names_are_repeated(makers):
    repeated = {shown(joined(makers[2].lookalike())) for _ in range(50)}
    assert repeated == {"今天早上又遇到了高峰。", "这一年的产量提高明显。"}
