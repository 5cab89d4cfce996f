"""From texts of any length to scored entities."""

import logging
import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from hanner.corpus.document import Entity
from hanner.corpus.pieces import Piece, pieces
from hanner.errors import HannerError, unknown
from hanner.features.featuriser import batches
from hanner.folder.shipped import GENERAL, locate
from hanner.tagging.constraints import decode_constrained, within
from hanner.tagging.dictionary import Constraints, DictionaryLike, Matcher, as_dictionary
from hanner.tagging.engine import Engine
from hanner.tagging.gaps import Closed, closed, trimmed
from hanner.tagging.merging import merged
from hanner.tagging.quantities import quantities
from hanner.tagging.terms import FORBIDDEN

logger = logging.getLogger(__name__)

BATCH_CHARACTERS = 2048
READ_AHEAD = 32_768
"""Characters gathered before tagging, so that sentences of like length share a batch."""

_UNCONSTRAINED = Constraints([], [])


@dataclass(slots=True)
class _Text:
    given: str
    read: Closed
    constraints: Constraints
    entities: list[Entity] = field(default_factory=list)
    ruled: list[Entity] = field(default_factory=list)


class _Job(NamedTuple):
    owner: _Text
    piece: Piece

    def entity(self, start: int, end: int, label: str, score: float) -> list[Entity]:
        """From offsets in the piece. It is left to the neighbouring window that owns it."""
        start, end = start + self.piece.start, end + self.piece.start
        if not self.piece.own_start <= start < self.piece.own_end:
            return []
        return [Entity(start, end, label, self.owner.read.text[start:end], score)]


