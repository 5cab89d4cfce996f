"""The HTTP service."""

import asyncio
import gc
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import prometheus_client as prometheus
import uvicorn
from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import HTMLResponse, Response
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from hanner import __version__
from hanner.document import Entity
from hanner.errors import HannerError
from hanner.files.output.pages import render
from hanner.files.output.records import Tagged
from hanner.runtime.machine import usable_cores
from hanner.serving import redaction
from hanner.serving.messages import (
    Answer,
    Description,
    Refusal,
    TagRequest,
    TagResponse,
    parsed,
    result_json,
)
from hanner.serving.scheduler import Scheduler
from hanner.tagging.ordinary_words import compounds
from hanner.tagging.tagger import Tagger

MAX_BODY = 4 * 1024 * 1024
MAX_QUEUE = 16 * 1024 * 1024
_SMALL_BODY = 4096
_HUNG_UP = 499


class _Metrics:
    def __init__(self) -> None:
        self.registry = registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=registry)
        self.requests = prometheus.Counter(
            "hanner_requests", "Requests with texts, by their status", ["status"], registry=registry
        )
        self.seconds = prometheus.Histogram(
            "hanner_request_seconds", "The time to answer one", registry=registry
        )
        self.characters = prometheus.Summary(
            "hanner_round_characters", "Characters tagged together", registry=registry
        )
        self.queued = prometheus.Gauge(
            "hanner_queue_bytes", "Bodies accepted and not yet answered", registry=registry
        )


class _Queue:
    """Large requests leave a quarter of it to small ones, and one alone always fits."""

    def __init__(self, limit: int) -> None:
        self.limit, self.size = limit, 0

    @contextmanager
    def holding(self, size: int) -> Iterator[None]:
        size = max(size, _SMALL_BODY)
        if self.size and self.size + size > self.limit * (1 if size == _SMALL_BODY else 0.75):
            raise HTTPException(503, "the queue is full; try again", {"Retry-After": "1"})
        self.size += size
        try:
            yield
        finally:
            self.size -= size


async def _read_body(request: Request, limit: int) -> bytes:
    too_large = HTTPException(413, f"the body is over the limit of {limit:,} bytes")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_large
    except ClientDisconnect:
        raise HTTPException(400, "the body was cut short") from None
    return bytes(body)


def _described(asked: type[BaseModel], answered: type[BaseModel]) -> dict[str, Any]:
    """A route reads its own body, so that it can stop at the limit, and so must describe it."""
    schema = {"application/json": {"schema": asked.model_json_schema()}}
    return {
        "response_model": answered,
        "responses": {status: {"model": Refusal} for status in (400, 413, 422, 503)},
        "openapi_extra": {"requestBody": {"required": True, "content": schema}},
    }


def create_app(
    tagger: Tagger,
    *,
    max_body: int = MAX_BODY,
    max_queue: int = MAX_QUEUE,
    threads: int | None = None,
    name: str = "",
) -> FastAPI:
    """Up to `threads` tag at once, by default one a core. `max_queue` counts bytes of bodies."""
    app = FastAPI(title="hanner", version=__version__, redoc_url=None)
    labels, metrics, queue = tagger.known_labels, _Metrics(), _Queue(max_queue)
    metrics.queued.set_function(lambda: queue.size)
    scheduler = Scheduler(tagger, threads or usable_cores(), metrics.characters.observe)
    hiding = redaction.Redaction(tagger, scheduler)
    page = "".join(render("service.html", labels=labels))

    async def answer(request: Request, body: bytes) -> Response:
        is_large = len(body) > 16 * _SMALL_BODY
        asked, rows = (
            await asyncio.to_thread(parsed, body, labels) if is_large else parsed(body, labels)
        )

        def record(place: int, found: list[Entity]) -> str:
            kept = [e for e in found if e.score >= asked.min_score]
            return result_json(Tagged.from_row(rows[place], kept))

        work = asyncio.wrap_future(
            scheduler.submit([(row.text, row.today) for row in rows], record, asked.labels)
        )
        if len(body) > _SMALL_BODY:  # a small request ends sooner than watching would pay
            # After the body, the only message left is that the client has gone.
            hung_up: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
            await asyncio.wait([work, hung_up], return_when=asyncio.FIRST_COMPLETED)
            hung_up.cancel()
            if work.cancel():
                return Response(status_code=_HUNG_UP)
        results = b", ".join(result.encode(errors="backslashreplace") for result in await work)
        return Response(b'{"results": [%b]}' % results, media_type="application/json")

    async def guarded(request: Request, answer: Answer) -> Response:
        started, status = time.perf_counter(), 500
        try:
            body = await _read_body(request, max_body)
            with queue.holding(len(body)):
                response = await answer(request, body)
            status = response.status_code
            return response
        except HTTPException as refusal:
            status = refusal.status_code
            raise
        finally:
            metrics.requests.labels(status).inc()
            metrics.seconds.observe(time.perf_counter() - started)

    @app.post("/v1/tag", **_described(TagRequest, TagResponse))
    async def tag(request: Request) -> Response:
        """Find the entities of each text."""
        return await guarded(request, answer)

    @app.post("/v1/redact", **_described(redaction.RedactRequest, redaction.RedactResponse))
    async def redact(request: Request) -> Response:
        """Hide the personal data in some texts. The caller keeps the key."""
        return await guarded(request, hiding.redact)

    @app.post("/v1/restore", **_described(redaction.RestoreRequest, redaction.RestoreResponse))
    async def restore(request: Request) -> Response:
        """Put the hidden text back in place of its placeholders."""
        return await guarded(request, hiding.restore)

    @app.get("/v1/model")
    async def model() -> Description:
        """Describe the model that is served."""
        return Description(name=name, version=app.version, labels=labels, max_body=max_body)

    @app.get("/metrics", response_class=Response)
    async def report() -> Response:
        """Counts and times, for Prometheus."""
        content = prometheus.generate_latest(metrics.registry)
        return Response(content, media_type=prometheus.CONTENT_TYPE_LATEST)

    @app.get("/healthz")
    async def healthz() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    async def home() -> HTMLResponse:
        return HTMLResponse(page)

    return app


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise HannerError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    # asyncio sets this only on sockets of its own making; without it, replies wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(app: FastAPI, listener: socket.socket) -> None:
    """Answer until SIGTERM or Ctrl-C, then finish the requests in flight."""
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, timeout_graceful_shutdown=120
    )
    compounds()  # Otherwise the first text that needs these words holds up every request.
    gc.freeze()  # Otherwise each full collection walks every module, while all requests wait.
    # A small request takes the GIL several times, and each time waits so long for a large one.
    sys.setswitchinterval(0.0005)
    uvicorn.Server(config).run([listener])
