import random

import numpy as np
import pytest
from fontTools import subset
from fontTools.ttLib import TTFont
from pypinyin import Style, lazy_pinyin
from pypinyin.constants import PHRASES_DICT

from hanner.features.characters import CODE_POINTS, RARE_HAN, Characters, code_points
from hanner.features.featuriser import Featuriser
from hanner.features.glyphs import Font, build_glyphs, load_glyphs
from hanner.features.segmentation import segment
from hanner.features.variants import build_folding
from hanner.training.presets import resolve
from tests.support import TEXTS


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("ＡＢＣabcABC", "abcabcabc"),
        ("２０１９年7月", "0000年0月"),
        ("⼀⻄⻢", "一西马"),
        ("臺灣銀行裡", "台湾银行里"),
        ("著名什么", "著名什么"),
        ("İßﬁ㈱…\u3000", "İßﬁ㈱… "),
    ],
)
def test_folding(text, folded):
    assert build_folding().texts([text]) == [folded]


def test_folding_twice_changes_nothing():
    once = build_folding()(np.arange(CODE_POINTS))
    assert np.array_equal(build_folding()(once), once)


def readings(resources, text):
    return resources.pinyin.spell(resources.featuriser(resolve().network)([text])["readings"][0])


def test_pinyin_depends_on_context_in_either_script(resources):
    assert readings(resources, "银行a行走") == ["yin2", "hang2", "", "xing2", "zou3"]
    assert readings(resources, "銀行") == ["yin2", "hang2"]


def test_readings_stay_on_their_characters_after_any_text(resources):
    for text in TEXTS:
        assert readings(resources, f"{text} 银行😀ﬁ走")[len(text) :] == [
            "",
            "yin2",
            "hang2",
            "",
            "",
            "zou3",
        ]


def test_han_outside_the_set_shares_a_row_of_its_own():
    characters = Characters(build_folding(), np.array([ord("王"), RARE_HAN]))
    assert characters.ids(code_points("王龘𠮷😀a")).tolist() == [1, 2, 2, 0, 0]


def test_pinyin_agrees_with_pypinyin(resources):
    chosen = random.Random(0).sample(sorted(PHRASES_DICT), 1500)
    phrases = [
        p for p, folded in zip(chosen, build_folding().texts(chosen), strict=True) if p == folded
    ]
    for pair in zip(phrases[::2], phrases[1::2], strict=False):
        text = "，".join(pair)
        theirs = lazy_pinyin(text, Style.TONE3, lambda run: [""], neutral_tone_with_five=True)
        assert readings(resources, text) == theirs, text


def test_segmentation():
    assert segment("我在北京大学") == [3, 3, 0, 1, 1, 2]


def test_glyphs_use_a_variant_or_a_blank_and_never_the_missing_box(small_font, tmp_path):
    partial = tmp_path / "partial.otf"
    subset.main([str(small_font), "--text=国臺 ", "--notdef-outline", f"--output-file={partial}"])
    with TTFont(partial) as font:  # a character mapped to an empty glyph, as in the LiShu font
        for table in font["cmap"].tables:
            if table.isUnicode() and table.format != 14:
                table.cmap[ord("台")] = table.cmap[ord(" ")]
        font.save(partial)
    coverage = build_glyphs({"song": small_font, "partial": partial}, tmp_path, tmp_path / "s.png")
    glyphs = load_glyphs(tmp_path / "glyphs.png")
    assert glyphs.shape[1:] == (2, 24, 24)
    assert coverage["partial"]["inked"] == 2 < coverage["song"]["inked"]
    assert any(np.array_equal(g, Font(partial).draw(("臺",))) and g.any() for g in glyphs[:, 1])
    assert not glyphs[0].any()


def test_a_pair_of_characters_has_one_row_wherever_it_stands():
    characters = Characters(build_folding(), np.empty(0, np.int64))
    first, second = Featuriser(characters=characters, bigrams=10**6)(["中国中", "在中國京"])[
        "bigrams"
    ]
    assert first[0] == second[1]
    assert len({*first[:3], *second}) == 6
