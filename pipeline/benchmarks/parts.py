"""What bounds tagging's speed: its bare encoder, the number of labels, and the cores."""

import subprocess
import time
import tracemalloc
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch

from hanner.model.crf import CRF
from hanner.model.encoders import Recurrent
from hanner.model.operators import ExportedRecurrent
from hanner.runtime.decoding import Decoder
from hanner.runtime.engine import Engine
from hanner.runtime.onnx_session import open_session
from hanner.scheme import tag_count
from hanner.tagging.tagger import Tagger
from hanner.training.storage import load_model
from pipeline.benchmarks.footprint import HANNER
from pipeline.benchmarks.peers import System, ours

LABEL_COUNTS = (3, 20, 50, 200)
_BATCH, _LONGEST = 48, 40


def bare_encoder(model: Path) -> System:
    """The model's recurrent layer alone in fp32, on as many characters in full batches."""
    (layer,) = load_model(model).backbone.layers
    assert isinstance(layer, Recurrent)
    vectors = torch.randn(_BATCH, _LONGEST, layer.rightward.input_size)
    inputs = {"vectors": vectors, "mask": torch.ones(_BATCH, _LONGEST, dtype=torch.bool)}
    with TemporaryDirectory() as scratch:
        graph = Path(scratch, "encoder.onnx")
        torch.onnx.export(
            ExportedRecurrent(layer),
            tuple(inputs.values()),
            graph,
            input_names=[*inputs],
            dynamo=False,
        )
        session = open_session(graph)
    fed = {name: tensor.numpy() for name, tensor in inputs.items()}
    return lambda texts: [
        session.run(None, fed) for _ in range(round(sum(map(len, texts)) / _BATCH / _LONGEST))
    ]


def with_labels(engine: Engine, count: int, *, weak: bool = False) -> Tagger:
    """The same network with more labels, whose scores are those of its own under noise.

    The new labels trail the old ones, as a trained model's wrong ones do, unless it is `weak`.
    """
    torch.manual_seed(0)
    own, tags = tag_count(len(engine.labels)), tag_count(count)
    chance, columns = np.random.default_rng(0), np.append(0, np.arange(tags - 1) % (own - 1) + 1)
    mixing = (np.eye(own)[:, columns] * (0.1 if weak else 1)).astype(np.float32)
    behind = (
        chance.uniform(0, 1, tags)
        if weak
        else chance.uniform(1, 8, tags) * (np.arange(tags) >= own)
    )
    bias = -behind.astype(np.float32)
    return Tagger(
        replace(
            engine,
            labels=[f"L{index}" for index in range(count)],
            emissions=lambda inputs: engine.emissions(inputs) @ mixing + bias,
            decoder=Decoder(**CRF(count).to_arrays()),
            rules=(),
        )
    )


def label_systems(engine: Engine) -> dict[str, System]:
    return {f"{count} labels": ours(with_labels(engine, count)) for count in LABEL_COUNTS}


def weak_model_megabytes(engine: Engine) -> dict[str, int]:
    """The most that tagging allocates beyond the loaded model, with 200 labels and no certainty."""
    tagger, peaks = with_labels(engine, max(LABEL_COUNTS), weak=True), {}
    for text in ("王", "王芳", "王芳在北京" * 40):
        tracemalloc.start()
        list(tagger.tag_many([text] * (4096 // len(text))))
        peaks[f"lines of {len(text)}"] = tracemalloc.get_traced_memory()[1] // 10**6
        tracemalloc.stop()
    return peaks


def command_rates(model: Path, texts: Sequence[str]) -> dict[str, Any]:
    """Characters a second over a million characters, start-up included."""
    texts = list(texts) * (10**6 // sum(map(len, texts)) + 1)

    def rate(*commands: list[str]) -> int:
        started = time.perf_counter()
        for process in [subprocess.Popen(c, stdout=subprocess.DEVNULL) for c in commands]:
            if process.wait():
                raise subprocess.CalledProcessError(process.returncode, process.args)
        return round(sum(map(len, texts)) / (time.perf_counter() - started))

    tagger, started = Tagger(model), time.perf_counter()
    for _ in tagger.tag_many(texts):
        pass
    rates = {"library": round(sum(map(len, texts)) / (time.perf_counter() - started))}
    with TemporaryDirectory() as scratch:
        parts = {"all": texts, "first": texts[::2], "second": texts[1::2]}
        for name, part in parts.items():
            Path(scratch, name).write_text("".join(f"{text}\n" for text in part), "utf-8")
        whole, *halves = ([*HANNER, "tag", str(model), str(Path(scratch, name))] for name in parts)
        rates |= {"command": rate(whole), "two_threads": rate([*whole, "--threads", "2"])}
        return rates | {"two_processes": rate(*halves)}
