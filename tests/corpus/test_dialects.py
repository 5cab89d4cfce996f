"""The forms that corpora come in, and the checks that follow every reader."""

import json

import pytest

from hanner.corpus.options import CorpusOptions, read_tag_names
from hanner.corpus.read import open_corpus, read_corpus
from hanner.document import Document, Span
from hanner.errors import HannerError
from hanner.files.reading import read_text
from tests.corpus.test_cases import SAVED
from tests.support import CASES, hanner, records, spans_of


def source(case):
    return sorted(case.glob("input*"))[-1]


def expected(case):
    found = records((case / "expected.jsonl").read_text("utf-8"))
    return [Document(record["text"], tuple(spans_of(record["entities"]))) for record in found]


@pytest.fixture
def read(tmp_path):
    def read(*lines, **options):
        text = "".join(f"{n if isinstance(n, str) else json.dumps(n)}\n" for n in lines)
        (tmp_path / "corpus").write_text(text, "utf-8")
        return open_corpus(tmp_path / "corpus", CorpusOptions(**options)).documents

    return read


def mentions(documents):
    return [d.text[start:end] for d in documents for start, end, _ in d.spans]


@pytest.mark.parametrize("case", sorted((CASES / "dialects").iterdir()), ids=lambda path: path.name)
def test_a_dialect_however_it_is_saved(case, tmp_path, caplog):
    assert read_corpus(source(case)) == expected(case)
    assert all("was repaired" in message for message in caplog.messages)
    if source(case).is_file():
        text = read_text(source(case)).replace("\r\n", "\n")
        for name, save in SAVED.items():
            (copy := tmp_path / source(case).name).write_bytes(save(text))
            assert read_corpus(copy) == expected(case), name


@pytest.mark.parametrize(
    ("name", "cause", "offsets"),
    [
        ("crlf-offsets-doccano", "CRLF line ends", "crlf-once"),
        ("doccano-utf16", "emoji", "UTF16"),
        ("doccano-unopened", "--skip-unlabelled", None),
        ("label-studio-conll-sentence", "whole sentences", None),
        ("unclosed-tag", "never closed", None),
    ],
)
def test_a_doubt_is_named_and_can_be_settled(name, cause, offsets, caplog):
    case = CASES / "doubtful" / name
    read_corpus(source(case))
    assert cause in caplog.text
    if offsets:
        caplog.clear()
        assert open_corpus(source(case), CorpusOptions(offsets=offsets)).documents == expected(case)
        assert "is doubtful" not in caplog.text


def test_hypertext_regions_are_placed_by_their_mentions():
    case = CASES / "doubtful/label-studio-hypertext"
    assert read_corpus(source(case)) == expected(case)


def test_unopened_texts_can_be_skipped_and_the_command_says_what_it_read():
    done = hanner("convert", source(CASES / "doubtful/doccano-unopened"), "--skip-unlabelled")
    assert [record["id"] for record in records(done.stdout)] == [1]
    (line,) = done.stderr.splitlines()
    assert "as doccano: 1 texts, 2 entities (PER 1, LOC 1), as in '[顾清岚 PER]在苏州" in line


def test_doccanos_export_counts_utf16_unless_it_must_be_graphemes(read):
    export = {"id": 1, "text": "🎉王芳来了", "label": [[2, 4, "PER"]], "Comments": []}
    assert mentions(read(export)) == ["王芳"]
    assert mentions(read(export, offsets="code-points")) == ["芳来"]
    family = export | {"text": "👨‍👩‍👧王芳", "label": [[1, 3, "PER"]]}
    assert mentions(read(family, offsets="graphemes")) == ["王芳"]


def test_a_users_empty_label_wins_over_our_old_entities(read):
    old = [{"start": 0, "end": 1, "label": "LOC", "text": "王", "score": 0.4}]
    assert read({"text": "王芳", "entities": old, "label": []}) == [Document("王芳")]
    assert mentions(read({"text": "王芳", "entities": old, "label": "news"})) == ["王"]


@pytest.mark.parametrize(
    "lines",
    [
        ["王 1", "芳 2", "来 0"],
        ["王 芳 来\t1 2 0"],
        ["王 芳 来", "1 2 0"],
        [{"tokens": ["王", "芳", "来"], "ner_tags": [1, 2, 0]}],
    ],
)
def test_integer_tags(read, lines):
    names = ["O", "B-PER", "I-PER"]
    assert read(*lines, tag_names=names) == [Document("王芳来", (Span(0, 2, "PER"),))]
    with pytest.raises(HannerError, match="--tag-names"):
        read(*lines)
    with pytest.raises(HannerError, match="no name for the tag 2"):
        read(*lines, tag_names=names[:2])


@pytest.mark.parametrize(
    "text", ["O\nB-人\n", '["O", "B-\\u4eba"]', '{"B-人": 1, "O": 0}', "1\tB-人\n0\tO"]
)
def test_tag_names_from_a_file(tmp_path, text):
    (tmp_path / "names").write_text(text, "utf-8")
    assert read_tag_names(str(tmp_path / "names")) == read_tag_names("O, B-人") == ["O", "B-人"]


