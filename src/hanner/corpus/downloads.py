"""Find a pinned file in an installed package, a mirror, the cache or at its URL."""

import hashlib
import logging
import os
import shutil
import tarfile
import time
import tomllib
from dataclasses import dataclass
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path

import pooch
import requests
from rich.console import Console
from rich.progress import DownloadColumn, Progress

from hanner.errors import HannerError, missing_extra, needs
from hanner.files.writing import replacing

logger = logging.getLogger(__name__)

_HUB = "https://huggingface.co"
_PAUSES = (1.0, 4.0, 15.0)
"""Seconds before each further try of a download."""


@dataclass(frozen=True, kw_only=True)
class Source:
    name: str
    sha256: str
    url: str = ""
    package: str = ""
    member: str = ""
    repository: str = ""
    revision: str = ""
    """With `repository`, a commit on the Hugging Face hub, in which the file is `member`."""

    @property
    def address(self) -> str:
        if not self.repository:
            return self.url
        hub = (os.environ.get("HF_ENDPOINT") or _HUB).rstrip("/")
        return f"{hub}/{self.repository}/resolve/{self.revision}/{self.member}"


SOURCES = {
    name: Source(name=name, **fields)
    for name, fields in tomllib.loads(
        Path(__file__).with_name("downloads.toml").read_text()
    ).items()
}


def pinned_revision(repository: str) -> str:
    return next((s.revision for s in SOURCES.values() if s.repository == repository), "main")


def cache_folder() -> Path:
    return Path(os.environ.get("HANNER_CACHE") or pooch.os_cache("hanner")).absolute()


def sources_under(folder: str) -> list[Source]:
    return [source for name, source in SOURCES.items() if name.startswith(folder + "/")]


def _is_intact(path: Path, source: Source) -> bool:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == source.sha256


def _local(source: Source) -> Path | None:
    places = []
    spec = find_spec(source.package) if source.package else None
    if spec and spec.origin:
        places.append(Path(spec.origin).parent / source.member)
    if mirror := os.environ.get("HANNER_MIRROR"):
        if not Path(mirror).is_dir():
            raise HannerError(f"HANNER_MIRROR is {mirror!r}, which is not a folder")
        places.append(Path(mirror, source.name))
    present = [path for path in places if path.is_file()]
    for path in present:
        if _is_intact(path, source):
            return path
    if present:
        raise HannerError(
            f"{present[0]} is not the pinned {source.name} (sha256 {source.sha256}); replace it "
            f"from {source.address or 'the pinned ' + source.package}, "
            "or mend the HANNER_MIRROR folder"
        )
    return None


def _extract(archive: Path, pattern: str, target: Path) -> None:
    with tarfile.open(archive) as tar, target.open("wb") as out:
        for member in tar:
            if fnmatch(member.name, pattern) and (stream := tar.extractfile(member)):
                shutil.copyfileobj(stream, out)
                return


def _receive(url: str, target: Path) -> None:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), DownloadColumn())
    with (
        requests.get(url, stream=True, timeout=60) as response,
        target.open("wb") as out,
        Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar,
    ):
        response.raise_for_status()
        task = bar.add_task("", total=int(response.headers.get("content-length", 0)) or None)
        for block in response.iter_content(1 << 16):
            bar.advance(task, out.write(block))


def _receive_patiently(url: str, target: Path) -> None:
    for pause in _PAUSES:
        try:
            return _receive(url, target)
        except requests.RequestException as error:
            status = 500 if error.response is None else error.response.status_code
            if status < 500 and status not in (408, 429):
                raise
            logger.info("trying again in %.0f s, after %s", pause, type(error).__name__)
            time.sleep(pause)
    return _receive(url, target)


def _download(source: Source, target: Path) -> None:
    logger.info("downloading %s", source.url)
    # Files that share an archive are taken from one download of it.
    siblings = [s for s in SOURCES.values() if s.url == source.url and s != source]
    with replacing(target) as draft:
        download = draft.with_name("download") if source.member else draft
        _receive_patiently(source.url, download)
        if source.member:
            _extract(download, source.member, draft)
        if not _is_intact(draft, source):
            raise ValueError("its sha256 is not the pinned one")
        for sibling in siblings:
            with replacing(_cached(sibling)) as other:
                _extract(download, sibling.member, other)


def _from_hub(source: Source) -> Path:
    """Through the hub's own client, which has its cache, endpoint, retries and progress."""
    with needs("full"):
        from huggingface_hub import hf_hub_download
    try:
        path = Path(hf_hub_download(source.repository, source.member, revision=source.revision))
    except Exception as error:  # its HTTP library's errors have no other common base
        raise OSError(str(error).strip().partition("\n")[0]) from error
    if not _is_intact(path, source):
        raise ValueError(f"the sha256 of {path} is not the pinned one")
    return path


def _cached(source: Source) -> Path:
    return cache_folder() / "downloads" / source.name


def fetch(source: Source) -> Path:
    """The path of a checked copy of the file."""
    if path := _local(source):
        return path
    if source.package:
        raise missing_extra(source.package, "train")
    cached = _cached(source)
    if not (cached.is_file() and _is_intact(cached, source)):
        try:
            if source.repository:
                return _from_hub(source)
            _download(source, cached)
        except (OSError, ValueError, EOFError, tarfile.TarError) as error:
            raise HannerError(
                f"could not download {source.name} from {source.address} ({error}); to use a "
                f"mirror, save it as {source.name} in a folder and set HANNER_MIRROR to that folder"
            ) from error
    return cached
