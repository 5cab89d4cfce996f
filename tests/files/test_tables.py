"""Unlabelled tables and records, as spreadsheets and scripts save them."""

import datetime
import io
import json
import re
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hanner.errors import HannerError
from hanner.files.reading import Reading
from hanner.files.texts import Row, text_blocks, without_faults
from tests.corpus.test_cases import SAVED
from tests.support import CASES

FIRST, SECOND = '王芳说："去上海,\n再去北京。"', "今天下午没有别的安排。"
CELL = '"' + FIRST.replace('"', '""') + '"'
EXPECTED = [(FIRST, {"编号": "007", "日期": "2026-03-01"}), (SECOND, {"编号": "8", "日期": ""})]


def rows(data, name="a.csv", skip=False, **options):
    stream = io.BufferedReader(io.BytesIO(data.encode() if isinstance(data, str) else data))
    blocks = without_faults(text_blocks(stream, name, Reading(**options)), skip=skip)
    return [(row.text, row.fields) for block in blocks for row in block]


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("mark", ",;\t")
@pytest.mark.parametrize(
    "top", ["", "sep=|\n", "三月的新闻||\n||\n", "三月的新闻\n导出于 2026 年\n"]
)
@pytest.mark.parametrize("heading", ["正文", "微博"])
def test_a_table_as_excel_saves_it(save, mark, top, heading):
    text = f"{top}编号|{heading}|日期\n007|{CELL}|2026-03-01\n||\n8|{SECOND}\n".replace("|", mark)
    assert rows(save(text)) == EXPECTED


def test_a_workbook(tmp_path, caplog):
    book = openpyxl.Workbook()
    for row in (
        ["新闻"],
        [],
        ["编号", "正文", "日期"],
        [7, FIRST, datetime.date(2026, 3, 1)],
        [],
        ["8", SECOND],
    ):
        book.active.append(row)
    book.active["A4"].number_format = "000"
    book.create_sheet("notes").append(["x"])
    book.save(data := io.BytesIO())
    dated = (FIRST, {"编号": "007", "日期": datetime.datetime(2026, 3, 1)})
    assert rows(data.getvalue(), "a.XLSX") == [dated, EXPECTED[1]]
    assert "no column '正文': 'notes'" in caplog.text
    with pytest.raises(HannerError, match="cut short"):
        rows(data.getvalue()[:-50], "a.xlsx")


def test_parquet_keeps_dates_and_has_no_nan():
    columns = {
        "body": [SECOND, None],
        "day": [datetime.date(2026, 3, 1), None],
        "x": [1.5, float("nan")],
    }
    pq.write_table(pa.table(columns), data := io.BytesIO())
    expected = [
        (SECOND, {"day": datetime.date(2026, 3, 1), "x": 1.5}),
        ("", {"day": None, "x": None}),
    ]
    assert rows(data.getvalue(), "a.parquet") == expected


@pytest.mark.parametrize("name", ["a.csv", "a.json"])
def test_two_candidates_need_a_column(name):
    record = {"id": "1", "title": SECOND, "body": "王芳在北京参加了会议"}
    data = (
        json.dumps([{"data": record}])
        if name == "a.json"
        else "\n".join(map(",".join, (record, record.values())))
    )
    with pytest.raises(HannerError, match="--column one of 'id', 'title', 'body'"):
        rows(data, name)
    assert rows(data, name, column="Title") == [(SECOND, {"id": "1", "body": record["body"]})]
    with pytest.raises(HannerError, match="no column 'x'; the columns are 'id'"):
        rows(data, name, column="x")


