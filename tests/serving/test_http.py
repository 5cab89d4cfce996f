import asyncio
import json
import queue
import signal
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from http.client import HTTPConnection

import httpx
import pytest
from fastapi.testclient import TestClient

from hanner.document import to_record
from hanner.runtime.engine import Engine
from hanner.serving.http import create_app
from hanner.serving.scheduler import ROUND_CHARACTERS, Scheduler
from hanner.tagging.tagger import Tagger
from tests.support import HANNER, SENTENCE, SENTENCE_SPANS, TEXTS, hanner, refusal, spans_of

LIMIT = 100_000


@contextmanager
def serving(model):
    command = [*HANNER, "serve", model, "--port", "0", "--max-body", str(LIMIT)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stderr.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                assert client.get("/healthz").json() == {"status": "ok"}
                yield process, client
        finally:
            process.terminate()
        assert (process.wait(60), process.stderr.read()) == (0, "")


@pytest.fixture(scope="module")
def client(model):
    with serving(model) as (_, client):
        yield client


def test_many_clients_get_the_librarys_records(client, tagger):
    texts = [*TEXTS, "\ud800" + SENTENCE] * 4

    def ask(text):
        return client.post("/v1/tag", content=json.dumps({"texts": [text, ""]})).json()

    with ThreadPoolExecutor(16) as pool:
        for text, reply in zip(texts, pool.map(ask, texts), strict=True):
            assert reply == {"results": [to_record(text, tagger.tag(text)), to_record("", [])]}


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "not valid JSON"),
        (b"\xff", 400, "not UTF-8"),
        (b"[" * 5000, 400, "nested over"),
        (b'["a"]', 422, "must be an object"),
        (b'{"text": "a"}', 422, "texts: Field required"),
        (b'{"texts": "a"}', 422, "texts: Input should be a valid list"),
        (b'{"texts": ["a", 1]}', 422, "texts.1: Input should be a valid string"),
        (rb'{"texts": [{"a": "x"}], "column": "\ud800"}', 422, "ud800"),
        (b'{"texts": [], "labels": ["PRE"]}', 422, "did you mean 'PER'"),
        (b'{"texts": [], "min_score": 2}', 422, "min_score: Input should be less"),
        (json.dumps({"texts": [""] * 10_001}).encode(), 422, "at most 10000"),
    ],
    ids=range(11),
)
def test_bad_bodies(client, body, status, cause):
    reply = client.post("/v1/tag", content=body)
    assert (reply.status_code, cause in reply.json()["detail"]) == (status, True)


@pytest.mark.parametrize(
    "start",
    [
        b"Content-Length: 1000000000\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n" % (LIMIT + 1, b" " * (LIMIT + 1)),
    ],
    ids=["declared", "chunked"],
)
def test_a_large_body_is_refused_before_it_ends(client, start):
    with socket.create_connection(("127.0.0.1", client.base_url.port), timeout=30) as connection:
        connection.sendall(b"POST /v1/tag HTTP/1.1\r\nHost: x\r\n" + start)
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_an_objects_other_fields_come_back(client, tagger):
    body = {"texts": [{"id": "007", "body": SENTENCE}], "column": "body"}
    (record,) = client.post("/v1/tag", json=body).json()["results"]
    assert record == {"id": "007"} | to_record(SENTENCE, tagger.tag(SENTENCE))
    assert 'no "text"' in client.post("/v1/tag", json={"texts": body["texts"]}).json()["detail"]


def test_openapi(client):
    route = client.get("/openapi.json").json()["paths"]["/v1/tag"]["post"]
    assert route["requestBody"]["content"]["application/json"]["schema"]["required"] == ["texts"]


def test_a_port_in_use(client, model):
    done = hanner("serve", model, "--port", client.base_url.port, check=False)
    assert "cannot listen" in refusal(done)


@pytest.fixture
def gated(model):
    """A tagger that runs a batch only when it is let, and tells what the batch was."""
    engine, gate, batches = Engine.open(model), threading.Semaphore(0), queue.Queue()

    def emissions(texts):
        batches.put([*map(len, texts)])
        assert gate.acquire(timeout=30)
        return engine.emissions(texts)

    yield Tagger(replace(engine, emissions=emissions)), gate, batches
    gate.release(10_000)


def test_a_full_queue_refuses_while_the_event_loop_stays_free(gated):
    tagger, gate, batches = gated
    with TestClient(create_app(tagger, max_queue=5000)) as client, ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(client.post, "/v1/tag", json={"texts": ["a"]})
        batches.get(timeout=30)
        refused = client.post("/v1/tag", json={"texts": ["a"]})
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
        gate.release(2)
        assert (
            waiting.result().status_code
            == client.post("/v1/tag", json={"texts": ["a"]}).status_code
            == 200
        )
        report = client.get("/metrics").text
    for line in (
        'requests_total{status="503"} 1',
        'requests_total{status="200"} 2',
        "queue_bytes 0",
    ):
        assert f"hanner_{line}" in report


