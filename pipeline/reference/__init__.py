"""The parts of the manual that are made from the code and from `metrics/`."""

from pathlib import Path

from pipeline.pages import fill
from pipeline.reference import api, commands, headlines, settings

PARTS = {
    "commands": (Path("docs/commands.md"), commands.sections),
    "python": (Path("docs/python.md"), api.sections),
    "presets": (Path("docs/presets.md"), settings.preset_table),
    "settings": (Path("docs/research/parameters.md"), settings.setting_tables),
    "figures": (Path("README.md"), headlines.english),
    "figures in Chinese": (Path("README.zh.md"), headlines.chinese),
}


def reference() -> None:
    """Rewrite the manual's reference pages, and the figures in both READMEs."""
    for name, (page, content) in PARTS.items():
        fill(page, f"pipeline reference: {name}", content())
