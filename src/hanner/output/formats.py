"""Each format turns a stream of texts and their entities into a stream of strings."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from hanner.corpus.columns import format_bioes
from hanner.corpus.document import Entity, Span, to_record
from hanner.output.highlighting import colour_of, stretches

Tagged = tuple[str, Sequence[Span | Entity]]

_FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# JSON allows these raw, but many line readers split at them.
_LINE_BREAK = re.compile("[\x85\u2028\u2029]")


def printable(text: str) -> str:
    """Control characters spelled out, so that text cannot drive a terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def as_jsonl(results: Iterable[Tagged]) -> Iterator[str]:
    for text, entities in results:
        line = json.dumps(to_record(text, entities), ensure_ascii=False)
        yield _LINE_BREAK.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def as_bioes(results: Iterable[Tagged]) -> Iterator[str]:
    return (format_bioes(text, entities) for text, entities in results)


def as_cell(text: str) -> str:
    return "'" + text if _FORMULA_START.match(text) else text


def as_csv(results: Iterable[Tagged]) -> Iterator[str]:
    """A row for each entity. Without the byte-order mark, Excel would garble the Chinese."""
    yield "\ufeffrecord,start,end,label,text,score\r\n"
    for number, (text, entities) in enumerate(results, 1):
        rows = io.StringIO()
        # Quoting all text keeps a ; or a tab from starting a cell where Excel splits at those.
        writer = csv.writer(rows, quoting=csv.QUOTE_NONNUMERIC)
        for entity in entities:
            label, mention = as_cell(entity.label), as_cell(text[entity.start : entity.end])
            score = getattr(entity, "score", "")
            writer.writerow([number, entity.start, entity.end, label, mention, score])
        yield rows.getvalue()


def as_terminal(results: Iterable[Tagged]) -> Iterator[str]:
    for text, entities in results:
        for stretch, entity in stretches(text, entities):
            if entity is None:
                yield printable(stretch)
            else:
                colour = 31 + colour_of(entity.label)
                yield f"\x1b[1;{colour}m[{printable(stretch)} {printable(entity.label)}]\x1b[0m"
        yield "\n"


def as_html(results: Iterable[Tagged]) -> Iterator[str]:
    from hanner.output.pages import render  # Jinja2 would slow every other format's start

    return render("tagged.html", results=results)


WRITERS: dict[str, Callable[[Iterable[Tagged]], Iterator[str]]] = {
    "jsonl": as_jsonl,
    "csv": as_csv,
    "bioes": as_bioes,
    "html": as_html,
    "terminal": as_terminal,
}
