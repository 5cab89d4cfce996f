"""Several inputs, counts, and results for notebooks and data frames."""

import csv
import io
import json
import os
import pickle

import openpyxl
import pandas as pd
import pytest

import hanner
from hanner.document import Entity
from hanner.errors import HannerError
from hanner.files.output.records import Tagged
from hanner.tagging.results import counted
from tests.files.test_documents import FOLDER
from tests.support import HANNER, SENTENCE, invoke, records, run


@pytest.fixture(scope="module")
def general():
    return hanner.load()


@pytest.fixture
def two(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text(f"{SENTENCE}\n王芳说王芳很忙。\n", "utf-8")
    (tmp_path / "b.csv").write_text("file,正文\nx,李明在北京工作。\n", "utf-8")
    return "a.txt", "b.csv"


def test_each_record_names_its_file(two, capsys):
    invoke("tag", *two)
    found = records(capsys.readouterr().out)
    assert [(r["file"], r.get("input_file")) for r in found] == [("a.txt", None)] * 2 + [
        ("b.csv", "x")
    ]
    with pytest.raises(HannerError, match="also an input"):
        invoke("tag", ".", "--out", "b.csv")


def test_an_entity_in_a_pdf_has_its_page_and_sentence(capsys):
    invoke("tag", FOLDER / "report.pdf", "--labels", "PER", "--to", "csv")
    rows = {row["text"]: row for row in csv.DictReader(io.StringIO(capsys.readouterr().out))}
    assert [rows[name]["page"] for name in ("周启明", "林晓岚", "张伟")] == ["1", "2", "3"]
    assert rows["王芳"]["sentence"] == "甲方：王芳"


def test_a_text_in_place_of_a_file_gets_a_hint():
    with pytest.raises(HannerError, match="give --text '王芳在北京工作'"):
        invoke("tag", "王芳在北京工作")
    with pytest.raises(HannerError, match="give --text"):
        invoke("tag", "王芳付了3.5万")


@pytest.mark.parametrize("out", ["n.json", "n.csv", "n.xlsx"])
def test_count(two, out):
    invoke("count", *two, "--out", out)
    read = {"n.json": pd.read_json, "n.csv": pd.read_csv, "n.xlsx": pd.read_excel}[out]
    assert read(out)[["label", "name", "mentions", "texts", "example"]].to_numpy().tolist() == [
        ["PER", "王芳", 3, 2, SENTENCE],
        ["LOC", "北京", 2, 2, SENTENCE],
        ["PER", "李明", 1, 1, "李明在北京工作。"],
    ]


def test_count_in_a_terminal(capsys):
    invoke("count", "--text", SENTENCE, "--to", "terminal", "--top", 1)
    assert capsys.readouterr().out == (
        "label  name  mentions  texts  written_as  example\n"
        f"PER    王芳         1      1  王芳        {SENTENCE}\n"
    )


def test_short_forms_and_equal_values_are_counted_together():
    found = [
        ("ORG", "中国建\n设银行"),
        ("ORG", "建行", "中国建设银行"),
        ("MONEY", "5元", "5", "CNY"),
        ("MONEY", "五块", "5", "CNY"),
        ("MONEY", "$5", "5", "USD"),
    ]
    results = (Tagged(t, [Entity(0, len(t), label, t, 1, *rest)]) for label, t, *rest in found)
    assert [row[:6] for row in counted(results)] == [
        ["ORG", "中国建设银行", None, 2, 2, "中国建设银行、建行"],
        ["MONEY", "5", "CNY", 2, 2, "5元、五块"],
        ["MONEY", "5", "USD", 1, 1, "$5"],
    ]


def test_a_column_with_empty_cells_gives_a_frame(general):
    frame = pd.DataFrame({"正文": [None, SENTENCE, float("nan"), 7]}, index=list("abcd"))
    found = general.tag_column(frame["正文"])
    assert list(found[["label", "text"]].itertuples()) == [
        ("b", "PER", "王芳"),
        ("b", "LOC", "北京"),
    ]
    assert list(general.tag_column(frame["正文"][:1])) == list(found)
    days = pd.to_datetime(pd.Series(["2026-03-18", None]))
    dated = general.tag_column(pd.Series(["明天"] * 2), today=days)
    assert dated["value"].dropna().tolist() == ["2026-03-19"]
    assert general.tag_column(pd.Series(["明天"] * 2), today=days[::-1]).equals(dated)
    assert general.tag_column(pd.Series([13800138000, None]))["label"].tolist() == ["PHONE"]
    with pytest.raises(TypeError, match="one column"):
        general.tag_column(frame)
    with pytest.raises(TypeError, match="tag_column"):
        general.tag_many(frame)


def test_entities_as_json_and_in_a_notebook(general):
    found = pickle.loads(pickle.dumps(general.tag(SENTENCE + "<img>")))
    record = json.loads(found.to_json())
    assert (record["text"], record["entities"][0]["text"]) == (SENTENCE + "<img>", "王芳")
    shown = found._repr_html_()
    assert (shown.count("<mark"), "<img" in shown, "&lt;img" in shown) == (2, False, True)


def test_a_workbook_keeps_its_types_and_merged_cells_but_not_hidden_ones(tmp_path, caplog):
    book, day = openpyxl.Workbook(), pd.Timestamp("2026-03-01 08:30").to_pydatetime()
    sheet = book.active
    sheet.append(["部门", "正文", "时间", "数", "对", "薪"])
    for row in (["一科", "王芳来了"], [None, "李明来了"], ["二科", "张伟来了"]):
        sheet.append([*row, day, -12.5, True, 9])
    sheet.merge_cells("A2:A3")
    sheet.row_dimensions[4].hidden = sheet.column_dimensions["F"].hidden = True
    book.save(source := tmp_path / "a.xlsx")
    invoke("tag", source, "--out", out := tmp_path / "b.xlsx")
    _, *rows = openpyxl.load_workbook(out).active.values
    assert [row[8:] for row in rows] == [
        ("一科", day, -12.5, True, f"{n}来了") for n in ("王芳", "李明")
    ]
    invoke("tag", source, "--hidden", "--out", out)
    assert pd.read_excel(out)["薪"].tolist() == [9] * 3


def test_values_reach_tables_and_pages_with_each_rows_own_day(tmp_path, capsys, caplog):
    days = ["2025/1/31", "", "soon"]
    (path := tmp_path / "a.csv").write_text(
        "日期,正文\n" + "".join(f"{day},明天亏-3.5元\n" for day in days), "utf-8"
    )
    asked = ["tag", path, "--today", "2026-03-18", "--today-column", "日期", "--skip-bad"]
    invoke(*asked, "--to", "csv")
    rows = csv.DictReader(io.StringIO(capsys.readouterr().out))
    money = ("-3.5", "CNY")
    assert [(r["value"], r["unit"]) for r in rows] == [
        ("2025-02-01", ""),
        money,
        ("2026-03-19", ""),
        money,
    ]
    invoke(*asked, "--to", "html")
    assert 'data-value="-3.5 CNY"' in capsys.readouterr().out
    with pytest.raises(HannerError, match="record 3, '日期': today must be a date"):
        invoke(*asked[:-1])
    with pytest.raises(HannerError, match=r"no column 'day'.*日期"):
        invoke("tag", path, "--today-column", "day")


def test_closed_standard_streams_give_no_traceback():
    assert not run(*HANNER, "tag", preexec_fn=lambda: os.closerange(0, 2)).stderr
