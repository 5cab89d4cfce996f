"""Copy the backbone and the ready model into the package."""

import shutil
from dataclasses import replace
from pathlib import Path

from safetensors.torch import load_file, save

from hanner.folder.contents import CHARACTERS, WEIGHTS, WORDS, ModelFolder
from hanner.folder.manifest import Manifest
from hanner.folder.shipped import BACKBONE, GENERAL, SHIPPED
from hanner.tagging.quantities import LABELS
from hanner.writing import replacing
from pipeline.pretraining import paths

CARD = "MODEL_CARD.md"


def _share_tables(general: Path) -> None:
    """Keep the checksums of the two tables, and leave the files to the backbone."""
    weights = load_file(general / WEIGHTS)
    halved = {name: w.half() if w.is_floating_point() else w for name, w in weights.items()}
    (general / WEIGHTS).write_bytes(save(halved))
    manifest = replace(
        Manifest.read(general), shares=BACKBONE.name, rules=LABELS, closes_spaces=True
    )
    ModelFolder.seal(general, manifest)
    for name in (CHARACTERS, WORDS):
        (general / name).unlink()


def ship() -> None:
    """Replace the package's backbone and `general` with those that the stages made."""
    with replacing(SHIPPED) as draft:
        shutil.copytree(paths.BACKBONE, draft / BACKBONE.name)
        _share_tables(shutil.copytree(paths.GENERAL, draft / GENERAL))
        ModelFolder.open(draft / GENERAL).featuriser()  # fails if their tables differ
        shutil.copyfile(SHIPPED / CARD, draft / CARD)
