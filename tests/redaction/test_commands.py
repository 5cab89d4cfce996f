import csv
import io
import json
import logging
import random
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl.comments import Comment

from hanner import HannerError, Redactor
from hanner.files import rewriting
from hanner.tagging.redaction import batch, key
from tests.support import ROOT, invoke


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode())
    return name


def read(name):
    return Path(name).read_bytes().decode()


def files(folder="."):
    return {p.relative_to(folder).as_posix() for p in Path(folder).rglob("*") if p.is_file()}


@pytest.mark.parametrize(
    ("name", "text", "safe"),
    [
        ("a.txt", "\ufeff方圆的事\r\n\r\n姓名：方圆", "\ufeff[PER_1]的事\r\n\r\n姓名：[PER_1]"),
        (
            "a.csv",
            "备注,客户姓名,手机（必填）,金额\n高兴来过,高兴,88001234,88005678\n",
            "备注,客户姓名,手机（必填）,金额\n[PER_1]来过,[PER_1],[PHONE_1],88005678\n",
        ),
        (
            "a.csv",
            'sep=;\r\n"姓名"; "备注";分\n\n"高兴"; "说""好""\r\n高兴";"1" 号\r\n麦穗;;',
            'sep=;\r\n"姓名"; "备注";分\n\n"[PER_1]"; "说""好""\r\n[PER_1]";"1" 号\r\n[PER_2];;',
        ),
        (
            "a.csv",
            "楼栋,单元,室,商品,金额,部门\n12,3,502,手机,12999,市场部\n",
            "楼栋,单元,室,商品,金额,部门\n[LOC_1],[LOC_2],[LOC_3],手机,12999,市场部\n",
        ),
        (
            "a.csv",
            "姓名,原野,性别,男\n配偶,蓝天,房号,502\n",
            "姓名,[PER_1],性别,男\n配偶,[PER_2],房号,[LOC_1]\n",
        ),
        (
            "a.csv",
            "备注,姓名\n高兴和麦穗,高兴（先生）/麦穗\n",
            "备注,姓名\n[PER_1]和[PER_2],[PER_3]\n",
        ),
        ("a.tsv", "麦穗\t1\n王芳\t2\n", "[PER_1]\t1\n[PER_2]\t2\n"),
        (
            "a.json",
            '\ufeff{\r\n\t"tel":5550101, "fax": "5550101", "lat": 30.250,\r\n\t"n": [1.50,1e3]}',
            '\ufeff{\r\n\t"tel":"[PHONE_1]", "fax": "[PHONE_1]", "lat": "[LOC_1]",\r\n'
            '\t"n": [1.50,1e3]}',
        ),
        (
            "a.json",
            r'{"name":"\u738b\u82b3","a":"\u597d\/","a":null}',
            r'{"name":"[PER_1]","a":"\u597d\/","a":null}',
        ),
        (
            "a.jsonl",
            "[['姓名'], ['原野']]\n{'items': [{'name': '连衣裙', 'ok': True}]}",
            "[['姓名'], ['[PER_1]']]\n{'items': [{'name': '连衣裙', 'ok': True}]}",
        ),
        (
            "a.jsonl",
            '{"userName": "qws", "phone": 13800138000, "王芳": [{"name": "白云", "n": 2.5}]}\n',
            '{"userName": "[ACCOUNT_1]", "phone": "[PHONE_1]", '
            '"[PER_1]": [{"name": "[PER_2]", "n": 2.5}]}\n',
        ),
    ],
)
@pytest.mark.parametrize("block", [None, 1, 3])
def test_a_file_keeps_its_form_and_comes_back_exactly(name, text, safe, block, monkeypatch):
    def blocks(*arguments, read=rewriting.decoded_blocks):
        whole = "".join(read(*arguments))
        yield whole[:20]
        yield from (whole[start : start + block] for start in range(20, len(whole), block))

    if block and "\\u" not in text:
        monkeypatch.setattr(rewriting, "decoded_blocks", blocks)
    invoke("redact", write(name, text), "--key", "key.json", "--out", f"safe-{name}")
    assert read(f"safe-{name}") == safe
    assert Path("key.json").stat().st_mode & 0o777 == 0o600
    invoke("restore", f"safe-{name}", "--key", "key.json", "--out", f"back-{name}")
    assert read(f"back-{name}") == text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"a": 1,\n"b": 王芳}'),
        ("a.json", '[1,\n"王芳]'),
        ("a.json", '[1,\n{"王芳"}]'),
        ("a.json", "[1] \n]"),
        ("a.json", "[1] \n// 王芳"),
        ("a.jsonl", '{}\n{"a": "王芳"\n{}'),
        ("a.csv", 'a,b\n"王芳,1\n2,3\n'),
    ],
)
def test_a_broken_file_is_refused_by_its_line(name, text):
    with pytest.raises(HannerError, match=f"^{name}, line 2: [a-zA-Z ,]+$"):
        invoke("redact", write(name, text))


