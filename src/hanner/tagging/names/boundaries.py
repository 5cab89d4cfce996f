"""Boundaries that a text's own punctuation and wording settle, whatever the network thought."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from hanner.document import Entity, Span
from hanner.tagging.names.abbreviations import is_region

_CLOSERS = dict(zip("（(《“「", "）)》”」", strict=True))
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()}
_MARK = re.compile(f"[{''.join([*_CLOSERS, *_OPENERS])}]")
_ORGAN = re.compile("(?:[党黨](?:[委组組]|[总總]支|支部)|[董监監]事[会會])$")
_ORGAN_ENDS = frozenset("委组組支部会會")


def unpaired(name: str) -> int:
    """Where the first bracket or quotation mark without a partner is, or -1."""
    opened: list[int] = []
    for mark in _MARK.finditer(name):
        if mark[0] in _CLOSERS:
            opened.append(mark.start())
        elif not opened:
            return mark.start()
        else:
            opened.pop()
    return opened[0] if opened else -1


def is_whole(name: str) -> bool:
    """Whether it has no blank or mark at an end, and no half of a pair of marks."""
    return name.isalnum() or (name[0].isalnum() and name[-1].isalnum() and unpaired(name) < 0)


def _paired(text: str, span: Span, labels: Collection[str]) -> Iterator[Span]:
    """The names in a span that stops halfway through a pair of marks, as 英国《卫报 does."""
    start, end, label = span
    name = text[start:end]
    if (place := unpaired(name)) < 0:
        if len(bare := name.strip()) > 1:
            yield Span(first := start + name.index(bare), first + len(bare), label)
        return
    head, mark, rest = name[:place], name[place], name[place + 1 :]
    before, after = Span(start, start + place, label), Span(start + place + 1, end, label)
    if mark in _OPENERS:
        if mark in "”」" and rest.isalnum() and text[start - 1 : start] == _OPENERS[mark]:
            yield Span(start - 1, end, label)  # “枫桥经验”陈列馆
        else:
            yield from _paired(text, before if place > 1 else after, labels)
    elif mark in "（(" and label == "ORG" and is_region(rest) and text.startswith(("）", ")"), end):
        yield Span(start, end + 1, label)  # 青禾基金会（香港）
    else:
        if label == "ORG" and mark not in "（(" and is_region(head) and "LOC" in labels:
            before = before._replace(label="LOC")
        yield from _paired(text, before, labels)
        yield from _paired(text, after, labels)


def claim(taken: bytearray, span: Entity | Span) -> bool:
    """Mark the span's characters, unless one is taken."""
    if is_free := taken.find(1, span.start, span.end) < 0:
        taken[span.start : span.end] = b"\1" * (span.end - span.start)
    return is_free


def claimed(text: str, spans: Iterable[Entity | Span]) -> bytearray:
    taken = bytearray(len(text))
    for span in spans:
        taken[span.start : span.end] = b"\1" * (span.end - span.start)
    return taken


def bounded(
    text: str, names: list[Entity], labels: Collection[str], fixed: Sequence[Entity | Span]
) -> list[Entity]:
    """With marks in pairs, and 成都银行 for 成都银行党委 if the text names that bank elsewhere.

    No new name touches a span that is `fixed`.
    """
    doubted = [e for e in names if e.text[-1] in _ORGAN_ENDS or not e.text.isalnum()]
    bodies = {entity.text for entity in names if entity.label == "ORG"} if doubted else ()
    mended: dict[int, list[Span]] = {}
    for entity in doubted:
        if unpaired(entity.text) >= 0:
            mended[entity.start] = list(_paired(text, entity.span, labels))
        elif (organ := _ORGAN.search(entity.text)) and entity.text[: organ.start()] in bodies:
            mended[entity.start] = [Span(entity.start, entity.start + organ.start(), "ORG")]
    if not mended:
        return names
    taken = claimed(text, [*fixed, *(entity for entity in names if entity.start not in mended)])
    kept: list[Entity] = []
    for entity in names:
        if entity.start in mended:
            spans = (span for span in mended[entity.start] if claim(taken, span))
            kept += [Entity(*span, text[span.start : span.end], entity.score) for span in spans]
        else:
            kept.append(entity)
    return kept
