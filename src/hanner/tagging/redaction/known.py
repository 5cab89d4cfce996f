"""What has been hidden once, to be found again however it is written."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import compress, count
from operator import add

from hanner.rules.numerals import as_figures
from hanner.rules.rule import HAN
from hanner.tagging.names.abbreviations import brand_forms, place_forms
from hanner.tagging.names.people import personal_forms
from hanner.tagging.ordinary_words import is_inside_a_word, ordinary_words, straddles
from hanner.tagging.redaction.addresses import LAST_ROOM, LONE_ROOM
from hanner.tagging.redaction.findings import BODY, PERSON, PLACE, Finding
from hanner.tagging.redaction.people import familiar_forms, may_be_a_name

_SPACING = re.compile(r"[\s\-–—·.]+")
_SOLID = re.compile(r"[^\s\-–—·.]")
_CHINESE = re.compile(f"[{HAN}]+")
_LONGEST = 80
_SHORTEST_NUMBER = 5
_LONG_NUMBER = 11
"""So many digits are no chance part of a longer number."""
_CONTEXT = 6


def _cuts_a_word(text: str, edge: int) -> bool:
    pair = text[edge - 1 : edge + 1] if edge else ""
    return len(pair) == 2 and pair.isascii() and (pair.isalpha() or pair.isdigit())


def _is_telling(squeezed: str) -> bool:
    """A surname alone, or a room's 502, is mostly something else where it comes again."""
    if squeezed.isascii():
        return len(squeezed) >= (3 if squeezed.isalpha() else _SHORTEST_NUMBER)
    return len(squeezed) > 1 and not (len(squeezed) < 4 and squeezed[0].isdigit())


def _is_word(form: str) -> bool:
    return form in ordinary_words()


class Known:
    """Names are compared folded and squeezed: in either script, width or case, with any spacing."""

    def __init__(self, fold: Callable[[str], str]) -> None:
        self._fold = fold
        self._added: set[tuple[str, str]] = set()
        self._rooms: set[str] = set()
        self._labels: dict[str, str] = {}
        self._short: dict[str, tuple[str, str | None]] = {}
        """Each short form's label, and its full name if there is just one."""
        self._lengths = defaultdict[str, set[int]](set)

    def squeezed(self, text: str) -> str:
        return _SPACING.sub("", self._fold(text))

    def add(self, text: str, label: str) -> None:
        if (text, label) in self._added:
            return
        name = self.squeezed(text)
        if label == PLACE and (room := LAST_ROOM.search(self._fold(text[-6:]))):
            self._rooms.add(room[1])
        if not _is_telling(name) or len(name) > _LONGEST:
            return
        self._added.add((text, label))
        if label == PERSON and not _CHINESE.fullmatch(name):
            # A cell may hold several names, or a name and a note: 高兴（先生）.
            for part in filter(may_be_a_name, _CHINESE.findall(name)):
                self.add(part, label)
        self._labels.setdefault(name, label)
        self._lengths[name[:2]].add(len(name))
        for form in self._short_forms(text, name, label):
            if _is_telling(form := _SPACING.sub("", form)) and form != name:
                full = self._short.get(form, (label, name))[1]
                self._short[form] = label, name if full == name else None
                self._lengths[form[:2]].add(len(form))

    def _short_forms(self, text: str, name: str, label: str) -> list[str]:
        if label == PERSON:
            parted = self._fold(text).replace("-", "·")
            whole = [] if "·" in parted else [*personal_forms(name), *familiar_forms(name)]
            return [*personal_forms(parted), *whole]
        if label == "PHONE":
            return [digits[-11:]] if (digits := "".join(filter(str.isdigit, name)))[11:] else []
        forms = brand_forms(name) if label == BODY else place_forms(name) if label == PLACE else []
        return [form for form in forms if not _is_word(form)]

    def thing(self, text: str, label: str) -> str:
        """What all the spellings of one thing have in common."""
        name = self.squeezed(text)
        if label == "PHONE":
            digits = "".join(filter(str.isdigit, as_figures(name)))
            return name if "*" in name else re.sub("^(?:00)?86(?=.{10})", "", digits) or name
        short_label, full = self._short.get(name, (None, None))
        return full if full and short_label in (PERSON, BODY) else name or text

    def _label(self, name: str, folded: str, start: int, end: int) -> str | None:
        is_long_number = len(name) >= _LONG_NUMBER and name.isdigit()
        if not is_long_number and (_cuts_a_word(folded, start) or _cuts_a_word(folded, end)):
            return None
        if name in self._labels:
            return self._labels[name]
        if len(name) == 2:  # the given name 建国 is not in 建国以来
            first = max(start - _CONTEXT, 0)
            around = folded[first : end + _CONTEXT], start - first, end - first
            if is_inside_a_word(*around) or straddles(*around):
                return None
        return self._short[name][0]

    def find(self, text: str) -> Iterator[Finding]:
        """The longest name at each place."""
        if not (self._lengths or self._rooms):
            return
        folded = self._fold(text)
        for room in LONE_ROOM.finditer(folded) if self._rooms else ():
            if room[0] in self._rooms:
                yield Finding(*room.span(), PLACE)
        solid = _SPACING.sub("", folded)
        lengths, places, reached = self._lengths, list[int](), 0
        for first in compress(count(), map(lengths.__contains__, map(add, solid, solid[1:]))):
            for length in sorted(lengths[solid[first : first + 2]], reverse=True):
                name, last = solid[first : first + length], first + length - 1
                if not reached <= last < len(solid):
                    continue
                if name in self._labels or name in self._short:
                    if len(solid) < len(folded) and not places:
                        places = [char.start() for char in _SOLID.finditer(folded)]
                    start, end = (places[first], places[last] + 1) if places else (first, last + 1)
                    # 高 ends one line and 峰 starts the next far more often than 高峰 is wrapped.
                    is_parted = length == 2 and end - start > 2 and _is_word(name)
                    if not (is_parted and "\n" in folded[start:end]) and (
                        label := self._label(name, folded, start, end)
                    ):
                        yield Finding(start, end, label, 1.0)
                        reached = last + 1
                        break
