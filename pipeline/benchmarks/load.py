"""Load a private `hanner serve` on loopback, and check every answer against the library's."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from hanner.corpus.document import to_record
from hanner.errors import HannerError
from hanner.tagging.tagger import Tagger
from pipeline.benchmarks.footprint import HANNER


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


def load_test(model: Path, texts: list[str], *, clients: int, seconds: float) -> dict[str, Any]:
    tagger = Tagger(model)
    cases = [to_record(text, tagger.tag(text)) for text in texts]
    command = [*HANNER, "serve", str(model), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            greeting = server.stderr.readline() if server.stderr else ""
            if not greeting.startswith("serving on"):
                raise HannerError(f"the service did not start: {greeting}")
            port, until = int(greeting.rsplit(":", 1)[1]), time.perf_counter() + seconds
            with ThreadPoolExecutor(clients) as pool:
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
        "errors": outcomes.count("error"),
        "different_from_library": outcomes.count("different"),
        "requests_per_second": round(len(times) / seconds),
        "characters_per_second": round(sum(sizes) / seconds),
        "latency_ms": {f"p{q}": round(1000 * float(np.percentile(times, q)), 1) for q in (50, 99)},
        "server_mb": memory,
    }
