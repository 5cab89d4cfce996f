"""report.docx and report.pdf are LibreOffice's from report.fodt, and news.pdf is Chromium's.

The PDFs have had their font programs and glyph outlines taken out.
"""

import io
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from hanner.corpus.sources import read_texts
from hanner.errors import HannerError
from hanner.files.reading import Reading
from hanner.files.texts import Inputs, without_faults

FOLDER = Path(__file__).parent / "documents"
NEWS = (FOLDER / "news.html").read_text("utf-8")


def rows(*paths, skip=False, **options):
    blocks = without_faults(Inputs(paths, Reading(**options)).blocks(), skip=skip)
    return [row for block in blocks for row in block]


def lines(path):
    (row,) = rows(path)
    return row.text.split("\n")


def test_word_gives_all_that_a_reader_sees_once():
    found = lines(FOLDER / "report.docx")
    assert found[:3] == ["三月工作报告", "甲方：王芳", "乙方：李明"]
    after = [
        "陈静来了。",
        "框里是刘洋",
        "张伟",
        "深圳",
        "完",
        "青禾纺织厂内部资料",
        "数据来自新华社。",
    ]
    assert found[4:-1] == after


def test_a_pdfs_lines_are_joined_across_pages_and_their_headers():
    found, word = lines(FOLDER / "report.pdf"), lines(FOLDER / "report.docx")
    assert found[:3] == word[:3]
    assert found[3] + found[4] == word[3]
    assert found[3].endswith("。")
    assert [line for line in found if "内部资料" in line or "页" in line] == ["青禾纺织厂内部资料"]


def test_a_pdfs_columns_and_cells():
    found = [line.replace(" ", "") for line in lines(FOLDER / "news.pdf")]
    assert found == [*lines(FOLDER / "news.html")[1:5], "张伟\tA&B"]


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("utf-8", "utf-8-sig"), ("GB2312", "gbk"), ("gb2312", "utf-8"), ("", "gbk"), ("", "utf-16")],
)
def test_a_page_in_any_charset_without_scripts_or_styles(tmp_path, declared, encoding):
    page = NEWS.replace('"utf-8"', declared).replace("李明", "朱镕")
    (tmp_path / "a.htm").write_bytes(page.encode(encoding))
    title, first, _, *cells = lines(tmp_path / "a.htm")
    assert first.startswith("记者从长沙市人民政府了解到，青海盐湖研究所今年")
    assert [title, *cells] == ["城里的新闻", "朱镕", "上海浦东发展银行股份有限公司", "张伟", "A&B"]


def test_a_page_in_big5(tmp_path):
    page = '<meta http-equiv="Content-Type" content="text/html; charset=big5">臺灣<pre>一\n二</pre>'
    (tmp_path / "a.html").write_bytes(page.encode("big5"))
    assert lines(tmp_path / "a.html") == ["臺灣", "一", "二"]


@pytest.mark.parametrize(
    ("page", "encoding", "expected"),
    [
        ('<meta charset="big5">深水埗的屋邨', "big5hkscs", ["深水埗的屋邨"]),
        ('<meta charset="x-x-big5">臺灣', "big5", ["臺灣"]),
        ('<!-- <meta charset="big5"> --><meta charset="gb_2312-80">北京', "gbk", ["北京"]),
        ('<meta charset="iso-8859-1">王芳在北京参加会议', "gbk", ["王芳在北京参加会议"]),
        ('<head><title/><script src="a.js"/></head><p>王芳</p>', "utf-8", ["王芳"]),
        ("<a>王芳</a><a>李明</a>\n<a>张伟</a>，<b>陈</b>\n静", "utf-8", ["王芳 李明 张伟，陈静"]),
        ("<pre>一<br>二</pre>", "utf-8", ["一", "二"]),
    ],
)
def test_a_page_as_sites_serve_it(tmp_path, page, encoding, expected):
    (tmp_path / "a.html").write_bytes(page.encode(encoding))
    assert lines(tmp_path / "a.html") == expected


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_a_teaser_cut_inside_a_character_loses_no_page(tmp_path, caplog, encoding):
    start = f'<meta charset="{encoding}"><p>王芳在北京开会'.encode(encoding)
    (tmp_path / "a.html").write_bytes(start[:-1] + "...<p>李明".encode(encoding))
    assert lines(tmp_path / "a.html") == ["王芳在北京开\ufffd...", "李明"]
    assert "broken characters" in caplog.text


