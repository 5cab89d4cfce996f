"""Measure what redaction leaves visible, and what it hides needlessly."""

import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from hanner.corpus.bundles import copy_files
from hanner.corpus.datasets import read_public
from hanner.document import Document
from hanner.errors import unknown
from hanner.tagging.redaction.finder import THRESHOLD
from hanner.tagging.redaction.redactor import Redactor
from hanner.tagging.tagger import Tagger
from pipeline.ledger import put_row, read_rows
from pipeline.pages import fill, markdown
from pipeline.paths import METRICS

TABLE, PAGE = METRICS / "redaction.csv", Path("docs/redaction.md")
_CORPORA = {"msra": "MSRA (news)", "cmner": "CMNER (Weibo)", "address": "Addresses"}
_PARTS = ("dev", "test")
_ROOMS = ("roomno", "cellno")
_NO_ADDRESS = ("redundant", "assist")
_HEADINGS = {
    "people": "People left",
    "rooms": "Room and unit numbers left",
    "address": "Address characters left",
    "other": "Other characters hidden",
}


def shares(documents: Sequence[Document], masked: Sequence[str]) -> dict[str, float]:
    """A person or a room counts as left if even one of its letters, digits or characters is."""
    wrong, total = Counter[str](), Counter[str]()
    for (text, spans), result in zip(((d.text, d.spans) for d in documents), masked, strict=True):
        others = set(range(len(text)))
        for start, end, label in spans:
            shown = [result[place] != "*" for place in range(start, end) if text[place].isalnum()]
            counted = {
                "people": [any(shown)] if label == "PER" else [],
                "rooms": [any(shown)] if label in _ROOMS else [],
                "address": shown if label not in ("PER", "ORG", "MISC", *_NO_ADDRESS) else [],
            }
            for name, faults in counted.items():
                wrong[name] += sum(faults)
                total[name] += len(faults)
            if label != "MISC":
                others.difference_update(range(start, end))
        wrong["other"] += sum(result[place] != text[place] for place in others)
        total["other"] += len(others)
    # The address corpus has next to no other text.
    return {name: round(wrong[name] / n, 4) for name, n in total.items() if n > len(documents) / 20}


def _documents(corpus: str, part: str) -> list[Document]:
    with TemporaryDirectory() as scratch:
        copy_files(corpus, Path(scratch))
        return getattr(read_public(corpus, Path(scratch)), part)


def _fill_page() -> None:
    rows = [
        [
            _CORPORA[row["corpus"]],
            row["input"],
            *(f"{float(row[name]):.1%}" if row[name] else "" for name in _HEADINGS),
        ]
        for row in read_rows(TABLE)
        if row["part"] == "test" and float(row["threshold"]) == THRESHOLD
    ]
    fill(PAGE, "pipeline redaction", markdown(["Corpus", "Input", *_HEADINGS.values()], rows))


def redaction(
    part: Annotated[str, typer.Option(help="dev, to choose a threshold, or test.")] = "test",
    threshold: Annotated[list[float] | None, typer.Option(help="Repeatable.")] = None,
) -> None:
    """Redact three corpora with the ready model, each text alone and then all as one input."""
    if part not in _PARTS:
        raise unknown("part", part, _PARTS)
    tagger = Tagger()
    for corpus in _CORPORA:
        documents = _documents(corpus, part)
        texts = [document.text for document in documents]
        for least in threshold or [THRESHOLD]:
            alone = [Redactor(tagger, mask=True, threshold=least).redact(text) for text in texts]
            started = time.process_time()
            together = Redactor(tagger, mask=True, threshold=least).redact_many(texts)
            redacted = time.process_time()
            sum(map(len, tagger.tag_many(texts)))
            speed = (time.process_time() - redacted) / (redacted - started)
            typer.echo(f"{corpus}: redacting has {speed:.2f} of tagging's speed", err=True)
            for way, masked in (("each text alone", alone), ("the whole part", together)):
                key = {"part": part, "corpus": corpus, "input": way, "threshold": least}
                put_row(TABLE, key, dict.fromkeys(_HEADINGS, "") | shares(documents, masked))
    _fill_page()
