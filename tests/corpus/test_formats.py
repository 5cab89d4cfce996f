import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hanner.corpus.read import read_corpus
from hanner.document import Document, Span
from hanner.errors import HannerError
from hanner.files.output.formats import WRITERS
from hanner.files.output.records import Tagged
from hanner.files.writing import text_file
from tests.support import any_text

WANG = Document("王芳去沪", (Span(0, 2, "PER"), Span(3, 4, "LOC")))

REGIONS = [{"start": start, "end": end, "labels": [label]} for start, end, label in WANG.spans]
TAXONOMY = [{"value": {"start": s, "end": e, "taxonomy": [[label]]}} for s, e, label in WANG.spans]


@pytest.fixture
def read(tmp_path):
    def read(content, name="corpus.txt"):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_bytes(text.encode())
        return read_corpus(tmp_path / name)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "王 I-PER\n芳 I-PER\n去 O\n沪 I-LOC\n",
        "王 B-PER\n芳 L-PER\n去 O\n沪 U-LOC\n",
        "王 b-PER\n芳 i-PER\n去 o\n沪 b-LOC\n",
        "# text = 王芳去沪\n1\t王芳\tB-PER\t-\tx\n2\t去\tO\t-\t-\n3\t沪\tB-LOC\t-\tx\n",
        "-DOCSTART- -X- O O\n\n王芳 NR B-NP B-PER\n去 VV B-VP O\n沪 NR B-NP B-LOC\n",
        "token,tag\n王,B-PER\n芳,I-PER\n去,O\n沪,B-LOC\n,\n",
        '"字";"标签"\n"王";"B-PER"\n"芳";"I-PER"\n"去";"O"\n"沪";"B-LOC"\n',
        "王, B-PER\n芳, I-PER\n去, O\n沪, B-LOC\n",
        "tag,token\nB-PER,王\nI-PER,芳\nO,去\nB-LOC,沪\n",
        "B-PER\t王\nI-PER\t芳\nO\t去\nB-LOC\t沪\n",
        '"王芳"\t"B-PER"\n"去"\t"O"\n"沪"\t"B-LOC"\n',
        "王芳/nr 去/o 沪/ns\n",
        "王芳/PER 去/v 沪/LOC\n",
        "王/nr1 芳/nr2 去/v [沪/j]/nsf\n",
        [{"id": 1, "body": "王芳去沪", "ner": REGIONS, "annotation_id": 1, "created_at": "2026"}],
        [{"data": {"text": "王芳去沪"}, "annotations": [{"result": TAXONOMY}]}],
        "王/nr 芳/nr 去/v 沪/ns\n",
        '<DOC>\n<ENAMEX TYPE="PERSON">王 芳</ENAMEX> 去 <ENAMEX TYPE="LOC">沪</ENAMEX>\n</DOC>\n',
        {"tokens": ["王芳", "去", "沪"], "ner_tags": ["B-PER", "O", "B-LOC"]},
        {"text": "王芳去沪", "label": [[0.0, 2.0, "PER"], ["3", "4", "LOC"]]},
        {"text": "王芳去沪", "label": [[0, 2, "PER"], [3, 4, "LOC"]], "annotation_id": 1},
        {"data": "王芳去沪", "label": [[3, 4, "LOC"], [0, 2, "PER"]]},
        {"text": "王芳去沪", "entities": [["PER", 0, 1, "王芳"], ["LOC", 3, 3, "沪"]]},
        {"text": "王芳去沪", "entities": [["王芳", "PER", [0, 2]], ["沪", "LOC", [3, 4]]]},
        {"text": "王芳去沪", "label": {"PER": {"王芳": [[0, 2]]}, "LOC": {"沪": [[3, 4]]}}},
        {"sentence": "王芳去沪", "ents": [{"span": [s, e], "tag": t} for s, e, t in WANG.spans]},
        {"tokens": ["王芳", "去", "沪"], "entities": [[0, 1, "PER"], [2, 3, "LOC"]]},
        {"text": "王芳去沪", "labels": "B-PER I-PER O B-LOC"},
        {"classes": ["PER"], "annotations": [["王芳去沪", {"entities": WANG.spans}]]},
        "('王芳去沪', {'entities': [(0, 2, 'PER'), (3, 4, 'LOC')]})".join("[]"),
        "{'text': '王芳去沪', 'label': [(0, 2, 'PER'), (3, 4, 'LOC')]}\n",
        'id,text,label\n7,王芳去沪,"[[0, 2, ""PER""], [3, 4, ""LOC""]]"\n',
        "tokens\tner_tags\n['王芳', '去', '沪']\t['B-PER', 'O', 'B-LOC']\n",
        "王芳 去 沪\tS-PER O S-LOC\n",
        "王芳 去 沪\nPER-S O LOC-S\n",
        "1 王 B-PER\n2 芳 I-PER\n3 去 O\n4 沪 B-LOC\n",
        "{{PER: 王芳}}去{{LOC:沪}}\n",
        "[$王芳#PER*]去[@沪#LOC*]\n",
        "<PER>王芳</PER>去<LOC>沪</LOC>\n",
        '<ENAMEX TYPE="PERSON" E_OFF="1">王芳</ENAMEX> 去 <ENAMEX TYPE="LOC">沪</ENAMEX>\n',
    ],
)
def test_forms_of_one_sentence(read, content):
    assert read(content) == [WANG]


