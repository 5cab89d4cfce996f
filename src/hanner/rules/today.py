"""The day from which 明天 and 去年 are counted. The clock is never read."""

import re
import unicodedata
from contextlib import suppress
from datetime import date

from hanner.errors import HannerError

Day = date | str
_WRITTEN = r"(\d{4})(?:(\d\d)(\d\d)|\s*[-/.年]\s*(\d\d?)\s*[-/.月]\s*(\d\d?)(?:\s*[日号號])?)"
_TIME = r"(?:[T\s]*[上下]午.*|(?:[T\s]+|(?<=[日号號]))\d.*)?"


def as_day(given: object) -> date | None:
    """From a date, or from text that starts with the year. A time after it is ignored."""
    if type(given) is date:
        return given
    if given is None or not (written := unicodedata.normalize("NFKC", str(given)).strip()):
        return None
    if match := re.fullmatch(_WRITTEN + _TIME, written):
        with suppress(ValueError):
            return date(*(int(part) for part in match.groups() if part))
    raise HannerError(f"today must be a date such as 2026-03-18, not {written[:40]!r}")
