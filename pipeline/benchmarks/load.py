"""Load a private `hanner serve` on loopback, and check every answer against the library's."""

import gc
import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from hanner.document import to_record
from hanner.errors import HannerError
from hanner.serving.messages import MAX_TEXTS
from hanner.tagging.tagger import Tagger
from pipeline.benchmarks.footprint import HANNER

_LARGE_CHARACTERS = 900_000
"""Spaced out, that is near the largest body that the service takes."""
_WARM_UP = 1
_QUANTILES = {"p50": 50, "p99": 99, "most": 100}


def _client(port: int, cases: list[dict[str, Any]], until: float) -> list[tuple[float, int, str]]:
    """The seconds, characters and outcome of each request."""
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    outcomes: list[tuple[float, int, str]] = []
    while (started := time.perf_counter()) < until:
        record = cases[len(outcomes) % len(cases)]
        try:
            connection.request("POST", "/v1/tag", json.dumps({"texts": [record["text"]]}).encode())
            reply = json.load(connection.getresponse())
            outcome = "right" if reply["results"] == [record] else "different"
        except (OSError, HTTPException, ValueError, KeyError):
            connection.close()
            outcome = "error"
        outcomes.append((time.perf_counter() - started, len(record["text"]), outcome))
    return outcomes


def _large_bodies(texts: list[str]) -> list[bytes]:
    """One long text, as many texts as a request may have, and the long one spaced out."""
    texts = texts * (_LARGE_CHARACTERS // sum(map(len, texts)) + 1)
    whole = "".join(texts)[:_LARGE_CHARACTERS]
    kinds = [[whole], texts[:MAX_TEXTS], [" ".join(whole)]]
    return [json.dumps({"texts": kind}, ensure_ascii=False).encode() for kind in kinds]


def _large_client(port: int, bodies: list[bytes], until: float) -> int:
    """How many requests were answered."""
    connection, answered = HTTPConnection("127.0.0.1", port, timeout=300), 0
    while time.perf_counter() < until:
        connection.request("POST", "/v1/tag", bodies[answered % len(bodies)])
        reply = connection.getresponse()
        if not reply.read() or reply.status != 200:
            raise HannerError(f"a large request got the status {reply.status}")
        answered += 1
    return answered


def load_test(
    model: Path, texts: list[str], *, clients: int, seconds: float, large: int = 0
) -> dict[str, Any]:
    tagger = Tagger(model)
    cases = [to_record(text, tagger.tag(text)) for text in texts]
    bodies = _large_bodies(texts)
    gc.freeze()  # A full collection here would count as the service's delay.
    command = [*HANNER, "serve", str(model), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            greeting = server.stderr.readline() if server.stderr else ""
            if not greeting.startswith("serving on"):
                raise HannerError(f"the service did not start: {greeting}")
            port = int(greeting.rsplit(":", 1)[1])
            _client(port, cases, time.perf_counter() + _WARM_UP)
            until = time.perf_counter() + seconds
            with ThreadPoolExecutor(clients + large) as pool:
                heavy = [
                    pool.submit(_large_client, port, bodies[i:] + bodies[:i], until)
                    for i in range(large)
                ]
                running = [
                    pool.submit(_client, port, cases[i::clients] or cases, until)
                    for i in range(clients)
                ]
                memory = []
                for _ in range(6):
                    time.sleep(seconds / 6)
                    memory.append(round(psutil.Process(server.pid).memory_info().rss / 1e6))
        finally:
            server.terminate()
    times, sizes, outcomes = zip(*(o for client in running for o in client.result()), strict=True)
    return {
        "clients": clients,
        "seconds": seconds,
        "requests": len(times),
        "large_requests": sum(client.result() for client in heavy),
        "errors": outcomes.count("error"),
        "different_from_library": outcomes.count("different"),
        "requests_per_second": round(len(times) / seconds),
        "characters_per_second": round(sum(sizes) / seconds),
        "latency_ms": {
            name: round(1000 * float(np.percentile(times, q)), 1) for name, q in _QUANTILES.items()
        },
        "server_mb": memory,
    }
