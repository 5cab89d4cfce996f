"""Training from the shipped backbone."""

import numpy as np
import pytest

import hanner
from hanner.document import Document, Span
from hanner.features.lexicon import Lexicon, Rows
from hanner.features.new_words import grown
from hanner.features.trie import Trie
from hanner.runtime.shipped import BACKBONE
from hanner.training.presets import resolve
from hanner.training.recipe import default_model
from hanner.training.storage import load_model
from hanner.training.train import train
from hanner.training.transfer import changed_shape
from tests import support
from tests.support import SENTENCE, SENTENCE_SPANS, corpus, spans_of, write_corpus


@pytest.fixture(scope="module")
def backbone():
    return load_model(BACKBONE)


def test_the_preset_has_the_shipped_shape(backbone):
    shape = resolve("pretrained").network
    assert changed_shape(shape, backbone.settings.network, new_head=True) == ""
    assert len(backbone.resources.lexicon) >= 200_000


def test_a_few_labels_reach_words_that_they_never_show(backbone, tmp_path):
    def liking(fruits, others):
        labelled = [Document(f"我喜欢{w}。", (Span(3, 3 + len(w), "FRUIT"),)) for w in fruits]
        return labelled + [Document(f"我喜欢{word}。") for word in others]

    seen = liking(
        ["苹果", "香蕉", "葡萄", "西瓜", "橙子"], ["足球", "音乐", "电脑", "旅游", "数学"]
    )
    unseen = liking(["草莓", "芒果", "荔枝"], ["篮球", "绘画", "物理"])
    train(seen, seen, tmp_path, settings=resolve("pretrained"), parent=backbone)
    found = hanner.load(tmp_path).tag_many(document.text for document in unseen)
    assert list(map(spans_of, found)) == [list(document.spans) for document in unseen]


def test_a_guessed_row_is_nearer_the_true_one_than_the_mean_is(backbone):
    whole = backbone.resources.lexicon
    words, known = whole.trie.spelled(), np.arange(0, len(whole), 10)
    rows = Rows(whole.rows.values[known], whole.rows.scales[known])
    part = Lexicon(Trie.build([words[i] for i in known]), whole.frequencies[known], rows)
    new = np.arange(5, len(whole), 500)
    table = backbone.backbone.embedders.character.weight.detach().numpy()
    larger = grown(part, [words[i] for i in new], backbone.resources.characters, table)
    assert larger.trie.spelled()[len(known) :] == [words[i] for i in new]
    guessed, true = larger.rows[np.arange(len(known), len(larger))], whole.rows[new]
    assert np.square(guessed - true).mean() < 0.9 * true.var(axis=0).mean()


def test_init_general_keeps_its_labels_and_gives_frequent_words_rows(backbone, tmp_path):
    word = "一国三公"
    assert word not in backbone.resources.lexicon.trie.spelled()
    idioms = [Document(f"这真是{word}。", (Span(3, 7, "IDIOM"),))] * 20
    write_corpus(tmp_path / "all.jsonl", idioms + corpus(40))
    support.hanner(
        "train", "all.jsonl", "--init", "general", "-o", "m", "--epochs", 3, cwd=tmp_path
    )
    model = load_model(tmp_path / "m")
    assert model.resources.lexicon.trie.spelled().index(word) in model.backbone.vocabulary.words
    found = spans_of(hanner.load(tmp_path / "m").tag(f"{SENTENCE}这真是{word}。5元"))
    assert found == [*SENTENCE_SPANS, (11, 15, "IDIOM"), (16, 18, "MONEY")]


@pytest.mark.parametrize(
    ("overrides", "resources", "teacher", "expected"),
    [
        ({"lr": 1}, None, None, "pretrained"),
        ({}, None, "bert", "pretrained-distilled"),
        ({"nested": True}, None, None, "pretrained"),
        ({}, "bundled", None, "clgp"),
        ({"hidden": 8}, None, None, "clgp"),
        ({}, "full", "folder", "clgp-distilled"),
    ],
)
def test_options_that_meant_clgp_still_do(overrides, resources, teacher, expected):
    assert default_model(overrides, resources, is_taught=bool(teacher)) == expected
