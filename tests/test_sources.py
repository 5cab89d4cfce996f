import hashlib
import io
import os
import sys
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from hanner.corpus.downloads import Source, fetch
from hanner.errors import HannerError
from tests.support import run

CONTENT = "语料".encode()
SHA256 = hashlib.sha256(CONTENT).hexdigest()
REVISION = "a" * 40


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        """While the folder has a file `fault-N`, use one up and answer with that status."""
        if not (fault := min(Path(self.directory).glob("fault-*"), default=None)):
            return super().do_GET()
        fault.unlink()
        self.send_response(int(fault.name[6:]))
        self.send_header("Content-Length", "99")  # and no body, as when a connection breaks
        return self.end_headers()

    def end_headers(self):
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", SHA256)
        super().end_headers()


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A served folder, and a source at each path of it."""
    monkeypatch.setenv("HANNER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (folder := tmp_path / "site").mkdir()
    monkeypatch.setattr("hanner.corpus.downloads._PAUSES", (0, 0))
    server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()

    def source(path, **fields):
        url = f"http://127.0.0.1:{server.server_port}/{path}"
        return Source(name="toy/file.txt", sha256=SHA256, url=url, **fields)

    yield folder, source
    server.shutdown()
    server.server_close()


def test_a_download_is_cached_and_a_damaged_copy_replaced(site):
    folder, source = site
    (folder / "file").write_bytes(CONTENT)
    fetch(source("file")).write_bytes(b"damaged")
    assert fetch(source("file")).read_bytes() == CONTENT
    (folder / "file").unlink()
    assert fetch(source("file")).read_bytes() == CONTENT


def test_a_member_of_an_archive(site):
    folder, source = site
    with tarfile.open(folder / "all.tar.gz", "w:gz") as archive:
        member = tarfile.TarInfo("release-1/vocab/file")
        member.size = len(CONTENT)
        archive.addfile(member, io.BytesIO(CONTENT))
    assert fetch(source("all.tar.gz", member="*/vocab/file")).read_bytes() == CONTENT


@pytest.mark.parametrize(("path", "cause"), [("absent", "404"), ("corrupt", "sha256")])
def test_a_failed_download_leaves_nothing(site, tmp_path, path, cause):
    folder, source = site
    (folder / "corrupt").write_bytes(CONTENT[:-1])
    with pytest.raises(
        HannerError, match=f"toy/file.txt from http.*{path}.*{cause}.*HANNER_MIRROR"
    ):
        fetch(source(path))
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_the_mirror_comes_first_and_is_checked(site, tmp_path, monkeypatch):
    _, source = site
    copy = tmp_path / "mirror/toy/file.txt"
    copy.parent.mkdir(parents=True)
    copy.write_bytes(CONTENT)
    monkeypatch.setenv("HANNER_MIRROR", str(tmp_path / "mirror"))
    assert fetch(source("absent")) == copy
    copy.write_bytes(b"other")
    with pytest.raises(HannerError, match="is not the pinned"):
        fetch(source("absent"))


def test_a_download_is_tried_again_but_not_for_ever(site):
    folder, source = site
    (folder / "file").write_bytes(CONTENT)
    for status in (200, 429, 500, 502, 503):
        (folder / f"fault-{status}").touch()
    with pytest.raises(HannerError, match="500 Server Error"):
        fetch(source("file"))
    assert fetch(source("file")).read_bytes() == CONTENT


def test_a_file_of_the_hub_comes_from_its_endpoint_and_then_its_cache(site, tmp_path):
    folder, source = site
    (file := folder / f"a/b/resolve/{REVISION}/file").parent.mkdir(parents=True)
    file.write_bytes(CONTENT)
    pinned = Source(name="toy", sha256=SHA256, repository="a/b", revision=REVISION, member="file")
    script = f"from hanner.corpus.downloads import *; print(fetch({pinned!r}))"
    hub = {"HF_ENDPOINT": source("").url[:-1], "HF_HUB_CACHE": str(tmp_path / "hub")}
    for offline in "01":
        done = run(sys.executable, "-c", script, env=os.environ | hub | {"HF_HUB_OFFLINE": offline})
        assert done.stdout.strip() == str(tmp_path / f"hub/models--a--b/snapshots/{REVISION}/file")
