import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hanner
from hanner.document import Span
from hanner.errors import HannerError
from hanner.runtime.engine import Engine
from hanner.tagging.dictionary import as_dictionary, dictionary_files
from hanner.tagging.phrases import BLOCK, Phrases
from tests.support import CASES, SENTENCE, any_text, records, spans_of


@pytest.fixture(scope="module")
def tag(model):
    engine = Engine.open(model)

    def tag(text, dictionary):
        entities = hanner.Tagger(engine, dictionary=dictionary).tag(text)
        return " ".join(f"{entity.text}/{entity.label}" for entity in entities)

    return tag


@pytest.mark.parametrize(
    ("text", "dictionary", "expected"),
    [
        (SENTENCE, {}, "王芳/PER 北京/LOC"),
        (SENTENCE, {"北京": "ORG"}, "王芳/PER 北京/ORG"),
        (SENTENCE, {"工作": "职业"}, "王芳/PER 北京/LOC 工作/职业"),
        (SENTENCE, {"北京": "O"}, "王芳/PER"),
        (SENTENCE, {"王芳": None, "北京": "X", "北京工作": "Y"}, "北京工作/Y"),
        ("王芳于2019年加入北京大学。", {"北京": "O"}, "王芳/PER 北京大学/ORG"),
        ("王芳在臺灣工作。", {"台湾": "X"}, "王芳/PER 臺灣/X"),
        ("王芳在广东工作。", {"廣東": "X"}, "王芳/PER 广东/X"),
        ("王芳在北京工作。今天没有会议。", {"工作。今天": "X"}, "王芳/PER 北京/LOC 工作。今天/X"),
    ],
)
def test_constraints(tag, text, dictionary, expected):
    assert tag(text, dictionary) == expected


def test_latin_terms_match_whole_words_in_any_case_with_their_own_digits(tag):
    found = tag("ＩＢＭ和ibmx和x3和x4", {"IBM": "X", "X3": "X"}).split()
    assert [entity for entity in found if entity.endswith("/X")] == ["ＩＢＭ/X", "x3/X"]


@given(any_text, st.sampled_from(["LOC", "NEW", "O"]), st.integers(0, 400))
def test_a_term_always_has_its_label(tag, text, label, padding):
    text = "在" * padding + "京王" + text
    entities = tag(text, {"京王": label}).split(" ")
    expected = [] if label == "O" else [f"京王/{label}"] * text.count("京王")
    assert [entity for entity in entities if entity.startswith("京王/")] == expected


def test_terms_all_through_a_long_text(model):
    found = hanner.load(model, dictionary={"没有会": "X"}).tag("今天没有会议，" * 10_000)
    expected = [Span(7 * i + 2, 7 * i + 5, "X") for i in range(10_000)]
    assert [span for span in spans_of(found) if span.label == "X"] == expected


@pytest.mark.parametrize(
    "content",
    [
        "北京\tLOC\nBlue Ocean\tO\n".encode(),
        "# 地名\r\n\r\n北京  LOC \r\nBlue Ocean o\r\n".encode("gbk"),
        '词,标签\n北京,LOC\n"Blue Ocean","O"\n,\n'.encode("utf-8-sig"),
        "label,term,note\nLOC,北京,x\nO,Blue Ocean,\n".encode(),
        "词,别名,标签,备注\n北京,,LOC,首都\nBlue Ocean,x,O,\n".encode(),
        "备注\t词\t标签\n\t北京\tLOC\nx\tBlue Ocean\tO\n".encode(),
        "北京\tLOC\t首都\nBlue Ocean\tO\n".encode(),
        "北京，LOC\nBlue Ocean;O".encode("utf-16"),
    ],
)
def test_files(tmp_path, content):
    (path := tmp_path / "terms").write_bytes(content)
    assert hanner.Dictionary.read(path).terms == {"北京": "LOC", "Blue Ocean": "O"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Lee, Ann,PER\n", "line 1: .* has 3 cells"),
        ("1\t北京\tLOC\n", "line 1: .* has 3 cells"),
        ("波音 737 PLANE\n", "line 1: .* a number beside the term"),
        ("词,标签,备注\n北京,,首都\n", "line 2: a label must be a name"),
        ('{"北京": "LOC"}', "is JSON"),
        ("北京\n上海 LOC\n", "line 1: expected a term"),
        ("北京 LOC\n北京 ORG\n", "line 2: .* both LOC and ORG"),
    ],
)
def test_bad_files(tmp_path, content, message):
    (path := tmp_path / "terms").write_text(content, "utf-8")
    with pytest.raises(HannerError, match=message):
        hanner.Dictionary.read(path)


