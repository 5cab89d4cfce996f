"""The commands `redact` and `restore`."""

import io
import logging
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Annotated, cast

import typer

from hanner.cli import options
from hanner.cli.running import output, protect_inputs
from hanner.cli.streams import model_and_inputs
from hanner.errors import HannerError
from hanner.files.formats import FORMATS, files_under, format_of
from hanner.files.reading import Reading
from hanner.files.rewriting import Source
from hanner.files.texts import STANDARD_INPUT
from hanner.files.writing import text_file
from hanner.runtime.shipped import locate
from hanner.tagging.dictionary import dictionary_files
from hanner.tagging.redaction.batch import Drafts, Input, redacted, restored
from hanner.tagging.redaction.finder import THRESHOLD
from hanner.tagging.redaction.key import Key, KeyFile, private_file
from hanner.tagging.redaction.redactor import Redactor, warn_of
from hanner.tagging.redaction.review import Review

_IN_MEMORY = 1 << 24

Out = Annotated[
    Path | None,
    typer.Option("--out", "-o", help="A file in place of standard output, or a folder for many."),
]


def _inputs(
    paths: list[Path], texts: list[str] | None, reading: Reading, stack: ExitStack
) -> list[Input]:
    if texts:
        data = "".join(f"{text}\n" for text in texts).encode(errors="backslashreplace")
        reading = Reading(format=reading.format, encoding="utf-8")
        return [Input(Source(Path("--text"), reading, io.BytesIO(data)), Path("text"))]
    found: dict[Path, Input] = {}
    for path in paths:
        if path.is_dir():
            root = path.resolve().name if paths[1:] else ""
            for file in files_under(path):
                found[file] = Input(Source(file, reading), root / file.relative_to(path))
        elif path != STANDARD_INPUT and path.is_file():
            found[path] = Input(Source(path, reading), Path(path.name))
        else:
            copy = stack.enter_context(SpooledTemporaryFile(_IN_MEMORY))  # noqa: SIM115
            is_piped = path == STANDARD_INPUT
            stream = sys.stdin.buffer if is_piped else stack.enter_context(path.open("rb"))
            shutil.copyfileobj(stream, copy)
            name = Path("standard input") if is_piped else path
            found[path] = Input(
                Source(name, reading, cast(io.BufferedIOBase, copy)), Path(name.name)
            )
    return list(found.values())


def _is_within(path: Path, other: Path) -> bool:
    is_same = path.exists() and other.exists() and path.samefile(other)
    return is_same or path.resolve().is_relative_to(other.resolve())


def _is_to_a_folder(paths: list[Path], inputs: list[Input], out: Path | None) -> bool:
    """Refuses an output that would mislead, or that would take an input's place."""
    if len(inputs) > 1 or any(path.is_dir() for path in paths) or (out and out.is_dir()):
        if out is None or out == STANDARD_INPUT or (out.exists() and not out.is_dir()):
            raise HannerError("several files need a folder to go to; name one with --out")
        for path in paths:
            is_beside = path.is_file() and path.resolve().parent == out.resolve()
            if is_beside or (path.is_dir() and (_is_within(out, path) or _is_within(path, out))):
                raise HannerError(f"{out} would mix inputs and outputs; write to another folder")
        return True
    source = inputs[0].source
    implied = format_of(out) if out else None
    is_typed = not (
        source.copy and not source.options.format and implied in ("jsonl", "csv", "tsv")
    )
    if implied not in (None, source.written_format):
        hint = f"write to a {source.written_suffix or '.txt'} file"
        hint += "" if is_typed else f", or give --format {implied}"
        raise HannerError(f"the output is {source.written_format}, and not {implied}; {hint}")
    if not out and FORMATS[source.written_format].is_binary and sys.stdout.isatty():
        raise HannerError("this table cannot be shown in a terminal; name a file with --out")
    return False


def _publish(drafts: Drafts, out: Path | None, *, is_folder: bool) -> None:
    for draft in drafts.files:
        with text_file(out / draft.place) if out and is_folder else output(out) as stream:
            drafts.copy(draft, stream)


def _check_secrets(key: Path | None, review: Path | None, out: Path | None) -> None:
    for name, secret in (("--key", key), ("--review", review)):
        if secret and out and _is_within(secret, out):
            raise HannerError(f"{name} holds the hidden text, so it must lie outside --out")
    if key and review and _is_within(review, key):
        raise HannerError("--review would overwrite the key; name another file")
    if review and review.exists() and not review.is_file():
        raise HannerError(f"{review} is not a file; name one for --review")