def test_word_with_a_missing_picture_a_deleted_break_and_an_inserted_file(tmp_path, caplog):
    link = b'<Relationship Id="x" Type="image" Target="../NULL"/></Relationships>'
    start = "<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:r><w:t>今年</w:t></w:r></w:p>"
    with (
        zipfile.ZipFile(FOLDER / "report.docx") as old,
        zipfile.ZipFile(tmp_path / "a.docx", "w") as new,
    ):
        for name in old.namelist():
            data = old.read(name).replace(b"</Relationships>", link)
            new.writestr(name, data.replace(b"<w:body>", f"<w:body><w:altChunk/>{start}".encode()))
    first, *rest = lines(FOLDER / "report.docx")
    assert lines(tmp_path / "a.docx") == ["今年" + first, *rest]
    assert "left out the files inserted in it" in caplog.text


def test_a_documents_tables_can_keep_their_rows(tmp_path):
    table = "<tr><td><td>王芳<br>李明<td><tr><td><tr><td colspan=2>合计<td>2</table>完"
    (tmp_path / "a.html").write_text(f"<table><tr><td>名单<p>如下<table>{table}</table>", "utf-8")
    (page,), (word,) = (rows(p, rows=True) for p in (tmp_path / "a.html", FOLDER / "report.docx"))
    assert page.text == "名单\n如下\n\t王芳 李明\t\n合计\t\t2\n完"
    assert "\n张伟\t深圳\n完\n" in word.text


