"""Time taggers from raw text to entities."""

import os
import re
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial, wraps
from typing import Any

from threadpoolctl import threadpool_limits

from hanner.runtime.engine import Engine
from hanner.tagging.tagger import Tagger
from pipeline.benchmarks.peers import System

LENGTHS = (16, 32, 64, 96, 128)
_SENTENCES = 8


@contextmanager
def one_core() -> Iterator[None]:
    """Limit every loaded thread pool, and where the system allows it the process too."""
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    if allowed:
        os.sched_setaffinity(0, {max(allowed)})
    try:
        with threadpool_limits(1):
            yield
    finally:
        if allowed:
            os.sched_setaffinity(0, allowed)


def seconds_per_call(call: Callable[[], object], at_least: float) -> float:
    started, calls = time.perf_counter(), 0
    while not calls or time.perf_counter() - started < at_least:
        call()
        calls += 1
    return (time.perf_counter() - started) / calls


def spread(values: Sequence[float], digits: int) -> dict[str, float]:
    summary = {"median": statistics.median(values), "min": min(values), "max": max(values)}
    return {name: round(value, digits) for name, value in summary.items()}


def sentences_of_length(texts: Sequence[str], length: int) -> list[str]:
    """Real text, with its full stops made commas so that no tagger splits it."""
    text = re.sub(r"[。\n]", "，", "".join(texts))
    text *= length * _SENTENCES // len(text) + 1
    return [text[i * length : (i + 1) * length] for i in range(_SENTENCES)]


def throughputs(
    systems: Mapping[str, System], texts: Sequence[str], *, repeats: int, at_least: float
) -> dict[str, float]:
    """Each system's median of batched characters a second, taking turns."""
    seconds: dict[str, list[float]] = defaultdict(list)
    for system in systems.values():
        system(texts[:4])
    for _ in range(repeats):
        for name, system in systems.items():
            seconds[name].append(seconds_per_call(partial(system, texts), at_least))
    return {name: sum(map(len, texts)) / statistics.median(seconds[name]) for name in systems}


def measure(
    systems: Mapping[str, System], texts: Sequence[str], *, repeats: int, at_least: float
) -> dict[str, Any]:
    """Batched throughput, and latency at batch 1 by length.

    The systems take turns within each repeat, so a slow spell of the machine falls on all.
    """
    characters = sum(map(len, texts))
    samples = {length: sentences_of_length(texts, length) for length in LENGTHS}
    rates: dict[str, list[float]] = defaultdict(list)
    latencies: dict[tuple[str, int], list[float]] = defaultdict(list)

    def time_once(name: str, system: System) -> None:
        rates[name].append(characters / seconds_per_call(lambda: system(texts), at_least))
        for length, sentences in samples.items():
            seconds = seconds_per_call(lambda: [system([s]) for s in sentences], at_least / 5)  # noqa: B023
            latencies[name, length].append(1000 * seconds / len(sentences))

    for system in systems.values():
        system(texts[:32])
    for _ in range(repeats):
        for name, system in systems.items():
            time_once(name, system)
    return {
        name: {
            "characters_per_second": spread(rates[name], 0),
            "latency_ms": {str(length): spread(latencies[name, length], 3) for length in LENGTHS},
        }
        for name in systems
    }


def profile(engine: Engine, texts: Sequence[str], at_least: float) -> dict[str, float]:
    """Each part's share of batched tagging."""
    spent: Counter[str] = Counter()

    def timed(name: str, function: Callable[..., Any]) -> Any:
        @wraps(function)  # The engine reads the decoder's attributes.
        def call(*arguments: Any) -> Any:
            started = time.perf_counter_ns()
            result = function(*arguments)
            spent[name] += time.perf_counter_ns() - started
            return result

        return call

    tagger = Tagger(
        replace(
            engine,
            emissions=timed("network", engine.emissions),
            decoder=timed("decoding", engine.decoder),
        )
    )
    seconds_per_call(timed("total", lambda: list(tagger.tag_many(texts))), at_least)
    total = spent.pop("total")
    spent["rules_and_results"] = total - spent.total()
    return {name: round(value / total, 3) for name, value in spent.items()}
