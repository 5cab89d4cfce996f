"""Placeholders as we write them, and as a language model may give them back."""

import re
import unicodedata
from collections.abc import Iterator

from hanner.rules import LABELS

LITERAL = "TEXT"
"""The label of text that only looks like a placeholder, and must not be restored as one."""
NAME = re.compile(
    r"(?P<thing>(?P<label>[^\W_]+(?:_[^\W_]+)*)_(?P<count>[1-9][0-9]{0,8}))(?:\.[0-9]+)?"
)
"""`PER_1` is a thing, and `PER_1.2` is the second way in which it was written."""

_OURS = (LITERAL, "PER", "LOC", "ORG", *LABELS)
_LONGEST_LABEL = 40
_BAR = r"\\?[_＿]"
_NUMBER = r"\d{1,9}(?:\\?[.．]\d{1,9})?"
_KNOWN = "|".join(label.replace("_", f"(?:{_BAR}|[ -])") for label in _OURS)
_BODY = rf"(?:(?:[^\W_]|{_BAR}){{2,{_LONGEST_LABEL}}}?{_BAR}|(?:{_KNOWN})(?: ?{_BAR} ?|\\?-| ?)){_NUMBER}"
# A backslash before the bracket is the text's own, as in C:\[PER_1], unless both are escaped.
_WRITTEN = (
    rf"\\\[ ?{_BODY} ?\\\]|[\[［【〔〖] ?{_BODY} ?\\?[\]］】〕〗]"
    rf"|(?<![a-z0-9])(?-i:{'|'.join(label.replace('_', _BAR) for label in _OURS)}){_BAR}{_NUMBER}(?![a-z\d])"
)
_MAY_HOLD_ONE = re.compile(r"[_＿\[［【〔〖]")
_PARTS = re.compile(r"(.*?)(\d+(?:\.\d+)?)\W*")


def label_of(label: str) -> str:
    """A label as a placeholder spells it: `PER.NAM` becomes `PER_NAM`."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", label).upper())
    return "_".join(words)[:_LONGEST_LABEL].rstrip("_").ljust(2, "X")


def written_in(text: str) -> Iterator[re.Match[str]]:
    """All that restoring takes for a placeholder."""
    return re.finditer(_WRITTEN, text, re.IGNORECASE) if _MAY_HOLD_ONE.search(text) else iter(())


def name_of(written: str) -> str:
    """`PER_1` for `【per\\_1】`."""
    parts = _PARTS.fullmatch(unicodedata.normalize("NFKC", written).replace("\\", ""))
    return f"{label_of(parts[1])}_{parts[2].lstrip('0')}" if parts else written


def is_ours(name: str) -> bool:
    return name.rpartition("_")[0] in _OURS
