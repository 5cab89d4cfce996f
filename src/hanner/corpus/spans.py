"""From the offsets that a file gives to checked spans."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from hanner.corpus import offsets
from hanner.corpus.nesting import distinct
from hanner.corpus.offsets import UNITS, Convention, Mention
from hanner.corpus.options import Notes
from hanner.document import Document, Span
from hanner.errors import HannerError, quote
from hanner.files.reading import located

_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029]")
_RIVALS = {
    "utf-16": (re.compile("[\U00010000-\U0010ffff]"), "emoji or rare characters"),
    "crlf-once": (re.compile("\r\n"), "CRLF line ends"),
}


class Marked(NamedTuple):
    """A text and its mentions as a file gives them. With `tokens`, offsets count those."""

    text: Any
    mentions: Sequence[Mention]
    usual: Convention = Convention()
    tokens: Sequence[str] = ()
    fields: Mapping[str, Any] | None = None
    is_certain: bool = False
    """Whether the format leaves no doubt about its units."""


def check_label(label: object) -> str:
    if not isinstance(label, str) or not label.strip():
        raise HannerError(f"a label must be a name, not {quote(label)}")
    if _CONTROL.search(label.strip()):
        raise HannerError(
            f"the label {quote(label)} has a tab, a line break or another control character in it"
        )
    return label.strip()


def _in_numbers(marked: Marked) -> Marked:
    if not isinstance(marked.text, str):
        raise HannerError(f"the text must be a string, not {quote(marked.text)}")
    number = offsets.whole_number
    mentions = [
        Mention(number(start), None if end is None and text else number(end), label, text)
        for start, end, label, text in marked.mentions
    ]
    return marked._replace(mentions=mentions)


def _is_guess(marked: Marked) -> bool:
    return not marked.is_certain and any(mention.text is None for mention in marked.mentions)


def _fitted(marked: Marked, first: Convention, *, only: bool) -> tuple[Convention, list[Mention]]:
    text, mentions = marked.text, marked.mentions
    moved = offsets.recounted(text, mentions, first, marked.tokens)
    if not (fault := offsets.fault(text, moved)):
        return first, moved
    for convention in () if only else offsets.alternatives(first, mentions):
        other = offsets.recounted(text, mentions, convention, marked.tokens)
        if not offsets.fault(text, other):
            return convention, other
    plain = offsets.recounted(text, mentions, first._replace(units="code-points"))
    if marked.tokens or not (plain_fault := offsets.fault(text, plain)):
        units = "token" if marked.tokens else UNITS[first.units].about
        raise HannerError(f"the spans do not fit the text as {units} offsets")
    raise HannerError(plain_fault or fault)


def _note_doubts(marked: Marked, chosen: list[Mention], notes: Notes) -> None:
    for units, (sign, cause) in _RIVALS.items():
        if sign.search(marked.text):
            other = offsets.recounted(marked.text, marked.mentions, Convention(units))
            if other != chosen and not offsets.fault(marked.text, other):
                notes.doubts[
                    f"texts with {cause}, whose spans move if the tool counted otherwise; "
                    f"settle it with --offsets {units} or code-points"
                ] += 1


def from_marked(
    records: Sequence[tuple[str, Marked]], notes: Notes, named: str | None = None
) -> list[Document]:
    """Each record's document. Its spans may still overlap.

    A mention decides how its record counts. Records without any follow `named`, or else the
    others, or else their format's habit.
    """
    stated = offsets.named_convention(named) if named else None
    found = []
    for place, given in records:
        with located(place):
            marked = _in_numbers(given)
            is_told = bool(stated) and _is_guess(marked)
            first = stated if stated and is_told else marked.usual
            convention, mentions = _fitted(marked, first, only=is_told)
            found.append((place, marked, convention, mentions))
    proved = Counter(used.units for _, marked, used, _ in found if used.units != marked.usual.units)
    documents = []
    for place, marked, convention, mentions in found:
        with located(place):
            if _is_guess(marked) and not stated and convention == marked.usual:
                if proved:
                    shown = convention._replace(units=proved.most_common(1)[0][0])
                    convention, mentions = _fitted(marked, shown, only=False)
                else:
                    _note_doubts(marked, mentions, notes)
            plain = Convention(inclusive=convention.inclusive)
            if convention != plain and mentions != offsets.recounted(
                marked.text, marked.mentions, plain
            ):
                notes.repairs[
                    f"texts whose {UNITS[convention.units].about} offsets were converted"
                ] += 1
            spans = distinct(Span(m.start, m.end, check_label(m.label)) for m in mentions)
        documents.append(Document(marked.text, spans, marked.fields))
    return documents
