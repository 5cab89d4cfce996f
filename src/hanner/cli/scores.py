"""Print scores for people or for programs."""

import json
from typing import Any, TextIO

from hanner.cli.running import output
from hanner.files.output.formats import printable


def _print_table(scores: dict[str, Any], stream: TextIO) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    numbers = (Column(name, justify="right") for name in ("precision", "recall", "f1", "support"))
    table = Table("label", *numbers, box=None)
    groups = [(name, scores[name]) for name in ("NE", "NM") if name in scores]
    for label, row in [*scores["labels"].items(), *groups, ("all", scores)]:
        shares = (f"{100 * row[name]:.2f}" for name in ("precision", "recall", "f1"))
        table.add_row(printable(label), *shares, str(row["support"]))
    for name in ("inner", "unseen"):
        if row := scores.get(name):
            table.add_row(name, "", f"{100 * row['recall']:.2f}", "", str(row["support"]))
    low, high = scores["f1_interval"]
    print(f"F1's 95% interval: {100 * low:.2f} to {100 * high:.2f}", file=stream)
    Console(file=stream, markup=False, emoji=False).print(table)


def print_scores(scores: dict[str, Any], *, as_json: bool) -> None:
    with output(None) as stream:
        if as_json:
            print(json.dumps(scores, ensure_ascii=False), file=stream)
        else:
            _print_table(scores, stream)
