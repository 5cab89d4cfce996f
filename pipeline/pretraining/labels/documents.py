"""The project's own model-labelled texts, rebuilt from offsets into the pinned downloads.

docs/research/labels.md has their convention, and the format of the files beside this one.
"""

import hashlib
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from hanner.document import Document, Span
from hanner.errors import HannerError
from pipeline.pretraining.sources import texts_in

LABELS = ["EVENT", "LAW", "LOC", "ORG", "PER", "PRODUCT", "TITLE", "WORK"]
HELD_OUT = ("dev", "test")
_FOLDER = Path(__file__).parent
_CHECKSUM_DIGITS = 16


def records(part: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (_FOLDER / f"{part}.jsonl").read_bytes().splitlines()]


def _sourced(part: str) -> Iterator[tuple[dict[str, Any], str]]:
    """Each record, and the whole text that it is a part of."""
    listed = records(part)
    files = {file: texts_in(file) for file in {record["file"] for record in listed}}
    return ((record, files[record["file"]][record["index"]]) for record in listed)


def _document(record: dict[str, Any], source: str) -> Document:
    text = source[record["start"] : record["end"]]
    if hashlib.sha256(text.encode()).hexdigest()[:_CHECKSUM_DIGITS] != record["sha256"]:
        raise HannerError(
            f"text {record['index']} of {record['file']} is not the one that was labelled; "
            "undo the change to that file's reader in pipeline/pretraining/sources.py"
        )
    fields = {name: value for name, value in record.items() if name != "spans"}
    return Document(text, tuple(Span(*span) for span in record["spans"]), fields)


def read_labelled(part: str) -> list[Document]:
    """The documents of train, dev or test. Their `fields` are the rest of each record."""
    return [_document(record, source) for record, source in _sourced(part)]


def full_names(document: Document) -> dict[tuple[int, int], str]:
    """The full name of each short form of a person or an organisation, by the form's offsets."""
    links = (document.fields or {}).get("links", [])
    return {(start, end): document.text[first:last] for start, end, first, last in links}


@cache
def held_out_documents() -> list[str]:
    """The whole text around every dev and test record."""
    return [source for part in HELD_OUT for _, source in _sourced(part)]
