"""Redact and restore over HTTP. The caller holds the key, and nothing outlives a request."""

import asyncio
import json
from collections.abc import Callable
from typing import Any

from fastapi import HTTPException, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from hanner.errors import HannerError
from hanner.serving.messages import MAX_TEXTS, Answer, validated
from hanner.serving.scheduler import ROUND_CHARACTERS, Scheduler
from hanner.tagging.redaction.key import Key
from hanner.tagging.redaction.redactor import Redactor
from hanner.tagging.tagger import Tagger

_SMALL_BODY = 4 * ROUND_CHARACTERS


class RedactRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    texts: list[str] = Field(max_length=MAX_TEXTS, examples=[["王芳的电话是13800138000"]])
    key: dict[str, Any] | None = Field(None, description="From an earlier answer, to extend it.")
    labels: list[str] | None = Field(None, description="Hide only these labels.")
    mask: bool = Field(False, description="Write asterisks, and give no key.")


class RedactResponse(BaseModel):
    texts: list[str]
    key: dict[str, Any] | None = Field(description="It is as secret as the texts.")


class RestoreRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    texts: list[str] = Field(max_length=MAX_TEXTS, examples=[["[PER_1]您好"]])
    key: dict[str, Any]


class RestoreResponse(BaseModel):
    texts: list[str]
    unknown: list[str] = Field(description="Placeholders that the key lacks, left as they were.")


def _redact(tagger: Tagger, body: bytes) -> dict[str, Any]:
    asked = validated(body, RedactRequest)
    redactor = Redactor(tagger, key=asked.key, labels=asked.labels, mask=asked.mask)
    return {"texts": redactor.redact_many(asked.texts), "key": None if asked.mask else redactor.key}


def _restore(_: Tagger, body: bytes) -> dict[str, Any]:
    asked, key, unknown = validated(body, RestoreRequest), Key(), dict[str, None]()
    key.merge(asked.key, "the key")
    return {"texts": [key.restored(text, unknown) for text in asked.texts], "unknown": [*unknown]}


class Redaction:
    def __init__(self, tagger: Tagger, scheduler: Scheduler) -> None:
        self._tagger, self._scheduler = tagger, scheduler
        self.redact, self.restore = self._answering(_redact), self._answering(_restore)

    def _answering(self, work: Callable[[Tagger, bytes], dict[str, Any]]) -> Answer:
        def encoded(body: bytes) -> bytes:
            try:
                result = work(self._tagger, body)
            except HannerError as error:
                raise HTTPException(422, str(error)) from None
            return json.dumps(result, ensure_ascii=False).encode(errors="backslashreplace")

        async def answer(_: Request, body: bytes) -> Response:
            done = self._scheduler.whole(lambda: encoded(body), is_small=len(body) <= _SMALL_BODY)
            content = await asyncio.wrap_future(done)
            return Response(content, 200, {"Cache-Control": "no-store"}, "application/json")

        return answer