def test_small_requests_share_a_batch_and_overtake_a_large_one(gated):
    tagger, gate, batches = gated
    rounds = queue.Queue()
    scheduler = Scheduler(tagger, 1, rounds.put)
    large = scheduler.submit([(SENTENCE * 20_000, None)], lambda _, found: len(found))
    batches.get(timeout=30)
    first = scheduler.submit([("王", None)], lambda _, found: "done")
    assert batches.get(timeout=30) == [1]  # while the large one's thread is held
    small = [scheduler.submit([("王芳", None)], lambda _, found: len(found)) for _ in range(5)]
    assert large.cancel()
    gate.release(100)
    assert first.result(30) == ["done"]
    assert [future.result(30) for future in small] == [[1]] * 5
    assert batches.get(timeout=30) == [2] * 5
    assert scheduler.submit([], str).result(30) == []
    assert sum(rounds.queue) < 2 * ROUND_CHARACTERS


@pytest.mark.parametrize("threads", [1, 3])
def test_interleaved_requests_get_the_librarys_entities(tagger, threads):
    scheduler = Scheduler(tagger, threads, lambda _: None)
    asked = [
        [SENTENCE * 900, "", " " * 5000],
        TEXTS * 20,
        [""] * 3000,
        ["王芳在北京" * 900],
        [SENTENCE],
    ]
    dated = ([(text, None) for text in texts] for texts in asked)
    futures = [scheduler.submit(texts, lambda _, found: spans_of(found)) for texts in dated]
    for texts, future in zip(asked, futures, strict=True):
        assert future.result(60) == list(map(spans_of, tagger.tag_many(texts)))


def test_work_stops_for_a_client_that_hung_up(gated):
    tagger, gate, batches = gated
    body = json.dumps({"texts": [SENTENCE * 20_000]}).encode()
    messages, sent = [{"type": "http.disconnect"}, {"type": "http.request", "body": body}], []

    async def receive():
        if len(messages) == 1:
            await asyncio.to_thread(batches.get, timeout=30)
        return messages.pop()

    async def send(message):
        sent.append(message)

    scope = {
        "type": "http",
        "method": "POST",
        "path": "/v1/tag",
        "headers": [],
        "query_string": b"",
    }
    asyncio.run((app := create_app(tagger, threads=1))(scope, receive, send))
    assert sent[0]["status"] == 499
    gate.release(100)
    assert TestClient(app).post("/v1/tag", json={"texts": ["a"]}).status_code == 200
    assert batches.qsize() <= 3


def test_a_request_may_ask_for_less(client):
    def labels(**options):
        reply = client.post("/v1/tag", json={"texts": [SENTENCE + "青海研华东周一帆州"], **options})
        return [(e["label"], e["score"]) for e in reply.json()["results"][0]["entities"]]

    everything = labels()
    assert labels(labels=["LOC"]) == [e for e in everything if e[0] == "LOC"] != everything
    best = max(score for _, score in everything)
    assert labels(min_score=best) == [e for e in everything if e[1] == best] != everything
    assert client.get("/v1/model").json()["labels"] == ["LOC", "ORG", "PER"]


def test_sigterm_lets_a_request_finish(model):
    body = json.dumps({"texts": [SENTENCE]}).encode()
    with serving(model) as (process, client):
        connection = HTTPConnection("127.0.0.1", client.base_url.port, timeout=30)
        connection.request("POST", "/v1/tag", body[:5], {"Content-Length": str(len(body))})
        client.get("/healthz")
        process.send_signal(signal.SIGTERM)
        with pytest.raises(httpx.TransportError):
            for _ in range(10_000):
                client.get("/healthz")
        connection.send(body[5:])
        (record,) = json.load(connection.getresponse())["results"]
        assert spans_of(record["entities"]) == SENTENCE_SPANS
        process.wait(60)


def test_the_page(client, page, tagger):
    text = '😀𠮷<img src=x onerror="alert(1)">\n' + SENTENCE
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(str(client.base_url))
    page.get_by_role("textbox").fill(text)
    page.get_by_role("button").click()
    page.wait_for_selector("mark")
    assert page.locator("#result").text_content() == text
    marked = page.locator("mark").all_text_contents()
    assert marked == [entity.text for entity in tagger.tag(text)]
    assert marked[-2:] == ["王芳", "北京"]
    assert requests == [f"{client.base_url}/", f"{client.base_url}/v1/tag"]

    page.get_by_role("textbox").fill("字" * LIMIT)
    page.get_by_role("button").click()
    page.get_by_text("over the limit").wait_for()


def test_values_follow_the_objects_day_then_the_requests_then_the_servers():
    client = TestClient(create_app(Tagger(today="2026-03-18"), threads=1))

    def values(**body):
        results = client.post("/v1/tag", json=body).json()["results"]
        return [result["entities"][0]["value"] for result in results]

    texts = [{"text": "明天", "day": "2025/1/31"}, "明天"]
    assert values(texts=texts, today_column="day") == ["2025-02-01", "2026-03-19"]
    assert values(texts=texts, today_column="day", today="2020-01-01") == [
        "2025-02-01",
        "2020-01-02",
    ]
    assert values(texts=["支付5元。" * 2500]) == ["5"]
    assert client.post("/v1/tag", json={"texts": texts, "today": "soon"}).status_code == 422
