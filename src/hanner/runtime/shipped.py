"""The folders that come in the package."""

import os
from pathlib import Path

SHIPPED = Path(__file__).parents[1] / "shipped"
BACKBONE = SHIPPED / "backbone"
GENERAL = "general"


def locate(model: str | os.PathLike[str]) -> Path:
    """The folder that a model's name stands for. A folder named `general` wins over ours."""
    path = Path(model)
    return SHIPPED / GENERAL if path == Path(GENERAL) and not path.is_dir() else path
