"""Copy the backbone and the ready model into the package."""

import shutil
from dataclasses import replace
from pathlib import Path

from safetensors.torch import load_file, save

from hanner.files.writing import replacing
from hanner.rules import LABELS
from hanner.runtime.folder import CHARACTERS, WEIGHTS, WORDS, ModelFolder
from hanner.runtime.manifest import Manifest
from hanner.runtime.shipped import BACKBONE, GENERAL, SHIPPED
from hanner.training.export import write_network
from hanner.training.storage import load_model
from pipeline.pretraining import paths

CARD = "MODEL_CARD.md"


def _for_shipping(general: Path) -> None:
    """Halve the weights, export them, and leave the two tables to the backbone."""
    weights = load_file(general / WEIGHTS)
    halved = {name: w.half() if w.is_floating_point() else w for name, w in weights.items()}
    (general / WEIGHTS).write_bytes(save(halved))
    folder = ModelFolder.seal(general, Manifest.read(general))
    write_network(load_model(general).network, folder)
    manifest = replace(
        Manifest.read(general), shares=BACKBONE.name, rules=[*LABELS], closes_spaces=True
    )
    ModelFolder.seal(general, manifest)
    for name in (CHARACTERS, WORDS):
        (general / name).unlink()


def ship() -> None:
    """Replace the package's backbone and `general` with those that the stages made."""
    with replacing(SHIPPED) as draft:
        shutil.copytree(paths.BACKBONE, draft / BACKBONE.name)
        _for_shipping(shutil.copytree(paths.GENERAL, draft / GENERAL))
        ModelFolder.open(draft / GENERAL).featuriser()  # fails if their tables differ
        shutil.copyfile(SHIPPED / CARD, draft / CARD)
