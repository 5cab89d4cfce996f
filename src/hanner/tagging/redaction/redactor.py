"""Redacting takes two passes: find all that is personal, and then replace it everywhere."""

import logging
import os
import re
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from hanner.errors import HannerError
from hanner.files.rewriting import Piece, passages
from hanner.runtime.shipped import GENERAL
from hanner.tagging.dictionary import DictionaryLike
from hanner.tagging.redaction.columns import Columns
from hanner.tagging.redaction.finder import THRESHOLD, Finder
from hanner.tagging.redaction.findings import Finding, Findings, is_inside, touching, united
from hanner.tagging.redaction.key import Key, KeyFile
from hanner.tagging.redaction.known import Known
from hanner.tagging.redaction.placeholders import LITERAL, label_of, written_in
from hanner.tagging.redaction.views import plain
from hanner.tagging.ruling import ALL
from hanner.tagging.tagger import READ_AHEAD, Tagger
from hanner.tagging.terms import FORBIDDEN

logger = logging.getLogger(__name__)

_LINE = re.compile(r"\S(?:[^\r\n\t]*\S)?")
_PIECE_COST = 16
_UNKNOWN_SHOWN = 10


class Redacted(NamedTuple):
    """A piece's new text, and the spans of its old one that were hidden or nearly were."""

    text: str
    hidden: list[Finding]
    doubts: list[Finding]


def warn_of(strangers: Iterable[str]) -> None:
    if names := list(strangers):
        shown = ", ".join(names[:_UNKNOWN_SHOWN]) + "…" * (len(names) > _UNKNOWN_SHOWN)
        logger.warning("placeholders that the key does not know were left as they are: %s", shown)


