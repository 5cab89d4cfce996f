"""Word files and web pages, each as one text with a line for each paragraph or cell."""

import codecs
import io
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from hanner.errors import HannerError, needs
from hanner.files.headings import HAN
from hanner.files.reading import (
    DAMAGED,
    MAX_LINE,
    UNDECODED,
    Reading,
    decoded_blocks,
    office_archive,
    seekable,
    undecodable,
)

logger = logging.getLogger(__name__)

MAX_WORD_BYTES = 200_000_000
MAX_HTML_BYTES = 50_000_000

_WORD_PARTS = ("document", "diagrams/data", "header", "footnotes", "endnotes", "footer")
_WORD_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted text, the second copy of a text box, phonetic guides, and tab stops.
_WORD_UNSEEN = {"del", "moveFrom", "Fallback", "rt", "pPr"}

_COMMENT_OR_CHARSET = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(?:meta[^<>]*charset|\?xml[^<>]*encoding)\s*=\s*["']?([\w-]+)""",
    re.IGNORECASE | re.DOTALL,
)
_SUPERSETS = {"gb": "gb18030", "big5": "big5hkscs"}
# XHTML may close these at once, but HTML would take the rest of the page for their content.
_SELF_CLOSED = re.compile(r"<(script|style|title|iframe|textarea)\b[^<>]*/>", re.IGNORECASE)
_HTML_UNSEEN = ["script", "style", "template", "noscript", "iframe", "rt", "rp"]
_HTML_BLOCKS = (
    "title, p, div, br, hr, h1, h2, h3, h4, h5, h6, li, dt, dd, td, th, caption, blockquote, pre, "
    "section, article, header, footer, nav, aside, main, address, figcaption, summary, option, "
    "button, label, legend, text, textarea, table, ul, ol, form, center"
)
_BREAK, _GAP, _CELL = "\u2029", "\u2028", "\uffff"


class Content(NamedTuple):
    """`pages` are the offsets at which the text turns to a page, each with that page's number."""

    text: str
    pages: Sequence[tuple[int, int]] = ()


def check_length(length: int, name: str) -> None:
    if length > MAX_LINE:
        raise HannerError(f"{name} has over {MAX_LINE:,} characters; split it")


def _content(text: str, name: str) -> Content:
    check_length(len(text), name)
    if not text.strip():
        raise HannerError(f"{name} has no text; it is empty, or holds only pictures or scripts")
    lines = (line.strip() for line in text.split("\n") if line.replace(_CELL, "").strip())
    return Content("\n".join(lines).replace(_CELL, "\t"))


def _row(cells: Iterable[tuple[str, str | None]]) -> str:
    """Each cell is its text, and the number of columns that it spans if it says."""
    spanned = (
        (text, int(n) if re.fullmatch(r"[1-9]\d?", n or "") and n else 1) for text, n in cells
    )
    return "".join(" ".join(text.split()) + _CELL * n for text, n in spanned).removesuffix(_CELL)


def _word_text(node: Any, boxes: list[str], *, rows: bool) -> Iterator[str]:
    """A text box is anchored inside a sentence, so its text waits in `boxes` for the end."""
    for child in node.iterchildren("{*}*"):
        tag = child.tag.rpartition("}")[2]
        if tag == "t":
            yield child.text or ""
        elif tag in _WORD_MARKS:
            yield _WORD_MARKS[tag]
        elif tag == "txbxContent":
            boxes += _word_text(child, [], rows=rows)
        elif tag == "tr" and rows and child.find(".//{*}tbl") is None:
            cells = list(child.iter("{*}tc"))
            texts = ("".join(_word_text(cell, [], rows=False)) for cell in cells)
            spans = ("".join(cell.xpath("*/*[local-name()='gridSpan']/@*")) for cell in cells)
            yield _row(zip(texts, spans, strict=True)) + "\n"
        elif tag == "p":
            anchored: list[str] = []
            yield from _word_text(child, anchored, rows=rows)
            if anchored or child.find("{*}pPr/{*}rPr/{*}del") is None:  # a deleted break joins two
                yield from ["\n", *anchored]
        elif tag not in _WORD_UNSEEN:
            yield from _word_text(child, boxes, rows=rows)