@pytest.mark.parametrize(
    ("text", "span", "cause"),
    [
        ("王芳 B-PER 来 O", [0, 2], "still hold tags"),
        ("王\2芳\2来", [0, 3], "still hold separators"),
        ("王 芳 来 了 。", [0, 3], "a space between"),
        ("王芳，来了", [0, 3], "offsets may be off"),
    ],
)
def test_signs_of_a_misreading(read, caplog, text, span, cause):
    read({"text": text, "label": [[*span, "PER"]]})
    assert cause in caplog.text


def test_what_cannot_be_a_corpus_is_refused(read):
    with pytest.raises(HannerError, match="repeat one token"):
        read(*({"text": char * 9, "label": [[0, 2, "PER"]]} for char in "甲乙丙"))
    with pytest.raises(HannerError, match="control character"):
        read("王 B-PER\x1b[0m")


def test_dropping_a_label_frees_the_spans_inside_it(read):
    record = {"text": "北京大学", "label": [[0, 4, "ORG"], [0, 2, "GPE"]]}
    assert read(record, relabel={"ORG": "O", "GPE": "LOC"})[0].spans == (Span(0, 2, "LOC"),)


def test_a_second_column_of_tags_is_noticed_however_late(read, monkeypatch):
    monkeypatch.setattr("hanner.corpus.columns._SAMPLE_ROWS", 2)
    with pytest.raises(HannerError, match="line 3: columns 2 and 3 both hold tags"):
        read("王 S-PER O", "去 O O", "沪 O S-LOC")


def test_an_array_on_one_line_may_pass_the_limit_of_a_line(read, monkeypatch):
    monkeypatch.setattr("hanner.files.reading.MAX_LINE", 100)
    assert len(read([{"text": "王芳", "label": [[0, 2, "PER"]]}] * 20_000)) == 20_000


def test_sentences_find_their_file_of_tags(tmp_path):
    (tmp_path / "dev.words.txt").write_text("王芳 来\n", "utf-8")
    (tmp_path / "dev.tags.txt").write_text("S-PER O\n")
    assert mentions(read_corpus(tmp_path / "dev.words.txt")) == ["王芳"]
    (tmp_path / "dev.tags.txt").write_text("S-PER O\nO\n")
    with pytest.raises(HannerError, match="1 sentences but 2 lines of tags"):
        read_corpus(tmp_path)


@pytest.mark.parametrize(
    "answer",
    [
        {"entities": [{"text": "北京", "type": "LOC"}, {"text": "北京大学", "type": "ORG"}]},
        {"entities": [["北京", "LOC"], ["ORG", "北京大学"]]},
        {"entities": {"LOC": ["北京"], "ORG": "北京大学", "PER": []}},
        {"label": {"北京": "LOC", "北京大学": "ORG"}},
        {"output": '```json\n{"entities": {"LOC": ["北京"], "ORG": ["北京大学"]}}\n```'},
        {"实体": [{"名称": "北京", "类型": "LOC"}, {"名称": "北京大学", "类型": "ORG"}]},
    ],
)
def test_mentions_without_offsets_are_marked_everywhere_and_longest_first(read, answer):
    (document,) = read({"text": "北京的北京大学在北京"} | answer)
    assert document.spans == (Span(0, 2, "LOC"), Span(3, 7, "ORG"), Span(8, 10, "LOC"))


@pytest.mark.parametrize(
    "answer",
    [
        '好的，结果如下：\n```json\n{"PER": ["王芳"], "DATE": [2020]}\n```\n以上。',
        [{"王芳": "PER"}, {"DATE": ["2020"]}],
        [{"text": "王芳", "type": "PER", "start": 0, "end": 2}, {"text": "2020", "type": "DATE"}],
    ],
)
def test_a_language_models_untidy_answer(read, answer):
    (document,) = read({"input": "王芳生于2020", "output": answer})
    assert [tuple(span) for span in document.spans] == [(0, 2, "PER"), (4, 8, "DATE")]


def test_a_mention_with_two_labels_is_counted(read, caplog):
    (document,) = read({"text": "苹果", "entities": [["苹果", "ORG"], ["苹果", "FOOD"]]})
    assert [span.label for span in document.spans] == ["ORG"]
    assert "several labels, of which the first was kept: 1" in caplog.text


def test_mentions_that_are_not_in_their_text_are_counted(read, caplog):
    record = {"text": "OPPO的PO在北京大学", "label": {"X": ["PO", "上海", "北京", "北京大学"]}}
    assert read(record)[0].spans == (Span(5, 7, "X"), Span(8, 12, "X"))
    assert "not in their text: 1" in caplog.text
    assert Span(8, 10, "X") in read(record, nested=True)[0].spans
