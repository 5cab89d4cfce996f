"""The key, which says what each placeholder stands for, and the file that keeps it."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hanner.errors import HannerError
from hanner.files.rewriting import Number, Piece
from hanner.files.tokens import NUMBER
from hanner.files.writing import replacing
from hanner.tagging.redaction.placeholders import NAME, is_ours, label_of, name_of, written_in

FORMAT, VERSION = "hanner-key", 1


class Key:
    """It only grows. Two spellings never share a name, so restoring is exact."""

    def __init__(self) -> None:
        self.originals: dict[str, str] = {}
        self.numbers: set[str] = set()
        """What a table or JSON held as a number: its column or its path, a slash and its name."""
        self._names: dict[str, str] = {}
        self._things, self._spellings = Counter[str](), Counter[str]()

    @property
    def size(self) -> int:
        return len(self.originals) + len(self.numbers)

    def _put(self, name: str, original: str) -> None:
        if not (parts := NAME.fullmatch(name)) or self.originals.get(name, original) != original:
            raise ValueError
        self.originals[name] = original
        self._names.setdefault(original, name)
        self._things[parts["label"]] = max(self._things[parts["label"]], int(parts["count"]))

    def name(self, original: str) -> str | None:
        return self._names.get(original)

    def add(self, original: str, label: str, like: str | None = None) -> str:
        """A new name. `like` names the same thing in another spelling."""
        label = label_of(label)
        thing = like.partition(".")[0] if like else f"{label}_{self._things[label] + 1}"
        name = thing
        while name in self.originals:
            self._spellings[thing] += 1
            name = f"{thing}.{self._spellings[thing] + 1}"
        self._put(name, original)
        return name

    def restored(self, text: str, unknown: dict[str, None]) -> str:
        """Placeholders that the key lacks stay as they are, and are noted in `unknown`."""
        parts, position = [], 0
        for match in written_in(text):
            if (name := name_of(match[0])) in self.originals:
                parts += [text[position : match.start()], self.originals[name]]
                position = match.end()
            elif is_ours(name) or name.rpartition("_")[0] in self._things:
                unknown[f"[{name}]"] = None
        return "".join([*parts, text[position:]])

    def restored_piece(self, piece: Piece, unknown: dict[str, None]) -> str:
        original = self.restored(piece.text, unknown)
        if original == piece.text or not NUMBER.fullmatch(original):
            return original
        place = f"{piece.column or self.restored(piece.heading, {})}/{piece.text[1:-1]}"
        return Number(original) if place in self.numbers else original

    def to_json(self) -> dict[str, Any]:
        head = {"format": FORMAT, "version": VERSION}
        return head | {"placeholders": dict(self.originals), "numbers": sorted(self.numbers)}

    def merge(self, value: Any, source: str) -> None:
        """Take in what `to_json` gave. No message quotes any of it."""
        if not isinstance(value, dict) or value.get("format") != FORMAT:
            raise HannerError(f"{source} is not a key that hanner redact wrote")
        if isinstance(version := value.get("version"), int) and version > VERSION:
            raise HannerError(f"{source} is a key of version {version}; upgrade hanner to use it")
        try:
            for name, original in value["placeholders"].items():
                if not isinstance(original, str):
                    raise TypeError
                self._put(name, original)
            self.numbers.update(map(str, value.get("numbers", ())))
        except (ValueError, TypeError, KeyError, AttributeError):
            raise HannerError(f"{source} is damaged, or was swapped for another key") from None


class KeyFile:
    """Keeps a `Key` in step with a file that other processes may extend too."""

    def __init__(self, path: Path, key: Key) -> None:
        self.path, self._key = path.expanduser().absolute(), key
        self._stamp: tuple[int, ...] | None = None
        self._saved = 0
        if self.path.exists() and not self.path.is_file():
            raise HannerError(f"{path} is not a file, so it cannot be the key")

    def _stamp_now(self) -> tuple[int, ...] | None:
        status = self.path.stat() if self.path.exists() else None
        return status and (status.st_ino, status.st_mtime_ns, status.st_size)

    def read(self) -> None:
        """An empty file, as `mktemp` makes, is an empty key."""
        if (stamp := self._stamp_now()) == self._stamp:
            return
        stored = Key()
        if stamp and (data := self.path.read_bytes()):
            try:
                value = json.loads(data)
            except (ValueError, RecursionError):
                raise HannerError(f"{self.path} is damaged, or is not a key at all") from None
            stored.merge(value, str(self.path))
            self._key.merge(value, str(self.path))
        self._stamp, self._saved = stamp, stored.size

    def _write(self) -> None:
        text = json.dumps(self._key.to_json(), ensure_ascii=False, indent=2) + "\n"
        with private_file(self.path) as draft, draft.open("wb") as stream:
            stream.write(text.encode(errors="backslashreplace"))
            stream.flush()
            os.fsync(stream.fileno())
        self._stamp, self._saved = self._stamp_now(), self._key.size

    @contextmanager
    def extended(self) -> Iterator[None]:
        """Other runs wait while the block adds to the key, which is on disk when it ends."""
        from filelock import FileLock

        real = self.path.resolve()
        real.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(real.with_name(f".{real.name}.lock"), mode=0o600):
            self.read()
            try:
                yield
            finally:  # a name that was handed out is never given to anything else
                if self._key.size > self._saved or not (self._stamp and self._stamp[-1]):
                    self._write()
                elif real.stat().st_mode & 0o077:
                    real.chmod(0o600)


@contextmanager
def private_file(target: Path) -> Iterator[Path]:
    """As `replacing`, for a file that its owner alone may read."""
    with replacing(target) as draft:
        draft.touch(0o600)
        yield draft
        if target.exists():
            target.chmod(0o600)  # `replacing` keeps the old file's mode
