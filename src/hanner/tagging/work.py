"""The steps of tagging a text: cut it into jobs, run jobs in batches, and gather its entities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hanner.corpus.pieces import Piece, pieces
from hanner.document import Entity
from hanner.rules.masked_names import PERSON, masked_names
from hanner.rules.quantities import quantities
from hanner.runtime.engine import Engine
from hanner.tagging.constraints import constraints_on
from hanner.tagging.dictionary import Constraints, Matcher
from hanner.tagging.gaps import Closed, closed, trimmed
from hanner.tagging.merging import merged, overlaid

_UNCONSTRAINED = Constraints([], [])


@dataclass(slots=True)
class Text:
    given: str
    read: Closed
    constraints: Constraints
    entities: list[Entity] = field(default_factory=list)
    ruled: list[Entity] = field(default_factory=list)


class Job(NamedTuple):
    owner: Text
    piece: Piece
    text: str

    def add(self, found: list[Entity], start: int, end: int, label: str, score: float) -> None:
        """From offsets in the piece. An entity is left to the neighbouring window that owns it."""
        offset, _, own_start, own_end = self.piece
        if own_start <= start + offset < own_end:
            found.append(Entity(start + offset, end + offset, label, self.text[start:end], score))


@dataclass(frozen=True)
class Steps:
    engine: Engine
    matcher: Matcher | None
    join_lines: bool

    def begin(self, given: str) -> Text:
        if not isinstance(given, str):
            raise TypeError(f"a text must be a str, not {type(given).__name__}")
        read = closed(given, lines=self.join_lines, spaces=self.engine.closes_spaces)
        return Text(given, read, self.matcher.find(read.text) if self.matcher else _UNCONSTRAINED)

    def jobs(self, owner: Text) -> Iterator[Job]:
        whole = owner.read.text
        for piece in pieces(whole, owner.constraints.forced):
            if not (text := whole[piece.start : piece.end]).isspace():
                yield Job(owner, piece, text)

    def batches(self, jobs: Sequence[Job]) -> list[list[Job]]:
        if len(jobs) < 2:
            return [[job] for job in jobs]
        groups = self.engine.batches([len(job.text) for job in jobs])
        return [[jobs[index] for index in group] for group in groups]

    def run(self, jobs: Sequence[Job]) -> None:
        """Tag one batch."""
        engine, texts = self.engine, [job.text for job in jobs]
        constraints = [
            constraint
            for place, (owner, piece, _) in enumerate(jobs)
            if any(owner.constraints) and not engine.is_nested
            for constraint in constraints_on(place, piece, owner.constraints, engine.labels)
        ]
        for place, start, end, label, score in engine.find(texts, constraints).best:
            job = jobs[place]
            job.add(job.owner.entities, start, end, engine.labels[label], score)
        if engine.rules:
            folded = engine.featuriser.characters.folding.texts(texts, digits=False)
            for job, text in zip(jobs, folded, strict=True):
                for span in quantities(text):
                    if span.label in engine.rules:
                        job.add(job.owner.ruled, *span, 1.0)
                for span in masked_names(text) if PERSON in engine.labels else ():
                    job.add(job.owner.ruled, *span, 1.0)

    def finish(self, owner: Text) -> list[Entity]:
        if not (owner.entities or owner.ruled or owner.constraints.forced):
            return []
        if self.engine.is_nested:
            found = overlaid(owner.read.text, owner.constraints, owner.entities, owner.ruled)
            return [owner.read.restored(entity, owner.given) for entity in found]
        found = merged(owner.read.text, owner.constraints, owner.entities, owner.ruled)
        return [owner.read.restored(e, owner.given) for e in filter(None, map(trimmed, found))]
