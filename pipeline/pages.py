"""Keep the generated tables of the docs current."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from hanner.errors import HannerError
from hanner.files.writing import text_file

_CLOSING = "<!-- end of table -->\n"


def markdown(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head, *body = (f"| {' | '.join(cells)} |\n" for cells in (headings, *rows))
    return head + "|---" * len(headings) + "|\n" + "".join(body)


def fill(page: Path, command: str, content: str) -> None:
    """Replace what stands between the comment that names `command` and the closing one."""
    opening = f"<!-- python -m {command} -->\n"
    before, _, rest = page.read_text("utf-8").partition(opening)
    _, found, after = rest.partition(_CLOSING)
    if not found:
        raise HannerError(f"{page} has lost the lines {opening.strip()} and {_CLOSING.strip()}")
    with text_file(page) as stream:
        stream.write(f"{before}{opening}\n{content}\n{_CLOSING}{after}")
