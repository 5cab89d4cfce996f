"""A PDF's text layer as one text, with its wrapped lines joined again."""

import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from typing import Any, NamedTuple

from hanner.errors import HannerError, needs
from hanner.files.documents import Content, check_length
from hanner.files.headings import HAN
from hanner.files.reading import Reading, seekable

logger = logging.getLogger(__name__)

MAX_PAGES = 10_000
_MARGIN = 0.2
_NARROWEST = 0.15
"""A column of running text has at least this share of the page's width."""
_LEAST_WIDTH = 0.01
"""In points. PDFium reads no text that is narrower."""
_PAGE_NUMBER = re.compile(
    r"[-—–－\s]*(第|Page)?\s*\d{1,4}\s*页?([\s/,，共of]+\d+\s*页?)?[-—–－\s]*"
)
_UNBROKEN = re.compile(r"[“‘（《]*([!-~·]+|.)[，。、；：！？”’）》)]*")
_INNER_STOP = re.compile("[，。、；].")
_DATE = re.compile(r"\S{4} ?年.{1,4}月.{1,5}日")
_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
# Fonts draw a radical and its character with one glyph, and some programs then name the radical.
_RADICALS = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)}
_RADICALS |= str.maketrans(
    dict(
        zip(
            "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻨⻩⻬⻮⻰⻳",
            "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟麦黄齐齿龙龟",
            strict=True,
        )
    )
)


class _Line(NamedTuple):
    """Places and sizes are shares of the page's width. Tabs part the cells of a table's row."""

    text: str
    page: int
    left: float
    right: float
    bottom: float
    size: float
    """The width of a Chinese character."""
    last_cell: float
    """The left of the text after the last tab."""
    is_marginal: bool


class _Word(NamedTuple):
    """`is_spaced` if the file has a space before it, and not just a gap."""

    text: str
    left: float
    right: float
    is_spaced: bool


def _words(layer: Any, line: re.Match[str]) -> tuple[list[_Word], float, float]:
    """A line's words from left to right, its bottom, and the width of a Chinese character."""
    import pypdfium2.raw as pdfium

    text = line.string
    boxes = {n: layer.get_charbox(n, loose=True) for n in range(*line.span()) if text[n].strip()}
    usual = HAN.search(text, *line.span())  # a bullet or a number may be in another font
    _, bottom, _, top = boxes[(usual or line).start()]
    size, order = (top - bottom) / 1.15, list(boxes)
    # LibreOffice draws what a font lacks, such as quotes, after the rest of the line.
    is_level = all(bottom < (box[1] + box[3]) / 2 < top for box in boxes.values())
    steps = [boxes[after][0] - boxes[n][0] for n, after in pairwise(order)]
    if is_level and 0 < 3 * sum(step < -size / 2 for step in steps) < len(steps):
        order.sort(key=lambda n: boxes[n][0])
    words: list[_Word] = []
    for n in order:
        left, _, right, _ = boxes[n]
        if words and not text[n - 1].isspace():
            words[-1] = words[-1]._replace(text=words[-1].text + text[n], right=right)
        else:
            words.append(_Word(text[n], left, right, not pdfium.FPDFText_IsGenerated(layer, n - 1)))
    return words, bottom, size


def _is_stretched(words: list[_Word], size: float) -> bool:
    """Whether a line is justified with gaps as wide as a table's: one character, then another."""
    gaps = [after.left - word.right for word, after in pairwise(words)]
    for n in range(1, len(words) - 1):
        texts, near = words[n].text + words[n + 1].text, gaps[n - 1 : n + 2]
        is_even = max(near) - min(near) < size / 10 and size / 2 < min(near) < 2.5 * size
        if len(texts) == 2 and not texts.isascii() and (is_even or texts[0] in "，。、；"):
            return True
    return False


def _joint(word: _Word, after: _Word, size: float, *, is_stretched: bool) -> str:
    gap, is_latin = after.left - word.right, (word.text[-1] + after.text[0]).isascii()
    if abs(gap) > size and not is_stretched:
        return "\t"
    # PDFium takes the gaps of justified Chinese, and around its digits, for spaces.
    is_gap = not after.is_spaced and (is_stretched or gap < size / 2 or len(word.text) == 1)
    return "" if is_gap and not is_latin else " "


