"""Nested entities, from a corpus to every output."""

import json
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hanner
from hanner.corpus.nesting import flattened, inner, is_flat, layers, ordered
from hanner.corpus.pieces import training_pieces
from hanner.document import Document, Entity, Span
from hanner.evaluation.mistakes import mistakes
from hanner.evaluation.scores import predict, score, score_sets
from hanner.files.output.formats import WRITERS
from hanner.files.output.records import Tagged
from hanner.tagging.dictionary import Constraints
from hanner.tagging.merging import overlaid
from hanner.tagging.suggestion import suggest
from tests import support
from tests.serving.test_http import serving
from tests.support import records, spans_of

TEXT = "王芳于2019年加入北京大学。"
SPANS = [Span(0, 2, "PER"), Span(10, 14, "ORG"), Span(10, 14, "SCHOOL"), Span(10, 12, "LOC")]

spans = st.builds(
    lambda s, n, label: Span(s, s + n, label),
    st.integers(0, 9),
    st.integers(1, 5),
    st.sampled_from("AB"),
)
documents = st.sets(spans, max_size=8).map(
    lambda found: Document("零一二三四五。七八九十百千万", tuple(ordered(found)))
)


@pytest.fixture(scope="module")
def folder(nested_model):
    return nested_model.parent


def test_entities_come_by_start_and_then_longest_first(folder):
    assert spans_of(hanner.load(folder / "m").tag(TEXT)) == SPANS


def test_a_long_text_has_each_entity_once(folder):
    found = spans_of(hanner.load(folder / "m").tag(TEXT * 3000))
    assert found == [Span(s + 15 * i, e + 15 * i, n) for i in range(3000) for s, e, n in SPANS]


def test_a_term_may_lie_inside_an_entity_and_a_forbidden_one_too(folder):
    def tag(terms):
        return spans_of(hanner.load(folder / "m", dictionary=terms).tag(TEXT))

    assert tag({"北京": "CITY"}) == [*SPANS[:3], Span(10, 12, "CITY")]
    assert tag({"北京": "O"}) == SPANS[:3]
    assert tag({"re:入北": "X"}) == [SPANS[0], Span(9, 11, "X")]


def test_only_the_flag_keeps_inner_spans(folder):
    def run(*words):
        return support.hanner(*words, cwd=folder, check=False)

    scores = json.loads(run("evaluate", "m", "train.jsonl", "--nested", "--json").stdout)
    assert min(scores["f1"], scores["inner"]["recall"]) > 0.95
    flat = json.loads(run("evaluate", "m", "train.jsonl", "--json").stdout)
    assert flat["support"] == scores["support"] - 2 * scores["inner"]["support"]
    assert flat["precision"] > 0.95
    assert run("convert", "train.jsonl", "--nested").stdout == (folder / "train.jsonl").read_text(
        "utf-8"
    )
    assert "--nested keeps them" in run("convert", "train.jsonl").stderr
    assert "bioes cannot hold" in run("tag", "m", "--text", TEXT, "--to", "bioes").stderr
    (task,) = records(run("tag", "m", "--text", TEXT, "--to", "doccano").stdout)
    assert task["label"] == list(map(list, SPANS))


def test_the_service_its_page_spacy_and_suggest(folder, page):
    import spacy

    with serving(folder / "m") as (_, client):
        page.goto(str(client.base_url))
        page.get_by_role("textbox").fill(TEXT)
        page.get_by_role("button").click()
        assert page.locator("mark mark mark").text_content() == "北京"
        assert page.locator("#result").text_content() == TEXT
    nlp = spacy.blank("zh")
    nlp.add_pipe("hanner", config={"model": str(folder / "m")})
    doc = nlp(TEXT)
    assert [(s.start_char, s.end_char, s.label_) for s in doc.spans["sc"]] == SPANS
    assert [entity.text for entity in doc.ents] == ["王芳", "北京大学"]
    assert suggest(
        hanner.load(folder / "m").engine, ["今天没有会议。", "青海研华东周一帆州大学台"], 1, []
    ) == [1]


def test_a_nested_model_stays_one_when_it_goes_on(folder, tmp_path):
    hanner.train(folder / "train.jsonl", tmp_path / "m", init=folder / "m", epochs=1)
    (found,) = predict(hanner.load(tmp_path / "m"), [Document(TEXT)])
    assert list(found.spans) == SPANS


@given(documents)
def test_flat_layers_and_pieces_hold_every_span(document):
    found = layers(document.spans)
    assert all(map(is_flat, found))
    assert {span for layer in found for span in layer} == set(document.spans)
    assert sum(len(piece.spans) for piece in training_pieces(document)) == len(document.spans)
    assert all(s.end <= len(piece.text) for piece in training_pieces(document) for s in piece.spans)


@given(documents)
def test_an_inner_span_lies_in_a_longer_one(document):
    def is_inner(s):
        return any(o.start <= s.start and s.end <= o.end and o[:2] != s[:2] for o in document.spans)

    assert inner(document.spans) == list(filter(is_inner, document.spans))


@given(st.lists(st.tuples(documents, documents), min_size=1, max_size=4))
def test_on_flat_data_sets_score_as_seqeval_does(pairs):
    gold, predicted = ([flattened(d) for d in side] for side in zip(*pairs, strict=True))
    ours, theirs = score_sets(gold, predicted), score(gold, predicted)
    assert ours.pop("labels") == {n: pytest.approx(row) for n, row in theirs.pop("labels").items()}
    assert ours == pytest.approx(theirs)


def test_a_missed_inner_entity_is_the_only_mistake():
    gold, found = Document(TEXT, tuple(SPANS)), Document(TEXT, tuple(SPANS[:3]))
    assert {kind: len(items) for kind, items in mistakes([gold], [found]).items() if items} == {
        "missed": 1
    }
    assert score([gold], [found])["inner"] == {"recall": 0, "support": 1}


@given(documents)
def test_a_page_marks_each_character_with_all_its_labels(document):
    seen, opened = [], []

    class Page(HTMLParser):
        def handle_starttag(self, tag, attributes):
            opened.extend([dict(attributes)["data-label"]] if tag == "mark" else [])

        def handle_endtag(self, tag):
            del opened[len(opened) - (tag == "mark") :]

        def handle_data(self, data):
            seen.extend(sorted(opened) for char in data if char in document.text)

    entities = [Entity(*span, "", 1.0) for span in document.spans]
    page = "".join(WRITERS["html"]([Tagged(document.text, entities)]))
    Page().feed(page.partition("<ol")[2].partition("</ol>")[0])
    assert seen == [sorted(n for s, e, n in document.spans if s <= i < e) for i in range(14)]


def test_rules_settle_with_names_and_nest_in_other_labels():
    text = "今日头条付5美元给甲"

    def entities(*spans):
        return [Entity(start, end, label, text[start:end], 0.9) for start, end, label in spans]

    learned = entities((0, 4, "ORG"), (6, 7, "LOC"), (4, 10, "DEAL"))
    found = overlaid(text, Constraints([], []), learned, entities((0, 2, "DATE"), (5, 8, "MONEY")))
    assert [entity.label for entity in found] == ["ORG", "DEAL", "MONEY"]
