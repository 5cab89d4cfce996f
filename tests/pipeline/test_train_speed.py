from hanner.training.storage import load_model
from pipeline.benchmarks import timing
from pipeline.benchmarks.training import tagging_rate
from tests.support import SENTENCE


def test_the_tagging_rate_is_in_characters_a_second(model, monkeypatch):
    monkeypatch.setattr(timing, "seconds_per_call", lambda call, at_least: 0.5)
    assert tagging_rate(load_model(model), [SENTENCE] * 5, repeats=3) == 10 * len(SENTENCE)
