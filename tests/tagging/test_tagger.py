import json
import pickle
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice, pairwise

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import hanner
from hanner.corpus.pieces import WINDOW
from hanner.document import Span
from hanner.errors import HannerError
from hanner.evaluation.scores import predict, score
from hanner.runtime.engine import Engine
from tests.support import SENTENCE, SENTENCE_SPANS, TEXTS, any_text, corpus, run, spans_of


@given(st.lists(any_text, max_size=6))
@example(TEXTS)
@example(["\ud800王芳在北京工作。"])
def test_offsets_hold_and_the_batch_does_not_matter(tagger, texts):
    for text, entities in zip(texts, tagger.tag_many(texts), strict=True):
        assert all(e.text == text[e.start : e.end] != "" and 0 <= e.score <= 1 for e in entities)
        assert all(a.end <= b.start for a, b in pairwise(entities))
        alone = tagger.tag(text)
        assert spans_of(alone) == spans_of(entities)
        assert [e.score for e in alone] == pytest.approx([e.score for e in entities], abs=1e-3)


def test_variants_are_tagged_alike_and_come_back_as_given(tagger):
    plain, varied = "张伟于2019年加入中国银行。", "張偉於２０８８年加入中國銀⾏。"
    assert [(e.span, e.score) for e in tagger.tag(varied)] == [
        (e.span, e.score) for e in tagger.tag(plain)
    ]
    assert [entity.text for entity in tagger.tag(varied)] == ["張偉", "中國銀⾏"]


def test_empty_texts_keep_their_place(tagger):
    results = tagger.tag_many(["", SENTENCE, " \n", ""])
    assert list(map(spans_of, results)) == [[], SENTENCE_SPANS, [], []]


@pytest.mark.parametrize("text", [SENTENCE, ""])
def test_tag_many_is_lazy(tagger, text):
    taken = count()
    assert len(list(islice(tagger.tag_many(text for _ in taken), 3))) == 3
    assert next(taken) < 10_000


def test_a_long_document_keeps_its_offsets_in_bounded_batches(model):
    engine, shapes = Engine.open(model), []

    def emissions(texts):
        shapes.append([*map(len, texts)])
        return engine.emissions(texts)

    tagger = hanner.Tagger(Engine(**vars(engine) | {"emissions": emissions}))
    for unit, spans in [(SENTENCE, SENTENCE_SPANS), ("我们都在北京，", [Span(4, 6, "LOC")])]:
        starts = range(0, len(unit) * 12_000, len(unit))
        expected = [Span(s + offset, e + offset, t) for offset in starts for s, e, t in spans]
        assert spans_of(tagger.tag(unit * 12_000)) == expected
    assert all(max(lengths) <= WINDOW and sum(lengths) <= 4096 for lengths in shapes)


def test_min_score(model, tagger):
    texts = [*TEXTS, SENTENCE]
    found = [entity for entities in tagger.tag_many(texts) for entity in entities]
    limit = sorted(entity.score for entity in found)[len(found) // 2]
    kept = [e for entities in hanner.load(model, min_score=limit).tag_many(texts) for e in entities]
    assert kept == [entity for entity in found if entity.score >= limit] != found


def test_threads_and_processes(model, tagger):
    gold = corpus(600, seed=3)
    expected = predict(tagger, gold)
    assert score(gold, expected)["f1"] > 0.9
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda _: predict(tagger, gold), range(8))) == [expected] * 8
    assert predict(hanner.load(model, threads=3), gold) == expected

    sent = pickle.dumps(hanner.load(model, dictionary={"工作": "JOB"}))
    script = f"import pickle, sys; print(len(pickle.load(sys.stdin.buffer).tag({SENTENCE!a})))"
    assert run(sys.executable, "-c", script, input=sent).stdout.strip() == "3"


def test_wrong_types(tagger):
    with pytest.raises(TypeError, match="call tag"):
        tagger.tag_many(SENTENCE)
    with pytest.raises(TypeError, match="not NoneType"):
        tagger.tag(None)


@pytest.mark.parametrize("damage", ["delete", "truncate", "flip"])
def test_a_damaged_model_names_the_file(model, tmp_path, damage):
    for name in (path.name for path in model.iterdir() if path.is_file()):
        file = shutil.copytree(model, tmp_path / name) / name
        data = bytearray(file.read_bytes())
        data[data.index(b'"', len(data) // 2) + 1 if name == "model.json" else -1] ^= 1
        file.write_bytes(data if damage == "flip" else data[:-9])
        if damage == "delete":
            file.unlink()
        with pytest.raises(HannerError, match=f"(has no|:) {name}"):
            hanner.load(file.parent)


def test_a_later_format_asks_for_an_upgrade(tmp_path):
    (tmp_path / "model.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(HannerError, match=r"format version 99.*upgrade"):
        hanner.load(tmp_path)
