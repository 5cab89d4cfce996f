"""Redact or restore files, so that no output appears until all of it and the key are written."""

import io
import marshal
import os
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple, TextIO

from hanner.errors import HannerError
from hanner.files.reading import BLOCK_BYTES
from hanner.files.rewriting import Change, Piece, Source, pieces, rewrite
from hanner.tagging.redaction.findings import Finding, Findings
from hanner.tagging.redaction.key import Key
from hanner.tagging.redaction.redactor import Redacted, Redactor

_NOT_IN_NAMES = re.compile(r'[\0-\x1f/\\:*?"<>|]|^\.+\Z')
_LONGEST_NAME = 240
"""In bytes. The rest of a file name's 255 are for its number and suffix."""
_NOTHING = Findings([], [], [])

Watch = Callable[[Source, Piece, Redacted], None]


class Input(NamedTuple):
    """`place` is its path in the output folder, where there is one."""

    source: Source
    place: Path

    @property
    def names(self) -> list[Piece]:
        return [*map(Piece, [*self.place.parent.parts, self.place.stem])]


class Draft(NamedTuple):
    place: Path
    start: int
    size: int


def _file_name(text: str) -> str:
    name = _NOT_IN_NAMES.sub("_", text)
    while len(name.encode(errors="replace")) > _LONGEST_NAME:
        name = name[: min(len(name) - 1, _LONGEST_NAME)]
    return name


class Drafts:
    """Outputs, end to end in a temporary file that has no name."""

    def __init__(self, store: IO[bytes]) -> None:
        self._store = store
        self._text = io.TextIOWrapper(store, "utf-8", "backslashreplace", newline="")
        self.files: list[Draft] = []
        self._taken: set[str] = set()

    def add(self, item: Input, rename: Callable[[Piece], str], change: Change) -> None:
        *folders, stem = (_file_name(rename(name)) for name in item.names)
        place, copies = Path(*folders, stem + item.source.written_suffix), 1
        while str(place).casefold() in self._taken:
            copies += 1
            place = Path(*folders, f"{stem} ({copies}){item.source.written_suffix}")
        self._taken.add(str(place).casefold())
        start = self._store.seek(0, os.SEEK_END)
        rewrite(item.source, change, self._text)
        self._text.flush()
        self.files.append(Draft(place, start, self._store.tell() - start))

    def copy(self, draft: Draft, out: TextIO) -> None:
        self._store.seek(draft.start)
        for done in range(0, draft.size, BLOCK_BYTES):
            out.buffer.write(self._store.read(min(draft.size - done, BLOCK_BYTES)))


def _checksum(piece: Piece) -> int:
    return zlib.crc32(piece.text.encode(errors="surrogatepass"))


class _Notes:
    """What the first pass found, kept on disk for the second. It has offsets, and no text."""

    def __init__(self, store: IO[bytes]) -> None:
        self._store = store

    def put(self, piece: Piece, found: Findings) -> None:
        data = marshal.dumps((_checksum(piece), [[*map(tuple, s)] for s in found if any(found)]))
        self._store.write(len(data).to_bytes(4) + data)

    def take(self, piece: Piece, source: Source) -> Findings:
        data = self._store.read(int.from_bytes(self._store.read(4)))
        checksum, found = marshal.loads(data) if data else (None, [])
        if checksum != _checksum(piece):
            raise HannerError(f"{source.path} changed while it was read; redact a copy of it")
        return Findings(*[[*map(Finding._make, s)] for s in found]) if found else _NOTHING


@contextmanager
def redacted(
    redactor: Redactor, inputs: Sequence[Input], *, renames: bool, watch: Watch | None = None
) -> Iterator[Drafts]:
    """If it `renames`, the files' own names are redacted too."""
    with TemporaryFile() as found, TemporaryFile() as store:
        notes, drafts = _Notes(found), Drafts(store)
        for item in inputs:
            for part in (item.names if renames else [], pieces(item.source)):
                for piece, findings in redactor.surveyed(part):
                    notes.put(piece, findings)
        found.seek(0)

        def change(piece: Piece) -> str:
            result = redactor.replaced(piece, notes.take(piece, item.source))
            if watch:
                watch(item.source, piece, result)
            return result.text

        with redactor.replacing():
            for item in inputs:
                drafts.add(item, change if renames else lambda name: name.text, change)
        yield drafts


@contextmanager
def restored(key: Key, inputs: Sequence[Input], unknown: dict[str, None]) -> Iterator[Drafts]:
    change = partial(key.restored_piece, unknown=unknown)
    with TemporaryFile() as store:
        drafts = Drafts(store)
        for item in inputs:
            drafts.add(item, change, change)
        yield drafts
