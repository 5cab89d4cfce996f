"""What no reader can foresee: signs that a corpus was misread, whatever its format."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from hanner.corpus.options import Notes
from hanner.corpus.spans import check_label
from hanner.document import Document
from hanner.errors import HannerError, quote
from hanner.files.reading import located

logger = logging.getLogger(__name__)

_SAMPLE = 5000
_REPEATED = re.compile(r"(.{1,8}?)\1{3,}")
_IN_TEXT = {
    "still hold tags, so the columns may be misread": (
        r"(?<![A-Za-z])[BI]-[A-Za-z]{2}|[A-Za-z]{2}-[BI]\b|(\sO){3}|([^\W\da-zA-Z_]/[a-zO]{1,3}(?![a-z.]).*){3}"
    ),
    "still hold separators or marks, so the format may be misread": (
        r"[\1\2]|\|\|\||\{\{\w+:|#\w+\*\]|</?ENAMEX|(\t.*){2}"
    ),
    "have a space between their characters, which tagged text will lack": r"^(\S ){4}",
}


def _warn(
    path: object,
    what: str,
    cause: str,
    items: Sequence[str],
    is_wrong: Callable[[str], object],
    share: float,
) -> None:
    wrong = [item for item in items if is_wrong(item[:300])]
    if len(wrong) > share * len(items):
        counts = f"{100 * len(wrong) / len(items):.0f}% of the {what}"
        logger.warning("%s: %s %s, as in %s", path, counts, cause, quote(wrong[0]))


def _mentions(documents: Sequence[Document]) -> Iterator[tuple[str, str, bool]]:
    """Each entity's text and label, and whether it is all of its document."""
    for document in documents:
        for start, end, label in document.spans:
            yield document.text[start:end], label, end - start == len(document.text)


def check(documents: Sequence[Document], path: object) -> None:
    labels = Counter(span.label for document in documents for span in document.spans)
    with located(path):
        for label in labels:
            check_label(label)
    sample = documents[:: len(documents) // _SAMPLE + 1]
    texts = [document.text for document in sample if document.text.strip()]
    repeated = [d.text for d in sample if d.spans and _REPEATED.fullmatch(d.text[:1000])]
    if len(repeated) > max(0.8 * sum(bool(document.spans) for document in sample), 1):
        raise HannerError(
            f"{path}: its texts repeat one token, as in {quote(repeated[0])}, so the wrong column "
            "was read; add a header row that names 'token' and 'tag'"
        )
    for cause, pattern in _IN_TEXT.items():
        _warn(path, "texts", cause, texts, re.compile(pattern).search, 0.3)
    mentions = list(_mentions(sample))
    wholes = [mention if is_whole else "" for mention, _, is_whole in mentions]
    cause = "are whole sentences (Label Studio's CoNLL export does this; export JSON instead)"
    _warn(path, "entities", cause, wholes, re.compile("[，。！？]|.{20}").search, 0.3)
    cause = "start or end with punctuation, so the offsets may be off; see --offsets"
    parts = [mention for mention, _, is_whole in mentions if not is_whole]
    _warn(path, "entities", cause, parts, re.compile("^[，。、；：]|[，。、；：]$").search, 0.15)
    cause = "look like tags, numbers or their own text, so the columns may be misread"
    odd = [label if label != mention else f"{label} O" for mention, label, _ in mentions]
    _warn(
        path, "labels", cause, odd, re.compile(r"\s(O|[BIES]-\S+)(\s|$)|^[BIES]-|^\d+$").search, 0.3
    )


def warn_of_unlabelled(documents: Sequence[Document], path: object, notes: Notes) -> None:
    empty = sum(not document.spans for document in documents)
    at_end = len(list(takewhile(lambda document: not document.spans, reversed(documents))))
    is_many = empty > max(0.85 * len(documents), 20)
    is_many |= notes.is_from_tool and (empty > max(0.5 * len(documents), 3) or at_end > 20)
    if empty == len(documents):
        logger.warning("%s has no entities", path)
    elif is_many:
        logger.warning(
            "%s: %d of %d texts have no entity. If they are unlabelled, because nobody opened "
            "them, a model learns to miss entities; leave them out with --skip-unlabelled",
            *(path, empty, len(documents)),
        )


def summary(documents: Sequence[Document], path: object, format: str) -> str:
    labels = Counter(span.label for document in documents for span in document.spans)
    counts = ", ".join(f"{label} {count:,}" for label, count in labels.most_common(30))
    line = f"read {path} as {format}: {len(documents):,} texts, {labels.total():,} entities"
    for document in documents:
        for start, end, label in document.spans:
            before, after = document.text[max(start - 10, 0) : start], document.text[end : end + 10]
            example = quote(f"{before}[{document.text[start:end]} {label}]{after}")
            return f"{line} ({counts}{', …' * (len(labels) > 30)}), as in {example}"
    return line
