"""Sort a model's mistakes into kinds."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hanner.corpus.document import Document, Span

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


def _overlapping(spans: Sequence[Span], span: Span) -> list[Span]:
    first = bisect_left(spans, span.start + 1, key=lambda other: other.end)
    return list(spans[first : bisect_left(spans, (span.end,))])


def _differences(
    gold: Document, predicted: Document
) -> Iterator[tuple[str, list[Span], list[Span]]]:
    for span in gold.spans:
        found = _overlapping(predicted.spans, span)
        if not found:
            yield "missed", [span], []
        elif found[0][:2] != span[:2]:
            yield "wrong boundary", [span], found
        elif found[0].label != span.label:
            yield "wrong label", [span], found
    for span in predicted.spans:
        if not _overlapping(gold.spans, span):
            yield "spurious", [], [span]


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
