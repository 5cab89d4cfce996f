import hashlib
import io
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from hanner.errors import HannerError
from hanner.sources.fetch import Source, fetch

CONTENT = "语料".encode()
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A served folder, and a source at each path of it."""
    monkeypatch.setenv("HANNER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (folder := tmp_path / "site").mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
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
