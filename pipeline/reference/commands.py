"""A section for each command, from the declarations that `--help` shows too."""

from collections import Counter
from inspect import cleandoc
from typing import Any, NamedTuple

from typer.core import TyperGroup
from typer.main import get_command

from hanner.cli.main import app
from pipeline.pages import markdown

_SHARED_BY = 3
_METAVARS = {"path": "PATH", "int": "N", "float": "NUMBER"}


class _Row(NamedTuple):
    spelling: str
    meaning: str


def _row(parameter: Any) -> _Row:
    meaning = (parameter.help or "").replace("|", r"\|")
    if parameter.default not in (None, False, (), []):
        meaning += f" The default is `{parameter.default}`."
    if parameter.param_type_name == "argument":
        return _Row(f"`{parameter.metavar or parameter.name.upper()}`", meaning)
    if parameter.required:
        meaning += " Required."
    kind = str(parameter.type_descriptor.annotation).lower()
    usual = next((word for name, word in _METAVARS.items() if name in kind), "TEXT")
    value = "" if parameter.is_flag else f" {parameter.metavar or usual}"
    long, *short = sorted(parameter.opts, key=len, reverse=True)
    return _Row(", ".join([f"`{long}{value}`", *(f"`{name}`" for name in short)]), meaning.strip())


def _shared(rows: list[_Row]) -> list[_Row]:
    """The options that several commands have, each in its commonest meaning."""
    commonest: dict[str, _Row] = {}
    for row, count in Counter(rows).most_common():
        if count >= _SHARED_BY and row.spelling.startswith("`-"):
            commonest.setdefault(_name(row), row)
    return sorted(commonest.values())


def _name(row: _Row) -> str:
    return row.spelling.split("`")[1].split()[0]


def sections() -> str:
    group = get_command(app)
    assert isinstance(group, TyperGroup)
    rows = {name: [*map(_row, command.params)] for name, command in group.commands.items()}
    shared = _shared([row for listed in rows.values() for row in listed])
    parts = []
    for name, command in group.commands.items():
        own = [row for row in rows[name] if row not in shared]
        parts += [f"## hanner {name}\n", cleandoc(command.help or "") + "\n"]
        parts.append(markdown(("Argument or option", "Meaning"), own))
        if names := [f"`{_name(row)}`" for row in shared if row in rows[name]]:
            parts.append(
                f"It also takes these [shared options](#shared-options): {', '.join(names)}.\n"
            )
    return "\n".join([*parts, "## Shared options\n", markdown(("Option", "Meaning"), shared)])
