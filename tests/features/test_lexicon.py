import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file

from hanner.errors import HannerError
from hanner.features.build_lexicon import Entry, build_lexicon, read_word_list
from hanner.features.characters import BOUNDARY, code_points
from hanner.features.lexicon import Lexicon
from hanner.features.trie import Trie
from hanner.features.vectors import Vectors, read_word2vec

words = st.lists(st.text("ab𠮷", min_size=1, max_size=4), unique=True, max_size=12)
texts = st.text("ab𠮷c", max_size=20)


def points(text):
    return np.append(code_points(text), BOUNDARY)


def occurrences(vocabulary, text):
    return [
        (start, len(word), index)
        for index, word in enumerate(vocabulary)
        for start in range(len(text))
        if text.startswith(word, start)
    ]


@given(words, texts)
def test_the_trie_finds_every_occurrence(vocabulary, text):
    matches = Trie.build(vocabulary).match(points(text))
    assert sorted(zip(*matches, strict=True)) == sorted(occurrences(vocabulary, text))


@given(words, texts)
def test_leftmost_longest_is_forward_maximum_matching(vocabulary, text):
    expected, end = [], 0
    for match in sorted(occurrences(vocabulary, text), key=lambda m: (m[0], -m[1])):
        if match[0] >= end:
            expected.append(match)
            end = match[0] + match[1]
    matches = Trie.build(vocabulary).match(points(text)).leftmost_longest()
    assert list(zip(*matches, strict=True)) == expected


@pytest.mark.parametrize(
    ("pooling", "expected"),
    [
        ("mean", {"B市长": 0.5, "B市长江": 0.5, "M京市长": 1, "E南京市": 1, "S市": 1}),
        ("sum", {"B市长": 1, "B市长江": 1, "M京市长": 1, "E南京市": 1, "S市": 0}),
        ("frequency", {"B市长": 0.2, "B市长江": 0.4, "M京市长": 0.6, "E南京市": 0.8, "S市": 2}),
    ],
)
def test_word_sets_of_one_character(pooling, expected):
    vocabulary = ["市长", "市长江", "京市长", "南京市", "市", "长江"]
    lexicon = Lexicon(Trie.build(vocabulary), np.array([1, 2, 3, 4, 10, 99], np.float32))
    items = zip(*lexicon.word_sets(points("南京市长江"), pooling), strict=True)
    found = {"BMES"[s % 4] + vocabulary[w]: weight for w, s, weight in items if s // 4 == 2}
    assert found == pytest.approx(expected)


def test_word_lists(tmp_path):
    (path := tmp_path / "words").write_text("北京\r\n\n上海 30\n深圳\t7\tns\nNew York,5\n", "gbk")
    assert read_word_list(path) == {
        "北京": Entry(),
        "上海": Entry(30),
        "深圳": Entry(7, "ns"),
        "New York": Entry(5),
    }


@pytest.mark.parametrize("header", ["", "2 2\n"])
def test_word2vec(tmp_path, header):
    (path := tmp_path / "vec").write_text(f"{header}北京 1 2 \n\u3000 3 -4e0\n", "utf-8")
    vectors = read_word2vec(path)
    assert (vectors.rows, vectors.table.tolist()) == ({"北京": 0, "\u3000": 1}, [[1, 2], [3, -4]])
    path.write_text("北京 1 2\n上海 1\n", "utf-8")
    with pytest.raises(HannerError, match="line 2: expected a word and 2 numbers"):
        read_word2vec(path)


def test_rare_words_share_their_nearest_row():
    table = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [0.1, 0.9, 0]])
    reduced = Vectors({"a": 0, "b": 1, "c": 2, "d": 3}, table).reduced(width=2, max_rows=3)
    assert (reduced.rows["d"], reduced.table.shape) == (1, (3, 2))


def test_users_words_and_vectors_join_the_lexicon_folded(tmp_path):
    for name, text in {
        "dict.txt": "北京 5 ns",
        "mine": "臺灣",
        "vec": "锂电 1 0\n北京 0 1",
    }.items():
        (tmp_path / name).write_text(text, "utf-8")
    sizes = build_lexicon(
        tmp_path, tmp_path, words=tmp_path / "mine", word_vectors=tmp_path / "vec"
    )
    trie = Lexicon.from_arrays(load_file(tmp_path / "words.safetensors")).trie
    assert trie.match(points("台湾北京锂电")).starts.tolist() == [0, 2, 4]
    assert (sizes["words"], sizes["words_with_vectors"]) == (3, 2)


def test_a_word_cut_inside_a_character_costs_only_itself(tmp_path, caplog):
    lines = [f"{word} 1 2\n".encode() for word in ("北京大学", "长江大桥", "南京市")]
    (tmp_path / "v").write_bytes(b"".join([*lines, "银行".encode()[:-1] + b" 3 4\n"]))
    assert list(read_word2vec(tmp_path / "v").rows) == ["北京大学", "长江大桥", "南京市"]
    assert "left out 1 words" in caplog.text
