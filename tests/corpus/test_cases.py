"""The files of tests/cases, as they are and as people save them."""

import pytest

from hanner.corpus.read import read_corpus
from hanner.corpus.sources import read_texts
from hanner.document import to_record
from hanner.errors import HannerError
from hanner.files.reading import read_text
from tests.support import CASES, records

GOOD = sorted(p for kind in ("plain", "names", "awkward") for p in (CASES / kind).iterdir())
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "gb18030": lambda text: text.encode("gb18030"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    "blank lines": lambda text: ("\n \n" + text.replace("\n\n", "\n \n\t\n\n") + "\n\n").encode(),
}


def converted(path, **options):
    return [to_record(d.text, d.spans) for d in read_corpus(path, **options)]


def expected(path):
    return records((path.parent / "expected.jsonl").read_text("utf-8"))


@pytest.mark.parametrize("path", GOOD, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_case_converts_however_it_is_saved(path, tmp_path):
    assert converted(path) == expected(path)
    text = read_text(path).replace("\r\n", "\n")
    for name, save in SAVED.items():
        (tmp_path / "copy").write_bytes(save(text))
        assert converted(tmp_path / "copy") == expected(path), name


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("cut-short.jsonl", ", line 2: not valid JSON, or cut short"),
        ("empty.txt", ": the file is empty"),
        ("missing-tag.txt", ", line 2: '晓' has no tag"),
        ("past-the-end.jsonl", ", line 2: the span 4–9 runs past the end"),
        ("wrong-mention.jsonl", ", line 1: the span 1–4 is '晓岚来', not '林晓岚'"),
    ],
)
def test_refused_case_names_file_line_and_cause(name, message):
    with pytest.raises(HannerError) as error:
        read_corpus(CASES / "refused" / name)
    assert str(error.value).startswith(f"{CASES / 'refused' / name}{message}")


def test_format_and_encoding_overrule(tmp_path):
    path = tmp_path / "big5.txt"
    path.write_text("臺 B-LOC\n南 I-LOC\n", "big5")
    assert read_corpus(path, encoding="big5")[0].text == "臺南"
    with pytest.raises(HannerError, match="line 1: '臺' is not word/tag"):
        read_corpus(path, encoding="big5", format="word-tag")
    with pytest.raises(HannerError, match=r"line 1: not valid utf-8.*--encoding"):
        read_corpus(path, encoding="utf-8")
    with pytest.raises(HannerError, match="did you mean 'columns'"):
        read_corpus(path, format="column")


@pytest.mark.parametrize("path", GOOD, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_corpus_is_read_as_text_without_its_labels(path):
    assert read_texts(path) == [record["text"] for record in expected(path)]


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(
    "text",
    [
        "[心]王芳在北京工作。\n李明 去了 上海\n",
        '{"text": "[心]王芳在北京工作。"}\n{"id": 2, "text": "李明 去了 上海"}\n',
        '[{"data": {"text": "[心]王芳在北京工作。"}},\n{"data": {"text": "李明 去了 上海"}}]\n',
    ],
)
def test_unlabelled_text_however_it_is_saved(text, save, tmp_path):
    (tmp_path / "texts").write_bytes(save(text))
    found = [text for text in read_texts(tmp_path / "texts") if text.strip()]
    assert found == ["[心]王芳在北京工作。", "李明 去了 上海"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n", "is empty"),
        ('{"title": "王芳", "note": "李明"}', "give --column one of 'title', 'note'"),
        ('{"text": "王', "cut short"),
        ("王 1\n芳 2\n来 0\n", "a character a line"),
    ],
)
def test_unlabelled_text_that_is_refused(text, cause, tmp_path):
    (tmp_path / "texts").write_text(text, "utf-8")
    with pytest.raises(HannerError, match=cause):
        read_texts(tmp_path / "texts")


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "id,text\n1,王芳来了\n"),
        ("a.CSV", "1;王芳来了\n"),
        ("a.tsv", "1\t王芳来了\n"),
        ("a.txt", "测试集\nid\ttext\n1\t王芳来了\n2\t李明走了\n"),
    ],
)
def test_a_tables_other_columns_do_not_hide_its_text(name, text, save, tmp_path):
    (tmp_path / name).write_bytes(save(text))
    assert read_texts(tmp_path / name)[0] == "王芳来了"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.csv", "王,B-PER\n芳,I-PER\n", "王芳"),
        ("a.txt", "\t王芳来了,李明走了", "\t王芳来了,李明走了"),
        ("a.json", r'["\u738b\u82b3"]', "王芳"),
        ("a.jsonl", '"王芳"', "王芳"),
        ("a.jsonl", '{"tokens": ["王", "芳"], "ner_tags": [1, 2]}', "王芳"),
        ("a.txt", "王芳来了。http://t.cn/abc", "王芳来了。http://t.cn/abc"),
    ],
)
def test_unlabelled_text_in_other_shapes(name, text, expected, tmp_path):
    (tmp_path / name).write_text(text, "utf-8")
    assert read_texts(tmp_path / name) == [expected]
