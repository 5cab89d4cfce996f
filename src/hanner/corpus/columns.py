"""CoNLL-style files: a token and its tag on each line, a blank line between sentences."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby, islice
from pathlib import Path

from hanner.corpus.options import CorpusOptions, Notes
from hanner.corpus.tags import OUTSIDE, Tag, from_tags, parse_tag
from hanner.document import Document
from hanner.errors import HannerError, quote
from hanner.files.reading import Lines
from hanner.scheme import ESCAPES

Row = tuple[int, list[str]]

_UNESCAPES = {escape: char for char, escape in ESCAPES.items()}
_CHARACTER_AND_POSITION = re.compile(r"(.|\ufffd+)([0-9]+)")
_TOKEN_HEADINGS = {"token", "tokens", "word", "words", "char", "character", "form", "text"}
_TOKEN_HEADINGS |= {"字", "词", "字符", "词语", "文本"}
_TAG_HEADINGS = {"tag", "tags", "label", "labels", "ner", "ner_tag", "ner_tags", "ne", "bio"}
_TAG_HEADINGS |= {"entity", "标签", "标注", "类别"}
_SENTENCE_HEADINGS = {"sentence", "sentence_id", "sentence id", "sentence #", "sent_id", "句子编号"}
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
_SAMPLE_ROWS = 20_000
_DOCUMENT_START = re.compile(r"-DOCSTART-|(WID|IMGID):\w+\s*$")


def _unquoted(field: str) -> str:
    """Excel quotes a comma or a quote between tabs too. Other tools leave a lone quote bare."""
    match = _QUOTED.fullmatch(field)
    return match[1].replace('""', '"') if match else field


def _on_tabs(line: str) -> list[str]:
    if "\t" not in line:
        return _on_spaces(line)
    fields = line.rstrip("\t ").split("\t")
    if len(fields) > 2 and not fields[0]:
        return ["\t", *fields[2:]] if not fields[1] else fields[1:]
    return [_unquoted(field.strip(" ")) or field[:1] for field in fields]


def _on_spaces(line: str) -> list[str]:
    fields = [field for field in re.split("[ \t]", line) if field]
    return [" ", *fields] if len(fields) == 1 and line[0] in " \t" else fields


def _on(delimiter: str) -> Callable[[str], list[str]]:
    def split(line: str) -> list[str]:
        try:
            fields = next(csv.reader([line], delimiter=delimiter))
        except csv.Error:
            return [line]
        return [field.strip(" ") or field[:1] for field in fields] if any(fields) else []

    return split


def _has_tag(fields: list[str]) -> bool:
    return len(fields) > 1 and any(map(parse_tag, fields))


SPLITTERS = (_on(","), _on(";"), _on("\t"), _on_tabs, _on_spaces)


def _splitter(lines: Lines) -> tuple[Callable[[str], list[str]], float]:
    """The way of splitting lines that finds a tag most often, and how often."""
    sample = [line for line in lines.sample if line.strip(" \t,;") and line[0] != "#"]
    shares = {
        split: sum(_has_tag(split(line)) for line in sample) / max(len(sample), 1)
        for split in (*SPLITTERS[:2], *SPLITTERS[3:], SPLITTERS[2])
    }
    return max(shares.items(), key=lambda item: item[1])


def looks_like_columns(lines: Lines) -> bool:
    return _splitter(lines)[1] >= 0.3


def _is_comment(fields: list[str]) -> bool:
    """`#` is also a token, so a comment is a line that starts with it and has no tag."""
    is_note = fields[0].startswith("#") and fields[1:2] not in (["text"], ["sent_id"])
    return fields[0].startswith("#") and not (is_note and _has_tag(fields))


def _heading(fields: list[str], names: set[str]) -> int | None:
    return next((i for i, field in enumerate(fields) if field.lower() in names), None)


def _two_columns(path: Path, number: int, *columns: int) -> HannerError:
    return HannerError(
        f"{path}, line {number}: columns {min(columns) + 1} and {max(columns) + 1} both hold tags; "
        "keep one, or add a header row that names one 'tag'"
    )


def _tag_columns(rows: list[Row], path: Path) -> list[int]:
    """The column of the entities, and then those that have had nothing but O so far."""
    found = Counter(i for _, row in rows for i, field in enumerate(row) if i and parse_tag(field))
    if not found and any(parse_tag(row[0]) for _, row in rows):
        return [0]
    if not found:
        raise HannerError(f"{path}, line {rows[0][0]}: no column has tags such as B-PER or O")
    candidates = sorted(i for i, count in found.items() if count * 2 > max(found.values()))
    labelled = [
        i for i in candidates if any(row[i:] and row[i].strip() not in "Oo" for _, row in rows)
    ]
    silent = [i for i in candidates if i not in labelled]
    # CoNLL-2003 has phrase chunks to the left of the entities.
    labelled = [i for i in labelled if not any(row[i : i + 1] == ["B-NP"] for _, row in rows)]
    if len({tuple(tuple(row[i : i + 1]) for _, row in rows) for i in labelled}) > 1:
        raise _two_columns(path, rows[0][0], *labelled[:2])
    return labelled[:1] + silent


def _is_id(rows: list[Row], column: int) -> bool:
    """Whether a column keeps each value for a run of rows, and never comes back to one."""
    values = [row[column] for _, row in rows if row[column:] and row[column]]
    runs = [value for value, _ in groupby(values)]
    return len(runs) == len(set(runs)) and 3 * len(runs) <= len(values)


def _token_column(rows: list[Row], tag_column: int) -> int:
    """The first column that is not an index: in Chinese text, the first with Chinese in it."""
    columns = [index for index in range(tag_column) if not _is_id(rows, index)]
    for is_text in (lambda field: not field.isascii(), lambda field: not field.isdigit()):
        for index in columns:
            if any(is_text(row[index]) for _, row in rows if row[index:]):
                return index
    return (columns or [0])[-1] if tag_column else 1


def _parted(rows: Iterable[Row], column: int, *, keeps_blanks: bool) -> Iterator[Row]:
    """Put an empty row before each new id. Some tables give an id only once."""
    current = None
    for number, fields in rows:
        if fields[column:] and fields[column] not in ("", current):
            current = fields[column]
            yield number, []
        if fields or keeps_blanks:
            yield number, fields


def _restarted(rows: Iterable[Row]) -> Iterator[Row]:
    """Put an empty row wherever the tokens' index starts again."""
    last = ""
    for number, fields in rows:
        if fields and fields[0] in ("0", "1") and last not in ("", "0"):
            yield number, []
        last = fields[0] if fields else ""
        yield number, fields


