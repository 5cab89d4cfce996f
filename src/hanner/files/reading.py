"""Read users' files as lines and JSON, within stated limits."""

import codecs
import io
import json
import logging
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from hanner.errors import HannerError

logger = logging.getLogger(__name__)

MAX_LINE = 20_000_000
MAX_JSON_ARRAY = 500_000_000
"""An export is often one array on one line."""
MAX_NESTING = 100
BLOCK_RECORDS = 1000
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030"]
BLOCK_BYTES = 1 << 18
_PRIVATE_USE = re.compile("[\ue000-\uf8ff]")

DAMAGED = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(SyntaxError, LookupError, TypeError, ValueError),
)
"""What the readers of archives, and of the XML in them, raise for a broken file."""
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_NOT_TEXT = {
    b"PK\3\4": "a ZIP archive or an Office file; unpack it, or name it .xlsx or .docx",
    b"\x1f\x8b": "a gzip archive; unpack it",
    b"%PDF-": "a PDF; name it .pdf",
    _OLD_OFFICE: "an old or locked Office file; save it as .xlsx or .docx",
}

_JSON_ARRAY = re.compile(r"\s*\[\s*[{\[]")
_SAMPLE_LINES = 2000

UNDECODED = "\udcff"
"""Stands for bytes that are not text. No decoder gives a lone surrogate for any others."""
codecs.register_error("hanner", lambda error: (UNDECODED, cast(UnicodeDecodeError, error).end))

T = TypeVar("T")
Line = tuple[int, str]
Placed = tuple[str, Any]
"""A record's place in its file, and the record, or the `HannerError` that says what is wrong."""


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What a user says about a file.

    `header` is the number of a table's header row, or 0 for none. A plain text runs on to the
    next blank line with `paragraphs`, and to the end of its file with `whole`. With `rows`, a
    document's tables have a line for each row, with tabs between its cells.
    """

    format: str | None = None
    encoding: str | None = None
    column: str | None = None
    sheet: str | None = None
    header: int | None = None
    hidden: bool = False
    paragraphs: bool = False
    whole: bool = False
    rows: bool = False


@contextmanager
def located(name: object, line: int | None = None) -> Iterator[None]:
    """Put a file and line in front of the errors raised inside."""
    try:
        yield
    except HannerError as error:
        raise HannerError(f"{name}{f', line {line}' if line else ''}: {error}") from None


def as_text(value: object) -> str:
    """A cell as text. A date has no time unless it was given one."""
    return value if isinstance(value, str) else str(value).removesuffix(" 00:00:00")


def in_blocks(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, BLOCK_RECORDS)), [])


def seekable(stream: io.BufferedIOBase) -> io.BufferedIOBase:
    return stream if stream.seekable() else io.BytesIO(stream.read())


def office_archive(stream: io.BufferedIOBase, name: str, kind: str, limit: int) -> zipfile.ZipFile:
    """DOCX and XLSX are archives, which may unpack to `limit` bytes."""
    if stream.read(4) == _OLD_OFFICE:
        raise HannerError(
            f"{name} is locked with a password, or is in the old .{kind[:3].lower()} format; "
            f"save it as {kind} without a password"
        )
    try:
        archive = zipfile.ZipFile(stream)
    except DAMAGED:
        raise HannerError(f"{name} is damaged or cut short, or is not {kind} at all") from None
    if sum(part.file_size for part in archive.filelist) > limit:
        raise HannerError(f"{name} unpacks to over {limit:,} bytes")
    return archive


def detect_encoding(data: bytes) -> str:
    import chardet

    data = data.replace(b"\2", b" ")  # Paddle's separator would make the file pass for binary
    found = chardet.detect(
        data, include_encodings=ENCODINGS, no_match_encoding="utf-8", max_bytes=len(data) or 1
    )
    return found["encoding"] or "utf-8"


def undecodable(place: str, encoding: str | None = None) -> HannerError:
    return HannerError(
        f"{place}: not valid {encoding or 'UTF-8, UTF-16 or GBK'} text; unpack it or save it as "
        "plain UTF-8 text, or name the encoding with --encoding"
    )


def decoded_blocks(
    stream: io.BufferedIOBase, name: object, encoding: str | None, *, lenient: bool = False
) -> Iterator[str]:
    """Text as it arrives, with line ends untouched and no byte-order mark.

    If `lenient`, the caller looks for `UNDECODED`.
    """
    head = stream.read1(BLOCK_BYTES)
    for start, kind in _NOT_TEXT.items():
        if head.startswith(start):
            raise HannerError(f"{name} is not text, but {kind}")
    is_guess, encoding = not encoding, encoding or detect_encoding(head)
    try:
        "".encode(encoding)
        decoder = codecs.getincrementaldecoder(encoding)("hanner")
    except LookupError:
        raise HannerError(f"{name}: unknown encoding {encoding!r}") from None
    line = 1
    for index, data in enumerate(
        chain([head], iter(lambda: stream.read1(BLOCK_BYTES), b""), [b""])
    ):
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError:  # UTF-16 with no byte-order mark
            text = UNDECODED
        if not lenient and UNDECODED in text:
            line += text.count("\n", 0, text.index(UNDECODED))
            raise undecodable(f"{name}, line {line}", encoding)
        if not index and is_guess and encoding.lower() == "gb18030" and _PRIVATE_USE.search(text):
            logger.warning("%s may be Big5, not GBK; save it as UTF-8, or use --encoding", name)
        line += text.count("\n")
        yield text if index else text.removeprefix("\ufeff")


def line_blocks(
    stream: io.BufferedIOBase, name: object, encoding: str | None = None, *, lenient: bool = False
) -> Iterator[list[Line]]:
    """Numbered lines, in the groups in which they arrive, so a slow pipe is answered at once."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    number, limit = 1, 0
    unfinished = io.StringIO()
    for block in chain(decoded_blocks(stream, name, encoding, lenient=lenient), [None]):
        limit = limit or (MAX_JSON_ARRAY if _JSON_ARRAY.match(block or "") else MAX_LINE)
        first, *rest = newlines.decode(block or "", final=block is None).split("\n")
        unfinished.write(first)
        if unfinished.tell() > limit:
            raise HannerError(f"{name}, line {number}: longer than {limit:,} characters")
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


class Lines:
    """Numbered lines that can be read again and again, in little more memory than their text."""

    def __init__(self, text: str) -> None:
        self.text = text

    @classmethod
    def read(cls, path: Path, encoding: str | None = None) -> Self:
        with path.open("rb") as stream:
            blocks = line_blocks(stream, path, encoding)
            text = "".join("".join(f"{line}\n" for _, line in block) for block in blocks)
        # Files that were joined keep each one's byte-order mark.
        return cls(re.sub(r"\n\ufeff(?![\t ,;])", "\n", text))

    def __iter__(self) -> Iterator[Line]:
        return enumerate((match[1] for match in re.finditer("(.*)\n", self.text)), 1)

    def filled(self) -> Iterator[Line]:
        return (line for line in self if line[1].strip())

    @cached_property
    def sample(self) -> list[str]:
        """The first lines that are not blank."""
        return [line for _, line in islice(self.filled(), _SAMPLE_LINES)]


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
