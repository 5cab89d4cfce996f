"""Plain text, as a text a line, a text a paragraph or one text."""

import io
import logging
import re
from collections.abc import Iterator
from itertools import chain, pairwise

from hanner.errors import HannerError
from hanner.files.headings import TEXT_HEADINGS, named
from hanner.files.reading import (
    MAX_LINE,
    UNDECODED,
    Line,
    Placed,
    Reading,
    line_blocks,
    undecodable,
)

logger = logging.getLogger(__name__)

_NUMERAL = "[〇零一二三四五六七八九十百千万亿壹贰叁肆伍陆柒捌玖拾佰仟]"
_CUT_NUMBER = re.compile(
    rf"(\d[,.万亿]?\n[\d,.]*|{_NUMERAL}{{2}}\n){_NUMERAL}*[美港欧]?[元圆块%％年月日]|\d[年月]\n\d\d?[月日]"
)
_YEAR = re.compile(r"(19|20)\d\d年")
_SHORTEST_WRAP = 12


def _joined(blocks: Iterator[list[Line]], name: str, *, whole: bool) -> Iterator[list[Line]]:
    held: list[Line] = []
    size = 0
    for lines in chain(blocks, [[(0, "")]]):
        finished = []
        for number, line in lines:
            if line.strip() or (whole and number):
                held.append((number, line))
                if (size := size + len(line) + 1) > MAX_LINE:
                    raise HannerError(f"{name}, line {number}: a text over {MAX_LINE:,} characters")
            elif held:
                finished.append((held[0][0], "\n".join(line for _, line in held)))
                held, size = [], 0
        yield finished


def _wrapped_at(lines: list[Line], *, is_first: bool) -> int | None:
    """A line that ends inside a number, or one of many that end at one width inside sentences."""
    for (number, line), (_, after) in pairwise(lines):
        is_open = len(line) > 5 and (line[-1].isalnum() or line[-1] in ",.")
        # A line that ends in a number may just as well come before one that starts with a year.
        if is_open and _CUT_NUMBER.search(f"{line[-2:]}\n{after[:24]}") and not _YEAR.match(after):
            return number
    sample = lines[:200] if is_first else []
    longest = max((len(line) for _, line in sample), default=0)
    full = [(n, line) for n, line in sample if len(line) >= max(0.85 * longest, _SHORTEST_WRAP)]
    cut_off = [n for n, line in full if line[-1].isalnum() and "。" in line]
    return cut_off[0] if len(cut_off) > 2 and 2 * len(full) > len(sample) else None


def _watched(blocks: Iterator[list[Line]], name: str, options: Reading) -> Iterator[list[Line]]:
    is_told = options.paragraphs
    last: list[Line] = []
    for lines in blocks:
        first = "" if last or options.format else lines[0][1]
        if first.startswith('{"') or named(re.split('[\t,;"]', first[:1000]), TEXT_HEADINGS):
            kind = "jsonl" if first[0] == "{" else "csv"
            logger.warning("%s is read as plain text; did you mean --format %s?", name, kind)
        if not is_told and (number := _wrapped_at(last + lines, is_first=not last)):
            is_told = True
            logger.warning(
                "%s, line %d: the text seems to be hard-wrapped, which cuts names and amounts "
                "in two; --join-lines reads across the line breaks",
                *(name, number),
            )
        last = lines[-1:]
        yield lines


def plain_texts(stream: io.BufferedIOBase, name: str, options: Reading) -> Iterator[list[Placed]]:
    blocks = _watched(line_blocks(stream, name, options.encoding, lenient=True), name, options)
    if options.paragraphs or options.whole:
        blocks = _joined(blocks, name, whole=options.whole)
    for lines in blocks:
        yield [
            (name, undecodable(f"{name}, line {number}") if UNDECODED in text else text)
            for number, text in lines
        ]
