"""A sentence a row: its tokens and its tags in two cells, two halves, two lines or two files."""

import re
from pathlib import Path

from hanner.corpus.columns import SPLITTERS
from hanner.corpus.options import CorpusOptions, Notes
from hanner.corpus.tags import Tag, from_tags, parse_tag
from hanner.document import Document
from hanner.errors import HannerError, quote
from hanner.files.reading import Lines, located

_PARTNERS = [
    *(
        (text, tags)
        for text in ("sentences", "words", "text", "sent")
        for tags in ("tags", "labels")
    ),
    *(("text", "label"), ("sentence", "tag"), ("seq.in", "seq.out"), ("source", "target")),
]
_NUMBERS = re.compile(r"\d+(?:[ \2]\d+)*")


def _words(cell: str) -> list[str]:
    if "\2" in cell:
        return cell.split("\2")
    return re.findall("[^ \t]+", cell)


def _tags(cell: str) -> list[Tag]:
    """Empty unless every word is a tag."""
    tags = []
    for word in _words(cell.strip()):
        if not (tag := parse_tag(word)):
            return []
        tags.append(tag)
    return tags


def _tokens(cell: str, count: int) -> list[str] | None:
    # A space that is itself a token stands between two others.
    spaced = list(cell[::2]) if not cell[1::2].strip(" ") else []
    readings = (_words(cell), list(cell), spaced, list(cell.strip()), list(cell.replace(" ", "")))
    return next((tokens for tokens in readings if len(tokens) == count), None)


def _paired(line: str) -> tuple[list[str] | None, list[Tag]]:
    """A row's tokens, if they are as many as its tags, and its tags, if it has any."""
    longest: list[Tag] = []
    for cells in (line.split("\t"), *(split(line) for split in SPLITTERS[:3])):
        tags = max(map(_tags, cells[1:]), key=len, default=[]) or _tags(
            cells[0] if cells[1:] else ""
        )
        texts = sorted((c for c in cells if _tags(c) != tags), key=lambda c: (c.isascii(), -len(c)))
        for cell in texts if tags else ():
            if tokens := _tokens(cell, len(tags)):
                return tokens, tags
        longest = max(longest, tags, key=len)
    words = _words(line)
    half = len(words) // 2
    if (
        len(longest) < 2
        and not len(words) % 2
        and (tags := _tags(" ".join(words[half:])))
        and not _tags(line)
    ):
        return words[:half], tags
    return None, longest


def is_tags_alone(lines: Lines) -> bool:
    return bool(lines.sample) and all(map(_tags, lines.sample[:50]))


def looks_like_rows(lines: Lines) -> bool:
    sample = lines.sample[:50]
    if sum(len(_tags(line)) > 1 for line in sample[1::2]) * 4 > len(sample):
        return not is_tags_alone(lines)
    counts = [len(_paired(line)[1]) for line in sample]
    # CoNLL files may end in several columns of tags, but always in the same few.
    is_varied = max(counts) > 4 or len({*counts} - {0, 1}) > 1 or "\t" in sample[0]
    return (
        is_varied
        and 2 * sum(count > 1 for count in counts) >= len(sample)
        and not all(
            len(line.split("\t")) > 3 and " " not in line and "\2" not in line for line in sample
        )
    )


def with_tag_names(lines: Lines, path: Path, options: CorpusOptions) -> Lines:
    """The same lines, with names for the numbers that stand where tags do."""

    def named(line: str) -> str:
        line = line.rstrip()
        start = max(map(line.rfind, "\t,")) + 1
        if not _NUMBERS.fullmatch(line, start):
            words = list(re.finditer("[^ ]+", line))
            is_halved = len(words) > 5 and not len(words) % 2
            start = words[len(words) // 2 if is_halved else -1].start() if words else 0
        if not _NUMBERS.fullmatch(line, start):
            return line
        return line[:start] + re.sub(r"\d+", lambda n: options.tag_name(int(n[0])), line[start:])

    renamed = []
    for number, line in lines:
        with located(path, number):
            renamed.append(named(line) + "\n")
    return Lines("".join(renamed))


def partner(path: Path) -> Path | None:
    """The file of tags that goes with a file of sentences, by its name."""
    names = (path.name.replace(text, tags) for text, tags in _PARTNERS if text in path.name)
    return next(filter(Path.is_file, map(path.with_name, names)), None)


def _sentence(text: str, tags: list[Tag], notes: Notes) -> Document:
    if not (tokens := _tokens(text, len(tags))):
        count = len(_words(text)) if len(_words(text)) > 1 else len(text)
        raise HannerError(f"{count} tokens but {len(tags)} tags")
    return from_tags([token or " " for token in tokens], tags, notes.repairs)


def read_parallel(texts: Lines, tags: Lines, path: Path, notes: Notes) -> list[Document]:
    left, right = list(texts.filled()), list(tags.filled())
    if len(left) != len(right):
        raise HannerError(f"{path}: {len(left)} sentences but {len(right)} lines of tags")
    documents = []
    for (number, text), (_, line) in zip(left, right, strict=True):
        with located(path, number):
            if not _tags(line):
                raise HannerError(f"{quote(line)} is not a line of tags such as B-PER or O")
            documents.append(_sentence(text, _tags(line), notes))
    return documents


def read_rows(lines: Lines, path: Path, options: CorpusOptions, notes: Notes) -> list[Document]:
    if 4 * sum(bool(_tags(line)) for line in lines.sample[1::2]) > len(lines.sample):
        halves: list[list[str]] = [[], []]
        for index, (number, line) in enumerate(lines.filled()):
            for side, half in enumerate(halves):  # each keeps the lines' numbers
                half += [""] * (number - 1 - len(half)) + [line if side == index % 2 else ""]
        texts, tags = (Lines("\n".join([*half, ""])) for half in halves)
        return read_parallel(texts, tags, path, notes)
    documents: list[Document] = []
    for number, line in lines.filled():
        tokens, found = _paired(line)
        if tokens:
            documents.append(from_tags([token or " " for token in tokens], found, notes.repairs))
        elif found:
            raise HannerError(
                f"{path}, line {number}: no cell has a token for each of its {len(found)} tags"
            )
        elif line.strip(" \t,;") and (
            documents or line not in lines.sample[:3] or len(_words(line)) > 8
        ):
            raise HannerError(
                f"{path}, line {number}: {quote(line)} has no tags such as B-PER or O"
            )
    return documents
