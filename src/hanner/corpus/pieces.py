"""Cut a text of any length into pieces that the network reads one at a time."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain, starmap
from typing import NamedTuple

from hanner.corpus.nesting import covers
from hanner.document import Document, Span

WINDOW = 200
LEFT_CONTEXT = 24
MAX_ENTITY = 64
"""Where windows overlap, an entity up to this long lies whole in the window that owns it."""

_FULL_STOP = re.compile(r"[。｡\n\r\u2028\u2029][。｡”’」』）)\s]*")
# These also occur inside titles and user names, so they only cut sentences that are too long.
_OTHER_STOP = re.compile(r"(?:[！？；!?;…]|\.(?=\s))[！？；!?;…”’」』）)\s]*")


class Piece(NamedTuple):
    """`text[start:end]`, which answers for the entities that start in `own_start:own_end`."""

    start: int
    end: int
    own_start: int
    own_end: int


def _cuts_through(spans: Sequence[Span], offset: int) -> Span | None:
    index = bisect_left(spans, (offset,))
    return spans[index - 1] if index and spans[index - 1].end > offset else None


def _sentences(
    text: str, start: int, end: int, stop: re.Pattern[str], whole: Sequence[Span]
) -> Iterator[tuple[int, int]]:
    for cut in chain((match.end() for match in stop.finditer(text, start, end)), [end]):
        if cut > start and not (whole and _cuts_through(whole, cut)):
            yield start, cut
            start = cut


def _windows(start: int, end: int) -> Iterator[Piece]:
    own_start = start
    while end - start > WINDOW:
        own_end = start + WINDOW - MAX_ENTITY
        yield Piece(start, start + WINDOW, own_start, own_end)
        start, own_start = own_end - LEFT_CONTEXT, own_end
    yield Piece(start, end, own_start, end)


def _short_sentences(text: str, whole: Sequence[Span]) -> Iterator[tuple[int, int]]:
    for start, end in _sentences(text, 0, len(text), _FULL_STOP, whole):
        if end - start <= WINDOW:
            yield start, end
        else:
            yield from _sentences(text, start, end, _OTHER_STOP, whole)


def pieces(text: str, whole: Sequence[Span] = ()) -> Iterator[Piece]:
    """Sentences, and overlapping windows of those too long. No sentence ends inside `whole`."""
    stop = _FULL_STOP.search(text)
    if 0 < len(text) <= WINDOW and (not stop or stop.end() == len(text)):  # as most texts are
        return iter([Piece(0, len(text), 0, len(text))])
    return chain.from_iterable(starmap(_windows, _short_sentences(text, whole)))


def training_pieces(document: Document) -> Iterator[Document]:
    """The same sentences, with long ones cut between entities so that each is learned once."""
    text, spans = document.text, document.spans
    whole = covers(spans)
    for start, end in _short_sentences(text, whole):
        while start < end:
            cut = min(start + WINDOW, end)
            if entity := _cuts_through(whole, cut):
                cut = entity.start if entity.start > start else entity.end
            inside = spans[bisect_left(spans, (start,)) : bisect_left(spans, (cut,))]
            yield Document(
                text[start:cut], tuple(Span(s - start, e - start, label) for s, e, label in inside)
            )
            start = cut
