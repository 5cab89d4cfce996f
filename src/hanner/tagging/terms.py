"""Read a dictionary file's terms and labels."""

import csv
import logging
import re
from itertools import starmap
from pathlib import Path

from hanner.corpus.pieces import MAX_ENTITY
from hanner.corpus.spans import check_label
from hanner.errors import HannerError, quote
from hanner.files.reading import located, read_lines
from hanner.tagging.patterns import MARK, compiled

logger = logging.getLogger(__name__)

FORBIDDEN = "O"
_TERM_HEADINGS = ("term", "词", "词语", "词条", "word", "entity", "实体", "name", "名称", "text")
_LABEL_HEADINGS = ("label", "标签", "tag", "type", "类别", "类型")
_LABEL = r"[A-Za-z][\w.-]*"
_JIEBA = re.compile(rf"(\S.*?)\s+\d+\s+({_LABEL})", re.ASCII)
_HANLP = re.compile(rf"(\S.*?)((?:\s+{_LABEL}\s+\d+)+)", re.ASCII)
_LAC = re.compile(r"(\S+)/(\w[\w.-]*)")
_NOTED = re.compile(r"(\S*[一-鿿]\S*) +([A-Z][A-Z_.-]*) +[^\0-\x7f].*")


def entry(term: object, label: object) -> tuple[str, str]:
    if isinstance(term, str) and term.strip().startswith(MARK):
        compiled(term.strip())
    elif not isinstance(term, str) or not 0 < len(term.strip()) <= MAX_ENTITY:
        raise HannerError(f"a term must have 1 to {MAX_ENTITY} characters, unlike {quote(term)}")
    return term.strip(), FORBIDDEN if label in (None, "o") else check_label(label)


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
    if line.startswith(MARK) or len(line) > 1000:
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


def _fields(line: str, delimiter: str | None, headings: int) -> list[str]:
    """A line's cells. One without the file's delimiter parts at its last space or comma."""
    if len(line) > 1000:
        raise HannerError(f"{quote(line)} is too long for a term and a label")
    if line.lstrip().startswith(MARK):
        # A pattern has commas of its own, so its line parts at the tab or from the right.
        if "\t" in line.strip():
            return [cell.strip() for cell in line.split("\t")]
        delimiter = delimiter if headings > 2 else None
    if delimiter and delimiter in line.strip():
        cells = _cells(line, delimiter)
        for cell in cells:
            is_cut = len(cells) > headings > 0 or re.search(r"\{\d+$", cell)
            if cell.startswith(MARK) and is_cut:
                raise HannerError(
                    f"the pattern {quote(cell)} may be cut at {delimiter!r}; quote it"
                )
        return [cell.strip() for cell in cells]
    match = re.fullmatch(r"(.*?)\s*[\s,，;]\s*([^\s,，;]+)[\s,;]*", line.strip())
    if match and re.fullmatch(r"[0-9]+\s+[一-鿿]+|[一-鿿]+\s+[0-9]+", match[1]):
        raise HannerError(f"{quote(line)} has a number beside the term; put a tab before the label")
    return list(match.groups()) if match else [line.strip()]


def _without_header(fields: list[str], delimiter: str | None) -> list[str]:
    """A term and its label. After tabs a note may follow, unless a number suggests otherwise."""
    cells = list(filter(None, fields))
    if len(cells) > 2 and (delimiter != "\t" or any(map(str.isdigit, cells[:2]))):
        raise HannerError(
            f"the line has {len(cells)} cells; quote the term, "
            "or add a header row that names 'term' and 'label'"
        )
    return cells[:2]


def _headed_columns(fields: list[str]) -> list[int] | None:
    names = [field.lower() for field in fields]
    places = [
        next((names.index(name) for name in headings if name in names), -1)
        for headings in (_TERM_HEADINGS, _LABEL_HEADINGS)
    ]
    return None if -1 in places else places


def read_terms(path: Path, encoding: str | None) -> dict[str, str]:
    lines = [
        (number, line)
        for number, line in read_lines(path, encoding)
        if line.strip().strip(",;#") and not line.lstrip().startswith("# ")
    ]
    if lines and re.match(r'\s*[\[{]\s*([\[{"]|$)', lines[0][1]):
        raise HannerError(
            f"{path} is JSON; a dictionary has a term, a tab and a label on each line"
        )
    counts = {mark: sum(mark in line.strip() for _, line in lines) for mark in "\t,;"}
    delimiter = next((mark for mark, count in counts.items() if 2 * count > len(lines)), None)
    columns, width = None, 0
    terms: dict[str, str] = {}
    short = [line.strip() for _, line in lines if len(line) <= 1000]
    counted = list(filter(None, map(_JIEBA.fullmatch, short)))
    # In "Windows 10 OS", the number is the term's own.
    has_counts = 2 * len(counted) > max(len(lines), 2) and any(
        not line[1].isascii() or line[2].islower() for line in counted
    )
    # Segmenters let a word go without a label.
    is_segmenters = 2 * sum(bool(_segmenter_entries(n, counts=has_counts)) for n in short) >= len(
        lines
    )
    is_bare = not any(re.search(r"[\s,，;]", line) for line in short)
    unlabelled = 0
    for number, line in lines:
        with located(path, number):
            pairs = None if columns else _segmenter_entries(line.strip(), counts=has_counts)
            if not pairs:
                fields = _fields(line, delimiter, width)
                if not terms and not columns and (columns := _headed_columns(fields)):
                    width = len(fields)
                    continue
                if columns:
                    cells = [fields[index] for index in columns if index < len(fields)]
                else:
                    cells = _without_header(fields, delimiter)
                if is_segmenters and not delimiter and re.fullmatch("[一-鿿 ]+", line):
                    del cells[1:]  # LAC's way to say where a phrase parts
                if len(cells) < 2 and not (is_segmenters or is_bare):
                    raise HannerError(f"expected a term, a tab and a label, not {quote(line)}")
                pairs = [(cells[0], cells[1] if cells[1:] else "0")]
            for term, label in starmap(entry, pairs):
                if not columns and re.fullmatch(r"[\d.]+", label):
                    unlabelled += 1
                elif terms.setdefault(term, label) != label:
                    raise HannerError(f"{quote(term)} is both {terms[term]} and {label}")
    if unlabelled:
        logger.warning(
            "%s: left out %d terms that have a frequency or nothing in place of a label",
            path,
            unlabelled,
        )
    if not terms:
        logger.warning("%s has no term with a label, so it changes nothing", path)
    # A word or two of GBK can also be valid UTF-8, for accented Latin or Cyrillic letters.
    if not encoding and "\x7f" < max("".join(terms), default="") < "\u0800":
        logger.warning("%s has no Chinese in it; if it is GBK, save it as UTF-8", path)
    return terms
