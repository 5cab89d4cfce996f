"""The tables of docs/research/parameters.md, from the declarations of the presets and settings."""

from pathlib import Path

from hanner.model.shape import NetworkSettings
from hanner.training.presets import preset, presets
from hanner.training.settings import TrainingSettings
from pipeline.pages import fill, markdown

PAGE = Path("docs/research/parameters.md")


def _spelled(default: object) -> str:
    return f"`{str(default).lower() if isinstance(default, bool) else default}`".replace("``", "")


def reference() -> None:
    """Rewrite the tables in docs/research/parameters.md from the presets and settings."""
    rows = [(f"`{name}`", preset(name).about) for name in presets()["models"]]
    fill(PAGE, "pipeline reference: presets", markdown(("Preset", "System"), rows))
    tables = [
        markdown(
            (title, "Default", "Meaning"),
            [
                (f"`{name}`", _spelled(field.default), " ".join(str(field.description).split()))
                for name, field in kind.model_fields.items()
            ],
        )
        for title, kind in (("Network", NetworkSettings), ("Training", TrainingSettings))
    ]
    fill(PAGE, "pipeline reference: settings", "\n".join(tables))
