import pytest

import hanner
from hanner.document import Entity
from hanner.tagging.gaps import closed, trimmed
from tests.support import spans_of


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("抵达呼和\r\n  浩特", "抵达呼和浩特"),
        ("一段\n\n另一段", "一段\n\n另一段"),
        ("人民币385\n00元", "人民币38500元"),
        ("电话\n13800138000\n13900139000", "电话13800138000 13900139000"),
        ("在New\nYork工作", "在New York工作"),
        ("王 芳 于 2 0 1 9 年 到 New York 。", "王芳于2019年到New York。"),
        ("陈亮 周敏 吴涛 郑洁", "陈亮 周敏 吴涛 郑洁"),
        ("a b c d 和 e", "a b c d 和 e"),
    ],
)
def test_gaps_close(text, read):
    result = closed(text, lines=True, spaces=True)
    assert result.text == read
    assert result.restored(Entity(0, len(read), "X", read, 1), text).text == text


def test_any_model_reads_across_line_breaks_when_asked(model):
    tagger = hanner.load(model, join_lines=True, dictionary={"工作": "JOB"})
    expected = [(0, 3, "PER"), (4, 8, "LOC"), (8, 11, "JOB")]
    assert spans_of(tagger.tag("王\n芳在北\r\n京工\n作。")) == expected


def test_blanks_are_trimmed():
    assert trimmed(Entity(4, 9, "X", "\u3000王 芳\n", 0.5)) == Entity(5, 8, "X", "王 芳", 0.5)
    assert trimmed(Entity(4, 6, "X", "  ", 0.5)) is None