class Tagger:
    """Tags text with a trained model. Threads may share one, and it pickles as its folder's path.

    `dictionary` is a file or a mapping from terms to labels, where `O` or None forbids a term.
    Entities that score below `min_score` are left out. `threads` run batches side by side.
    `labels` keeps only those labels. `join_lines` reads hard-wrapped text across its line breaks.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | Engine = GENERAL,
        *,
        dictionary: DictionaryLike | None = None,
        min_score: float = 0.0,
        threads: int = 1,
        labels: Iterable[str] | None = None,
        join_lines: bool = False,
    ) -> None:
        if not 0 <= min_score <= 1:
            raise HannerError(f"min_score must be between 0 and 1, not {min_score}")
        if threads < 1:
            raise HannerError(f"threads must be at least 1, not {threads}")
        self._model = model if isinstance(model, Engine) else locate(model).absolute()
        self._engine = model if isinstance(model, Engine) else Engine.open(locate(model))
        self._join_lines = join_lines
        self._min_score, self._threads = min_score, threads
        self._dictionary = None if dictionary is None else as_dictionary(dictionary)
        self._matcher = None
        self._wanted: list[str] | None = None
        self._wanted = None if labels is None else self._checked(labels)
        if self._dictionary:
            if swapped := self._dictionary.terms.keys() & set(self.labels):
                logger.warning(
                    "the dictionary has the label %s as a term; terms go first", min(swapped)
                )
            self._matcher = Matcher(self._dictionary, self._engine.featuriser.characters.folding)

    def _checked(self, labels: Iterable[str]) -> list[str]:
        wanted = [labels] if isinstance(labels, str) else list(labels)
        known = self.known_labels
        for label in wanted:
            if label not in known:
                raise unknown("label", label, known)
        return wanted

    def _is_wanted(self, label: str) -> bool:
        return self._wanted is None or label in self._wanted

    def __reduce__(self) -> tuple[Any, ...]:
        reopen = partial(
            type(self),
            dictionary=self._dictionary,
            min_score=self._min_score,
            threads=self._threads,
            labels=self._wanted,
            join_lines=self._join_lines,
        )
        return reopen, (self._model,)

    @property
    def engine(self) -> Engine:
        return self._engine

    @property
    def known_labels(self) -> list[str]:
        """With the dictionary's."""
        listed = self._dictionary.terms.values() if self._dictionary else ()
        known = dict.fromkeys([*self._engine.labels, *self._engine.rules, *listed])
        return [label for label in known if label != FORBIDDEN and self._is_wanted(label)]

    @property
    def labels(self) -> list[str]:
        return list(filter(self._is_wanted, [*self._engine.labels, *self._engine.rules]))

    def tag(self, text: str) -> list[Entity]:
        """The entities of a text, in order. Each one's `text` is `text[start:end]`."""
        return next(self.tag_many([text]))

    def tag_many(self, texts: Iterable[str]) -> Iterator[list[Entity]]:
        """The entities of each text, lazily and in order."""
        if isinstance(texts, str):
            raise TypeError("tag_many takes an iterable of texts; for one text, call tag")
        return self._stream(texts)

    def _stream(self, texts: Iterable[str]) -> Iterator[list[Entity]]:
        waiting: deque[_Text] = deque()
        jobs: list[_Job] = []
        size = 0
        for given in texts:
            if not isinstance(given, str):
                raise TypeError(f"a text must be a str, not {type(given).__name__}")
            read = closed(given, lines=self._join_lines, spaces=self._engine.closes_spaces)
            text = read.text
            owner = _Text(
                given, read, self._matcher.find(text) if self._matcher else _UNCONSTRAINED
            )
            for piece in pieces(text, owner.constraints.forced):
                if not text[piece.start : piece.end].isspace():
                    jobs.append(_Job(owner, piece))
                    size += piece.end - piece.start
                if size >= 2 * READ_AHEAD:
                    self._run(jobs)
                    size = 0
                    while waiting:
                        yield self._finish(waiting.popleft())
            waiting.append(owner)
            if size + 16 * len(waiting) >= READ_AHEAD:
                self._run(jobs)
                size = 0
                while waiting:
                    yield self._finish(waiting.popleft())
        self._run(jobs)
        yield from map(self._finish, waiting)

    def _run(self, jobs: list[_Job]) -> None:
        """Tag the jobs and empty the list."""
        lengths = [piece.end - piece.start for _, piece in jobs]
        order = np.argsort(lengths, kind="stable")
        groups = [
            [jobs[index] for index in batch.tolist()]
            for batch in batches(order, lengths, BATCH_CHARACTERS, self._engine.batch_pairs)
        ]
        jobs.clear()
        if self._threads > 1 and len(groups) > 1:
            with ThreadPoolExecutor(self._threads) as pool:
                list(pool.map(self._tag_batch, groups))
        else:
            for group in groups:
                self._tag_batch(group)

    def _tag_batch(self, jobs: list[_Job]) -> None:
        engine = self._engine
        texts = [owner.read.text[piece.start : piece.end] for owner, piece in jobs]
        inputs = engine.featuriser(texts)
        emissions = engine.emissions(inputs)
        if self._matcher:
            constraints = [within(owner.constraints, p.start, p.end) for owner, p in jobs]
            found = decode_constrained(engine, emissions, inputs["lengths"], constraints)
        else:
            found = engine.decoder(emissions, inputs["lengths"])
        columns = (column.tolist() for column in found._replace(scores=found.scores.round(4)))
        for row, start, end, label, score in zip(*columns, strict=True):
            jobs[row].owner.entities.extend(
                jobs[row].entity(start, end, engine.labels[label], score)
            )
        if engine.rules:
            folded = engine.featuriser.characters.folding.texts(texts, digits=False)
            for job, text in zip(jobs, folded, strict=True):
                for span in quantities(text):
                    if span.label in engine.rules:
                        job.owner.ruled.extend(job.entity(*span, 1.0))

    def _finish(self, owner: _Text) -> list[Entity]:
        found = merged(owner.read.text, owner.constraints, owner.entities, owner.ruled)
        return [
            owner.read.restored(entity, owner.given)
            for entity in filter(None, map(trimmed, found))
            if entity.score >= self._min_score and self._is_wanted(entity.label)
        ]