@pytest.mark.parametrize(
    ("data", "texts"),
    [
        (f"1,{SECOND}\n2,王芳来了\n", [SECOND, "王芳来了"]),
        ("王芳来了\n好,走\n来\n去\n行\n", ["王芳来了", "好,走", "来", "去", "行"]),
        (f"u1,text,好的\nu2,image,{SECOND}\n", ["好的", SECOND]),
        (f"{SECOND}\n好,走\n来,去\n", [SECOND, "好,走", "来,去"]),
        (f"基本,,评价\n序号,姓名,意见\n1,王,{SECOND}\n", [SECOND]),
        ('id, text\n1, "好,走"\n', ["好,走"]),
        (f",微博\n0,{SECOND}\n", [SECOND]),
        ('id\ttext\n1\t"苏州之窗"计划\n', ['"苏州之窗"计划']),
        (f"张三,文本,{SECOND}\n" + f"李四,图片,{SECOND}\n" * 4, [SECOND] * 5),
        (f"体育,又输了吗？\n财经,{SECOND}\n", ["又输了吗？", SECOND]),
        (f"受访者,您有什么建议？\n王芳,{SECOND}\n", [SECOND]),
        (f"text,{SECOND}\nimage,王芳来了\n", [SECOND, "王芳来了"]),
        (f"公司,2022,2023,去年的经营情况和今年的计划\n华东,1,2,{SECOND}\n", [SECOND]),
        ("账单,,,\n" * 9 + f"交易时间,类型,备注,金额\n10:00,转账,{SECOND},5\n", [SECOND]),
        (f"序号,内容,来信人,\n序号,内容,姓名,电话\n1,{SECOND},王芳,138\n", [SECOND]),
        ('id,评论\n1,"一;好\n二;好\n三;好\n四;好"\n', ["一;好\n二;好\n三;好\n四;好"]),
        ("id,作者,评论\n" + "1,王芳,\n" * 60 + f"2,李明,{SECOND}\n", [""] * 60 + [SECOND]),
    ],
)
def test_no_row_is_taken_for_a_header_and_no_text_is_cut(data, texts):
    assert [text for text, _ in rows(data)] == texts


@pytest.mark.parametrize(
    ("name", "good", "bad", "cause"),
    [
        ("a.jsonl", '{"text": "好"}\n', b'{"text": null}\n', 'no "text" string'),
        ("a.jsonl", '{"text": "好"}\n', b'{"text": "\n', "not valid JSON"),
        ("a.txt", "今天下午没有别的安排\n", b"\xff\xff\n", "not valid"),
        ("a.csv", "text,id\n", b"a,b,c\n", "3 cells under 2 columns"),
    ],
)
def test_a_bad_record_loses_no_other(name, good, bad, cause, caplog):
    data = good.encode() * 1000 + bad + good.encode()
    before, stream = [], io.BytesIO(data)
    with pytest.raises(HannerError, match=f"line 1001: {cause}"):
        for block in without_faults(text_blocks(stream, name, Reading())):
            before += block
    assert len(before) == 1000 - (name == "a.csv")
    assert all(isinstance(row, Row) for row in before)
    assert len(rows(data, name, skip=True)) == len(before) + 1
    assert f"skipped {name}, line 1001" in caplog.text


def test_a_table_read_as_lines_gets_a_warning(caplog):
    rows("id,text\n1,好\n", "standard input")
    assert "--format csv" in caplog.text


@pytest.mark.parametrize("case", sorted((CASES / "tables").iterdir()), ids=lambda path: path.name)
def test_a_table_loses_no_row_in_silence(case, caplog):
    (path,) = case.glob("input.*")
    if case.name == "formula-with-no-value":
        with pytest.raises(HannerError, match="row 3: the text is a formula with no saved value"):
            rows(path.read_bytes(), path.name)
    elif case.name == "stray-quotes":
        assert len(rows(path.read_bytes(), path.name)) == 2
        assert "lines 2 to 4: quotes make one row" in caplog.text
    else:
        texts = [text for text, _ in rows(path.read_bytes(), path.name)]
        assert texts == json.loads((case / "texts.json").read_bytes())


def test_a_doubtful_header_is_announced_and_can_be_settled(caplog):
    table = f"张三,好的\n李四,{SECOND}\n王五,{SECOND}\n"
    assert len(rows(table)) == 2
    assert "'张三, 好的' is taken for the header; if it is not, give --header 0" in caplog.text
    caplog.clear()
    assert [len(rows(table, header=number)) for number in (0, 1)] == [3, 2]
    assert not caplog.text


@pytest.mark.parametrize("first", ["王芳,质量问题", "张三,text,好的"])
def test_one_usual_word_does_not_make_a_header_in_silence(first, caplog):
    rows(f"{first}\n" + "李四,图片,"[: 3 * first.count(",")] + SECOND)
    assert "--header" in caplog.text