def test_a_table_in_a_document_keeps_its_rows_and_its_headings_count(capsys):
    rows = ["姓名<td>房号<td>金额", "高兴<td>502<td>12", "<td>1101<td>9", "金额<td>手机<td>姓名"]
    page = "<table>" + "".join(f"<tr><td>{row}" for row in [*rows, "7<td>5550101<td>南风"])
    invoke("redact", write("a.html", page), "--mask")
    lines = capsys.readouterr().out.splitlines()
    assert lines[1:] == ["**\t***\t12", "\t****\t9", "金额\t手机\t姓名", "7\t*******\t**"]


def test_tables_and_json_of_any_cells_come_back_exactly():
    parts = ["王芳", "姓名", "13800138000", "[PER_1]", "幸福里3栋", *'好1 ,"\\\n\t']
    choose = random.Random(0).choices
    for number in range(30):
        rows = [["".join(choose(parts, k=k)) for k in choose(range(4), k=3)] for _ in range(4)]
        table = io.StringIO()
        csv.writer(table).writerows([["姓名", "手机", "备注"], *rows])
        write(f"in/{number}.csv", table.getvalue())
        value = [{row[0]: row[1:], "tel": 5550100 + number} for row in rows]
        write(f"in/{number}.json", json.dumps(value, ensure_ascii=False, indent=number % 3 or None))
    invoke("redact", "in", "--key", "key.json", "-o", "safe")
    invoke("restore", "safe", "--key", "key.json", "-o", "back")
    for name in files("in"):
        assert "王芳" not in read(f"safe/{name}")
        assert read(f"back/{name}") == read(f"in/{name}")


def test_asterisks_merge_no_keys(capsys):
    invoke("redact", write("a.json", '{"王芳": 1, "李雷": 2}'), "--mask")
    assert list(json.loads(capsys.readouterr().out).values()) == [1, 2]


def test_nothing_unread_is_left_in_a_workbook_or_its_messages(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("hanner"), "propagate", True)
    book = openpyxl.Workbook()
    sheet, book.properties.creator = book.active, "作者甲"
    sheet.title = "祁望舒的表"
    for row in (["姓名", "手机", "金额"], ["祁望舒", 13800138000, 2.5], ["藏起来", 1, 1]):
        sheet.append(row)
    sheet.row_dimensions[3].hidden = True
    sheet["A2"].comment, sheet["A2"].hyperlink = Comment("批注", "作者甲"), "mailto:q@example.com"
    book.create_sheet("单于飞").sheet_state = "hidden"
    book.save("a.xlsx")
    invoke("redact", "a.xlsx", "--key", "key.json", "-o", "safe.xlsx")
    with zipfile.ZipFile("safe.xlsx") as archive:
        assert b"mailto" not in b"".join(map(archive.read, archive.namelist()))
    safe = openpyxl.load_workbook("safe.xlsx")
    assert (safe.sheetnames, safe.properties.creator) == (["【PER_1】的表"], "openpyxl")
    assert list(safe.active.values)[1:] == [("[PER_1]", "[PHONE_1]", 2.5)]
    assert safe.active["A2"].comment is None
    assert len(caplog.messages) == 2
    assert not set("祁单") & set(caplog.text)
    invoke("restore", "safe.xlsx", "--key", "key.json", "-o", "back.xlsx")
    back = openpyxl.load_workbook("back.xlsx")["祁望舒的表"]
    assert list(back.values)[1] == ("祁望舒", 13800138000, 2.5)


