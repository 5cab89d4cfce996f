"""OntoNotes `*.name` files: space-separated words with inline ENAMEX elements."""

import html
import re
from collections import Counter
from pathlib import Path

from hanner.corpus.document import Document
from hanner.corpus.spans import Mention, from_mentions
from hanner.errors import HannerError
from hanner.reading import Line, located

_LABELS = {"PERSON": "PER", "LOC": "LOC", "ORG": "ORG", "GPE": "GPE"}
_MARKUP = re.compile(r"(</?ENAMEX[^<>]*>|</?DOC[^<>]*>)")


def looks_like_enamex(lines: list[Line]) -> bool:
    return any(line.startswith("<DOC") or "<ENAMEX " in line for _, line in lines[:20])


def _attribute(element: str, name: str) -> str:
    match = re.search(rf'\b{name}="([^"]*)"', element)
    return match[1] if match else ""


def _sentence(line: str, repairs: Counter[str]) -> Document:
    text = ""
    opened: list[tuple[int, str]] = []
    mentions = []
    for part in _MARKUP.split(line):
        if part.startswith("<ENAMEX"):
            opened.append((len(text), part))
        elif part.startswith("</ENAMEX"):
            if not opened:
                raise HannerError("</ENAMEX> closes nothing")
            start, element = opened.pop()
            if label := _LABELS.get(_attribute(element, "TYPE")):
                mentions.append(Mention(start, len(text), label))
        elif not _MARKUP.fullmatch(part):
            text += html.unescape("".join(part.split()))
    if opened:
        raise HannerError("<ENAMEX> is never closed")
    return from_mentions(text, mentions, repairs)


def read_enamex(lines: list[Line], path: Path, repairs: Counter[str]) -> list[Document]:
    documents = []
    for number, line in lines:
        with located(path, number):
            documents.append(_sentence(line, repairs))
    return [document for document in documents if document.text]


def split_of(path: Path) -> str:
    """The split of Che et al. (2013), which both papers use."""
    match = re.fullmatch(r"chtb_(\d+)", path.stem)
    if match and (1 <= (number := int(match[1])) <= 325 or 1001 <= number <= 1078):
        return "dev" if number % 2 else "test"
    return "train"
