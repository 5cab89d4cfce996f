"""What a user says about a corpus, and what its reader notices."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hanner.corpus.tags import parse_tag
from hanner.errors import HannerError, quote
from hanner.files.reading import Reading, read_text


@dataclass(frozen=True, kw_only=True)
class CorpusOptions:
    format: str | None = None
    encoding: str | None = None
    column: str | None = None
    sheet: str | None = None
    header: int | None = None
    offsets: str | None = None
    tag_names: Sequence[str] = ()
    relabel: Mapping[str, str] = field(default_factory=dict)
    skip_unlabelled: bool = False
    nested: bool = False

    def __post_init__(self) -> None:
        names = self.relabel
        if not isinstance(names, Mapping) or not all(isinstance(n, str) for n in names.values()):
            raise HannerError('relabel maps labels to labels, as {"GPE": "LOC", "MISC": "O"} does')

    @property
    def reading(self) -> Reading:
        """Labelled rows count whether or not a filter hides them."""
        return Reading(
            encoding=self.encoding,
            column=self.column,
            sheet=self.sheet,
            header=self.header,
            hidden=True,
        )

    def tag_name(self, number: int) -> str:
        if not self.tag_names:
            raise HannerError("the tags are numbers; give their names with --tag-names O,B-PER,…")
        if not 0 <= number < len(self.tag_names):
            raise HannerError(f"--tag-names has no name for the tag {number}; it counts from 0")
        return self.tag_names[number]


@dataclass
class Notes:
    format: str = ""
    repairs: Counter[str] = field(default_factory=Counter)
    doubts: Counter[str] = field(default_factory=Counter)
    is_from_tool: bool = False
    """Whether a text that nobody opened looks the same as one with no entities."""


def listed(given: Iterable[str]) -> list[str]:
    return [item.strip() for text in given for item in re.split("[,，、]", text) if item.strip()]


def read_tag_names(given: str) -> list[str]:
    """From a list with commas, or a file: a name a line, or JSON. Either may number the names."""
    is_file = "," not in given and Path(given).is_file()
    words = re.findall(r'[^\s,，:"\'\[\]{}]+', read_text(Path(given)) if is_file else given)
    names = [
        json.loads(f'"{word}"') if "\\u" in word else word for word in words if not word.isdecimal()
    ]
    numbers = [int(word) for word in words if word.isdecimal()]
    for name in names:
        if not parse_tag(name):
            raise HannerError(f"--tag-names: {quote(name)} is not a tag such as B-PER or O")
    if numbers and sorted(numbers) != list(range(len(names))):
        raise HannerError("--tag-names: the numbers must count the names from 0")
    return [name for _, name in sorted(zip(numbers or range(len(names)), names, strict=True))]
