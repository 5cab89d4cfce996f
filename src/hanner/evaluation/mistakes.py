"""Sort a model's mistakes into kinds."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hanner.corpus.nesting import ordered
from hanner.document import Document, Span

KINDS = ("missed", "spurious", "wrong boundary", "wrong label")
NO_ENTITY = "(none)"
_CONTEXT = 14


class Mistake(NamedTuple):
    """Spans count from the start of `context`, which is part of the `number`th text."""

    number: int
    context: str
    gold: list[Span]
    predicted: list[Span]

    @property
    def labels(self) -> list[str]:
        return sorted({span.label for span in self.gold + self.predicted})


class Group(NamedTuple):
    """Mistakes that are alike. Each side has its mentions and their labels."""

    kind: str
    gold: tuple[tuple[str, str], ...]
    predicted: tuple[tuple[str, str], ...]

    @property
    def labels(self) -> list[str]:
        return sorted({label for _, label in self.gold + self.predicted})


def _differences(
    gold: Document, predicted: Document
) -> Iterator[tuple[str, list[Span], list[Span]]]:
    missing = ordered(set(gold.spans) - set(predicted.spans))
    extra = ordered(set(predicted.spans) - set(gold.spans))
    longest, explained = max((s.end - s.start for s in extra), default=0), set[Span]()
    for span in missing:
        near = extra[bisect_left(extra, (span.start - longest,)) : bisect_left(extra, (span.end,))]
        found = [other for other in near if other.end > span.start]
        explained.update(found)
        if same := [other for other in found if other[:2] == span[:2]]:
            yield "wrong label", [span], same
        else:
            yield "wrong boundary" if found else "missed", [span], found
    yield from (("spurious", [], [span]) for span in extra if span not in explained)


def mistakes(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[str, list[Mistake]]:
    found: dict[str, list[Mistake]] = {kind: [] for kind in KINDS}
    for number, (document, prediction) in enumerate(zip(gold, predicted, strict=True), 1):
        for kind, expected, got in _differences(document, prediction):
            start = max(min(span.start for span in expected + got) - _CONTEXT, 0)
            end = max(span.end for span in expected + got) + _CONTEXT
            sides = (
                [Span(s - start, e - start, t) for s, e, t in side] for side in (expected, got)
            )
            found[kind].append(Mistake(number, document.text[start:end], *sides))
    return found


def grouped(found: dict[str, list[Mistake]]) -> list[tuple[Group, int]]:
    """With their counts, the most frequent first."""

    def mentions(context: str, spans: list[Span]) -> tuple[tuple[str, str], ...]:
        return tuple((context[start:end], label) for start, end, label in spans)

    return Counter(
        Group(kind, mentions(item.context, item.gold), mentions(item.context, item.predicted))
        for kind, items in found.items()
        for item in items
    ).most_common()


def confusions(gold: Sequence[Document], predicted: Sequence[Document]) -> list[tuple[str, str]]:
    """The gold and predicted label of every span that either side has."""
    pairs = []
    for sides in zip(gold, predicted, strict=True):
        expected, got = ({span[:2]: span.label for span in side.spans} for side in sides)
        for place in sorted(expected.keys() | got.keys()):
            pairs.append((expected.get(place, NO_ENTITY), got.get(place, NO_ENTITY)))
    return pairs
