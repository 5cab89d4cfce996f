"""From labelled documents to a model folder."""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path

import torch

from hanner.corpus.document import Document, labels_of
from hanner.errors import HannerError
from hanner.features.characters import text_of
from hanner.model.bert import load_pretrained
from hanner.model.inputs import Pretrained
from hanner.model.network import Network
from hanner.settings import ARCHITECTURE, Settings
from hanner.sources.fetch import cache_folder
from hanner.training.continuing import inherit
from hanner.training.devices import flushing_denormals, joined
from hanner.training.examples import Examples
from hanner.training.export import write_onnx
from hanner.training.loop import Epoch, best_epoch, fit
from hanner.training.model_labelled import ModelLabelled, check_teachable
from hanner.training.resources import Resources, source_digest
from hanner.training.storage import check_replaceable, save_network
from hanner.writing import replacing

logger = logging.getLogger(__name__)

MAX_LABELS = 200


def _checkpoint_path(network: Network, resources: Resources, *run: object) -> Path:
    """Named by all that decides the result, so only the very same run resumes from it."""
    code = source_digest("corpus", "features", "model", "training")
    digest = hashlib.sha256(repr((code, network.settings, run)).encode())
    for path in resources.files.values():
        digest.update(path.read_bytes())
    for tensor in network.state_dict().values():
        digest.update(tensor.numpy().tobytes())
    return cache_folder() / "checkpoints" / f"{digest.hexdigest()[:24]}.pt"


def _pretrained(
    settings: Settings, resources: Resources, parent: Network | None
) -> Pretrained | None:
    if parent and (bert := parent.bert):
        bert.encoder.requires_grad_(True)
        return Pretrained(encoder=bert.encoder, pieces=bert.pieces, markers=bert.markers)
    if settings.bert:
        return load_pretrained(settings.bert, text_of(resources.characters.points))
    return None


def checked_labels(
    documents: Sequence[Document], settings: Settings, parent: Network | None
) -> list[str]:
    """The labels of the model that these would train, if they can train one."""
    labels = labels_of(documents)
    if not labels:
        raise HannerError("the training data has no entities")
    if parent:
        for name in ARCHITECTURE:
            if getattr(settings, name) != getattr(parent.settings, name) and "frozen" not in name:
                raise HannerError(f"{name} cannot change when continuing from a trained model")
        labels = list(dict.fromkeys(parent.labels + labels))
    if len(labels) > MAX_LABELS:
        raise HannerError(f"the training data has {len(labels)} labels; the limit is {MAX_LABELS}")
    return labels


def train(
    documents: Sequence[Document],
    dev: Sequence[Document],
    out: Path,
    *,
    settings: Settings,
    resources: Resources,
    seed: int = 1,
    device: str = "auto",
    parent: Network | None = None,
    model_labelled: ModelLabelled | None = None,
    export: bool = True,
) -> list[Epoch]:
    """Train on `documents`, keep the epoch that is best on `dev`, and write the model to `out`.

    `parent` is a network to continue from, with its own `resources`. `model_labelled` is more
    text, with a teacher's scores. Under `torchrun`, only the first process writes, and the others
    return no epochs.
    """
    check_replaceable(out)
    labels = checked_labels(documents, settings, parent)
    if model_labelled:
        check_teachable(labels, model_labelled.labels)
        if extra := [label for label in model_labelled.labels if label not in labels]:
            logger.warning("only the teacher has the labels %s", ", ".join(extra))
            labels += extra
    if not labels_of(dev):
        logger.warning("the dev data has no entities, so the last epoch will be kept")
    with joined(device) as worker, flushing_denormals():
        featuriser = resources.featuriser(settings)
        examples = Examples(documents, labels, featuriser, model_labelled)
        vocabulary = examples.vocabulary(settings)
        torch.manual_seed(seed)
        network = Network(
            settings,
            labels=labels,
            tables=resources.tables,
            vocabulary=vocabulary | parent.vocabulary if parent else vocabulary,
            pretrained=_pretrained(settings, resources, parent),
        )
        if parent:
            inherit(network, parent)
        taught = model_labelled and model_labelled.digest()
        run = (documents, taught, dev, seed, worker.device.type, worker.world)
        checkpoint = _checkpoint_path(network, resources, *run)
        history = fit(network, examples, dev, seed=seed, worker=worker, checkpoint=checkpoint)
    if worker.rank > 0:
        return []
    best = best_epoch(history)
    logger.info("kept epoch %d, with dev F1 %.2f", best.epoch, 100 * best.dev_f1)
    with replacing(out) as draft:
        folder = save_network(network.cpu(), resources, draft)
        if export:
            write_onnx(network, folder)
    checkpoint.unlink(missing_ok=True)
    return history
