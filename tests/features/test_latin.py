import numpy as np

from hanner.features.characters import Characters
from hanner.features.featuriser import Featuriser
from hanner.features.lexicon import Lexicon
from hanner.features.trie import Trie
from hanner.features.variants import build_folding

WORDS = ["art", "martin", "t恤", "北京"]


def featurised(*texts, trigrams=2039):
    return Featuriser(
        characters=Characters(build_folding(), np.empty(0, np.int64)),
        lexicon=Lexicon(Trie.build(WORDS), np.ones(len(WORDS))),
        latin_trigrams=trigrams,
    )(texts)


def test_a_capital_is_told_apart_from_its_spelling():
    title, wide, small, longer = featurised("在Us1", "在Ｕｓ1", "在us", "在use")["letters"]
    assert title[:, 0].tolist() == [0, 1, 0, 0]
    assert title.tolist() == wide.tolist()
    assert title[:, 1].tolist() == small[:, 1].tolist()
    assert (longer[:, 1] == small[:, 1]).tolist() == [True, True, False, False]


def test_only_whole_latin_words_match():
    def matched(text, **options):
        return sorted({WORDS[word] for word in featurised(text, **options)["words"]})

    assert matched("Martin在北京买T恤") == ["martin", "t恤", "北京"]
    assert matched("arts、smart恤") == []
    assert matched("3art。") == ["art"]
    assert matched("Martin", trigrams=0) == ["art", "martin"]
