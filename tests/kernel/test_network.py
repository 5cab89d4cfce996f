"""The compiled network against torch's, with each instruction set that this processor has."""

import threading

import numpy as np
import pytest

import hanner
from hanner.errors import HannerError
from hanner.runtime.engine import Engine
from hanner.runtime.kernel import build, library
from hanner.runtime.kernel.linear import linear_fields, quantised
from hanner.runtime.kernel.network import CompiledNetwork
from hanner.runtime.shipped import GENERAL, locate
from hanner.training.storage import eager_engine, load_model
from tests.kernel.models import SHAPES, assert_near_torch, texts, write_model
from tests.support import TEXTS


@pytest.mark.parametrize("shape", SHAPES)
def test_every_instruction_set_gives_the_same_bits_and_agrees_with_torch(
    shape, tmp_path, monkeypatch
):
    model = write_model(tmp_path, **SHAPES[shape])
    expected, results = eager_engine(model.network, model.featuriser()).emissions(texts()), []
    for name in library.supported():
        monkeypatch.setenv("HANNER_KERNEL", name)
        engine = Engine.open(tmp_path / "model")
        assert isinstance(engine.emissions, CompiledNetwork)
        results.append((engine.emissions(texts()).tobytes(), engine.find(texts(), floor=0.01)))
        assert_near_torch(engine.emissions(texts()), expected)
    assert results == results[:1] * len(results)


def test_a_text_gets_the_same_bits_in_any_batch(tmp_path):
    write_model(tmp_path, **SHAPES["odd"])
    engine = Engine.open(tmp_path / "model")
    alone = {text: engine.emissions([text]).tobytes() for text in texts()}
    for batch in (texts(), texts()[::-1], texts()[:13], sorted(texts(), key=len)):
        assert engine.emissions(batch).tobytes() == b"".join(map(alone.get, batch))
    assert engine.find([]) == ([], [])


def test_the_ready_model_agrees_with_its_weights():
    model, sample = load_model(locate(GENERAL)), [*filter(None, TEXTS), *texts()]
    ours = Engine.open(locate(GENERAL)).emissions(sample)
    assert_near_torch(ours, eager_engine(model.network, model.featuriser()).emissions(sample))


@pytest.mark.parametrize("sign", [1, -1])
def test_the_heaviest_weights_fit_sixteen_bits(sign):
    weights = sign * np.random.default_rng(0).uniform(0.9, 1, (64, 32))
    arrays = quantised("layer", weights, np.zeros(64))
    lanes = arrays["layer.weights"].reshape(64, 2, 4, 2, 2).sum(axis=(2, 4), dtype=int)
    assert 30_000 < 255 * np.abs(lanes).max() < 2**15
    linear_fields(arrays, "layer", 32, 64)
    arrays["layer.weights"][3, 0] = sign * 40
    with pytest.raises(ValueError, match="overflow"):
        linear_fields(arrays, "layer", 32, 64)


def test_python_runs_while_the_kernel_does(monkeypatch):
    monkeypatch.setenv("HANNER_KERNEL", "plain")
    network, buffers = Engine.open(locate(GENERAL)).emissions, []

    def marked(array):
        array.fill(0)
        buffers.append(array)
        return library.address(array)

    monkeypatch.setattr("hanner.runtime.kernel.network.address", marked)
    worker = threading.Thread(target=network, args=[["王" * 200] * 48])
    worker.start()
    has_seen_half_done = False
    while worker.is_alive():
        has_seen_half_done |= bool(buffers and buffers[0][0, 0] and not buffers[0][-1, 0])
    assert has_seen_half_done


def test_a_stale_build_is_refused(tmp_path, monkeypatch):
    for source in build.SOURCES.glob("*.[ch]"):
        (tmp_path / source.name).write_bytes(source.read_bytes())
    monkeypatch.setattr(build, "SOURCES", tmp_path)
    monkeypatch.setattr(library, "_installed", library._installed.__wrapped__)
    hanner.load()
    with (tmp_path / "tile.h").open("a") as source:
        source.write("// changed\n")
    with pytest.raises(HannerError, match="install hanner again"):
        hanner.load()


def test_an_instruction_set_that_the_processor_lacks_is_refused(monkeypatch):
    monkeypatch.setenv("HANNER_KERNEL", min({"neon", "avx2"} - library.supported().keys()))
    with pytest.raises(HannerError, match="HANNER_KERNEL"):
        hanner.load()