def test_parquet_stays_parquet():
    rows = [
        {"手机": 13800138000, "金额": 2.5, "人": ["王芳来了"]},
        {"手机": 0, "金额": None, "人": []},
    ]
    pq.write_table(pa.Table.from_pylist(rows), "a.parquet")
    invoke("redact", "a.parquet", "-o", "safe.parquet")
    assert pq.read_table("safe.parquet").to_pydict() == {
        "手机": ["[PHONE_1]", "0"],
        "金额": [2.5, None],
        "人": [["[PER_1]来了"], []],
    }


def test_a_folder_shares_its_names_and_its_files_are_renamed():
    write("in/1.txt", "方圆的事")
    write("in/方圆/方圆的合同.html", "<p>姓名：方圆</p>")
    invoke("redact", "in", "--key", "in/key.json", "--out", "out")
    invoke("redact", "in", "--key", "in/key.json", "--out", "out")
    assert files("out") == {"1.txt", "[PER_1]/[PER_1]的合同.txt"}
    assert read("out/1.txt") == "[PER_1]的事"
    invoke("restore", "out", "--key", "in/key.json", "--out", "back")
    assert read("back/方圆/方圆的合同.txt") == "姓名：方圆\n"


def test_a_pipe_with_no_key_writes_nothing_else(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("王芳来了\n".encode("gbk"))))
    invoke("redact", "-", "--encoding", "gbk")
    invoke("redact", "--text", "王芳来了", "--mask")
    assert (capsys.readouterr().out, files()) == ("[PER_1]来了\n**来了\n", set())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.txt", "--key", "b.json"], "not a key"),
        (["a.txt", "--key", "k", "-o", "k"], "outside --out"),
        (["a.txt", "--key", "k", "--review", "k"], "overwrite the key"),
        (["a.txt", "b.json", "--key", "out/k", "-o", "out"], "outside --out"),
        (["a.txt", "b.json"], "need a folder"),
        (["a.txt", "b.json", "-o", "."], "mix inputs and outputs"),
        (["a.txt", "-o", "a.txt"], "also an input"),
        (["a.txt", "--review", "a.txt"], "also an input"),
        ([ROOT / "tests/files/documents/report.docx", "-o", "safe.docx"], "write to a .txt"),
        (["a.txt", "王芳.jsonl", "--key", "k", "-o", "out"], r"^\*\*\.jsonl, line 1"),
    ],
)
def test_a_refusal_changes_no_file(arguments, cause):
    before = {write("a.txt", "王芳来了"), write("b.json", "{}"), write("王芳.jsonl", '{"a": 1')}
    with pytest.raises(HannerError, match=cause):
        invoke("redact", *arguments)
    assert (files(), read("a.txt"), read("b.json")) == (before, "王芳来了", "{}")


def test_no_output_appears_if_the_key_cannot_be_saved(monkeypatch, capsys):
    def fail(_):
        raise OSError("the disk is full")

    monkeypatch.setattr(key.os, "fsync", fail)
    with pytest.raises(OSError, match="full"):
        invoke("redact", "--text", "王芳来了", "--key", "key.json")
    assert (capsys.readouterr().out, files()) == ("", {".key.json.lock"})


def test_a_file_that_changes_between_the_passes_is_refused(monkeypatch):
    def pieces(source, read=batch.pieces):
        yield from read(source)
        write("a.txt", "现在是王芳来了")

    monkeypatch.setattr(batch, "pieces", pieces)
    with pytest.raises(HannerError, match="changed while"):
        invoke("redact", write("a.txt", "王芳来了"), "-o", "safe.txt")


def test_runs_that_share_a_key_lose_nothing(ready):
    texts = [f"电话138001380{number:02}" for number in range(24)]
    with ThreadPoolExecutor(4) as pool:
        safe = list(pool.map(lambda text: Redactor(ready, key="key.json").redact(text), texts))
    assert len(json.loads(read("key.json"))["placeholders"]) == len(texts)
    assert list(map(Redactor(ready, key="key.json").restore, safe)) == texts


def test_the_review_page_is_private_and_keeps_text_as_text():
    text = "<script>王芳来了，钟声也到了，远征说雨丝和句号不来"
    invoke("redact", "--text", text, "--threshold", "0.3", "--review", "review.html", "-o", "a.txt")
    page = read("review.html")
    assert "<script>" not in page
    doubts, _, hidden = page.partition("<h2>Hidden")
    assert "<b>王芳</b>" in hidden
    assert "<b>" in doubts
    assert Path("review.html").stat().st_mode & 0o777 == 0o600
