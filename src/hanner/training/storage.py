"""Keep a network in a model folder, and bring it back."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load, save

from hanner.errors import HannerError
from hanner.features.characters import Arrays
from hanner.features.featuriser import Featuriser
from hanner.model.backbone import Backbone
from hanner.model.bert import BertEmbedder, StatesEmbedder, blank_pretrained
from hanner.model.inputs import Vocabulary, to_batch, with_distinct
from hanner.model.network import CrfHead, Network
from hanner.runtime.engine import Engine
from hanner.runtime.folder import BERT_CONFIG, TRANSITIONS, WEIGHTS, ModelFolder
from hanner.runtime.kernel.decoder import Decoder
from hanner.runtime.manifest import Manifest
from hanner.runtime.migrations import weight_name
from hanner.runtime.padded import PaddedNetwork, batch_pairs
from hanner.runtime.shipped import locate
from hanner.training.resources import Resources
from hanner.training.settings import Settings


@dataclass(frozen=True, kw_only=True)
class Model:
    """All that a model folder holds. A pretrained backbone has no head."""

    settings: Settings
    resources: Resources
    backbone: Backbone
    head: CrfHead | None = None
    rules: tuple[str, ...] = ()
    closes_spaces: bool = False

    @property
    def labels(self) -> list[str]:
        return self.head.labels if self.head else []

    @property
    def network(self) -> Network:
        if not self.head:
            raise HannerError("this is a backbone, which has no labels; train a model from it")
        return Network(self.backbone, self.head)

    def featuriser(self) -> Featuriser:
        return self.resources.featuriser(self.settings.network)


def _parts(backbone: Backbone, head: CrfHead | None) -> torch.nn.Module:
    return Network(backbone, head) if head else torch.nn.ModuleDict({"backbone": backbone})


def save_model(model: Model, folder: Path) -> ModelFolder:
    model.resources.copy_to(folder)
    parts = _parts(model.backbone, model.head)
    if model.head:
        scores = {name: torch.from_numpy(a) for name, a in model.head.transitions().items()}
        (folder / TRANSITIONS).write_bytes(save(scores))
    weights = {name: value.cpu().contiguous().clone() for name, value in parts.state_dict().items()}
    for name, ids in vars(model.backbone.vocabulary).items():
        weights[f"vocabulary.{name}"] = torch.from_numpy(ids)
    (folder / WEIGHTS).parent.mkdir(exist_ok=True)
    (folder / WEIGHTS).write_bytes(save(weights))
    if isinstance(model.backbone.bert, BertEmbedder):
        model.backbone.bert.encoder.config.to_json_file(folder / BERT_CONFIG)
    manifest = Manifest(
        labels=model.labels,
        settings=model.settings.flat(),
        rules=[*model.rules],
        closes_spaces=model.closes_spaces,
    )
    return ModelFolder.seal(folder, manifest)


def load_model(path: Path) -> Model:
    """In evaluation mode."""
    folder = ModelFolder.open(locate(path))
    manifest = folder.manifest
    settings, resources = Settings.from_flat(manifest.settings), Resources.from_model(folder)
    stored = load(folder.read(WEIGHTS))
    weights = {weight_name(name, manifest.format_version): value for name, value in stored.items()}
    seen = {name: weights.pop(f"vocabulary.{name}").numpy() for name in ("characters", "words")}
    bert: BertEmbedder | StatesEmbedder | None = None
    if settings.network.bert_states:
        bert = StatesEmbedder(weights["backbone.bert.projection.weight"].shape[1])
    elif settings.network.bert:
        tokens = (weights["backbone.bert.pieces"], weights["backbone.bert.markers"])
        bert = BertEmbedder(blank_pretrained(folder.checked(BERT_CONFIG), *tokens))
    backbone = Backbone(
        settings.network,
        settings.training,
        tables=resources.tables,
        vocabulary=Vocabulary(**seen),
        bert=bert,
    )
    depth = sum(name.endswith("crf.transitions") for name in weights)
    head = CrfHead(backbone.width, manifest.labels, depth) if manifest.labels else None
    _parts(backbone, head).eval().load_state_dict(weights)
    return Model(
        settings=settings,
        resources=resources,
        backbone=backbone,
        head=head,
        rules=tuple(manifest.rules),
        closes_spaces=manifest.closes_spaces,
    )


def eager_engine(
    network: Network, featuriser: Featuriser, autocast: torch.dtype | None = None
) -> Engine:
    """An engine that runs the network in PyTorch, as it stands."""
    device = network.head.output.weight.device

    def emissions(inputs: Arrays) -> np.ndarray:
        with torch.no_grad(), torch.autocast(device.type, autocast, autocast is not None):
            return network(to_batch(with_distinct(inputs), device)).float().cpu().numpy()

    network.eval()
    decoder = Decoder(network.head.transitions(), len(network.head.labels))
    pairs = batch_pairs(network.backbone.settings.global_attention)
    return Engine(
        labels=network.head.labels,
        featuriser=featuriser,
        emissions=PaddedNetwork(featuriser, emissions, decoder.width, pairs),
        decoder=decoder,
    )
