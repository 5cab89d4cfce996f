"""The unlabelled texts of each source, as it is published."""

import json
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from hanner.corpus.datasets import cmeee_dev_lines
from hanner.corpus.downloads import SOURCES, fetch, sources_under


def lines_of(path: Path) -> list[str]:
    return path.read_text("utf-8-sig").splitlines()


def _paragraphs(squad: bytes) -> list[str]:
    return [p["context"] for article in json.loads(squad)["data"] for p in article["paragraphs"]]


def _zipped_paragraphs(path: Path) -> list[str]:
    with zipfile.ZipFile(path) as archive:
        return [text for name in archive.namelist() for text in _paragraphs(archive.read(name))]


def _rulings(path: Path) -> list[str]:
    questions = (item["question"] for item in json.loads(path.read_bytes()))
    return [text.removeprefix("段落:").removeprefix("事实:") for text in questions]


_READERS: dict[str, Callable[[Path], list[str]]] = {
    "crud-news": lambda path: [line.split("正文：", 1)[-1] for line in lines_of(path)],
    "cmrc2018": _zipped_paragraphs,
    "drcd": lambda path: _paragraphs(path.read_bytes()),
    "cpp-wiki": lambda path: [line.replace("▁", "") for line in lines_of(path)],
    "weibo-text": lambda path: [post["content"] for post in json.loads(path.read_bytes())],
    "fewclue": lambda path: [json.loads(r)["sentence"] for r in path.read_bytes().splitlines()],
    "lawbench": _rulings,
    "cmeee": lambda path: [line.split("|||")[0] for line in lines_of(path)],
}
UNLABELLED = list(_READERS)
_HELD_OUT = "cmeee/val_data.txt"


def texts_in(file: str) -> list[str]:
    """The texts of one pinned download. The project's labels are placed by their order here."""
    return _READERS[file.partition("/")[0]](fetch(SOURCES[file]))


def texts_of(name: str) -> Iterator[str]:
    for source in sources_under(name):
        if source.name != _HELD_OUT:
            yield from texts_in(source.name)


def held_out_texts() -> list[str]:
    """The dev and test text of the sources that no stage scores on."""
    train, test = (texts_in(source.name) for source in sources_under("cmeee"))
    finance = (lines_of(fetch(SOURCES[f"fewfc/test_{part}.json"])) for part in ("base", "trans"))
    test += [json.loads(line)["content"] for lines in finance for line in lines]
    return [*test, *(train[number - 1] for number in sorted(cmeee_dev_lines()))]