def _outline_blank_text(page: Any) -> None:
    """PDFium skips text that draws nothing, as a lone character does if neither the file nor the
    system has its font. With an outline it has a width, and is read."""
    import pypdfium2.raw as pdfium

    for text in page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT]):
        if not pdfium.FPDFFont_GetIsEmbedded(pdfium.FPDFTextObj_GetFont(text)):
            left, _, right, _ = text.get_bounds()
            if right - left < _LEAST_WIDTH:
                pdfium.FPDFTextObj_SetTextRenderMode(text, pdfium.FPDF_TEXTRENDERMODE_STROKE)
                pdfium.FPDFPageObj_SetStrokeWidth(text, 1)
                pdfium.FPDFPageObj_Transform(text, 1, 0, 0, 1, 0, 0)  # this measures it again


def _lines(page: Any, number: int) -> Iterator[_Line]:
    import pypdfium2.raw as pdfium

    x0, y0, x1, y1 = page.get_bbox()
    width, height = max(x1 - x0, 1), max(y1 - y0, 1)
    _outline_blank_text(page)
    with closing(page.get_textpage()) as layer:
        codes = (pdfium.FPDFText_GetUnicode(layer.raw, n) for n in range(layer.count_chars()))
        for line in re.finditer(r"\S(?:[^\r\n]*\S)?", "".join(map(chr, codes))):
            words, bottom, size = _words(layer, line)
            is_stretched = _is_stretched(words, size)
            text, last_cell = words[0].text, words[0].left
            for word, after in pairwise(words):
                text += (joint := _joint(word, after, size, is_stretched=is_stretched)) + after.text
                last_cell = after.left if joint == "\t" else last_cell
            # Rare characters come in two halves, and \2 is a hyphen at the end of a line.
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            text = text.replace("\2", "-").translate(_RADICALS)
            left, right = words[0].left, words[-1].right
            places = (left - x0, right - x0, bottom - y0, max(size, 1), last_cell - x0)
            left, right, bottom, size, last_cell = (place / width for place in places)
            is_marginal = not _MARGIN < bottom * width / height < 1 - _MARGIN
            yield _Line(text, number, left, right, bottom, size, last_cell, is_marginal)


