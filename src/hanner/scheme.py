"""BIOES tags as numbers, and the moves between them that are legal.

Tag 0 is O. Label i has the tags 4i + 1 to 4i + 4: B, I, E and S.
"""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from hanner.document import Entity, Span

ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t", "\ufeff": "\\ufeff", "\0": "\\0"}
"""How a file of a character and a tag a line spells the characters that would break the line."""
IMPOSSIBLE = -10_000.0
BEGIN, INSIDE, END, SINGLE = 1, 2, 3, 4


def tag_count(labels: int) -> int:
    return 4 * labels + 1


def tag_ids(length: int, spans: Iterable[tuple[int, int, int]]) -> NDArray[np.int64]:
    """`spans` are start, end and the label's index."""
    tags = np.zeros(length, np.int64)
    for start, end, label in spans:
        tags[start:end] = 4 * label + INSIDE
        tags[start] = 4 * label + BEGIN
        tags[end - 1] = 4 * label + (END if end - start > 1 else SINGLE)
    return tags


def ruling_out(unwanted: Collection[str], labels: Sequence[str]) -> NDArray[np.float32]:
    """What to add to each tag's score, so that no path has an `unwanted` label."""
    is_out = np.r_[False, np.repeat([label in unwanted for label in labels], 4)]
    return is_out * np.float32(IMPOSSIBLE)


def legal_moves(labels: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Which tags may start a text, follow each other, and end a text."""
    label, prefix = np.divmod(np.arange(tag_count(labels)) - 1, 4)
    prefix += 1  # O comes out as an S, which moves the same way
    opens, closes = np.isin(prefix, (BEGIN, SINGLE)), np.isin(prefix, (END, SINGLE))
    continues = ~closes[:, None] & ~opens & (label[:, None] == label)
    return opens, closes[:, None] & opens | continues, closes


def to_bioes(length: int, spans: Iterable[Span | Entity]) -> list[str]:
    tags = ["O"] * length
    for span in spans:
        inside = span.end - span.start - 2
        prefixes = "S" if inside < 0 else "B" + "I" * inside + "E"
        tags[span.start : span.end] = [f"{prefix}-{span.label}" for prefix in prefixes]
    return tags
