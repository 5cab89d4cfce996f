"""Write files and folders so that a failure leaves the old ones as they were."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from hanner.errors import HannerError


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to make a file or folder at, which becomes `target` if the block succeeds."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".hanner-", dir=target.parent) as scratch:
        draft, old = Path(scratch, "new"), Path(scratch, "old")
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        try:
            if draft.is_dir() and target.is_dir():
                target.rename(old)
            draft.replace(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)


@contextmanager
def text_file(target: Path) -> Iterator[TextIO]:
    if target.resolve().is_dir():
        raise HannerError(f"{target} is a folder; name a file to write")
    if target.exists() and not target.is_file():  # a device or a pipe must not be replaced
        with _open(target) as stream:
            yield stream
    else:
        with replacing(target) as draft, _open(draft) as stream:
            yield stream


def _open(path: Path) -> TextIO:
    # A lone surrogate becomes its \u escape, which is also how JSON spells it.
    return path.open("w", encoding="utf-8", errors="backslashreplace", newline="")


def write_json(target: Path, value: object) -> None:
    with text_file(target) as stream:
        stream.write(json.dumps(value, ensure_ascii=False, indent=2) + "\n")
