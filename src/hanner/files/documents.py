"""Word files and web pages, each as one text with a line for each paragraph or cell."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from hanner.errors import HannerError, needs
from hanner.files.reading import (
    DAMAGED,
    MAX_LINE,
    Reading,
    check_office_file,
    decoded_blocks,
    seekable,
)

MAX_WORD_BYTES = 200_000_000
MAX_HTML_BYTES = 50_000_000

_WORD_PARTS = ("header", "footnotes", "endnotes", "footer")
_WORD_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted text, the second copy of a text box, phonetic guides, and tab stops.
_WORD_UNSEEN = {"del", "moveFrom", "Fallback", "rt", "pPr"}

_CHARSET = re.compile(rb"""<(?:meta[^<>]*charset|\?xml[^<>]*encoding)\s*=\s*["']?([\w-]+)""", re.I)
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "x-gbk": "gb18030", "big5": "cp950"}
_HTML_UNSEEN = ["script", "style", "template", "noscript", "iframe", "rt", "rp"]
_HTML_BLOCKS = (
    "title, p, div, br, hr, h1, h2, h3, h4, h5, h6, li, dt, dd, td, th, caption, blockquote, pre, "
    "section, article, header, footer, nav, aside, main, address, figcaption, summary, option, "
    "button, label, legend, textarea, table, ul, ol, form, center"
)
_BREAK = "\u2029"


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
    return Content("\n".join(line.strip() for line in text.split("\n") if line.strip()))


def _word_text(node: Any, boxes: list[str]) -> Iterator[str]:
    """A text box is anchored inside a sentence, so its text waits in `boxes` for the end."""
    for child in node.iterchildren("{*}*"):
        tag = child.tag.rpartition("}")[2]
        if tag == "t":
            yield child.text or ""
        elif tag in _WORD_MARKS:
            yield _WORD_MARKS[tag]
        elif tag == "txbxContent":
            boxes += _word_text(child, [])
        elif tag == "p":
            anchored: list[str] = []
            yield from [*_word_text(child, anchored), "\n", *anchored]
        elif tag not in _WORD_UNSEEN:
            yield from _word_text(child, boxes)


def read_word(stream: io.BufferedIOBase, name: str, options: Reading) -> Content:
    """The body with its tables and text boxes, and then headers, notes and footers."""
    with needs("documents"):
        from docx.opc.package import OpcPackage
        from docx.oxml.parser import parse_xml

    check_office_file(stream := seekable(stream), name, "DOCX", MAX_WORD_BYTES)
    try:
        package: Any = OpcPackage.open(stream)  # type: ignore[arg-type]
        main = package.main_document_part
        links = [link for link in main.rels.values() if not link.is_external]
        parts = [k.target_part for kind in _WORD_PARTS for k in links if k.reltype.endswith(kind)]
        roots = (p.element if hasattr(p, "element") else parse_xml(p.blob) for p in [main, *parts])
        # Each section repeats the header and the footer.
        texts = dict.fromkeys("".join(_word_text(root, [])) for root in roots)
    except DAMAGED:
        raise HannerError(f"{name} is damaged, or is not DOCX at all") from None
    return _content("\n".join(texts), name)


def _charset(data: bytes) -> str | None:
    """What a page declares. One that a scraper saved as UTF-8 still declares its old charset."""
    declared = _CHARSET.search(data, 0, 100_000)
    if not declared or "\ufffd" not in data.decode(errors="replace"):
        return None
    charset = declared[1].decode().lower()
    return _SUPERSETS.get(charset, charset)


def read_html(stream: io.BufferedIOBase, name: str, options: Reading) -> Content:
    with needs("documents"):
        from selectolax.lexbor import LexborHTMLParser

    if len(data := stream.read(MAX_HTML_BYTES + 1)) > MAX_HTML_BYTES:
        raise HannerError(f"{name} has over {MAX_HTML_BYTES:,} bytes")
    source = "".join(decoded_blocks(io.BytesIO(data), name, options.encoding or _charset(data)))
    page: Any = LexborHTMLParser(source)
    page.strip_tags(_HTML_UNSEEN)
    for node in page.css("pre"):
        node.replace_with(_BREAK + node.text().replace("\n", _BREAK) + _BREAK)
    for node in page.css(_HTML_BLOCKS):
        node.insert_before(_BREAK)
        node.insert_after(_BREAK)
    # A line break in the source is a space between Latin words, and nothing beside Chinese.
    text = re.sub(r"[ \t\r\n\f\xa0]+", lambda s: "\n" if "\n" in s[0] else " ", page.root.text())
    text = re.sub(r"(?<=[!-~])\n(?=[!-~])", " ", text).replace("\n", "")
    return _content(text.replace(_BREAK, "\n"), name)
