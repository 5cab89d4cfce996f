"""Users' own cells, fields and labels that look like a format's."""

import json

import pandas as pd
import pytest

import hanner
from hanner.corpus.read import read_corpus
from hanner.corpus.sources import read_texts
from hanner.errors import HannerError
from hanner.tagging.terms import read_terms
from tests import support
from tests.files.test_tables import rows

TEXTS = ["王芳在北京工作了很多年。", "李明在上海工作了很多年。", "张伟在广州工作了很多年。"]
REGION = {"start": 0, "end": 2, "text": "王芳", "labels": ["PER"]}
PERSON = [("王芳", "PER")]


def read(tmp_path, name, content):
    text = content if isinstance(content, str) else json.dumps(content)
    (tmp_path / name).write_text(text, "utf-8")
    return read_corpus(tmp_path / name)


def mentions(documents):
    return [[(d.text[s.start : s.end], s.label) for s in d.spans] for d in documents]


@pytest.mark.parametrize("kind", ["text", "文本", "内容"])
def test_a_cell_is_not_taken_for_the_header(kind):
    table = f"id,kind,message\n1,image,{TEXTS[0]}\n2,{kind},{TEXTS[1]}\n3,{kind},{TEXTS[2]}\n"
    assert [text for text, _ in rows(table)] == TEXTS


def test_an_unclosed_quote_costs_only_its_own_row(caplog):
    lines = [f"{number},{chr(34) * (number in (2, 70))}王芳{number}\n" for number in range(100)]
    found = [fields["id"] for _, fields in rows("id,text\n" + "".join(lines), skip=True)]
    assert found == [str(number) for number in range(100) if number not in (2, 70)]
    assert "bad records skipped: 2" in caplog.text


@pytest.mark.parametrize("heading", ["text", "消息"])
@pytest.mark.parametrize("is_named", [False, True])
def test_our_own_table_gives_its_texts_and_not_its_mentions(tmp_path, heading, is_named):
    (tmp_path / "pool.csv").write_text(f"id,{heading}\n1,{TEXTS[0]}\n", "utf-8")
    support.hanner("tag", "pool.csv", "--out", "out.csv", cwd=tmp_path)
    assert {*read_texts(tmp_path / "out.csv", column=heading if is_named else None)} == {TEXTS[0]}


@pytest.mark.parametrize("other", ["n", "X", "NN", "NOUN"])
def test_own_labels_among_any_parts_of_speech(tmp_path, other):
    found = read(tmp_path, "a.txt", f"王芳/PER 患有/{other} 胃炎/DISEASE\n")
    assert mentions(found) == [[*PERSON, ("胃炎", "DISEASE")]]


@pytest.mark.parametrize("field", [{"prompt": "p"}, {"tags": [3, 7]}, {"intent": "go"}])
def test_a_field_that_another_format_has(tmp_path, field):
    record = {"id": 1, "text": "王芳在北京", "label": [[0, 2, "PER"]], **field}
    found = read(tmp_path, "a.jsonl", record)
    assert mentions(found) == [PERSON]
    assert found[0].fields == {"id": 1, **field}


@pytest.mark.parametrize("tags", ["news", ["news"]])
def test_label_studio_with_tags_of_the_users(tmp_path, tags):
    tasks = [
        {"id": 1, "text": "王芳在北京", "tags": tags, "label": [REGION], "annotation_id": 1},
        {"id": 2, "text": "今天下雨", "tags": tags, "annotation_id": 2},
        {"id": 3, "text": "没人标过", "tags": tags, "annotation_id": None},
    ]
    assert mentions(read(tmp_path, "a.json", tasks)) == [PERSON, []]


def test_a_record_may_leave_out_its_empty_list(tmp_path):
    entity = {"start": 0, "end": 2, "value": "王芳", "entity": "PER"}
    examples = [{"text": "你好", "intent": "a"}, {"text": "王芳来", "entities": [entity]}]
    rasa = {"rasa_nlu_data": {"common_examples": examples[::-1]}}
    assert mentions(read(tmp_path, "a.json", rasa)) == [PERSON, []]
    rasa = {"rasa_nlu_data": {"common_examples": examples}}
    assert mentions(read(tmp_path, "a.json", rasa)) == [[], PERSON]
    table = 'id,text,label\n1,王芳在北京,"[[0,2,""PER""]]"\n2,今天下雨,\n'
    assert mentions(read(tmp_path, "a.csv", table)) == [PERSON, []]


@pytest.mark.parametrize("label", ["目的地", "合同标的"])
def test_a_uie_label_that_is_no_relation(tmp_path, label):
    found = [{"text": "北京", "start": 0, "end": 2}]
    record = {"content": f"北京是{label}", "result_list": found, "prompt": label}
    assert mentions(read(tmp_path, "a.jsonl", record)) == [[("北京", label)]]


@pytest.mark.parametrize(
    ("content", "terms"), [("深圳/LOC\n云 计算\n", {"深圳": "LOC"}), ("深圳\n云计算\n", {})]
)
def test_a_segmenters_line_with_no_tag(tmp_path, caplog, content, terms):
    (tmp_path / "d.txt").write_text(content, "utf-8")
    assert read_terms(tmp_path / "d.txt", None) == terms
    assert ("left out" if terms else "no term with a label") in caplog.text


def test_tag_keeps_a_users_own_entities(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "王芳", "entities": ["a"]}\n', "utf-8")
    (record,) = support.records(support.hanner("tag", tmp_path / "a.jsonl").stdout)
    assert record["input_entities"] == ["a"]


def test_records_from_a_data_frame_or_alone():
    record = {"text": "王芳在北京工作", "label": [[0, 2, "PER"], [3, 5, "LOC"]]}
    for given in (record, pd.DataFrame([record])):
        assert hanner.evaluate("general", given)["f1"] == 1
    with pytest.raises(HannerError, match="relabel maps"):
        hanner.evaluate("general", record, relabel=["LOC=PLACE"])


def test_a_number_may_end_a_latin_term(tmp_path):
    (tmp_path / "d.txt").write_text("Windows 10 OS\niPhone 15 PRODUCT\n", "utf-8")
    assert read_terms(tmp_path / "d.txt", None) == {"Windows 10": "OS", "iPhone 15": "PRODUCT"}


def test_of_two_labels_on_a_span_the_first_is_kept(tmp_path):
    record = {"text": "在北京大学", "label": [[1, 5, "ORG"], [1, 5, "FAC"]]}
    assert mentions(read(tmp_path, "a.jsonl", record)) == [[("北京大学", "ORG")]]
