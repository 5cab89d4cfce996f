import json
import signal
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection

import httpx
import pytest
from fastapi.testclient import TestClient

from hanner.corpus.document import to_record
from hanner.serving.http import create_app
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
        (json.dumps({"texts": [""] * 10_001}).encode(), 422, "at most 10000"),
    ],
    ids=range(8),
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


def test_tagging_leaves_the_event_loop_free():
    started, release = threading.Event(), threading.Event()

    class Stuck:
        known_labels = ()

        def tag_many(self, texts):
            started.set()
            assert release.wait(30)
            return [[]]

    with TestClient(create_app(Stuck())) as client, ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(client.post, "/v1/tag", json={"texts": ["a"]})
        assert started.wait(30)
        assert client.get("/healthz").status_code == 200
        release.set()
        assert waiting.result().status_code == 200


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