def _parted(pages: list[list[_Line]]) -> tuple[list[_Line], list[_Line]]:
    """The body, and one of each running header and footer, which would interrupt its sentences."""

    def key(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "", line.text), round(50 * line.bottom)

    outer = set()
    for lines in filter(None, pages):
        ends = min(n.bottom for n in lines), max(n.bottom for n in lines)
        outer |= {
            n for n in lines if n.is_marginal and any(abs(n.bottom - y) < n.size for y in ends)
        }
    counts = Counter(shared for shared, _ in {(key(line), line.page) for line in outer})
    body, running = [], dict[str, _Line]()
    for line in (line for lines in pages for line in lines):
        if line in outer and _PAGE_NUMBER.fullmatch(line.text):
            continue
        if line in outer and counts[key(line)] > max(len(pages) // 4, 1):
            running.setdefault(line.text, line)
        else:
            body.append(line)
    return body, list(running.values())


def _edge(line: _Line, page: list[_Line]) -> float:
    """Where the line's column ends."""
    aligned = [other for other in page if abs(other.left - line.left) < 2.5 * line.size]
    stacked = [other for other in aligned if abs(other.bottom - line.bottom) < 10 * line.size]
    edge = max((other.right for other in stacked if HAN.search(other.text)), default=line.right)
    # Running text in a narrow column, or beside a picture, shows its own edge.
    full = [other.text for other in stacked if abs(other.right - edge) < 1.5 * line.size]
    is_prose = sum(bool(_INNER_STOP.search(text)) for text in full) > 1
    if len(full) > 2 and is_prose and any("。" in other.text[:-1] for other in aligned):
        return edge
    beside = [other for other in page if other.left > max(line.right, 0.3)]
    # Below a line that runs across the page, only text level with this line is another column.
    is_level = any(abs(other.bottom - line.bottom) < 1.5 * line.size for other in beside)
    is_columned = len(beside) > 2 and (is_level or edge < 0.55)
    is_columned &= line.right - line.left > _NARROWEST
    limit = min(other.left for other in beside) if is_columned else 1
    ends = sorted(other.right for other in page if other.right < limit and other.left < line.right)
    # On a page of short lines, the longest is not at the edge.
    least = limit - 0.06 if is_columned else min(1 - min(other.left for other in page), 0.8)
    return max([*ends[len(ends) * 3 // 4 :][:1], least])


def _is_in_cell(line: _Line, after: _Line) -> bool:
    """Whether a line of a table goes on right below it."""
    width = line.right - line.last_cell
    is_below = line.page == after.page and 0 < line.bottom - after.bottom < 1.7 * line.size
    is_inside = -line.size < after.left - line.last_cell < width / 2
    is_shorter = len(after.text.partition("\t")[0]) <= len(line.text.rpartition("\t")[2]) + 1
    is_open = line.text[-1].isalpha() and 3.5 * line.size < width < 0.5
    return is_below and is_inside and is_shorter and is_open


def _is_wrapped(line: _Line, after: _Line, page: list[_Line], *, near_table: bool) -> bool:
    if not 0.8 * line.size <= after.size <= 1.25 * line.size:
        return False
    if near_table and _is_in_cell(line, after):
        return True
    width = line.right - line.left
    is_row = line.last_cell - line.left > 5 * line.size
    is_signature = width < 0.5 and abs(line.left - after.left) > 3 * line.size
    is_signature |= width < 0.5 and bool(_DATE.fullmatch(after.text))
    if width < _NARROWEST or is_row or (is_signature and after.bottom < line.bottom):
        return False
    word = _UNBROKEN.match(after.text)
    needed = sum(0.6 if char.isascii() else 1 for char in word[0]) if word else 1
    is_full = line.right + (needed + 0.8) * line.size > _edge(line, page)
    return is_full and line.text[-1] not in "。！？"


def _joined(pages: list[list[_Line]]) -> Content:
    body, running = _parted(pages)
    by_page: dict[int, list[_Line]] = {}
    for line in body:
        by_page.setdefault(line.page, []).append(line)
    parts, turns, length, before = [], list[tuple[int, int]](), 0, None
    for index, line in enumerate(body + running):
        joint = "\n" if before else ""
        near_table = any("\t" in other.text for other in body[max(index - 4, 0) : index + 4])
        if (
            before
            and index < len(body)
            and _is_wrapped(before, line, by_page[before.page], near_table=near_table)
        ):
            joint = " " * bool(
                re.fullmatch("[A-Za-z][,.]?[A-Za-z]", before.text[-1] + line.text[0])
            )
        if not turns or turns[-1][1] != line.page:
            turns.append((length + len(joint), line.page))
        parts.append(joint + line.text)
        length, before = length + len(parts[-1]), line
    return Content("".join(parts), turns)


def read_pdf(stream: io.BufferedIOBase, name: str, options: Reading) -> Content:
    with needs("documents"):
        import pypdfium2 as pdfium

    pages, scanned, length = [], [], 0
    try:
        with closing(pdfium.PdfDocument(seekable(stream))) as document:
            if len(document) > MAX_PAGES:
                raise HannerError(f"{name} has over {MAX_PAGES:,} pages; split it")
            for number, page in enumerate(document, 1):
                pages.append(lines := list(_lines(page, number)))
                size = sum(len(line.text) for line in lines)
                check_length(length := length + size, name)
                # A scanner may stamp its name or a number on the picture.
                if size < 20 and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                    scanned.append(number)
                page.close()
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        cause = "locked with a password" if is_locked else "damaged or cut short, or is not a PDF"
        raise HannerError(f"{name} is {cause}") from None
    content = _joined(pages)
    if not content.text:
        raise HannerError(f"{name} has no text layer, so it is probably scanned; run OCR on it")
    if 3 * len(_UNMAPPED.findall(content.text)) > len(content.text):
        raise HannerError(f"{name} has fonts that do not say what their text is; run OCR on it")
    if scanned:
        shown = ", ".join(map(str, scanned[:20])) + "…" * (len(scanned) > 20)
        logger.warning("%s: these pages seem to be scanned, and need OCR: %s", name, shown)
    return content
