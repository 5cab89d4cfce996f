"""The errors that users can mend."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class HannerError(ValueError):
    """Bad input or settings. The message is one line that names the cause."""


def unknown(what: str, name: object, known: Iterable[str]) -> HannerError:
    choices = list(known)
    close = get_close_matches(str(name), choices, n=1)
    hint = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(choices)}"
    return HannerError(f"unknown {what} {name!r}; {hint}")


def quote(value: object, limit: int = 60) -> str:
    """A value as it appears in a message: escaped, and cut where it is long."""
    text = repr(value)
    return text if len(text) <= limit else text[:limit] + "…"


def missing_extra(package: str | None, extra: str) -> HannerError:
    return HannerError(
        f"{package} is not installed; this needs hanner's '{extra}' extra "
        f'(in a clone: pip install ".[{extra}]")'
    )


@contextmanager
def needs(extra: str) -> Iterator[None]:
    """Wrap the imports of an optional feature."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise missing_extra(error.name, extra) from error
