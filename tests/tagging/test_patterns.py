import re

import pytest

import hanner
from hanner.errors import HannerError
from hanner.tagging.patterns import Patterns
from tests.support import ROOT

PHONE = r"re:1[3-9]\d{9}"


def mentions(pattern, text):
    return [text[start:end] for start, end, _ in Patterns({pattern: "X"}).find(text)]


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        (PHONE, "😀\ud800电话１３８００１３８０００。", ["１３８００１３８０００"]),
        (PHONE, "TEL13800138000，证件110113800138000123", ["13800138000"]),
        (r"re:[\u4e00-\u9fa5]{2}号", "在abc甲乙号", ["甲乙号"]),
        (r"re:\d{15}|\d{17}[\dX]", "11010519491231002X", ["11010519491231002X"]),
        (r"re:甲+", "甲" * 3000 + "乙甲甲", ["甲甲"]),
        (r"re:(a+)+b", "a" * 5000, []),
        (r"re:(?i)[A-Ｚ]\d", "ａ１，B2", ["ａ１", "B2"]),
        (r"re:\p{Han}[[:digit:]]\Q+?", "甲１+?", ["甲１+?"]),
    ],
)
def test_matches(pattern, text, expected):
    assert mentions(pattern, text) == expected


@pytest.mark.parametrize(
    "pattern",
    [
        *("《.+?》", "《.{1,20}?》", "《[^》]*》", "《.{,2}》", r"\《\w+\》", r"[?+]\w?"),
        *(r"\w+", r"\W+", r"\s+", r"\S+", r"[^\W\d]+", r"[\w-]+", r"[\s，]+", r"[^\s]+", r"\d+"),
        *(
            r"[\uff21-\uff3a]+",
            r"[\uff10-\uff19]+",
            r"[\uff00-\uffef]+",
            "[！-～]+",
            r"[^\x00-\xff]+",
        ),
        *(r"\uff21\uff22", r"[\U0001F600-\U0001F64F]", r"\N{IDEOGRAPHIC SPACE}", r"[]甲]", r".\Z"),
    ],
)
def test_a_pattern_means_what_it_does_in_python(pattern):
    text = "《甲》和《乙丙丁》\u3000ＡＢ，CD １２，34，é_-😀]?好"
    assert mentions(f"re:{pattern}", text) == re.findall(pattern, text) != []


def test_patterns_of_either_width_side_by_side():
    patterns = Patterns({r"re:[\uff21-\uff3a]+": "WIDE", r"re:\d+": "ANY"})
    assert [span.label for span in patterns.find("ＡＢ，AB，１")] == ["WIDE", "ANY"]
    assert [span.label for span in patterns.find("ＡＢ")] == ["WIDE"]


def test_no_match_is_lost_between_blocks():
    assert mentions(PHONE, "电话13800138000，" * 2000) == ["13800138000"] * 2000


def test_the_manuals_patterns_beside_a_term_and_the_model(model, tmp_path):
    page = (ROOT / "docs/dictionaries.md").read_text("utf-8").splitlines()
    lines = [line for line in page if line.startswith("re:")]
    (tmp_path / "terms").write_text("\n".join([*lines, "民初\tX"]), "utf-8")
    text = "王芳在北京工作。（2023）京0105民初123号，13800138000，11010519491231002X"
    entities = hanner.load(model, dictionary=tmp_path / "terms").tag(text)
    assert [entity.label for entity in entities] == ["PER", "LOC", "CASE", "PHONE", "ID"]


@pytest.mark.parametrize(
    "content",
    [
        "re:\\d{3,4}\tX",
        "re:\\d{3,4} X",
        "re:\\d{3,4},X",
        '"re:\\d{3,4}",X',
        'term,label,note\n"re:\\d{3,4}",X,"a, b"',
        'label,term\nX,"re:\\d{3,4}"',
    ],
)
def test_a_patterns_commas_are_its_own(tmp_path, content):
    (tmp_path / "terms").write_text(content)
    assert hanner.Dictionary.read(tmp_path / "terms").terms == {r"re:\d{3,4}": "X"}


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("re:(?<=a)b", "lookbehind"),
        (r"re:(a)\1", "backreference"),
        ("re:a++", "possessive"),
        ("re:[a", "missing ]"),
        ("re:a*", "no text"),
    ],
)
def test_a_bad_pattern_names_its_line(tmp_path, pattern, cause):
    (tmp_path / "terms").write_text(f"北京\tLOC\n{pattern}\tX", "utf-8")
    with pytest.raises(HannerError, match=f"line 2.*{cause}"):
        hanner.Dictionary.read(tmp_path / "terms")


@pytest.mark.parametrize(
    "content", ["term,label,note\nre:\\d{3,4}号,Y", "label,term\nX,re:[甲,乙]"]
)
def test_a_pattern_that_a_table_cuts_is_refused(tmp_path, content):
    (tmp_path / "terms").write_text(content, "utf-8")
    with pytest.raises(HannerError, match=r"line 2.*quote it"):
        hanner.Dictionary.read(tmp_path / "terms")