def read_word(stream: io.BufferedIOBase, name: str, options: Reading) -> Content:
    """The body with its tables and text boxes, and then diagrams, headers, notes and footers."""
    with needs("documents"):
        from docx.oxml.parser import parse_xml

    # By their names, since python-docx refuses a whole package for one link to a missing picture.
    archive = office_archive(seekable(stream), name, "DOCX", MAX_WORD_BYTES)
    names = sorted(archive.namelist())
    parts = [n for part in _WORD_PARTS for n in names if re.fullmatch(rf"word/{part}\d*\.xml", n)]
    try:
        roots = [parse_xml(archive.read(part)) for part in parts]
        is_partial = roots[0].find(".//{*}altChunk") is not None
    except DAMAGED:
        raise HannerError(f"{name} is damaged, or is not DOCX at all") from None
    if is_partial:
        logger.warning("%s: left out the files inserted in it; save it again in Word", name)
    # Each section repeats the header and the footer.
    texts = dict.fromkeys("".join(_word_text(root, [], rows=options.rows)) for root in roots)
    return _content("\n".join(texts), name)


def _charset(data: bytes) -> str | None:
    """What a page declares. One that a scraper saved as UTF-8 still declares its old charset."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if _is_sound(data.decode(errors="replace")):
        return "utf-8"
    declared = next(filter(None, _COMMENT_OR_CHARSET.findall(data, 0, 100_000)), b"")
    label = declared.decode().lower()
    wider = (superset for part, superset in _SUPERSETS.items() if part in label)
    # Servers and editors put these two on any page.
    return None if label in ("", "utf-8", "iso-8859-1") else next(wider, label)


def _is_sound(source: str) -> bool:
    """Sites cut their teasers in the middle of a character, so a few may be broken."""
    return 5 * source.count("\ufffd") <= len(HAN.findall(source))


def _flowed(source: str) -> str:
    """A line break in the source is a space between Latin words, and nothing beside Chinese."""
    text = re.sub(r"[ \t\r\n\f\xa0]+", lambda found: "\n" if "\n" in found[0] else " ", source)
    text = re.sub(r"(?<=[!-~])\n(?=[!-~])", " ", text).replace("\n", "")
    return re.sub(f" ?{_GAP}", " ", text).replace(_BREAK, "\n")


def read_html(stream: io.BufferedIOBase, name: str, options: Reading) -> Content:
    with needs("documents"):
        from selectolax.lexbor import LexborHTMLParser

    if len(data := stream.read(MAX_HTML_BYTES + 1)) > MAX_HTML_BYTES:
        raise HannerError(f"{name} has over {MAX_HTML_BYTES:,} bytes")
    blocks = decoded_blocks(
        io.BytesIO(data), name, options.encoding or _charset(data), lenient=True
    )
    source = "".join(blocks)
    if UNDECODED in source:
        if not _is_sound(source := source.replace(UNDECODED, "\ufffd")):
            raise undecodable(name)
        logger.warning("%s has broken characters, which are read as \ufffd", name)
    page: Any = LexborHTMLParser(_SELF_CLOSED.sub("", source))
    page.strip_tags(_HTML_UNSEEN)
    for node in page.css("pre br"):
        node.replace_with("\n")
    for node in page.css("pre"):
        node.replace_with(_BREAK + node.text().replace("\n", _BREAK) + _BREAK)
    for node in page.css("a + a, span + span"):  # as in a list of authors
        between = node.prev.text() if node.prev.is_text_node else ""
        if between.isspace() or (node.tag == "a" and not between):
            node.insert_before(_GAP)
    for node in page.css(_HTML_BLOCKS):
        node.insert_before(_BREAK)
        node.insert_after(_BREAK)
    for node in page.css("tr:not(:has(table))") if options.rows else ():
        cells = ((_flowed(c.text()), c.attributes.get("colspan")) for c in node.css("td, th"))
        node.replace_with(_row(cells) + _BREAK)
    return _content(_flowed(page.root.text()), name)
