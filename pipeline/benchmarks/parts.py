"""What bounds tagging's speed: the network's arithmetic, the number of labels, and the cores."""

import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hanner.corpus.pieces import pieces
from hanner.document import Document, Span
from hanner.runtime.engine import Engine
from hanner.runtime.shipped import BACKBONE
from hanner.tagging.tagger import Tagger
from hanner.training.presets import resolve
from hanner.training.storage import load_model
from hanner.training.train import MAX_LABELS, train
from pipeline.benchmarks.footprint import HANNER
from pipeline.benchmarks.peers import System, ours

_FEW_LABELS, _LABELLED_TEXTS, _EPOCHS = 3, 1000, 3


def multiply_adds(model: Path) -> int:
    """For each character, in the network's matrices."""
    weights = load_model(model).network.named_parameters()
    return sum(
        matrix.numel()
        for name, matrix in weights
        if matrix.dim() == 2 and "embedders" not in name and "crf" not in name
    )


def bare_network(engine: Engine, texts: Sequence[str]) -> System:
    """Tag scores alone, for batches that are made beforehand."""
    parts = [text[piece.start : piece.end] for text in texts for piece in pieces(text)]
    batches = [[parts[i] for i in batch] for batch in engine.batches([*map(len, parts)])]
    return lambda _: [engine.emissions(batch) for batch in batches]


def _with_labels(documents: Sequence[Document], count: int) -> list[Document]:
    """An entity's last character decides its label, so that a model can learn all of them."""
    lasts = sorted({d.text[span.end - 1] for d in documents for span in d.spans})
    labels = {last: f"L{place % count}" for place, last in enumerate(lasts)}
    return [
        Document(d.text, tuple(Span(s, e, labels[d.text[e - 1]]) for s, e, _ in d.spans))
        for d in documents
    ]


def label_systems(documents: Sequence[Document]) -> dict[str, System]:
    """Two models trained on the same entities, with few labels and with as many as can be."""
    sample, systems = [d for d in documents if d.spans][:_LABELLED_TEXTS], {}
    settings = resolve("pretrained", overrides={"epochs": _EPOCHS})
    start: dict[str, Any] = {"settings": settings, "parent": load_model(BACKBONE)}
    with TemporaryDirectory() as scratch:
        for count in (_FEW_LABELS, MAX_LABELS):
            folder = Path(scratch, str(count))
            train(_with_labels(sample, count), [], folder, **start)
            tagger = Tagger(folder)
            systems[f"{len(tagger.labels)} labels"] = ours(tagger)
    return systems


def command_rates(model: Path, texts: Sequence[str]) -> dict[str, Any]:
    """Characters a second over a million characters. The commands' include their start."""
    texts = list(texts) * (10**6 // sum(map(len, texts)) + 1)

    def rate(*commands: list[str]) -> int:
        started = time.perf_counter()
        for process in [subprocess.Popen(c, stdout=subprocess.DEVNULL) for c in commands]:
            if process.wait():
                raise subprocess.CalledProcessError(process.returncode, process.args)
        return round(sum(map(len, texts)) / (time.perf_counter() - started))

    def library_rate(threads: int) -> int:
        tagger, started = Tagger(model, threads=threads), time.perf_counter()
        for _ in tagger.tag_many(texts):
            pass
        return round(sum(map(len, texts)) / (time.perf_counter() - started))

    rates = {"library": library_rate(1), "library_on_two_threads": library_rate(2)}
    with TemporaryDirectory() as scratch:
        parts = {"all": texts, "first": texts[::2], "second": texts[1::2]}
        for name, part in parts.items():
            Path(scratch, name).write_text("".join(f"{text}\n" for text in part), "utf-8")
        whole, *halves = ([*HANNER, "tag", str(model), str(Path(scratch, name))] for name in parts)
        rates |= {"command": rate(whole), "two_threads": rate([*whole, "--threads", "2"])}
        return rates | {"two_processes": rate(*halves)}