def test_positions_are_stripped_only_if_every_token_has_one(read):
    assert read("30 O\n#0 O\n楼1 O\n")[0].text == "3#楼"
    assert read("30 O\n楼 O\n")[0].text == "30楼"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("王 B-PER B-LOC\n芳 I-PER O\n", "line 1: columns 2 and 3 both hold tags"),
        ("王 B-PER\n芳 PER\n去 O\n", "line 2: 'PER' is not a tag"),
        ("王芳去沪\tB-PER I-PER O\n", "line 1: no cell has a token for each of its 3 tags"),
        ("王芳去了上海\n", "line 1: '王芳去了上海' has no tags"),
        ("[北京/ns 大学/n\n", "line 1: a bracket is never closed"),
        ({"tokens": ["王"], "ner_tags": [1]}, "line 1: the tags are numbers"),
        ({"tokens": ["王", "芳"], "tags": ["O"]}, "line 1: 2 tokens but 1 tags"),
        ({"text": "王", "label": [[0.5, 1, "PER"]]}, "line 1: offsets must be whole numbers"),
        ({"text": "王", "label": ["positive"]}, "line 1: 'positive' is not a span"),
        ({"text": "王"}, "line 1: the field 'entities' .* is missing"),
        ('{"text": ' + "[" * 100_000, "line 1: JSON nested over 100 deep"),
    ],
    ids=range(11),
)
def test_faults_name_line_and_cause(read, content, message):
    with pytest.raises(HannerError, match=f"corpus.txt, {message}"):
        read(content)


def test_repairs_are_counted_in_one_warning(read, caplog):
    overlapping = {"text": "北京大学", "label": [[0, 2, "LOC"], [0, 4, "ORG"], [2, 4, "ORG"]]}
    in_utf16 = {"text": "😀😀沪", "label": [[4, 5, "LOC"]]}
    documents = read(f"{json.dumps(overlapping)}\n{json.dumps(in_utf16)}\n")
    assert [d.spans for d in documents] == [(Span(0, 4, "ORG"),), (Span(2, 3, "LOC"),)]
    (warning,) = caplog.messages
    assert "longest: 2" in warning
    assert "UTF-16 offsets were converted: 1" in warning


def test_one_record_in_utf16_shows_that_the_others_are(read):
    lines = [
        json.dumps({"text": text, "label": [[2, 3, "LOC"]]})
        for text in ("😀沪上", "😀沪", "我去沪")
    ]
    found = [d.text[span.start : span.end] for d in read("\n".join(lines)) for span in d.spans]
    assert found == ["沪"] * 3


def test_json_min_keeps_each_tasks_newest_annotation(read, caplog):
    task = {"id": 1, "text": "王芳去沪"}
    earlier = task | {"annotation_id": 1, "label": REGIONS[:1]}
    later = task | {"annotation_id": 2, "label": REGIONS}
    unlabelled, empty = {"id": 2, "text": "李明"}, {"id": 3, "text": "好", "annotation_id": 3}
    assert read([later, unlabelled, earlier, empty]) == [WANG, Document("好", ())]
    assert "the newest was kept: 1; tasks left out" in caplog.text


@pytest.mark.parametrize("ids", ["1 1 2", "1  2"])
def test_a_column_of_sentence_ids_parts_sentences(read, ids):
    rows = "sentence_id,word,tag\n{},王,B-PER\n\n{},芳,I-PER\n{},沪,B-LOC\n".format(*ids.split(" "))
    assert [document.text for document in read(rows)] == ["王芳", "沪"]


def test_excels_quotes_between_tabs(read):
    assert read('沪\tB-LOC\n""""\tO\n","\tO\n"\tO\n')[0].text == '沪","'


def test_slashed_tags_need_no_outside_tag(read):
    assert read("王/B-PER 芳/I-PER\n") == [Document("王芳", WANG.spans[:1])]


def test_a_file_without_entities_gets_a_warning(read, caplog):
    read("好 O\n")
    assert caplog.messages[0].endswith("corpus.txt has no entities")


def test_big5_gets_a_warning_unless_it_is_named(tmp_path, caplog):
    (path := tmp_path / "corpus").write_bytes("王芳/nr 去/o 滬/ns\n".encode("big5"))
    assert read_corpus(path, encoding="big5")[0].text == "王芳去滬"
    assert not caplog.messages
    read_corpus(path)
    assert "may be Big5" in caplog.text


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_brat(read, tmp_path, line_end):
    (tmp_path / "a.txt").write_bytes(f"你好{line_end}王芳".encode())
    (document,) = read("T1\tPER 3 5\t王芳\nR1\tKnows Arg1:T1 Arg2:T1\n#1\tNote T1\t好\n", "a.ann")
    assert document == Document("你好\n王芳", (Span(3, 5, "PER"),))
    assert read_corpus(tmp_path) == read_corpus(tmp_path / "a.txt") == [document]


def test_a_line_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr("hanner.files.reading.MAX_LINE", 1000)
    with pytest.raises(HannerError, match="line 2: longer than 1,000 characters"):
        read("王 O\n" + "a" * 1_000_000)


@st.composite
def documents(draw):
    text = "文" + draw(
        any_text.filter(lambda text: not any("\ud800" <= c <= "\udfff" for c in text))
    )
    cuts = sorted(draw(st.sets(st.integers(0, len(text)), max_size=8)))
    labels = st.sampled_from(["PER", "LOC.NAM", "地 点", "a-b"])
    spans = (Span(a, b, draw(labels)) for a, b in zip(cuts, cuts[1:]) if draw(st.booleans()))  # noqa: B905, RUF007
    return Document(text, tuple(spans))


@pytest.mark.parametrize("format", ["jsonl", "bioes", "doccano"])
@given(written=st.lists(documents(), min_size=1, max_size=3))
def test_round_trip(tmp_path_factory, format, written):
    path = tmp_path_factory.getbasetemp() / "round-trip"
    with text_file(path) as stream:
        stream.writelines(WRITERS[format](map(Tagged.of, written)))
    assert read_corpus(path) == written
