import gc
import sys
from typing import Annotated

import typer

from hanner import __version__
from hanner.cli.convert import convert
from hanner.cli.count import count
from hanner.cli.evaluate import evaluate
from hanner.cli.explain import explain
from hanner.cli.redact import redact, restore
from hanner.cli.running import new_app, run
from hanner.cli.serve import serve
from hanner.cli.suggest import suggest
from hanner.cli.tag import tag
from hanner.cli.tag_batch import tag_batch
from hanner.cli.train import train

# A paragraph that starts with \b keeps its lines.
_HELP = """Find names, dates, amounts and identifiers in Chinese text.

\b
Examples:
  hanner tag --text 王芳在北京工作
  hanner tag reviews.xlsx --out entities.xlsx
  hanner train labelled.jsonl --out my-model

\b
The ready model has these labels:
  Names        PER (people), LOC (places), ORG (organisations),
               TITLE (jobs and ranks), WORK, PRODUCT, EVENT, LAW
  Quantities   DATE, TIME, MONEY, PERCENT
  Identifiers  PHONE, EMAIL, URL, IP, ID_NUMBER, PASSPORT, BANK_CARD,
               CREDIT_CODE, PLATE, ACCOUNT
"""

app = new_app(_HELP)
for command in (
    train,
    tag,
    count,
    redact,
    restore,
    suggest,
    evaluate,
    convert,
    explain,
    serve,
    tag_batch,
):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print("hanner", __version__)
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Start-up makes many objects and no garbage, and typer would prepare every command.
    gc.freeze()
    gc.set_threshold(50_000)
    commands = app.registered_commands
    asked = [c for c in commands if c.callback and sys.argv[1:2] == [c.callback.__name__]]
    app.registered_commands = asked or commands
    try:
        run(app, "hanner")
    finally:
        app.registered_commands = commands
        gc.freeze()  # or Python would collect all of it at exit
