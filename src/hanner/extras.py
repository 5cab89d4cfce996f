"""Turn a missing optional package into the name of the extra that brings it."""

from collections.abc import Iterator
from contextlib import contextmanager

from hanner.errors import HannerError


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
