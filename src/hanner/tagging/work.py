"""The steps of tagging a text: cut it into jobs, run jobs in batches, and gather its entities."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from hanner.corpus.pieces import Piece, pieces
from hanner.document import Entity
from hanner.rules.today import Day, as_day
from hanner.runtime.engine import Engine
from hanner.tagging.constraints import constraints_on
from hanner.tagging.dictionary import Constraints, Matcher
from hanner.tagging.gaps import Closed, closed, trimmed
from hanner.tagging.merging import merged, overlaid
from hanner.tagging.names.agreement import FLOOR
from hanner.tagging.names.whole_text import WholeText
from hanner.tagging.ruling import Ruling

_UNCONSTRAINED = Constraints([], [])
_BLANK = re.compile(r"\s")


@dataclass(slots=True)
class Text:
    given: str
    read: Closed
    constraints: Constraints
    ruled: list[Entity]
    entities: list[Entity] = field(default_factory=list)
    rivals: dict[tuple[int, int, str], float] | None = None
    """Likely spans off the best path, by their offsets in `read`, if the text has use for them."""
    is_one_piece: bool = True


class Job(NamedTuple):
    owner: Text
    piece: Piece
    text: str

    def add(self, start: int, end: int, label: str, score: float) -> None:
        """From offsets in the piece. An entity is left to the neighbouring window that owns it."""
        offset, _, own_start, own_end = self.piece
        if own_start <= start + offset < own_end:
            entity = Entity(start + offset, end + offset, label, self.text[start:end], score)
            self.owner.entities.append(entity)


@dataclass(frozen=True)
class Steps:
    engine: Engine
    matcher: Matcher | None
    join_lines: bool
    ruling: Ruling
    today: date | None
    whole_text: WholeText | None
    floor: float | None = None
    """If set, every text keeps its rivals down to this probability. That changes no entity."""

    def begin(self, given: str, today: Day | None = None) -> Text:
        if not isinstance(given, str):
            raise TypeError(f"a text must be a str, not {type(given).__name__}")
        read = closed(given, lines=self.join_lines, spaces=self.engine.closes_spaces)
        constraints = self.matcher.find(read.text) if self.matcher else _UNCONSTRAINED
        ruled = self.ruling.find(read.text, as_day(today) or self.today)
        return Text(given, read, constraints, ruled)

    def jobs(self, owner: Text) -> Iterator[Job]:
        whole = owner.read.text
        for piece in pieces(whole, owner.constraints.forced):
            if not piece.start:
                owner.is_one_piece = piece.end == len(whole)
                is_weighed = not owner.is_one_piece and self.whole_text and self.whole_text.labels
                owner.rivals = {} if is_weighed or self.floor else None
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
        has_rivals = any(job.owner.rivals is not None for job in jobs)
        floor = min(self.floor or FLOOR, FLOOR) if has_rivals else None
        best, rivals = engine.find(texts, constraints, floor)
        for place, start, end, label, score in rivals:
            owner, (offset, _, own_start, own_end), _ = jobs[place]
            if owner.rivals is not None and own_start <= start + offset < own_end:
                owner.rivals[start + offset, end + offset, engine.labels[label]] = score
        for place, start, end, label, score in best:
            jobs[place].add(start, end, engine.labels[label], score)

    def run_all(self, owners: Iterable[Text]) -> None:
        for batch in self.batches([job for owner in owners for job in self.jobs(owner)]):
            self.run(batch)

    def finish(self, owner: Text) -> list[Entity]:
        if not (owner.entities or owner.ruled or owner.constraints.forced or owner.rivals):
            return []
        text, constraints = owner.read.text, owner.constraints
        if self.engine.is_nested:
            found = overlaid(text, constraints, owner.entities, owner.ruled)
        else:
            found = merged(text, constraints, owner.entities, owner.ruled)
            if _BLANK.search(text):
                found = list(filter(None, map(trimmed, found)))
        if self.whole_text:
            rivals = None if owner.is_one_piece else owner.rivals
            found = self.whole_text.agreed(text, found, rivals, constraints)
        found = self.ruling.without_non_names(text, found)
        if self.whole_text:
            found = self.whole_text.linked(text, found)
        if owner.read.places is None:
            return found
        return [owner.read.restored(entity, owner.given) for entity in found]

    def rivals(self, owner: Text) -> list[Entity]:
        """The spans off the best path that reach `floor`, in order, in the text as given."""
        text, spans = owner.read.text, sorted((owner.rivals or {}).items())
        likely = (Entity(*s, text[s[0] : s[1]], p) for s, p in spans if p >= (self.floor or FLOOR))
        return [owner.read.restored(e, owner.given) for e in filter(None, map(trimmed, likely))]
