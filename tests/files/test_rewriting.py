import datetime
import io
import json

import openpyxl
import pytest

from hanner.files.reading import Reading
from hanner.files.rewriting import PASSAGE, Piece, Source, passages, pieces, rewrite


def rewritten(path):
    seen = []

    def change(piece):
        seen.append(piece)
        return piece.text.replace("王芳", "[PER_1]").replace("13800138000", "[PHONE_1]")

    out = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="", write_through=True)
    rewrite(Source(path, Reading()), change, out)
    assert seen == list(pieces(Source(path, Reading())))
    return out.buffer.getvalue(), seen


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "王芳来了\r\n\r\n  王芳\n好"),
        ("a.csv", '\ufeff王芳的表\r\n姓名;电话\r\n"王芳;\n好";13800138000\r\n'),
        ("a.jsonl", '{"王芳": [{"a": "王芳"}, 1.5, null, true]}\n\n["好"]\n'),
        ("a.json", json.dumps({"data": ["王芳"], "n": 3}, ensure_ascii=False, indent=2) + "\n"),
    ],
)
def test_a_file_keeps_its_form(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    expected = text.replace("王芳", "[PER_1]").replace("13800138000", "[PHONE_1]")
    assert rewritten(tmp_path / name)[0].decode() == expected


def test_a_workbook_keeps_its_visible_cells_and_their_types(tmp_path):
    book, day = openpyxl.Workbook(), datetime.datetime(2026, 3, 1)
    for row in (["姓名", "手机", "日期"], ["王芳", 13800138000, day], ["藏", 1], ["好", 2.5, True]):
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    book.create_sheet("王芳").append(["王芳"])
    book.create_sheet("藏").sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    data, seen = rewritten(tmp_path / "a.xlsx")
    assert Piece("13800138000", "手机", 2, is_number=True) in seen
    assert {s.title: list(s.values) for s in openpyxl.load_workbook(io.BytesIO(data))} == {
        "Sheet": [("姓名", "手机", "日期"), ("[PER_1]", "[PHONE_1]", day), ("好", 2.5, True)],
        "【PER_1】": [("[PER_1]",)],
    }


def test_a_long_text_is_parted_after_a_sentence_and_not_at_a_wrapped_line():
    text = "王\n芳来了。" * PASSAGE
    parts = list(passages([text[:1001], text[1001:]]))
    assert "".join(parts) == text
    assert all(part.endswith("。") and len(part) <= 2 * PASSAGE for part in parts)