def test_an_open_quote_loses_only_its_own_row(caplog):
    assert rows(f'text\n"好\n{SECOND}\n', skip=True) == [(SECOND, {})]
    assert "line 2: a quote is not closed" in caplog.text


def changed(book, old, new):
    book.save(data := io.BytesIO())
    with zipfile.ZipFile(data) as saved, zipfile.ZipFile(out := io.BytesIO(), "w") as file:
        for name in saved.namelist():
            file.writestr(name, re.sub(old, new, saved.read(name)))
    return out.getvalue()


def test_a_workbook_from_other_programs(caplog):
    book = openpyxl.Workbook()
    book.active.append(["text", datetime.date(2026, 3, 1)])
    book.active.append([SECOND, 1])
    book.active.column_dimensions["F"].hidden = True
    assert rows(changed(book, b"^$", b""), "a.xlsx") == [(SECOND, {"2026-03-01": 1})]
    assert not caplog.text  # the hidden column is empty
    with pytest.raises(HannerError, match="damaged"):
        rows(changed(book, b"<cellStyle name", b"<cellStyle nome"), "a.xlsx")
    book.active.append(["=A2"])
    with pytest.raises(HannerError, match="formula with no saved value"):
        rows(changed(book, rb"<v ?/>|<v></v>", b"<v>0</v>"), "a.xlsx")  # as XlsxWriter saves it


def test_every_sheet_with_the_texts_column_is_read_unless_one_is_named(caplog):
    book = openpyxl.Workbook()
    book.active.append(["这份表格记录了前两个月的来信。"])
    for title in ("一月", "二月", "草稿"):
        book.create_sheet(title).append(["编号", "来信"])
        book[title].append([1, SECOND])
    book["草稿"].sheet_state = "hidden"
    book.save(data := io.BytesIO())
    assert [fields["sheet"] for _, fields in rows(data.getvalue(), "a.xlsx")] == ["一月", "二月"]
    assert "no column '来信': 'Sheet'" in caplog.text
    assert "sheet 4 is hidden, and is left out" in caplog.text
    assert rows(data.getvalue(), "a.xlsx", sheet="草稿") == [(SECOND, {"编号": 1})]
    with pytest.raises(HannerError, match="unknown sheet"):
        rows(data.getvalue(), "a.xlsx", sheet="三月")


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "value",
    [
        {"code": 0, "msg": "查询成功，共找到一条符合条件的记录", "data": {"list": [{"t": SECOND}]}},
        {"data": [SECOND], "msg": "成功"},
        {"code": 0, "text": "请求成功", "list": [{"text": SECOND}]},
        {"msg": "成功", "result": {"content": SECOND}},
        {"msg": "成功", "data": [{"start": 0, "end": 2, "text": SECOND}]},
        [{"msg": "成功", "data": [{"text": SECOND}]}, {"msg": "成功", "data": []}],
        {"hits": {"hits": [{"_id": "1", "_source": {"content": SECOND}}]}},
        [{"user": "王芳", "post": {"body": SECOND}}],
        {"msg": SECOND, "to": [{"name": "王芳"}]},
        {"id": {"0": 7}, "text": {"0": SECOND}},
        {"columns": ["id", "text"], "index": [0], "data": [[7, SECOND]]},
        {"微博": SECOND, "作者": [{"name": "王芳"}]},
        {"text": SECOND, "comments": [{"text": FIRST * 2}]},
    ],
)
def test_a_wrapper_is_told_from_a_record(value, indent):
    assert [text for text, _ in rows(json.dumps(value, indent=indent), "a.json")] == [SECOND]


def test_a_line_with_a_text_of_its_own_is_no_wrapper():
    line = json.dumps({"title": SECOND, "replies": [{"reply": FIRST * 3}]}) + "\n"
    assert [text for text, _ in rows(line * 2, "a.jsonl")] == [SECOND] * 2


def test_inner_fields_and_records_by_id():
    data = json.dumps([{"id": 7, "post": {"title": FIRST, "body": SECOND}}])
    assert rows(data, "a.json", column="post.body") == [(SECOND, {"id": 7, "post.title": FIRST})]
    data = json.dumps({"a": {"text": FIRST}, "b": {"text": SECOND}})
    assert rows(data, "a.json") == [(FIRST, {"id": "a"}), (SECOND, {"id": "b"})]
