"""Read users' files as lines and JSON, within stated limits."""

import codecs
import io
import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from hanner.errors import HannerError

logger = logging.getLogger(__name__)

MAX_LINE = 20_000_000
MAX_NESTING = 100
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030"]
BLOCK_BYTES = 1 << 18
_PRIVATE_USE = re.compile("[\ue000-\uf8ff]")

Line = tuple[int, str]


@contextmanager
def located(name: object, line: int | None = None) -> Iterator[None]:
    """Put a file and line in front of the errors raised inside."""
    try:
        yield
    except HannerError as error:
        raise HannerError(f"{name}{f', line {line}' if line else ''}: {error}") from None


def detect_encoding(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data, include_encodings=ENCODINGS, no_match_encoding="utf-8", max_bytes=len(data) or 1
    )
    return found["encoding"] or "utf-8"


def decoded_blocks(stream: io.BufferedIOBase, name: object, encoding: str | None) -> Iterator[str]:
    """Text as it arrives, with line ends untouched and no byte-order mark."""
    head = stream.read1(BLOCK_BYTES)
    is_guess, encoding = not encoding, encoding or detect_encoding(head)
    try:
        "".encode(encoding)
        decoder = codecs.getincrementaldecoder(encoding)()
    except LookupError:
        raise HannerError(f"unknown encoding {encoding!r}") from None
    line = 1
    for index, data in enumerate(
        chain([head], iter(lambda: stream.read1(BLOCK_BYTES), b""), [b""])
    ):
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].decode(error.encoding, "replace").count("\n")
            raise HannerError(
                f"{name}, line {line}: not valid {encoding} text; unpack it or save it as plain "
                "UTF-8 text, or name the encoding with --encoding"
            ) from None
        if not index and is_guess and encoding.lower() == "gb18030" and _PRIVATE_USE.search(text):
            logger.warning("%s may be Big5, not GBK; save it as UTF-8, or use --encoding", name)
        line += text.count("\n")
        yield text if index else text.removeprefix("\ufeff")


def line_blocks(
    stream: io.BufferedIOBase, name: object, encoding: str | None = None
) -> Iterator[list[Line]]:
    """Numbered lines, in the groups in which they arrive, so a slow pipe is answered at once."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    number = 1
    unfinished = io.StringIO()
    for block in chain(decoded_blocks(stream, name, encoding), [None]):
        first, *rest = newlines.decode(block or "", final=block is None).split("\n")
        unfinished.write(first)
        if unfinished.tell() > MAX_LINE:
            raise HannerError(f"{name}, line {number}: longer than {MAX_LINE:,} characters")
        if rest:
            yield list(enumerate([unfinished.getvalue(), *rest[:-1]], number))
            number += len(rest)
            unfinished = io.StringIO()
            unfinished.write(rest[-1])
    if unfinished.tell():
        yield [(number, unfinished.getvalue())]


def read_lines(path: Path, encoding: str | None = None) -> list[Line]:
    with path.open("rb") as stream:
        return list(chain.from_iterable(line_blocks(stream, path, encoding)))


def read_text(path: Path, encoding: str | None = None) -> str:
    """A whole file with its line ends as they are, for formats that count offsets."""
    with path.open("rb") as stream:
        return "".join(decoded_blocks(stream, path, encoding))


_JSON_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([\[{])|([\]}])')


def parse_json(text: str, name: object, line: int = 1) -> Any:
    """Parse JSON that starts at `line` of the file `name`."""
    if text.count("[") + text.count("{") > MAX_NESTING:
        depth = 0
        for token in _JSON_STRING_OR_BRACKET.finditer(text):
            depth += (0, 1, -1)[token.lastindex or 0]
            if depth > MAX_NESTING:
                line += text.count("\n", 0, token.start())
                raise HannerError(f"{name}, line {line}: JSON nested over {MAX_NESTING} deep")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise HannerError(
            f"{name}, line {line + error.lineno - 1}: not valid JSON, or cut short "
            f"({error.msg.removesuffix(' at')} at column {error.colno})"
        ) from None
    except ValueError:
        raise HannerError(f"{name}, line {line}: a JSON number has too many digits") from None