@contextmanager
def _discreet(redactor: Redactor) -> Iterator[None]:
    """Messages name files and sheets, which may be named after people. They wait until the names
    are known, and each comes once, though a file is read twice."""
    logger, held = logging.getLogger("hanner"), dict[str, int]()

    class Holder(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            held[record.getMessage()] = record.levelno

    before = logger.handlers, logger.propagate
    logger.handlers, logger.propagate = [Holder()], False
    try:
        yield
    except HannerError as error:
        raise HannerError(redactor.masked(str(error))) from None
    except OSError as error:
        if error.filename:
            error.filename = redactor.masked(str(error.filename))
        raise
    finally:
        logger.handlers, logger.propagate = before
        for message, level in held.items():
            logger.log(level, "%s", redactor.masked(message))


def redact(
    context: typer.Context,
    paths: options.ModelAndInputs = None,
    text: Annotated[list[str] | None, typer.Option(help="A text to redact. Repeatable.")] = None,
    key: Annotated[
        Path | None, typer.Option(help="A file that keeps what was hidden. It is made or extended.")
    ] = None,
    out: Out = None,
    mask: Annotated[
        bool, typer.Option("--mask", help="Write asterisks, which cannot be undone.")
    ] = False,
    review: Annotated[
        Path | None, typer.Option(help="Write a page of what was hidden, and what nearly was.")
    ] = None,
    labels: Annotated[
        list[str] | None, typer.Option(help="Hide only these labels, as in PER,PHONE,DATE.")
    ] = None,
    dictionary: options.DictionaryFile = None,
    threshold: Annotated[
        float, typer.Option(help="Hide a name whose probability is at least this (0 to 1).")
    ] = THRESHOLD,
    format: options.TextFormat = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    hidden: options.Hidden = False,
) -> None:
    """Hide personal data. That is people, addresses, organisations and identifiers."""
    model, sources = model_and_inputs(paths, has_text=bool(text))
    _check_secrets(key, review, out)
    with ExitStack() as stack:
        inputs = _inputs(sources, text, options.text_reading(context), stack)
        if any(path.is_dir() for path in sources):
            secrets = {path.resolve() for path in (key, review) if path}
            inputs = [item for item in inputs if item.source.path.resolve() not in secrets]
        is_folder = _is_to_a_folder(sources, inputs, out)
        read = [sys.stdin if STANDARD_INPUT in sources else None, *(i.source.path for i in inputs)]
        for written in (out, key, review):
            protect_inputs(written, [locate(model), *dictionary_files(dictionary), *read])
        protect_inputs(None, [key])
        redactor = Redactor(
            model,
            key=key,
            labels=options.label_list(labels),
            dictionary=dictionary,
            mask=mask,
            threshold=threshold,
        )
        page = Review() if review else None
        stack.enter_context(_discreet(redactor))
        work = redacted(redactor, inputs, renames=is_folder, watch=page.watch if page else None)
        drafts = stack.enter_context(work)
        if review and page:
            with private_file(review) as draft, draft.open("wb") as stream:
                stream.writelines(part.encode(errors="backslashreplace") for part in page.page())
        _publish(drafts, out, is_folder=is_folder)


def restore(
    context: typer.Context,
    key: Annotated[Path, typer.Option(help="The key that hanner redact wrote.")],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[INPUT]...", help="Files or folders, or - for standard input."),
    ] = None,
    text: Annotated[list[str] | None, typer.Option(help="A text to restore. Repeatable.")] = None,
    out: Out = None,
    format: options.TextFormat = None,
    encoding: options.Encoding = None,
) -> None:
    """Put the hidden text back in place of its placeholders."""
    if text and paths:
        raise HannerError("give a file or --text, not both")
    if not (text or paths) and sys.stdin.isatty():
        raise HannerError("nothing to restore; give a file, --text, or - to type a text")
    sources = [] if text else paths or [STANDARD_INPUT]
    _check_secrets(key, None, out)
    with ExitStack() as stack:
        # In a pipe from `redact`, the key is whole only once the input has come.
        inputs = _inputs(sources, text, options.text_reading(context), stack)
        key.stat()
        KeyFile(key, originals := Key()).read()
        is_folder = _is_to_a_folder(sources, inputs, out)
        read = [sys.stdin if STANDARD_INPUT in sources else None, *(i.source.path for i in inputs)]
        protect_inputs(out, [key, *read])
        unknown: dict[str, None] = {}
        _publish(
            stack.enter_context(restored(originals, inputs, unknown)), out, is_folder=is_folder
        )
        warn_of(unknown)
