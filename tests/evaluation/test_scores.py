import pytest

from hanner.document import Document, Span
from hanner.evaluation.mistakes import confusions, mistakes
from hanner.evaluation.scores import named_and_nominal, score, unseen_recall
from pipeline.benchmarks.timing import LENGTHS, measure

TEXT = "甲乙丙丁戊己庚辛壬癸"
A, B = "a-b.NAM", "c.NOM"
GOLD = [Document(TEXT, (Span(0, 2, A), Span(2, 4, A), Span(5, 6, B), Span(7, 8, B)))]
PREDICTED = [Document(TEXT, (Span(0, 2, A), Span(2, 5, A), Span(5, 6, A)))]


def test_only_exact_spans_count():
    scores = score(GOLD, PREDICTED)
    labels = scores.pop("labels")
    assert scores == pytest.approx({"precision": 1 / 3, "recall": 1 / 4, "f1": 2 / 7, "support": 4})
    assert labels[A] == pytest.approx({"precision": 1 / 3, "recall": 0.5, "f1": 0.4, "support": 2})
    assert named_and_nominal(GOLD, PREDICTED) == {"NE": labels[A], "NM": labels[B]}


def test_no_entities():
    assert score([Document("甲")], [Document("甲")])["f1"] == 0


def test_unseen_recall():
    train = [Document("丙丁", (Span(0, 2, "X"),))]
    assert unseen_recall(train, GOLD, PREDICTED) == {"recall": 1 / 3, "support": 3}


def test_mistakes_by_kind():
    predicted = [Document(TEXT, (*PREDICTED[0].spans, Span(9, 10, B)))]
    found = {k: [(m.gold, m.predicted) for m in v] for k, v in mistakes(GOLD, predicted).items()}
    assert found == {
        "missed": [([Span(7, 8, B)], [])],
        "spurious": [([], [Span(9, 10, B)])],
        "wrong boundary": [([Span(2, 4, A)], [Span(2, 5, A)])],
        "wrong label": [([Span(5, 6, B)], [Span(5, 6, A)])],
    }
    none = "(none)"
    assert confusions(GOLD, PREDICTED) == [(A, A), (A, none), (none, A), (B, A), (B, none)]


def test_the_benchmarks_arithmetic(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("time.perf_counter", lambda: clock[0])

    def a_millisecond_a_character(texts):
        clock[0] += sum(map(len, texts)) / 1000

    result = measure({"x": a_millisecond_a_character}, [TEXT] * 3, repeats=2, at_least=0.5)["x"]
    assert result["characters_per_second"] == {"median": 1000, "min": 1000, "max": 1000}
    assert [times["median"] for times in result["latency_ms"].values()] == list(LENGTHS)
