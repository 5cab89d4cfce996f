"""brat standoff: a `.txt` file with the text and an `.ann` file with the offsets."""

import re
from contextlib import suppress
from pathlib import Path

from hanner.corpus.offsets import Mention, fault
from hanner.corpus.options import CorpusOptions, Notes
from hanner.corpus.spans import Marked, from_marked
from hanner.document import Document
from hanner.errors import HannerError, quote
from hanner.files.reading import read_lines, read_text

_ENTITY = re.compile(r"T\S*\s+(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:[\t ](.*))?")


def is_brat(path: Path) -> bool:
    return path.suffix == ".ann" or (path.suffix == ".txt" and path.with_suffix(".ann").exists())


def read_brat(path: Path, options: CorpusOptions, notes: Notes) -> list[Document]:
    annotations, entities = path.with_suffix(".ann"), {}
    text = read_text(path.with_suffix(".txt"), options.encoding)
    notes.is_from_tool = True
    for number, line in read_lines(annotations, options.encoding):
        if not line.strip() or line.lstrip()[0] in "REAMN#*":  # relations, events, notes
            continue
        place, match = f"{annotations}, line {number}", _ENTITY.fullmatch(line.lstrip())
        if not match:
            raise HannerError(f"{place}: {quote(line)} is not a brat entity")
        offsets = [int(offset) for offset in re.split("[ ;]", match[2])]
        if len(offsets) > 2:
            notes.repairs["discontinuous spans joined into one"] += 1
        mention = match[3] if len(offsets) == 2 else None
        entities[place] = Mention(offsets[0], offsets[-1], match[1], mention or None)

    # Copying between systems changes a text's line ends or its byte-order mark, but not the
    # offsets that count them.
    for mark in (0, 1):
        mentions = [m._replace(start=m.start - mark, end=m.end - mark) for m in entities.values()]
        for candidate in dict.fromkeys([text, text.replace("\r\n", "\n")]):
            if not fault(candidate, mentions):
                marked = Marked(candidate, mentions, is_certain=True)
                return from_marked([(str(annotations), marked)], notes)
        with suppress(HannerError):
            return from_marked([(str(annotations), Marked(text, mentions))], notes, options.offsets)
    from_marked([(place, Marked(text, [m])) for place, m in entities.items()], notes)
    raise HannerError(f"{annotations}: its offsets are not all counted in one way")