def _header(rows: list[Row]) -> Row | None:
    """Titles may come above it."""
    for number, fields in rows[:4]:
        if _has_tag(fields):
            break
        if _heading(fields, _TOKEN_HEADINGS | _TAG_HEADINGS) is not None:
            return number, fields
    return None


def read_columns(lines: Lines, path: Path, options: CorpusOptions, notes: Notes) -> list[Document]:
    split, _ = _splitter(lines)

    @lru_cache(maxsize=1 << 15)
    def fields_of(line: str) -> list[str] | None:
        fields = split(line) if line.strip() and not _DOCUMENT_START.match(line) else []
        return None if fields and _is_comment(fields) else fields

    def rows_after(first: int) -> Iterator[Row]:
        numbered = ((number, fields_of(line)) for number, line in islice(lines, first, None))
        return ((number, fields) for number, fields in numbered if fields is not None)

    def sample_after(first: int) -> list[Row]:
        return list(islice((row for row in rows_after(first) if row[1]), _SAMPLE_ROWS))

    first, header = _header(sample_after(0)) or (0, [])
    if not (sample := sample_after(first)):
        return []
    tag_column, rivals = _heading(header, _TAG_HEADINGS), list[int]()
    if tag_column is None:
        tag_column, *rivals = _tag_columns(sample, path)
    if (token_column := _heading(header, _TOKEN_HEADINGS)) is None:
        token_column = _token_column(sample, tag_column)

    rows = rows_after(first)
    counts = [row[0] for _, row in sample[:3]]
    if (id_column := _heading(header, _SENTENCE_HEADINGS)) not in (None, token_column):
        rows = _parted(rows, id_column or 0, keeps_blanks=False)
    elif token_column and tag_column and _is_id(sample, 0):
        rows = _parted(rows, 0, keeps_blanks=True)
    elif token_column and counts in (["0", "1", "2"], ["1", "2", "3"]):
        rows = _restarted(rows)
    # Weibo's tokens end in the character's position in its word, if every token does.
    has_positions = all(
        _CHARACTER_AND_POSITION.fullmatch(fields[token_column])
        for _, fields in rows_after(first)
        if fields[token_column:]
    )

    def parse(number: int, fields: list[str]) -> tuple[str, Tag]:
        if len(fields) <= max(tag_column, token_column):
            raise HannerError(f"{path}, line {number}: {quote(' '.join(fields))} has no tag")
        tag = parse_tag(fields[tag_column])
        if tag is None:
            cause = f"{quote(fields[tag_column])} is not a tag such as B-PER or O"
            raise HannerError(f"{path}, line {number}: {cause}")
        for rival in rivals:
            if fields[rival:] and parse_tag(fields[rival]) not in (None, OUTSIDE, tag):
                raise _two_columns(path, number, rival, tag_column)
        token = fields[token_column] or " "  # editors and exporters trim a space away
        if (
            len(token) > 1
            and len(tags := fields[tag_column].split()) > 1
            and all(map(parse_tag, tags))
        ):
            raise HannerError(f"{path}, line {number}: has {len(tags)} tags; give a token a line")
        return token[0] if has_positions else _UNESCAPES.get(token, token), tag

    documents = []
    for is_filled, group in groupby(rows, key=lambda row: bool(row[1])):
        if is_filled:
            tokens, tags = zip(*(parse(*row) for row in group), strict=True)
            documents.append(from_tags(tokens, tags, notes.repairs))
    return documents