@pytest.mark.parametrize("case", sorted((CASES / "dictionaries").iterdir()), ids=lambda p: p.name)
def test_dictionaries_as_other_tools_write_them(model, case, caplog):
    terms = hanner.Dictionary.read(case / "dictionary.txt")
    if not (case / "expected.jsonl").exists():
        assert (terms.terms, "no term with a label" in caplog.text) == ({}, True)
        return
    (record,) = records((case / "expected.jsonl").read_text("utf-8"))
    labels = [entity["label"] for entity in record["entities"]]
    found = hanner.load(model, dictionary=terms, labels=labels).tag(record["text"])
    assert spans_of(found) == spans_of(record["entities"])


@pytest.mark.parametrize(
    ("content", "terms"),
    [
        (
            "云计算 5\n李小福 2 nr\n创新办 3 ORG\n凱特琳 nz\nC# 3 nz",
            ["李小福", "创新办", "凱特琳", "C#"],
        ),
        ("攻城狮 nz 1 n 9\nNew York ns 3", ["攻城狮", "New York"]),
        ("春天/SEASON\n花/n 开/v\n落阳", ["春天", "花", "开"]),
        ("iPhone 15 PRODUCT\nAC/DC\tBAND", ["iPhone 15", "AC/DC"]),
        ('"苏州之窗"\tPOLICY\n"甲""乙"\tX', ['"苏州之窗"', '甲"乙']),
    ],
)
def test_a_frequency_is_never_a_label_or_a_part_of_a_term(tmp_path, content, terms):
    (path := tmp_path / "terms").write_text(content, "utf-8")
    found = hanner.Dictionary.read(path).terms
    assert (list(found), any(map(str.isdigit, found.values()))) == (terms, False)


def test_gbk_that_is_also_valid_utf8_gets_a_warning(tmp_path, caplog):
    (path := tmp_path / "terms").write_bytes("茅台,ORG".encode("gbk"))
    assert hanner.Dictionary.read(path, "gbk").terms == {"茅台": "ORG"}
    assert not caplog.messages
    hanner.Dictionary.read(path)
    assert "if it is GBK" in caplog.text


@pytest.mark.parametrize(
    ("text", "term", "count"),
    [
        ("其中风险最大。", "中风", 0),
        ("其中風險最大。", "中风", 0),
        ("他已经理解了。", "经理", 0),
        ("产品和服务", "和服", 0),
        ("个人参加，送人参一盒。", "人参", 1),
        ("老人中风险些丧命。", "中风", 1),
        ("总经理解释说。", "经理", 1),
        ("北京大学生", "北京", 1),
        ("经理", "经理", 1),
    ],
)
def test_a_term_that_straddles_two_words_is_no_match(tag, text, term, count):
    assert tag(text, {term: "X"}).count("/X") == count


def test_a_segmenters_name_tags_become_the_models_labels(model):
    tagger = hanner.load(
        model, dictionary={"王芳": "nr", "工作": "nrf", "北京": "nz"}, labels="PER"
    )
    assert [entity.text for entity in tagger.tag(SENTENCE)] == ["王芳", "工作"]
    assert hanner.Dictionary({"王芳": "nr"}).for_model(["nr"]).terms == {"王芳": "nr"}


def test_forms_of_one_term_keep_their_own_labels(tag):
    assert tag("臺灣，台湾", {"台湾": "A", "臺灣": "B"}) == "臺灣/B 台湾/A"


@given(st.text("甲乙", max_size=12), st.sets(st.text("甲乙", min_size=1, max_size=4)))
def test_every_occurrence_is_found_across_blocks(text, terms):
    text = "。" * (BLOCK - 6) + text
    places = range(BLOCK - 6, len(text))
    expected = {(i, i + len(term)) for i in places for term in terms if text.startswith(term, i)}
    assert list(Phrases(terms).find(text)) == sorted(expected, key=lambda s: (s[0], -s[1]))


