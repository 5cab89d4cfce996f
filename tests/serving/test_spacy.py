import sys

import pytest
import spacy
from spacy.tokens import Doc, Span

from tests.support import SENTENCE, SENTENCE_SPANS, TEXTS, run, spans_of


def pipeline(model, **options):
    nlp = spacy.blank("zh")
    nlp.add_pipe("hanner", config={"model": str(model), **options})
    return nlp


def entities(doc):
    return [(entity.text, entity.label_) for entity in doc.ents]


def test_the_entry_point_works_in_a_saved_pipeline(model, tmp_path):
    pipeline(model).to_disk(tmp_path)
    script = f"import spacy, sys; print(len(spacy.load(sys.argv[1])({SENTENCE!a}).ents))"
    assert run(sys.executable, "-c", script, tmp_path).stdout.strip() == "2"


def test_pipe_tags_in_batches(model, tagger, monkeypatch):
    nlp, calls = pipeline(model), []
    inner = nlp.get_pipe("hanner").tagger
    monkeypatch.setattr(inner, "tag_many", lambda t: calls.append(t) or tagger.tag_many(t))
    for doc in nlp.pipe(TEXTS, batch_size=10):
        expected = spans_of(tagger.tag(doc.text))
        assert spans_of(doc._.hanner) == expected
        # spaCy keeps the space after a token outside of it.
        if all(doc.char_span(start, end) for start, end, _ in expected):
            assert [(e.start_char, e.end_char, e.label_) for e in doc.ents] == expected
    assert len(calls) == 2


@pytest.mark.parametrize(
    ("alignment", "place"),
    [("expand", [("北京工作", "LOC")]), ("contract", [("北", "LOC")]), ("strict", [])],
)
def test_an_entity_that_cuts_a_token(model, alignment, place):
    nlp = pipeline(model, alignment=alignment)
    with pytest.warns(UserWarning, match="'北京' cuts through a token"):
        doc = nlp(Doc(nlp.vocab, ["王芳", "在", "北", "京工作", "。"], [False] * 5))
    assert entities(doc) == [("王芳", "PER"), *place]
    assert spans_of(doc._.hanner) == SENTENCE_SPANS


@pytest.mark.parametrize(("overwrite", "first"), [(False, ("王", "X")), (True, ("王芳", "PER"))])
def test_earlier_entities(model, overwrite, first):
    nlp = pipeline(model, overwrite=overwrite)
    doc = nlp.make_doc(SENTENCE)
    doc.ents = [Span(doc, 0, 1, "X")]
    assert entities(nlp(doc)) == [first, ("北京", "LOC")]


def test_the_ready_model_is_the_default():
    nlp = spacy.blank("zh")
    nlp.add_pipe("hanner", config={"labels": ["LOC", "DATE"]})
    assert [entity.text for entity in nlp("王芳今天在北京工作").ents] == ["今天", "北京"]


def test_values_and_a_docs_own_day():
    nlp = pipeline("general", today="2026-03-18")
    found = [(span._.hanner_value, span._.hanner_unit) for span in nlp("明天付5元").ents]
    assert found == [("2026-03-19", None), ("5", "CNY")]
    doc = nlp.make_doc("明天")
    doc._.hanner_today = "2025-01-31"
    assert next(nlp.pipe([doc]))._.hanner[0]["value"] == "2025-02-01"
