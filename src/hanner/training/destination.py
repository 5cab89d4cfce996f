"""Put a new model where an old one may be, and lose no file but the old model's own."""

import logging
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hanner.errors import HannerError
from hanner.runtime.manifest import MANIFEST, Manifest

logger = logging.getLogger(__name__)


def _entries(folder: Path) -> Iterator[Path]:
    """Files and links, with a hidden or empty folder as one entry."""
    for path in sorted(folder.iterdir()):
        if path.is_dir() and not (path.is_symlink() or path.name[0] == ".") and any(path.iterdir()):
            yield from _entries(path)
        else:
            yield path


def _stamp(path: Path) -> tuple[int, int, int]:
    status = path.lstat()
    return status.st_ino, status.st_size, status.st_mtime_ns


class Destination:
    """Made before the work starts, so that it knows which files were the old model's then."""

    def __init__(self, out: Path) -> None:
        self._out, self._path = out, out.resolve()
        parent = next(folder for folder in self._path.parents or [out] if folder.exists())
        if not (parent.is_dir() and os.access(parent, os.W_OK)):
            raise HannerError(f"cannot write {out}: {parent} is not a folder that you may write in")
        present = list(_entries(self._path)) if self._path.is_dir() else []
        visible = [path for path in present if path.name[0] != "." and not path.is_dir()]
        is_model = (self._path / MANIFEST).is_file()
        if not is_model and (visible or (self._path.exists() and not self._path.is_dir())):
            raise HannerError(f"{out} exists and is not a model; choose another output folder")
        ours = {MANIFEST, *Manifest.read(self._path).checksums} if is_model else set()
        self._old = {path.relative_to(self._path): _stamp(path) for path in visible}
        for name in self._old:
            if name.as_posix() not in ours:
                raise HannerError(
                    f"{out / name} is not part of the model that would be replaced; move it"
                )

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """A path to make the model at, which takes the old one's place if the block succeeds."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".hanner-", dir=self._path.parent) as scratch:
            yield (draft := Path(scratch, "new"))
            if not os.path.lexists(self._path):
                draft.rename(self._path)
                return
            # Nothing deletes this folder whole, so an interruption leaves the user's files in it.
            aside = Path(tempfile.mkdtemp(prefix=f"{self._path.name}.old-", dir=self._path.parent))
            if self._path.is_dir():
                shutil.copymode(self._path, draft)
                aside.rmdir()  # Windows renames no folder onto another
                self._path.rename(aside)
            else:
                self._path.rename(aside / self._path.name)
            draft.rename(self._path)
        self._take_back(aside)

    def _take_back(self, aside: Path) -> None:
        names = [path.relative_to(aside) for path in _entries(aside)]
        others = [name for name in names if self._old.get(name) != _stamp(aside / name)]
        if any(os.path.lexists(self._path / name) for name in others):
            logger.warning("%s changed meanwhile; what was in it is now in %s", self._out, aside)
            return
        for name in others:
            (self._path / name).parent.mkdir(parents=True, exist_ok=True)
            (aside / name).rename(self._path / name)
        shutil.rmtree(aside)
