"""From tag sequences to spans."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from hanner.document import Document, Span

Tag = tuple[str, str]
"""A BIOES prefix and a label."""

OUTSIDE: Tag = ("O", "")
CLOSED = "entities with an end tag"
UNCLOSED = "entities kept though never closed by an E- or L- tag (is the file cut short?)"
"""This is a fault only in a file that closes others."""
_TAG = re.compile(r"([BIMELSU])[-_](\S.*)", re.IGNORECASE)
_SUFFIXED = re.compile(r"(\w\S*)[-_]([BIMES])")
_BIOES_PREFIX = {"M": "I", "L": "E", "U": "S"}


@lru_cache(maxsize=4096)
def parse_tag(text: str) -> Tag | None:
    """A tag of BIO, IOB1, BIOES, BMES or BILOU, as `B-PER` or `PER-B`, or None for other text."""
    text = text.strip()
    if text in ("O", "o"):
        return OUTSIDE
    if match := _TAG.fullmatch(text):
        prefix, label = match[1].upper(), match[2]
    elif match := _SUFFIXED.fullmatch(text):
        label, prefix = match.groups()
    else:
        return None
    return OUTSIDE if label == "O" else (_BIOES_PREFIX.get(prefix, prefix), label)


def from_tags(tokens: Sequence[str], tags: Sequence[Tag], repairs: Counter[str]) -> Document:
    """Join tokens into a text. As in conlleval, a tag that continues nothing starts an entity."""
    spans: list[Span] = []
    open_label = None
    ends = accumulate(map(len, tokens))
    for token, end, (prefix, label) in zip(tokens, ends, tags, strict=True):
        if open_label and not (prefix in "IE" and label == open_label):
            repairs[UNCLOSED] += 1
        if prefix in "IE" and label == open_label:
            spans[-1] = spans[-1]._replace(end=end)
        elif prefix != "O":
            spans.append(Span(end - len(token), end, label))
            if prefix in "IE":
                repairs["entities begun by an inside tag with no B- (usual in IOB1)"] += 1
        open_label = label if prefix in "BI" else None
        if prefix == "E":
            repairs[CLOSED] += 1
    if open_label:
        repairs[UNCLOSED] += 1
    return Document("".join(tokens), tuple(spans))
