"""A section for each public name, from its signature and its docstring."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import hanner

_WIDTH = 100
_FIRST = ("load", "Tagger", "Entities", "Entity", "Dictionary", "Redactor", "train", "evaluate")

# A class also has members that the command and the service call, which may change.
_MEMBERS = {
    "Dictionary": ["read"],
    "Entities": ["to_dict", "to_json"],
    "Redactor": ["redact", "redact_many", "restore", "key"],
    "Tagger": ["tag", "tag_many", "tag_column", "labels"],
}


def _call(name: str, function: Callable[..., Any]) -> str:
    given = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in given if p.name != "self"]
    return f"{name}{inspect.Signature(bare)}".replace("'", '"')


def _block(call: str) -> str:
    if len(call) > _WIDTH:
        name, _, rest = call.partition("(")
        lines = ["   "]
        for argument in rest[:-1].split(", "):
            if len(lines[-1]) + len(argument) + 2 > _WIDTH:
                lines.append("   ")
            lines[-1] += f" {argument},"
        call = "\n".join([f"{name}(", *lines, ")"])
    return f"```python\n{call}\n```\n"


def _section(name: str) -> Iterator[str]:
    thing = getattr(hanner, name)
    yield f"## hanner.{name}\n"
    if not (inspect.isclass(thing) and issubclass(thing, Exception | list)):
        yield _block(_call(f"hanner.{name}", thing))
    yield f"{inspect.getdoc(thing)}\n"
    lines = []
    for member_name in _MEMBERS.get(name, ()):
        member = getattr(thing, member_name)
        call = _call(member_name, member) if callable(member) else member_name
        lines.append(f"- `{call}`: {' '.join(member.__doc__.split())}\n")
    if lines:
        yield "".join(lines)


def sections() -> str:
    names = dict.fromkeys([*_FIRST, *hanner.__all__])
    return "\n".join(part for name in names for part in _section(name))
