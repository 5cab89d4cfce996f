"""Long computations in parts, of which a stopped run keeps those that it finished."""

import inspect
import logging
import zlib
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from hanner.errors import HannerError
from hanner.files.writing import replacing
from hanner.runtime.machine import usable_cores

logger = logging.getLogger("hanner.pipeline")

Shards = dict[Path, list[str]]


def code_of(*writers: Any) -> list[Path]:
    """The source files of these functions, classes and packages, to put in a recipe."""
    files = [Path(inspect.getfile(inspect.unwrap(writer))) for writer in writers]
    each = (sorted(f.parent.rglob("*.py")) if f.name == "__init__.py" else [f] for f in files)
    return [file for found in each for file in found]


def _checksum(texts: Sequence[str]) -> str:
    return f"{zlib.crc32(ascii([*texts]).encode()):08x}"


def sharded(texts: Sequence[str], size: int, folder: Path, recipe: Iterable[Path]) -> Shards:
    """Each shard's texts. Its name tells them and the `recipe` files, so no stale one is taken."""
    checksum = 0
    for path in (*recipe, Path(__file__)):
        checksum = zlib.crc32(path.read_bytes(), checksum)
    parts = (list(texts[i : i + size]) for i in range(0, len(texts), size))
    return {
        folder / f"{index:04}-{checksum:08x}-{_checksum(part)}.npy": part
        for index, part in enumerate(parts)
    }


def complete(shards: Shards, compute: Callable[[list[str]], np.ndarray]) -> None:
    """Write the shards that are missing, one on each core, and remove any others."""
    for stale in set(next(iter(shards)).parent.glob("*.npy")) - shards.keys():
        stale.unlink()

    def write(path: Path) -> None:
        rows = compute(shards[path]).astype(np.float16)
        with replacing(path) as draft, draft.open("wb") as stream:
            np.save(stream, rows)
        logger.info("wrote %s, of %d shards", path, len(shards))

    with ThreadPoolExecutor(usable_cores()) as pool:
        list(pool.map(write, [path for path in shards if not path.exists()]))


def rows_by_text(folder: Path, texts: Sequence[str], size: int) -> dict[str, np.ndarray]:
    """Of shards that have a row for each character. The rows stay on disk until they are read."""
    found: dict[str, np.ndarray] = {}
    for index, start in enumerate(range(0, len(texts), size)):
        part = texts[start : start + size]
        if not (path := next(folder.glob(f"{index:04}-*-{_checksum(part)}.npy"), None)):
            raise HannerError(f"{folder} lacks shard {index} of this text; finish its stage")
        ends, rows = np.cumsum([*map(len, part)]), np.asarray(np.load(path, mmap_mode="r"))
        found |= zip(part, np.split(rows, ends[:-1]), strict=True)
    return found
