import pytest
from hypothesis import given
from hypothesis import strategies as st

from hanner.document import Document, Span
from hanner.training.augmentation import altered_copies
from hanner.training.distillation.selection import select
from tests.support import corpus

LONG = "记者周启明昨天在杭州采访了青海盐湖研究所的三位研究员"
TEST = ["王芳在北京工作。今天开了3个ABC会", "好的。", LONG]


def kept(resources, texts, exclude=TEST, labelled=()):
    return select(texts, exclude=exclude, labelled=labelled, folding=resources.characters.folding)


@pytest.mark.parametrize(
    "text",
    [
        *TEST,
        "王芳在北京工作",
        " 王芳 在北京，工作！",
        "今天開了３個ａｂｃ會。",
        "转发：王芳在北京工作//@某人",
        f"据说{LONG[4:20]}也去了",
        "好的",
        LONG[4:10],
        "北京工作，今天",
    ],
)
def test_excluded_text_is_left_out_however_it_is_written(resources, text):
    assert kept(resources, [text]) == []


@pytest.mark.parametrize(
    "text", ["王芳在上海工作。", "这是最好的。", "今天开了4个ABC会", f"他说{LONG[4:19]}"]
)
def test_other_text_is_kept(resources, text):
    assert kept(resources, [text]) == [text]


def test_only_the_quoting_sentence_goes_and_each_other_comes_once(resources):
    texts = ["李明来了。王芳在北京工作。张伟走了。", "李明来了。", "", "……", "刘洋在家。"]
    assert kept(resources, texts, labelled=["刘洋在家。"]) == ["李明来了。", "张伟走了。"]


_letters = st.text("王芳在北京", max_size=40)


@given(_letters, st.text("王芳在北京", min_size=6, max_size=40), _letters)
def test_no_kept_sentence_holds_an_excluded_one(resources, before, test, after):
    assert kept(resources, [before + test + after, "别的话"], [test]) == ["别的话"]


def test_mentions_are_swapped_within_their_label():
    documents = [
        Document(f"{person}-{place}", (Span(0, 2, "PER"), Span(3, 5, "LOC")))
        for person, place in [("王芳", "北京"), ("李明", "上海")]
    ]
    made = altered_copies(documents, 100, seed=1)
    assert len(made) == 200
    assert {"王芳-上海", "李明-北京"} < set(made)
    people, places = (set(side) for side in zip(*(text.split("-") for text in made), strict=True))
    assert people > {"王芳", "李明"}
    assert (set("".join(people)), set("".join(places))) == (set("王芳李明"), set("北京上海"))


def test_the_seed_decides_the_copies():
    first, again, other = (altered_copies(corpus(30), 2, seed) for seed in (1, 1, 2))
    assert first == again != other
