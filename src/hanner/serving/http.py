"""The HTTP service."""

import socket
from importlib.metadata import version
from typing import Any

import uvicorn
from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import HTMLResponse, Response
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.requests import ClientDisconnect

from hanner.corpus.texts import Row, row_of
from hanner.errors import HannerError
from hanner.machine import usable_cores
from hanner.output.pages import render
from hanner.output.records import Tagged, as_jsonl
from hanner.reading import parse_json
from hanner.tagging.tagger import Tagger

MAX_BODY = 4 * 1024 * 1024
MAX_TEXTS = 10_000


class TagRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    texts: list[str | dict[str, Any]] = Field(
        max_length=MAX_TEXTS,
        examples=[["王芳在北京工作"]],
        description="Strings, or objects whose other fields come back with their entities.",
    )
    column: str = Field("text", description="The field of each object that has the text.")


class FoundEntity(BaseModel):
    start: int = Field(description="In code points.")
    end: int = Field(description="In code points, exclusive.")
    label: str
    text: str
    score: float


class Result(BaseModel):
    model_config = ConfigDict(extra="allow")
    text: str
    entities: list[FoundEntity]


class TagResponse(BaseModel):
    results: list[Result]


class Refusal(BaseModel):
    detail: str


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


def _rows(body: bytes) -> list[Row]:
    try:
        value = parse_json(body.decode("utf-8-sig"), "the body")
    except UnicodeDecodeError:
        raise HTTPException(400, "the body is not UTF-8") from None
    except HannerError as error:
        raise HTTPException(400, str(error)) from None
    if not isinstance(value, dict):
        raise HTTPException(422, 'the body must be an object such as {"texts": ["…"]}')
    try:
        asked = TagRequest.model_validate(value)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"][:2]))
        raise HTTPException(422, f"{place}: {fault['msg']}") from None
    try:
        return [row_of(item, asked.column) for item in asked.texts]
    except HannerError as error:
        raise HTTPException(422, f"texts: {error}") from None


def create_app(tagger: Tagger, *, max_body: int = MAX_BODY, threads: int | None = None) -> FastAPI:
    """`threads` requests are tagged at once, by default one a core. The rest wait their turn."""
    app = FastAPI(title="hanner", version=version("hanner"), redoc_url=None)
    turns = CapacityLimiter(threads or usable_cores())
    page = "".join(render("service.html", labels=tagger.known_labels))

    def answer(body: bytes) -> bytes:
        rows = _rows(body)
        records = as_jsonl(map(Tagged.from_row, rows, tagger.tag_many(row.text for row in rows)))
        results = ", ".join(record.rstrip("\n") for record in records)
        return f'{{"results": [{results}]}}'.encode(errors="backslashreplace")

    # The route reads its own body, so that it can stop at the limit.
    schema = {"application/json": {"schema": TagRequest.model_json_schema()}}

    @app.post(
        "/v1/tag",
        response_model=TagResponse,
        responses={status: {"model": Refusal} for status in (400, 413, 422)},
        openapi_extra={"requestBody": {"required": True, "content": schema}},
    )
    async def tag(request: Request) -> Response:
        """Find the entities of each text."""
        body = await _read_body(request, max_body)
        content = await to_thread.run_sync(answer, body, limiter=turns)
        return Response(content, media_type="application/json")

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
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=120)
    uvicorn.Server(config).run([listener])
