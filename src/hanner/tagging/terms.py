"""Read a dictionary file's terms and labels."""

import csv
import logging
import re
from pathlib import Path

from hanner.corpus.pieces import MAX_ENTITY
from hanner.corpus.spans import check_label
from hanner.errors import HannerError, quote
from hanner.reading import located, read_lines
from hanner.tagging.patterns import MARK, compiled

logger = logging.getLogger(__name__)

FORBIDDEN = "O"
_TERM_HEADINGS = {"term", "word", "text", "name", "entity", "词", "词语", "词条", "实体", "名称"}
_LABEL_HEADINGS = {"label", "tag", "type", "标签", "类别", "类型"}


def entry(term: object, label: object) -> tuple[str, str]:
    if isinstance(term, str) and term.strip().startswith(MARK):
        compiled(term.strip())
    elif not isinstance(term, str) or not 0 < len(term.strip()) <= MAX_ENTITY:
        raise HannerError(f"a term must have 1 to {MAX_ENTITY} characters, unlike {quote(term)}")
    return term.strip(), FORBIDDEN if label in (None, "o") else check_label(label)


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
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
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
        next((index for index, name in enumerate(names) if name in headings), -1)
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
    for number, line in lines:
        with located(path, number):
            fields = _fields(line, delimiter, width)
            if not terms and not columns and (columns := _headed_columns(fields)):
                width = len(fields)
                continue
            if columns:
                cells = [fields[index] for index in columns if index < len(fields)]
            else:
                cells = _without_header(fields, delimiter)
            if len(cells) < 2:
                raise HannerError(f"expected a term, a tab and a label, not {quote(line)}")
            term, label = entry(*cells)
            if terms.setdefault(term, label) != label:
                raise HannerError(f"{quote(term)} is both {terms[term]} and {label}")
    # A word or two of GBK can also be valid UTF-8, for accented Latin or Cyrillic letters.
    if not encoding and "\x7f" < max("".join(terms), default="") < "\u0800":
        logger.warning("%s has no Chinese in it; if it is GBK, save it as UTF-8", path)
    return terms
