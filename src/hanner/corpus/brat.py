"""brat standoff: a `.txt` file with the text and an `.ann` file with the offsets."""

import re
from collections import Counter
from pathlib import Path

from hanner.corpus.document import Document
from hanner.corpus.spans import Mention, from_mentions
from hanner.errors import HannerError, quote
from hanner.reading import located, read_lines, read_text

_ENTITY = re.compile(r"T\S*\s+(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:[\t ](.*))?")


def is_brat(path: Path) -> bool:
    return path.suffix == ".ann" or (path.suffix == ".txt" and path.with_suffix(".ann").exists())


def read_brat(path: Path, encoding: str | None, repairs: Counter[str]) -> Document:
    annotations = path.with_suffix(".ann")
    text = read_text(path.with_suffix(".txt"), encoding)
    mentions = {}
    for number, line in read_lines(annotations, encoding):
        if not line.strip() or line.lstrip()[0] in "REAMN#*":  # relations, events, notes
            continue
        match = _ENTITY.fullmatch(line.lstrip())
        if not match:
            raise HannerError(f"{annotations}, line {number}: {quote(line)} is not a brat entity")
        offsets = [int(offset) for offset in re.split("[ ;]", match[2])]
        mention = match[3]
        if len(offsets) > 2:
            repairs["discontinuous spans joined into one"] += 1
            mention = None
        elif mention and len(mention) != offsets[1] - offsets[0]:
            mention = mention.strip()
        mentions[number] = Mention(offsets[0], offsets[-1], match[1], mention)

    # Copying between systems changes a text's line ends, but not the offsets that count them.
    unix = text.replace("\r\n", "\n")
    for candidate in dict.fromkeys([text, unix, unix.replace("\n", "\r\n")]):
        try:
            return from_mentions(candidate, list(mentions.values()), repairs)
        except HannerError:
            continue
    for number, entity in mentions.items():
        with located(annotations, number):
            from_mentions(text, [entity], repairs)
    raise HannerError(f"{annotations}: some offsets count UTF-16 units and others code points")