class Redactor:
    """Hides personal data in texts, and puts it back into a reply. Threads may share one.

    It remembers what it has hidden. `key` is a file that keeps this between runs, or what an
    earlier redactor's `key` gave. `labels` are those to hide, and `dictionary` is as for `Tagger`.
    With `mask`, it writes asterisks. What is at least as likely as `threshold` is hidden.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | Tagger = GENERAL,
        *,
        key: str | os.PathLike[str] | Mapping[str, Any] | None = None,
        labels: Iterable[str] | None = None,
        dictionary: DictionaryLike | None = None,
        mask: bool = False,
        threshold: float = THRESHOLD,
    ) -> None:
        if not 0 < threshold <= 1:
            raise HannerError(f"the threshold must be above 0 and at most 1, not {threshold}")
        if mask and key is not None:
            raise HannerError("asterisks cannot be restored, so mask takes no key")
        if not isinstance(model, Tagger):
            model = Tagger(model, dictionary=dictionary, rules=ALL)
        elif dictionary is not None:
            raise HannerError("give the dictionary to the tagger, or give the model by its path")
        self._finder, self._mask = Finder(model, labels, threshold), mask
        self._labels, self._known = self._finder.labels, Known(self._finder.fold)
        self._key, self._lock = Key(), threading.RLock()
        self._things: dict[tuple[str, str], str] = {}
        self._recalled = 0
        self._file = KeyFile(Path(key), self._key) if isinstance(key, str | os.PathLike) else None
        if self._file:
            self._file.read()
        elif key is not None:
            self._key.merge(dict(key) if isinstance(key, Mapping) else key, "the key")

    @property
    def key(self) -> dict[str, Any]:
        """What the key's file would hold. It is as secret as the texts."""
        with self._lock:
            return self._key.to_json()

    def redact(self, text: str) -> str:
        """The text with its personal data hidden."""
        return self.redact_many([text])[0]

    def redact_many(self, texts: Iterable[str]) -> list[str]:
        """Redacts several texts. What is hidden in one of them is hidden in them all."""
        if isinstance(texts, str):
            raise TypeError("redact_many takes an iterable of texts; for one text, call redact")
        parts = [[*map(Piece, passages([_checked(text)]))] for text in texts]
        found = iter(list(self.surveyed(piece for pieces in parts for piece in pieces)))
        with self.replacing():
            return ["".join(self.replaced(*next(found)).text for _ in pieces) for pieces in parts]

    def restore(self, text: str) -> str:
        """Puts the originals back. It warns of an unknown placeholder, and leaves it."""
        strangers: dict[str, None] = {}
        with self._lock:
            if self._file:
                self._file.read()
            restored = self._key.restored(_checked(text), strangers)
        warn_of(strangers)
        return restored

    def surveyed(self, pieces: Iterable[Piece]) -> Iterator[tuple[Piece, Findings]]:
        """The first pass, over the pieces of one file. Offsets are those of each `plain` view."""
        columns = Columns(self._finder.fold)
        for batch in _batches(pieces):
            texts = [plain(piece.text).text for piece in batch]
            distinct = list(dict.fromkeys(texts))
            results = dict(zip(distinct, self._finder.find(distinct), strict=True))
            for piece, text in zip(batch, texts, strict=True):
                columns.count(piece, results[text].hidden)
            for piece, text in zip(batch, texts, strict=True):
                found = results[text]
                if found.hidden and columns.is_label(piece):
                    found = found._replace(hidden=[f for f in found.hidden if f.score == 1])
                for cell in columns.findings(Piece(text, *piece[1:])):
                    if cell.label in self._labels and not _is_spared(found, cell):
                        found = found._replace(hidden=[*found.hidden, cell])
                if found.hidden:
                    with self._lock:
                        for start, end, label, _ in found.hidden:
                            self._known.add(text[start:end], label)
                    found = Findings(united(found.hidden), found.kept, found.doubts)
                yield piece, found

    @contextmanager
    def replacing(self) -> Iterator[None]:
        """Surrounds the second pass. Show no result before it ends and saves the key."""
        with self._lock, self._file.extended() if self._file else nullcontext():
            self._recall()
            yield
            self._recalled = len(self._key.originals)

    def _recall(self) -> None:
        """What earlier runs hid with this key is hidden again."""
        if self._recalled == len(self._key.originals):
            return
        labels = {label_of(label): label for label in self._labels}
        entries = [
            (name, original, labels[kind])
            for name, original in islice(self._key.originals.items(), self._recalled, None)
            if (kind := name.rpartition("_")[0]) in labels
        ]
        for _, original, label in entries:
            self._known.add(plain(original).text, label)
        for name, original, label in entries:
            self._things.setdefault((label, self._known.thing(plain(original).text, label)), name)

    def _everywhere(self, text: str, found: Findings) -> list[Finding]:
        if found.hidden and found.hidden[0][:2] == (0, len(text)):  # as a cell often is
            return found.hidden
        again = [
            f
            for f in self._known.find(text)
            if not (is_inside(found.hidden, f) or is_inside(found.kept, f))
        ]
        if not again:
            return found.hidden
        return self._finder.with_tails(text, united(found.hidden + again), found.kept)

    def masked(self, message: str) -> str:
        """With asterisks for the names that are known so far."""
        with self._lock:
            for start, end, *_ in list(self._known.find(message)):
                message = message[:start] + "*" * (end - start) + message[end:]
        return message

    def replaced(self, piece: Piece, found: Findings) -> Redacted:
        text, view = piece.text, plain(piece.text)
        if not (findings := self._everywhere(view.text, found)) and not found.doubts:
            return Redacted(self._shown(text), [], [])
        parts, hidden, position = [], [], 0
        for finding in findings:
            start, end = view.given(finding.start, finding.end)
            if piece.is_number:
                start, end = 0, len(text)
            meant = view.text[finding.start : finding.end]
            # Each line or cell has its own placeholder, so that the text keeps its layout.
            for line in _LINE.finditer(text, max(start, position), end):
                parts.append(self._shown(text[position : line.start()]))
                parts.append(self._stand_in(line[0], meant, finding.label, piece))
                hidden.append(Finding(*line.span(), finding.label, finding.score))
                position = line.end()
        parts.append(self._shown(text[position:]))
        doubts = [Finding(*view.given(*f[:2]), *f[2:]) for f in united(found.doubts)]
        return Redacted("".join(parts), hidden, [f for f in doubts if not touching(hidden, *f[:2])])

    def _stand_in(self, original: str, meant: str, label: str, piece: Piece | None = None) -> str:
        if self._mask:
            return "*" * len(original)
        if not (name := self._key.name(original)):
            thing = label, meant if label == LITERAL else self._known.thing(meant, label)
            name = self._key.add(original, label, self._things.get(thing))
            self._things.setdefault(thing, name)
        if piece and piece.is_number:
            self._key.numbers.add(f"{piece.column or piece.heading}/{name}")
        return f"[{name}]"

    def _shown(self, text: str) -> str:
        """What restoring would take for a placeholder gets one, which restores to itself."""
        parts, position = [], 0
        for match in () if self._mask else written_in(text):
            parts += [text[position : match.start()], self._stand_in(match[0], match[0], LITERAL)]
            position = match.end()
        return "".join([*parts, text[position:]]) if parts else text


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"a text must be a str, not {type(text).__name__}")
    return text


def _is_spared(found: Findings, cell: Finding) -> bool:
    return is_inside([span for span in found.kept if span.label == FORBIDDEN], cell)


def _batches(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    batch, size = list[Piece](), 0
    for piece in pieces:
        batch.append(piece)
        if (size := size + len(piece.text) + _PIECE_COST) >= READ_AHEAD // 2:
            yield batch
            batch, size = [], 0
    yield batch
