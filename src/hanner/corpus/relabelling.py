"""Rename, merge or drop labels."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace

from hanner.corpus.nesting import distinct
from hanner.corpus.options import listed
from hanner.corpus.spans import check_label
from hanner.document import Document
from hanner.errors import HannerError, quote

logger = logging.getLogger(__name__)

DROPPED = "O"


def parse_relabel(assignments: Iterable[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for assignment in listed(assignments):
        old, _, new = map(str.strip, assignment.replace("＝", "=").partition("="))
        if not (old and new):
            raise HannerError(f"--relabel takes OLD=NEW, or OLD=O to drop, not {quote(assignment)}")
        if names.setdefault(old, check_label(new)) != new:
            raise HannerError(f"--relabel gives {old} two names, {names[old]} and {new}")
    return names


def relabel(document: Document, names: Mapping[str, str]) -> Document:
    """Each label is renamed once, so two may swap. The name O drops it."""
    if not names:
        return document
    spans = (span._replace(label=names.get(span.label, span.label)) for span in document.spans)
    return replace(document, spans=distinct(span for span in spans if span.label != DROPPED))


def report_unused(names: Iterable[str], present: Iterable[str]) -> None:
    present = sorted(set(present))
    if unused := [name for name in names if name not in present]:
        found = ", ".join(present[:50]) or "none"
        logger.warning("--relabel found no %s; the labels are %s", ", ".join(unused), found)
