"""The records of JSON lines or of one JSON value, out of whatever wraps them."""

import ast
import io
import json
import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, starmap
from typing import Any

from hanner.errors import HannerError, quote
from hanner.files.headings import HAN, SENTENCE_LENGTH, TEXT_HEADINGS
from hanner.files.reading import (
    UNDECODED,
    Line,
    Placed,
    Reading,
    in_blocks,
    line_blocks,
    parse_json,
    undecodable,
)

logger = logging.getLogger(__name__)

TEXT = (
    "text", "originalText", "content", "context", "sentence", "sent", "raw_text", "data", "input"
)  # fmt: skip
TOKENS = ("tokens", "words", "token", "chars")
_TOOLS = ("annotations", "completions", "predictions", "drafts")
_STATUS_KEY = re.compile("msg|message|status|info|reason", re.IGNORECASE)
_SUCCESS = re.compile(r"(.{0,4}成功|success\w*|ok)\W?", re.IGNORECASE)
_ANNOTATIONS = re.compile("entit(y|ies|y_list)|spans|labels?|mentions")
_LONGEST_LITERAL = 1_000_000

Keys = tuple[str, ...]


def parse_value(text: str, name: object, line: int = 1) -> Any:
    """JSON, or what Python prints for the same, as scripts and data frames often leave it.

    What is neither gives its `HannerError`.
    """
    if UNDECODED in text:
        return undecodable(f"{name}, line {line + text.count(chr(10), 0, text.index(UNDECODED))}")
    try:
        return parse_json(text.lstrip("\ufeff"), name, line) if text.strip() else ""
    except HannerError as error:
        try:
            if "'" not in text[:1000] or len(text) >= _LONGEST_LITERAL:
                return error
            return json.loads(json.dumps(ast.literal_eval(text.strip()), default=str))
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return error


def json_values(
    stream: io.BufferedIOBase, name: str, encoding: str | None
) -> Iterator[list[tuple[int, Any]]]:
    """The value on each line as it arrives, or the file's only value, on line 0."""
    blocks = line_blocks(stream, name, encoding, lenient=True)
    head: list[Line] = []
    for block in blocks:
        head += block
        if any(line.strip() for _, line in block):
            break
    first = next((line.strip() for _, line in head if line.strip()), "")
    is_array = first.startswith("[") and not first.endswith("]")
    if is_array or first.endswith(("{", "[", ",")):
        yield [(0, parse_value("\n".join(line for _, line in chain(head, *blocks)), name))]
    else:
        for lines in chain([head], blocks):
            yield [(number, parse_value(line, name, number)) for number, line in lines]


def is_pair(value: Any) -> bool:
    """spaCy's training data: a text, and then its annotations."""
    return isinstance(value, list) and len(value) == 2 and list(map(type, value)) == [str, dict]


def is_task(record: dict[str, Any]) -> bool:
    return isinstance(record.get("data"), dict) and not record.keys().isdisjoint(_TOOLS)


def task_data(record: Any) -> Any:
    """A Label Studio task keeps the user's fields under `data`. Any other record stays as it is."""
    if isinstance(record, dict) and isinstance(record.get("data"), dict) and "text" not in record:
        others = {key: value for key, value in record.items() if key not in ("data", *_TOOLS)}
        return others | record["data"]
    return record


def _is_status(key: str, value: Any) -> bool:
    """Such as a service puts beside its data. Another `msg` may well be a text."""
    find = _SUCCESS.match if _STATUS_KEY.search(key) else _SUCCESS.fullmatch
    return isinstance(value, str) and len(value) < 30 and bool(find(value))


def _is_record(value: dict[str, Any], column: str | None) -> bool:
    texts = (value.get(key) for key in (column, *TEXT, *TEXT_HEADINGS) if key)
    is_reply = "code" in value and not column
    tokens = (value.get(key) for key in (column, *TOKENS) if key)
    return (
        is_task(value)
        or any(isinstance(t, str) and not (is_reply and _SUCCESS.fullmatch(t)) for t in texts)
        or any(isinstance(t, list) and t[:1] and isinstance(t[0], str) for t in tokens)
    )


def _parts(value: Any, column: str | None, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    if isinstance(value, dict) and not _is_record(value, column):
        for key, item in value.items():
            yield from _parts(item, column, (*keys, key))
    else:
        yield keys, value


def _wrapper(value: Any, name: str, column: str | None, *, is_alone: bool) -> Keys:
    """The way to the list of records in an object such as {"data": […], "msg": "成功"}."""
    parts = dict(_parts(value, column))
    if () in parts:
        return ()
    statuses = [keys for keys, part in parts.items() if _is_status(keys[-1], part)]
    lists, others = {}, {}
    for keys, part in parts.items():
        first = part[0] if isinstance(part, list) and part else None
        size = len(HAN.findall(str(part[:100] if first else part)))
        are_texts = isinstance(first, str) and size > 5 * len(part[:100])
        are_records = is_pair(first) or (isinstance(first, dict) and "start" not in first)
        if are_texts or are_records or (statuses and isinstance(part, list)):
            lists[keys] = size + 1
        elif keys not in statuses:
            others[keys] = size
    if not is_alone and max(others.values(), default=0) >= SENTENCE_LENGTH:
        return ()  # one of many records, each with a text of its own
    best = max(lists, key=lists.__getitem__, default=())
    if lists.get(best, 0) <= sum(others.values()) or _ANNOTATIONS.fullmatch(best[-1]):
        return ()
    logger.info("%s: the records are under %r", name, ".".join(best))
    if rest := [".".join(k) for k, size in (lists | others).items() if size > 4 and k != best]:
        logger.warning("%s: read %r, and left out %s", name, ".".join(best), quote(rest))
    return best


def _unwrapped(value: Any, keys: Keys) -> list[Any] | None:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, list) else None


def _from_frame(value: Any) -> Any:
    """The records of what pandas saves by default, by index or split. Any other value stays."""
    if not (isinstance(value, dict) and value):
        return value
    if value.keys() - {"index"} == {"columns", "data"} and isinstance(value["data"], list):
        with suppress(TypeError, ValueError):
            return [dict(zip(map(str, value["columns"]), r, strict=True)) for r in value["data"]]
    if not all(isinstance(item, dict) and item for item in value.values()):
        return value
    first, *rest = value.values()
    if any(item.keys() != first.keys() for item in rest):
        return value
    if all(map(str.isdecimal, first)):
        return [{name: column[index] for name, column in value.items()} for index in first]
    return [{"id": key} | record for key, record in value.items()] if rest else value


def json_records(stream: io.BufferedIOBase, name: str, options: Reading) -> Iterator[list[Placed]]:
    """A blank line is an empty string. A list may hold wrappers, one for each page of a reply."""
    keys: Keys | None = None
    count = 0
    for block in json_values(stream, name, options.encoding):
        records: list[Placed] = []
        is_alone = keys is None and sum(value != "" for _, value in block) == 1
        for number, value in block:
            value = _from_frame(value) if is_alone else value
            is_list = isinstance(value, list) and not is_pair(value)
            for item in value if is_list else [value]:
                if keys is None and isinstance(item, dict):
                    keys = ()
                    if not is_list or any(starmap(_is_status, item.items())):
                        keys = _wrapper(item, name, options.column, is_alone=is_alone)
                inner = _unwrapped(item, keys) if keys else None
                if is_list or inner is not None:
                    for record in [item] if inner is None else inner:
                        records.append((f"{name}, record {(count := count + 1)}", record))
                elif item != "" or not count:
                    records.append((f"{name}, line {number or 1}", item))
        yield from in_blocks(records)