def laid_out(path, placed):
    """One A4 page of 12-point text, in a font that PDF readers know without its program."""
    shown = "".join(
        f"BT /F 12 Tf {x} {y} Td <{text.encode('utf-16-be').hex()}> Tj ET\n"
        for x, y, text in placed
    )
    font = (
        "/Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts"
        "[<</Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)"
        "/Ordering(GB1)>>/FontDescriptor<</Ascent 900/Descent -250/FontBBox[0 -250 1000 900]>>>>]"
    )
    parts = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F<<{font}>>>>>>>>",
        f"<</Length {len(shown)}>>stream\n{shown}endstream",
    ]
    body = "".join(f"{n} 0 obj\n{part}\nendobj\n" for n, part in enumerate(parts, 1))
    path.write_text(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF\n")
    return lines(path)


PROSE = (
    "双方谈了整整一个下午。最后商定由中国建设银行先付三万八千元，余款在验收以后结清，不再另计利息。"
)


def column(x, width):
    return [(x, 800 - 18 * n, PROSE[n * width :][:width]) for n in range(len(PROSE) // width + 1)]


def test_a_pdfs_narrow_columns_are_joined_and_keep_their_first_lines(tmp_path):
    assert laid_out(tmp_path / "a.pdf", column(60, 14)) == [PROSE]
    assert laid_out(tmp_path / "b.pdf", column(60, 14) + column(320, 14)) == [PROSE] * 2


def test_a_pdfs_characters_are_read_where_they_stand(tmp_path):
    quoted = [(60, 700, "该厂以下简称"), (144, 700, "青禾"), (180, 700, "。")]
    late = [(132, 700, "“"), (168, 700, "”")]
    stretched = [(60 + 30 * n, 600, char) for n, char in enumerate("联系人周启明")]
    found = laid_out(tmp_path / "a.pdf", quoted + late + stretched)
    assert found == ["该厂以下简称“青禾”。", "联系人周启明"]


def test_a_pdfs_short_lines_stay_apart(tmp_path):
    ends = [(430, 600, "青禾纺织厂董事会"), (410, 582, "二〇二四年三月十六日"), (450, 540, "附件")]
    placed = [*column(60, 39), (60, 764, "甲方是青禾纺织厂"), (60, 746, "代表人是王芳"), *ends]
    assert laid_out(tmp_path / "a.pdf", placed) == [PROSE, *(text for *_, text in placed[2:])]


def scan():
    Image.new("L", (40, 40)).save(data := io.BytesIO(), "PDF")
    return data.getvalue()


def archive():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as file:
        file.writestr("notes.txt", "a")
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", scan(), "probably scanned"),
        ("a.pdf", (FOLDER.parent / "locked.pdf").read_bytes(), "locked with a password"),
        ("a.pdf", (FOLDER / "news.pdf").read_bytes()[:900], "damaged"),
        ("a.pdf", b"", "damaged"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "an old Word document"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "locked with a password, or is in the old .doc format"),
        ("a.docx", (FOLDER / "report.docx").read_bytes()[:900], "damaged"),
        ("a.docx", archive(), "not DOCX"),
        ("a.csv", archive(), "not text, but a ZIP archive"),
        ("a.txt", scan(), "not text, but a PDF"),
        ("a.html", b"<script>x</script>", "has no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_the_rest_of_its_folder_goes_on(
    tmp_path, caplog, name, data, cause
):
    (tmp_path / name).write_bytes(data)
    (tmp_path / "b.txt").write_text("好", "utf-8")
    with pytest.raises(HannerError, match=f"{name}.*{cause}"):
        rows(tmp_path)
    assert [row.text for row in rows(tmp_path, skip=True)] == ["好"]
    assert cause in caplog.text


@pytest.mark.parametrize(
    ("name", "limit"),
    [
        ("report.docx", "documents.MAX_WORD_BYTES"),
        ("news.html", "documents.MAX_HTML_BYTES"),
        ("report.pdf", "pdf.MAX_PAGES"),
        ("report.pdf", "documents.MAX_LINE"),
    ],
)
def test_limits(monkeypatch, name, limit):
    monkeypatch.setattr(f"hanner.files.{limit}", 2)
    with pytest.raises(HannerError, match="over 2 "):
        rows(FOLDER / name)


def test_a_folder_in_order_without_locks_and_hidden_files(tmp_path, caplog):
    (tmp_path / "sub").mkdir()
    names = ["2.txt", "10.txt", "sub/a.csv", "~$a.docx", ".a.txt", "a.png"]
    for name in names:
        (tmp_path / name).write_text("正文\n王芳来了。\n", "utf-8")
    (tmp_path / "gone.txt").symlink_to("nothing")
    found = [(Path(row.file).name, row.text) for row in rows(tmp_path, whole=True, column="正文")]
    whole = "正文\n王芳来了。"
    assert found == [("2.txt", whole), ("10.txt", whole), ("a.csv", "王芳来了。")]
    assert ".png: 1" in caplog.text
    assert "gone.txt: it is a link" in caplog.text


def test_unlabelled_text_may_be_a_folder_of_documents():
    assert read_texts(FOLDER) == [row.text for row in rows(FOLDER)]


@pytest.mark.parametrize(
    ("text", "is_wrapped"),
    [
        ("双方商定首期付款为人民币38,5\n00元，余款以后结清。", True),
        ("双方商定首期付款为人民币38500\n元，余款以后结清。", True),
        ("金额为38,5\n00元。", True),
        ("今天天气很好。我们一起去了北\n" * 5, True),
        ("双方商定首期付款的编号为385\n2024年他来了。", False),
        ("今天天气很好。我们一起去了北京。\n" * 5, False),
    ],
)
def test_hard_wrapped_text_gets_a_warning(tmp_path, caplog, text, is_wrapped):
    (tmp_path / "a.txt").write_text(text, "utf-8")
    assert len(rows(tmp_path / "a.txt", paragraphs=True)) == 1
    assert not caplog.text
    rows(tmp_path / "a.txt")
    assert ("--join-lines" in caplog.text) == is_wrapped