def test_a_term_of_one_character(tag):
    assert tag("汞，汞柱，汞", {"汞": "A", "汞柱": "B"}) == "汞/A 汞柱/B 汞/A"


def saved(path, rows):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        mark = "," if path.suffix == ".csv" else "\t"
        path.write_text("\n".join(mark.join(map(str, row)) for row in rows), "utf-8")
    return path


@pytest.mark.parametrize("suffix", [".xlsx", ".csv", ".tsv", ".txt"])
@pytest.mark.parametrize(
    "rows",
    [
        [["青禾", "ORG"], [360, "ORG"]],
        [["公司名称", "实体类型"], ["青禾", "ORG"], [360, "ORG"]],
        [["客户名单"], [], ["序号", "类别（必填）", "客户"], [1, "ORG", "青禾"], [2, "ORG", 360]],
        [["Entity Type", "Company Name", "备注"], ["ORG", "青禾", "甲 3 n"], ["ORG", 360]],
    ],
)
def test_tables(tmp_path, suffix, rows):
    path = saved(tmp_path / f"terms{suffix}", rows)
    assert hanner.Dictionary.read(path).terms == {"青禾": "ORG", "360": "ORG"}


@pytest.mark.parametrize("suffix", [".xlsx", ".csv", ".txt"])
@pytest.mark.parametrize(
    "rows",
    [
        [["布洛芬"], ["Vitamin C"]],
        [["布洛芬", 5210], ["Vitamin C", 87]],
        [["常用药"], ["药品名称"], ["布洛芬"], ["Vitamin C"]],
        [["序号", "药品名称", "类型"], [1, "布洛芬", "处方药"], [2, "Vitamin C", ""]],
    ],
)
def test_a_word_list_takes_the_label_that_it_is_given(tmp_path, suffix, rows):
    path = saved(tmp_path / f"drugs{suffix}", rows)
    assert as_dictionary(f"DRUG={path}").terms == {"布洛芬": "DRUG", "Vitamin C": "DRUG"}


@pytest.mark.parametrize(
    "content",
    [
        "甲乙 3 n\n丙丁 1 n\n戊己 2 n",
        "甲乙 3\n丙丁 1\n戊己 2",
        "甲乙、丙丁，戊己",
        "甲乙,丙丁, 戊己",
        "1. 甲乙\n2、丙丁\n（3）戊己",
        "- 甲乙\n- 丙丁\n- 戊己",
    ],
)
def test_word_lists_in_other_shapes(tmp_path, content):
    (path := tmp_path / "words").write_text(content, "utf-8")
    assert list(hanner.Dictionary.read(path, label="X").terms) == ["甲乙", "丙丁", "戊己"]


def test_each_sheet_has_its_own_header(tmp_path):
    book = openpyxl.Workbook()
    for rows in ([["名称", "类型"], ["青禾", "ORG"]], [["标签", "姓名"], ["PER", "王芳"]]):
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "terms.xlsx")
    assert hanner.Dictionary.read(path).terms == {"青禾": "ORG", "王芳": "PER"}


def test_a_list_with_two_columns_of_words_needs_a_header(tmp_path):
    path = saved(tmp_path / "drugs.csv", [["青禾制药", "布洛芬"]])
    with pytest.raises(HannerError, match="several columns"):
        hanner.Dictionary.read(path, label="X")


def test_a_later_dictionary_wins_and_a_file_may_have_an_equals_sign(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path / "a=b.txt", [["北京", "LOC"], ["小时", "O"]])
    saved(tmp_path / "b.txt", [["北京"]])
    given = ["a=b.txt", "ORG=b.txt", {"王芳": "X"}]
    assert as_dictionary(given).terms == {"北京": "ORG", "小时": "O", "王芳": "X"}
    assert "'北京' is ORG, not LOC" in caplog.text
    assert [path.name for path in dictionary_files(given)] == ["a=b.txt", "b.txt"]


def test_swapped_columns_get_a_warning(tag, caplog):
    tag(SENTENCE, {"LOC": "北京"})
    assert caplog.messages == ["the dictionary has the label LOC as a term; terms go first"]
