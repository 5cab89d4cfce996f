"""Keep a network in a model folder, and bring it back."""

import os
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load, save

from hanner.errors import HannerError
from hanner.features.characters import Arrays
from hanner.features.featuriser import Featuriser
from hanner.model.bert import blank_pretrained
from hanner.model.inputs import Vocabulary, to_batch, with_distinct
from hanner.model.network import Network
from hanner.settings import Settings, presets, validate
from hanner.tagging.decoding import Decoder
from hanner.tagging.engine import Engine, batch_pairs
from hanner.tagging.folder import BERT_CONFIG, MANIFEST, TRANSITIONS, WEIGHTS, ModelFolder
from hanner.tagging.tagger import Tagger
from hanner.training.resources import Resources


def check_replaceable(out: Path) -> None:
    """Only an empty folder, or a model and nothing else, may give way to a new model."""
    parent = next(folder for folder in out.resolve().parents or [out] if folder.exists())
    if not (parent.is_dir() and os.access(parent, os.W_OK)):
        raise HannerError(f"cannot write {out}: {parent} is not a folder that you may write in")
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    if not (out / MANIFEST).is_file():
        raise HannerError(f"{out} exists and is not a model; choose another output folder")
    ours = {MANIFEST, *ModelFolder.open(out).manifest.checksums}
    for path in sorted(out.rglob("*")):
        if path.is_file() and path.name[0] != "." and path.relative_to(out).as_posix() not in ours:
            raise HannerError(f"{path} is not part of the model that would be replaced; move it")


def save_network(network: Network, resources: Resources, folder: Path) -> ModelFolder:
    resources.copy_to(folder)
    weights = {
        name: value.cpu().contiguous().clone() for name, value in network.state_dict().items()
    }
    for name, ids in vars(network.vocabulary).items():
        weights[f"vocabulary.{name}"] = torch.from_numpy(ids)
    (folder / WEIGHTS).write_bytes(save(weights))
    scores = {name: torch.from_numpy(array) for name, array in network.crf.to_arrays().items()}
    (folder / TRANSITIONS).write_bytes(save(scores))
    if network.bert:
        network.bert.encoder.config.to_json_file(folder / BERT_CONFIG)
    return ModelFolder.seal(folder, network.labels, network.settings.model_dump())


def load_network(path: Path) -> tuple[Network, Resources]:
    folder = ModelFolder.open(path)
    settings = validate(Settings, presets()["defaults"] | folder.manifest.settings)
    resources = Resources.from_model(folder)
    weights = load(folder.read(WEIGHTS))
    seen = {name: weights.pop(f"vocabulary.{name}").numpy() for name in ("characters", "words")}
    pretrained = None
    if settings.bert:
        config = folder.checked(BERT_CONFIG)
        pretrained = blank_pretrained(config, weights["bert.pieces"], weights["bert.markers"])
    network = Network(
        settings,
        labels=folder.manifest.labels,
        tables=resources.tables,
        vocabulary=Vocabulary(**seen),
        pretrained=pretrained,
    )
    network.load_state_dict(weights)
    return network.eval(), resources


def eager_engine(
    network: Network, featuriser: Featuriser, autocast: torch.dtype | None = None
) -> Engine:
    """An engine that runs the network in PyTorch, as it stands."""
    device = network.output.weight.device

    def emissions(inputs: Arrays) -> np.ndarray:
        with torch.no_grad(), torch.autocast(device.type, autocast, autocast is not None):
            return network(to_batch(with_distinct(inputs), device)).float().cpu().numpy()

    network.eval()
    return Engine(
        labels=network.labels,
        featuriser=featuriser,
        emissions=emissions,
        decoder=Decoder(**network.crf.to_arrays()),
        batch_pairs=batch_pairs(network.settings.model_dump()),
    )


def eager_tagger(network: Network, featuriser: Featuriser) -> Tagger:
    return Tagger(eager_engine(network, featuriser))
