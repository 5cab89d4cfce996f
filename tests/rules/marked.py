"""Cases are written with their answers in place: `[text|LABEL|value|unit]`."""

import re
from datetime import date
from functools import cache

from hanner.features.characters import Characters
from hanner.rules.scan import Rules
from hanner.runtime.folder import CHARACTERS, ModelFolder
from hanner.runtime.shipped import BACKBONE

TODAY = date(2026, 3, 18)
_MARK = re.compile(r"\[([^\[\]|]+)\|[A-Z_]+[^\]]*\]")


@cache
def rules():
    return Rules(Characters.from_arrays(ModelFolder.open(BACKBONE).arrays(CHARACTERS)).folding)


def remarked(marked, today=TODAY):
    """The same text, with the marks that the rules give it."""
    text, result, position = _MARK.sub(r"\1", marked), "", 0
    for e in rules().find(text, today):
        if e.score:
            parts = [e.text, e.label, *filter(None, (e.value, e.unit))]
            result += f"{text[position : e.start]}[{'|'.join(parts)}]"
            position = e.end
    return result + text[position:]


def cases(lines):
    return [line.replace("\\n", "\n") for line in lines.strip().splitlines()]
