"""Tag the rows of users' files, each with its own day if a column gives one."""

from collections.abc import Iterable, Iterator
from itertools import tee

from hanner.errors import HannerError, quote
from hanner.files.headings import named
from hanner.files.output.records import Tagged
from hanner.files.texts import Block, Row
from hanner.rules.today import as_day
from hanner.tagging.tagger import Tagger


def dated(blocks: Iterable[Block], column: str | None) -> Iterator[Block]:
    """Give each row the day in its `column`. A record may lack one, but not all of the first."""
    if column is None:
        yield from blocks
        return
    number, is_seen = 0, False
    for block in blocks:
        names: dict[str, None] = {}
        for index, row in enumerate(block):
            number += 1
            if isinstance(row, Row) and row.fields:
                names |= dict.fromkeys(row.fields)
                for name in named(row.fields, [column]):
                    is_seen = True
                    try:
                        block[index] = row._replace(today=as_day(row.fields[name]) or row.today)
                    except HannerError as error:
                        block[index] = HannerError(f"record {number}, {quote(name)}: {error}")
        if not is_seen and any(isinstance(row, Row) and row.text for row in block):
            listed = quote(list(names), 200) if names else "none"
            raise HannerError(f"no column {quote(column)} has the day; the others are {listed}")
        yield block


def tagged(tagger: Tagger, rows: Iterable[Row]) -> Iterator[Tagged]:
    rows, ahead = tee(rows)
    return map(Tagged.from_row, rows, tagger.tag_many((row.text, row.today) for row in ahead))
