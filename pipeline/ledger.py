"""Small CSV files of results, to which runs add rows as they finish."""

import csv
from pathlib import Path
from typing import Any

from hanner.files.writing import text_file


def read_rows(path: Path) -> list[dict[str, Any]]:
    return list(csv.DictReader(path.read_text("utf-8").splitlines())) if path.exists() else []


def put_row(path: Path, key: dict[str, Any], figures: dict[str, Any]) -> None:
    """Add a row, in place of an earlier one with the same key."""
    others = [row for row in read_rows(path) if any(row[n] != str(v) for n, v in key.items())]
    with text_file(path) as stream:
        writer = csv.DictWriter(stream, [*key, *figures], lineterminator="\n")
        writer.writeheader()
        writer.writerows([*others, key | figures])
