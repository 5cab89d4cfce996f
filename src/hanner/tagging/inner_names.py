"""Find the names inside a work, an event or the like, for those who leave that label out."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from hanner.document import Entity
from hanner.tagging.labels import HOLDERS, NAME_LABELS, THING_LABELS
from hanner.tagging.work import Steps

_CONTEXT = 4
"""The characters that are read again on each side."""
_LEAST_SCORE = 0.5
_OPENED = (*HOLDERS, "PRODUCT")
"""Not TITLE, since the 党委 of 党委书记 names no body."""


class InnerNames:
    """The ready model has also learned to read with nothing but PER, LOC and ORG to give."""

    def __init__(self, steps: Steps) -> None:
        self._steps = replace(steps, engine=steps.engine.without(THING_LABELS), whole_text=None)

    def of(self, text: str, found: list[Entity], wanted: Collection[str]) -> Iterator[Entity]:
        """Only those shorter than what holds them, so that 红楼梦 does not become a person."""
        if not (names := [label for label in NAME_LABELS if label in wanted]):
            return
        holders = [e for e in found if e.label in _OPENED and e.label not in wanted]
        offsets = [max(holder.start - _CONTEXT, 0) for holder in holders]
        owners = [
            self._steps.begin(text[offset : holder.end + _CONTEXT])
            for holder, offset in zip(holders, offsets, strict=True)
        ]
        self._steps.run_all(owners)
        for holder, offset, owner in zip(holders, offsets, owners, strict=True):
            for name in self._steps.finish(owner):
                start, end = name.start + offset, name.end + offset
                is_inside = holder.start <= start and end <= holder.end and name.text != holder.text
                if is_inside and name.label in names and name.score >= _LEAST_SCORE:
                    yield replace(name, start=start, end=end)
