"""What the HTTP service takes and gives."""

from collections.abc import Awaitable, Callable
from itertools import chain
from typing import Any, TypeVar

from fastapi import HTTPException, Request, Response
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from hanner.errors import HannerError, unknown
from hanner.files.output.records import Tagged, beside, to_json
from hanner.files.reading import in_blocks, parse_json
from hanner.files.texts import Block, Row, row_of, without_faults
from hanner.rules.today import as_day
from hanner.tagging.rows import dated

MAX_TEXTS = 10_000

Answer = Callable[[Request, bytes], Awaitable[Response]]
M = TypeVar("M", bound=BaseModel)


class TagRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    texts: list[str | dict[str, Any]] = Field(
        max_length=MAX_TEXTS,
        examples=[["王芳在北京工作"]],
        description="Strings, or objects whose other fields come back with their entities.",
    )
    column: str = Field("text", description="The field of each object that has the text.")
    min_score: float = Field(0, ge=0, le=1, description="Leave out entities that score less.")
    labels: list[str] | None = Field(None, description="Keep only these labels.")
    today: str | None = Field(None, description="The day from which 明天 and 去年 are counted.")
    today_column: str | None = Field(None, description="The field with each object's own day.")


class FoundEntity(BaseModel):
    start: int = Field(description="In code points.")
    end: int = Field(description="In code points, exclusive.")
    label: str
    text: str
    score: float
    value: str | None = Field(None, description="A standard form, or a short form's full name.")
    unit: str | None = Field(None, description="Of MONEY, as an ISO 4217 code.")


class Result(BaseModel):
    model_config = ConfigDict(extra="allow")
    text: str
    entities: list[FoundEntity]


class TagResponse(BaseModel):
    results: list[Result]


class Refusal(BaseModel):
    detail: str


class Description(BaseModel):
    name: str
    version: str = Field(description="Of hanner.")
    labels: list[str]
    max_body: int
    max_texts: int = MAX_TEXTS


def validated(body: bytes, kind: type[M]) -> M:
    try:
        value = parse_json(body.decode("utf-8-sig"), "the body")
    except UnicodeDecodeError:
        raise HTTPException(400, "the body is not UTF-8") from None
    except HannerError as error:
        raise HTTPException(400, str(error)) from None
    if not isinstance(value, dict):
        raise HTTPException(422, 'the body must be an object such as {"texts": ["…"]}')
    try:
        return kind.model_validate(value)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"][:2]))
        raise HTTPException(422, f"{place}: {fault['msg']}") from None


def parsed(body: bytes, labels: list[str]) -> tuple[TagRequest, list[Row]]:
    asked = validated(body, TagRequest)
    try:
        if strange := [label for label in asked.labels or () if label not in labels]:
            raise unknown("label", strange[0][:100], labels)
        today = as_day(asked.today)
        rows: Block = [row_of(item, asked.column)._replace(today=today) for item in asked.texts]
        return asked, list(chain(*without_faults(dated([rows], asked.today_column))))
    except HannerError as error:
        raise HTTPException(422, str(error)) from None


def result_json(result: Tagged) -> str:
    """A record, made in parts, since no other request moves while the JSON encoder runs."""
    record = result.record()
    parts = (to_json(part)[1:-1] for part in in_blocks(record["entities"]))
    rest = to_json(beside(result.fields, record) | record | {"entities": []})
    return f"{rest.removesuffix(']}')}{', '.join(parts)}]}}"
