import threading

import pytest
from fastapi.testclient import TestClient

from hanner.serving import redaction
from hanner.serving.http import create_app


@pytest.fixture(scope="module")
def client(ready):
    with TestClient(create_app(ready, threads=1)) as client:
        yield client


def test_the_caller_holds_the_key(client):
    first = client.post("/v1/redact", json={"texts": ["方圆的事", "姓名：方圆"]}).json()
    assert first["texts"] == ["[PER_1]的事", "姓名：[PER_1]"]
    asked = {"texts": ["王芳来了"]}
    assert client.post("/v1/redact", json=asked).json()["texts"] == ["[PER_1]来了"]
    later = client.post("/v1/redact", json=asked | {"key": first["key"]}).json()
    reply = {"texts": ["【per_1】和[PER_2]，[PER_3]"], "key": later["key"]}
    restored = client.post("/v1/restore", json=reply).json()
    assert restored == {"texts": ["方圆和王芳，[PER_3]"], "unknown": ["[PER_3]"]}
    masked = client.post("/v1/redact", json=asked | {"mask": True}).json()
    assert masked == {"texts": ["**来了"], "key": None}


@pytest.mark.parametrize("route", ["redact", "restore"])
@pytest.mark.parametrize("body", [{"texts": "王芳"}, {"texts": ["王芳"], "key": {"a": "王芳"}}])
def test_a_refusal_quotes_no_text(client, route, body):
    answer = client.post(f"/v1/{route}", json=body)
    assert answer.status_code == 422
    assert "王芳" not in answer.text


def test_a_small_request_does_not_wait_for_a_large_one(client, monkeypatch):
    started, released, validated = threading.Event(), threading.Event(), redaction.validated

    def slowly(body, kind):
        if len(body) > 20_000:
            started.set()
            released.wait(60)
        return validated(body, kind)

    monkeypatch.setattr(redaction, "validated", slowly)
    body = {"json": {"texts": [" " * 20_000]}}
    (large := threading.Thread(target=client.post, args=["/v1/redact"], kwargs=body)).start()
    assert started.wait(60)
    assert client.post("/v1/redact", json={"texts": ["王芳来了"]}).status_code == 200
    assert large.is_alive()
    released.set()
    large.join()
