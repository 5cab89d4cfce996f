"""Part the lines of a plain dictionary file, as people and word segmenters write them."""

import csv
import logging
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hanner.errors import HannerError, quote
from hanner.files.reading import located
from hanner.tagging.patterns import MARK

logger = logging.getLogger(__name__)

_LONGEST_LINE = 1000
_COUNTED = re.compile(r"(\S*[一-鿿]\S*) +[0-9]+")
_BETWEEN_WORDS = re.compile("[、，；]|(?<=[一-鿿])[,;](?= ?[一-鿿])")
_ITEM_MARK = re.compile(r"^\s*(?:\d+[.．](?!\d)|\d+[、)）]|[(（]\d+[)）]|[-*•·]\s)\s*(?=\S)")
_LABEL = r"[A-Za-z][\w.-]*"
_JIEBA = re.compile(rf"(\S.*?)\s+\d+\s+({_LABEL})", re.ASCII)
_HANLP = re.compile(rf"(\S.*?)((?:\s+{_LABEL}\s+\d+)+)", re.ASCII)
_LAC = re.compile(r"(\S+)/(\w[\w.-]*)")
_NOTED = re.compile(r"(\S*[一-鿿]\S*) +([A-Z][A-Z_.-]*) +[^\0-\x7f].*")

Line = tuple[str, str]
"""A line's place in its file, and its text."""


class Row(NamedTuple):
    place: str
    cells: list[str]
    delimiter: str = ""
    """What parted the cells, if a term could have had it too."""
    may_lack_label: bool = False


def _cells(line: str, delimiter: str) -> list[str]:
    """Quotes are the term's own, unless a spreadsheet would have written them."""
    raw = line.split(delimiter)
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return raw
    is_needed = len(cells) != len(raw) or any(re.search('[",]', cell) for cell in cells)
    is_all = all(cell.strip().startswith('"') for cell in raw if cell.strip())
    return cells if is_needed or is_all or delimiter != "\t" else raw


def _segmenter_entries(line: str, *, counts: bool) -> list[tuple[str, str]] | None:
    """A line as jieba, HanLP or LAC write it. `counts` says that the file has frequencies."""
    if line.startswith(MARK):
        return None
    if (jieba := _JIEBA.fullmatch(line)) and not jieba[1].isdecimal():
        if counts or (jieba[2].islower() and not jieba[1].isascii()):
            return [(jieba[1], jieba[2])]
    elif hanlp := _HANLP.fullmatch(line):
        words = hanlp[2].split()
        return [(hanlp[1], max(zip(map(int, words[1::2]), words[::2], strict=True))[1])]
    elif all(words := [_LAC.fullmatch(word) for word in line.split()]) and not re.search(
        "[,，;]", line
    ):
        return [(word[1], word[2]) for word in words if word]
    elif noted := _NOTED.fullmatch(line):
        return [(noted[1], noted[2])]
    return None


def _fields(line: str, delimiter: str | None, *, is_wide: bool) -> list[str]:
    """A line's cells. One without the file's delimiter parts at its last space or comma."""
    if line.lstrip().startswith(MARK):
        # A pattern has commas of its own, so its line parts at the tab or from the right.
        if "\t" in line.strip():
            return line.split("\t")
        delimiter = delimiter if is_wide else None
    if delimiter and delimiter in line.strip():
        return _cells(line, delimiter)
    match = re.fullmatch(r"(.*?)\s*[\s,，;]\s*([^\s,，;]+)[\s,;]*", line.strip())
    if match and re.fullmatch(r"[0-9]+\s+[一-鿿]+|[一-鿿]+\s+[0-9]+", match[1]):
        raise HannerError(f"{quote(line)} has a number beside the term; put a tab before the label")
    return list(match.groups()) if match else [line]


def _delimiter(lines: Sequence[Line]) -> str | None:
    """Also refuses what is plainly not a list of terms."""
    if lines and re.match(r'\s*[\[{]\s*([\[{"]|$)', lines[0][1]):
        raise HannerError(
            f"{lines[0][0]}: this is JSON; a dictionary has a term, a tab and a label on each line"
        )
    for place, line in lines:
        if len(line) > _LONGEST_LINE:
            raise HannerError(f"{place}: {quote(line)} is too long for a term and a label")
    plain = [line.strip() for _, line in lines if not line.lstrip().startswith(MARK)]
    return next((m for m in "\t,;" if 2 * sum(m in line for line in plain) > len(plain)), None)


def _has_counts(lines: Sequence[Line]) -> bool:
    """In "Windows 10 OS", the number is the term's own."""
    counted = [found for _, line in lines if (found := _JIEBA.fullmatch(line.strip()))]
    return 2 * len(counted) > max(len(lines), 2) and any(
        not line[1].isascii() or line[2].islower() for line in counted
    )


def labelled_rows(lines: Sequence[Line]) -> Iterator[Row]:
    delimiter, counts = _delimiter(lines), _has_counts(lines)
    entries = [_segmenter_entries(line.strip(), counts=counts) for _, line in lines]
    is_segmenters = 2 * sum(map(bool, entries)) >= len(lines)
    is_wide = delimiter is not None and 2 * sum(n.count(delimiter) > 1 for _, n in lines) >= len(
        lines
    )
    for (place, line), pairs in zip(lines, entries, strict=True):
        if pairs and (is_segmenters or not is_wide):
            yield from (Row(place, list(pair)) for pair in pairs)
            continue
        with located(place):
            cells = _fields(line, delimiter, is_wide=is_wide)
        is_odd = place == lines[0][0] and (delimiter or "") not in line
        if is_odd and cells[1:] and not line.startswith(MARK):
            logger.warning("%s may be a title, but is read as a term and a label", place)
        if is_segmenters and not delimiter and re.fullmatch("[一-鿿 ]+", line):
            del cells[1:]  # LAC's way to say where a phrase parts
        yield Row(place, cells, delimiter or "", may_lack_label=is_segmenters)


def listed_rows(lines: Sequence[Line]) -> Iterator[Row]:
    """For a list of words that needs no labels, where a space is the word's own."""
    if len(lines) == 1 and not lines[0][1].lstrip().startswith(MARK):
        words = _BETWEEN_WORDS.split(lines[0][1])
        lines = [(lines[0][0], word) for word in words if word.strip()]
    if 2 * sum(bool(_ITEM_MARK.match(line)) for _, line in lines) > max(len(lines), 2):
        lines = [(place, _ITEM_MARK.sub("", line)) for place, line in lines]
    delimiter, counts = _delimiter(lines), _has_counts(lines)
    if len(lines) > 2 and all(_COUNTED.fullmatch(line.strip()) for _, line in lines):
        logger.warning("%s: the number after each word is taken for its frequency", lines[0][0])
        lines = [(place, line.split()[0]) for place, line in lines]
    entries = [_segmenter_entries(line.strip(), counts=counts) for _, line in lines]
    # AC/DC and 波音 A 380 are words, unless every other line looks like a segmenter's too.
    is_segmenters = 2 * sum(bool(pairs and not pairs[0][0].isascii()) for pairs in entries) > max(
        len(lines), 2
    )
    for (place, line), pairs in zip(lines, entries, strict=True):
        if pairs and is_segmenters:
            yield from (Row(place, [term]) for term, _ in pairs)
        elif line.lstrip().startswith(MARK):
            yield Row(place, line.split("\t"))
        else:
            yield Row(place, _cells(line, delimiter or "\t"))
