"""Copy the backbone and the ready model into the package."""

import shutil
from dataclasses import replace
from itertools import islice
from pathlib import Path

from safetensors.torch import load_file, save

from hanner.corpus.read import read_corpus
from hanner.files.writing import replacing
from hanner.rules.quantities import LABELS
from hanner.runtime.folder import CHARACTERS, WEIGHTS, WORDS, ModelFolder
from hanner.runtime.manifest import Manifest
from hanner.runtime.shipped import BACKBONE, GENERAL, SHIPPED
from hanner.training.export import write_onnx
from hanner.training.storage import load_model
from pipeline.pretraining import paths

CARD = "MODEL_CARD.md"
_SAMPLE_TEXTS = 400


def _for_shipping(general: Path) -> None:
    """Halve the weights, run the LSTM in int8, and leave the two tables to the backbone."""
    weights = load_file(general / WEIGHTS)
    halved = {name: w.half() if w.is_floating_point() else w for name, w in weights.items()}
    (general / WEIGHTS).write_bytes(save(halved))
    sample = [d.text for d in islice(read_corpus(paths.split("cmner", "train")), _SAMPLE_TEXTS)]
    sample += [d.text for d in islice(read_corpus(paths.split("msra", "train")), _SAMPLE_TEXTS)]
    folder = ModelFolder.seal(general, Manifest.read(general))
    write_onnx(load_model(general).network, folder, int8_sample=sample)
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
        _for_shipping(shutil.copytree(paths.GENERAL, draft / GENERAL))
        ModelFolder.open(draft / GENERAL).featuriser()  # fails if their tables differ
        shutil.copyfile(SHIPPED / CARD, draft / CARD)
