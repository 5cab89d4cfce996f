"""Copy the backbone and the ready model into the package."""

from dataclasses import replace
from pathlib import Path

from hanner.files.writing import replacing
from hanner.rules import LABELS
from hanner.runtime.folder import CHARACTERS, WORDS, ModelFolder
from hanner.runtime.manifest import Manifest
from hanner.runtime.shipped import BACKBONE, GENERAL, SHIPPED
from hanner.training.export import write_network
from hanner.training.storage import Model, load_model, save_model
from pipeline.pretraining import paths

CARD = paths.CARD.name


def _save_halved(model: Model, folder: Path) -> ModelFolder:
    folder.mkdir(parents=True)
    model.backbone.half()
    return save_model(model, folder)


def ship() -> None:
    """Replace the package's backbone and `general` with those that the stages made."""
    with replacing(SHIPPED) as draft:
        _save_halved(replace(load_model(paths.BACKBONE), head=None), draft / BACKBONE.name)
        ready = replace(load_model(paths.GENERAL), rules=LABELS, closes_spaces=True)
        folder = _save_halved(ready, general := draft / GENERAL)
        write_network(load_model(general).network, folder)
        # The two tables are the backbone's, and the package holds one copy.
        ModelFolder.seal(general, replace(Manifest.read(general), shares=BACKBONE.name))
        for name in (CHARACTERS, WORDS):
            (general / name).unlink()
        ModelFolder.open(general).featuriser()  # fails if their tables differ
        (draft / CARD).write_bytes((SHIPPED / CARD).read_bytes())
