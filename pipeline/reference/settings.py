"""Tables of the presets and settings, from their declarations."""

from hanner.model.shape import NetworkSettings
from hanner.training.presets import preset, presets
from hanner.training.settings import TrainingSettings
from pipeline.pages import markdown


def _spelled(default: object) -> str:
    return f"`{str(default).lower() if isinstance(default, bool) else default}`".replace("``", "")


def preset_table() -> str:
    rows = [(f"`{name}`", preset(name).about) for name in presets()["models"]]
    return markdown(("Preset", "System"), rows)


def setting_tables() -> str:
    return "\n".join(
        markdown(
            (title, "Default", "Meaning"),
            [
                (f"`{name}`", _spelled(field.default), " ".join(str(field.description).split()))
                for name, field in kind.model_fields.items()
            ],
        )
        for title, kind in (("Network", NetworkSettings), ("Training", TrainingSettings))
    )
