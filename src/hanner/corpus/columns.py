"""CoNLL-style files: a token and its tag on each line, a blank line between sentences."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from hanner.corpus.document import Document, Entity, Span
from hanner.corpus.tags import Tag, from_tags, parse_tag, to_bioes
from hanner.errors import HannerError, quote
from hanner.reading import Line

Row = tuple[int, list[str]]

# Characters that would break the line, spelled as the BIOES writer spells them.
_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t", "\ufeff": "\\ufeff", "\0": "\\0"}
_UNESCAPES = {escape: char for char, escape in _ESCAPES.items()}
_CHARACTER_AND_POSITION = re.compile(r"(.|\ufffd+)([0-9]+)")
_TOKEN_HEADINGS = {"token", "tokens", "word", "words", "char", "character", "form", "text"}
_TOKEN_HEADINGS |= {"字", "词", "字符", "词语", "文本"}
_TAG_HEADINGS = {"tag", "tags", "label", "labels", "ner", "ner_tag", "ner_tags", "ne", "bio"}
_TAG_HEADINGS |= {"entity", "标签", "标注", "类别"}
_SENTENCE_HEADINGS = {"sentence", "sentence_id", "sentence id", "sentence #", "sent_id", "句子编号"}
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
_SAMPLE_LINES = 2000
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


def _splitter(lines: list[Line]) -> tuple[Callable[[str], list[str]], float]:
    """The way of splitting lines that finds a tag most often, and how often."""
    sample = [line for _, line in lines[:_SAMPLE_LINES] if line.strip(" \t,;") and line[0] != "#"]
    shares = {
        split: sum(_has_tag(split(line)) for line in sample) / max(len(sample), 1)
        for split in (_on(","), _on(";"), _on_tabs, _on_spaces, _on("\t"))
    }
    return max(shares.items(), key=lambda item: item[1])


def looks_like_columns(lines: list[Line]) -> bool:
    return _splitter(lines)[1] >= 0.3


def _is_comment(fields: list[str]) -> bool:
    """`#` is also a token, so a comment is a line that starts with it and has no tag."""
    is_note = fields[0].startswith("#") and fields[1:2] not in (["text"], ["sent_id"])
    return fields[0].startswith("#") and not (is_note and _has_tag(fields))


def _heading(fields: list[str], names: set[str]) -> int | None:
    return next((i for i, field in enumerate(fields) if field.lower() in names), None)


def _tag_column(rows: list[Row], path: Path) -> int:
    found = Counter(i for _, row in rows for i, field in enumerate(row) if i and parse_tag(field))
    if not found and any(parse_tag(row[0]) for _, row in rows):
        return 0
    if not found:
        raise HannerError(f"{path}, line {rows[0][0]}: no column has tags such as B-PER or O")
    candidates = sorted(i for i, count in found.items() if count * 2 > max(found.values()))
    labelled = [
        i for i in candidates if any(row[i:] and row[i].strip() not in "Oo" for _, row in rows)
    ]
    # CoNLL-2003 has phrase chunks to the left of the entities.
    labelled = [i for i in labelled if not any(row[i : i + 1] == ["B-NP"] for _, row in rows)]
    if len({tuple(tuple(row[i : i + 1]) for _, row in rows) for i in labelled}) > 1:
        raise HannerError(
            f"{path}, line {rows[0][0]}: columns {labelled[0] + 1} and {labelled[1] + 1} both hold "
            "tags; keep one, or add a header row that names one 'tag'"
        )
    return (labelled or candidates)[0]


def _token_column(rows: list[Row], tag_column: int) -> int:
    """The first column that is not an index: in Chinese text, the first with Chinese in it."""
    for is_text in (lambda field: not field.isascii(), lambda field: not field.isdigit()):
        for index in range(tag_column):
            if any(is_text(row[index]) for _, row in rows if row[index:]):
                return index
    return tag_column - 1 if tag_column else 1


def _without_positions(sentences: list[list[str]]) -> list[list[str]]:
    """Weibo's tokens end in the character's position in its word, if every token does."""
    stripped: list[list[str]] = []
    for tokens in sentences:
        stripped.append([])
        for token in tokens:
            match = _CHARACTER_AND_POSITION.fullmatch(token)
            if not match:
                return sentences
            stripped[-1].append(match[1][0])
    return stripped


def _parted(rows: list[Row], column: int) -> Iterator[Row]:
    """Leave an empty row only before each new id. Some tables give an id only once."""
    current = None
    for number, fields in filter(itemgetter(1), rows):
        if fields[column:] and fields[column] not in ("", current):
            current = fields[column]
            yield number, []
        yield number, fields


def read_columns(lines: list[Line], path: Path, repairs: Counter[str]) -> list[Document]:
    split, _ = _splitter(lines)
    rows = [
        (number, split(line) if line.strip() and not _DOCUMENT_START.match(line) else [])
        for number, line in lines
    ]
    rows = [(number, fields) for number, fields in rows if not fields or not _is_comment(fields)]
    filled = [row for row in rows if row[1]]
    token_column = tag_column = None
    if filled and not _has_tag(header := filled[0][1]):
        token_column, tag_column = (
            _heading(header, _TOKEN_HEADINGS),
            _heading(header, _TAG_HEADINGS),
        )
        if token_column is not None or tag_column is not None:
            rows.remove(filled.pop(0))
            sentence_column = _heading(header, _SENTENCE_HEADINGS)
            if sentence_column is not None and token_column is not None:
                rows = list(_parted(rows, sentence_column))
    if not filled:
        return []
    if tag_column is None:
        tag_column = _tag_column(filled, path)
    if token_column is None:
        token_column = _token_column(filled, tag_column)

    def parse(number: int, fields: list[str]) -> tuple[str, Tag]:
        if len(fields) <= max(tag_column, token_column):
            raise HannerError(f"{path}, line {number}: {quote(' '.join(fields))} has no tag")
        tag = parse_tag(fields[tag_column])
        if tag is None:
            cause = f"{quote(fields[tag_column])} is not a tag such as B-PER or O"
            raise HannerError(f"{path}, line {number}: {cause}")
        token = fields[token_column] or " "  # editors and exporters trim a space away
        if (
            len(token) > 1
            and len(tags := fields[tag_column].split()) > 1
            and all(map(parse_tag, tags))
        ):
            raise HannerError(f"{path}, line {number}: has {len(tags)} tags; give a token a line")
        return _UNESCAPES.get(token, token), tag

    sentences = [
        [parse(*row) for row in group]
        for is_filled, group in groupby(rows, key=lambda row: bool(row[1]))
        if is_filled
    ]
    tokens = _without_positions([[token for token, _ in sentence] for sentence in sentences])
    return [
        from_tags(words, [tag for _, tag in sentence], repairs)
        for words, sentence in zip(tokens, sentences, strict=True)
    ]


def format_bioes(text: str, spans: Iterable[Span | Entity]) -> str:
    pairs = zip(text, to_bioes(len(text), spans), strict=True)
    return "".join(f"{_ESCAPES.get(char, char)}\t{tag}\n" for char, tag in pairs) + "\n"
