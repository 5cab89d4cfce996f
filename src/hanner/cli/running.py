"""Run a typer application so that whatever a user can mend is one line on standard error."""

import io
import logging
import os
import re
import signal
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn, TextIO

import typer

from hanner.errors import HannerError
from hanner.files.output.formats import printable
from hanner.files.writing import text_file

# Threads that spin while they wait starve each other on a busy machine. torch reads this on import.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

# torch, safetensors and lxml each report a failed write as an error of their own.
_UNWRITTEN = re.compile(
    "No space left|File too large|quota exceeded|unexpected pos|failed writing|IO_E(NOSPC|FBIG)"
)


def new_app(help: str) -> typer.Typer:
    return typer.Typer(
        help=help, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        return prefix + printable(record.getMessage())


def _fail(message: str, status: int = 1) -> NoReturn:
    print("error:", printable(" ".join(message.splitlines())), file=sys.stderr)
    sys.exit(status)


def _drop_output() -> None:
    """Python would complain at exit of what standard output cannot take."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def run(app: typer.Typer, name: str) -> None:
    for closed in (stream for stream in ("stdin", "stdout") if getattr(sys, stream) is None):
        setattr(sys, closed, Path(os.devnull).open("r+"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    logger = logging.getLogger("hanner")
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
    # Unwinding removes drafts, which being killed outright would not.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name=name, standalone_mode=False))
    except HannerError as error:
        _fail(str(error))
    except OSError as error:
        _drop_output()
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(130)
    except typer.TyperException as error:
        _fail(f"{error.format_message()} See --help.", 2)
    except Exception as error:
        if not _UNWRITTEN.search(str(error)):
            raise
        _fail("cannot write a file; the disk is full, or the file is over a limit")


@contextmanager
def output(path: Path | None) -> Iterator[TextIO]:
    """A file that appears only once it is whole, or standard output."""
    if path is not None and str(path) != "-":
        with text_file(path) as stream:
            yield stream
        return
    try:
        yield sys.stdout
        sys.stdout.flush()
    except BrokenPipeError:
        _drop_output()  # the reader has all it wants


def _identity(file: Path | TextIO) -> tuple[int, int] | None:
    """Which file or folder on disk this is. A terminal or a pipe is none."""
    try:
        status = file.resolve().stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except (OSError, RuntimeError):  # not there yet, or a loop of links
        return None
    is_stored = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
    return (status.st_dev, status.st_ino) if is_stored else None


def protect_inputs(out: Path | None, inputs: Iterable[Path | TextIO | None]) -> None:
    """Refuse to write to an input, or over a file in a folder that is one, by whatever name."""
    read = {_identity(source) for source in inputs if source} - {None}
    if _identity(sys.stdout) in read:
        raise HannerError("standard output is also an input; write to another file")
    if out and _identity(out) and not out.is_dir():
        places = [out, *out.resolve().parents]
        if any(_identity(place) in read for place in places):
            raise HannerError(f"{out} is also an input; write to another file")
