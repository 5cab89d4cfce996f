"""Expand the templates of `templates.yaml`, whose head explains how they are written."""

import random
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import yaml

from hanner.training.augmentation import Part
from pipeline.pretraining.student.made_up.names import Slot

_TOKEN = re.compile(r"\\.|\{[^}]+\}|<[A-Z]+:|[\[\]|>]|[^\\{<\[\]|>]+")
_ESCAPES = {"s": " ", "t": "\t", "w": "\u3000"}
_FILTERS: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "upper": str.upper,
    "title": str.title,
    "spaced": " ".join,
    "wide": "\u3000".join,
}


@dataclass(frozen=True)
class _Reference:
    name: str
    filter: str


@dataclass(frozen=True)
class _Choice:
    options: list[list["_Node"]]
    label: str | None = None


_Node = str | _Reference | _Choice


def _text(parts: list[Part]) -> str:
    return "".join(text for text, _ in parts)


def _parsed(tokens: Iterator[str], label: str | None = None) -> _Choice:
    """Reads up to the bracket that closes this choice."""
    options: list[list[_Node]] = [[]]
    for token in tokens:
        if token in ("]", ">"):
            break
        if token == "|":
            options.append([])
        elif token[0] in "[<":
            options[-1].append(_parsed(tokens, token[1:-1] or None))
        elif token[0] == "{":
            name, _, filter_name = token[1:-1].partition(":")
            options[-1].append(_Reference(name, filter_name))
        else:
            options[-1].append(_ESCAPES.get(token[1], token[1]) if token[0] == "\\" else token)
    return _Choice(options, label)


def _rule(templates: list[str]) -> _Choice:
    options: list[list[_Node]] = []
    for entry in templates:
        template, _, weight = entry.partition("^")
        options += [[_parsed(iter(_TOKEN.findall(template)))]] * int(weight or 1)
    return _Choice(options)


class Templates:
    def __init__(self, slots: Mapping[str, Slot], chance: random.Random) -> None:
        self._slots, self._chance = slots, chance
        given = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
        self.shares: dict[str, float] = given["shares"]
        self.words: dict[str, list[str]] = {n: text.split() for n, text in given["words"].items()}
        self.rules = {name: _rule(words) for name, words in self.words.items()}
        self.rules |= {name: _rule(text.splitlines()) for name, text in given["lines"].items()}

    def draw(self, name: str) -> list[Part]:
        return self.expand(_Reference(name, ""), {})

    def text(self, name: str) -> str:
        return _text(self.draw(name))

    def expand(self, node: _Node, kept: dict[str, list[Part]]) -> list[Part]:
        """`kept` holds what each `{=name}` has stood for in this sentence."""
        if isinstance(node, str):
            return [(node, None)]
        if isinstance(node, _Choice):
            option = self._chance.choice(node.options)
            parts = [part for child in option for part in self.expand(child, kept)]
            return [(_text(parts), node.label)] if node.label else parts
        name = node.name.removeprefix("=")
        if node.name in kept:
            parts = kept[node.name]
        else:
            parts = (
                self._slots[name]() if name in self._slots else self.expand(self.rules[name], kept)
            )
            if name != node.name:
                kept[node.name] = parts
        return [(_FILTERS[node.filter](_text(parts)), None)] if node.filter else parts
