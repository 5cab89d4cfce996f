"""From labelled documents to a model folder."""

import logging
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from hanner.corpus.splits import can_choose
from hanner.corpus.unmarked import Unmarked, judged
from hanner.document import Document, labels_of
from hanner.errors import HannerError
from hanner.evaluation.scores import predict, score
from hanner.features.characters import text_of
from hanner.model.backbone import Backbone
from hanner.model.bert import BertEmbedder, StatesEmbedder, load_pretrained
from hanner.model.inputs import Pretrained, Vocabulary
from hanner.model.network import CrfHead
from hanner.tagging.tagger import Tagger
from hanner.training.augmentation import name_lists
from hanner.training.coverage import warn_of_unlearned
from hanner.training.destination import Destination
from hanner.training.devices import Worker, describe, flushing_denormals, joined
from hanner.training.examples import Examples, Material, depth_for
from hanner.training.export import write_network
from hanner.training.loop import Epoch, Loop, checkpoint_path, kept_epoch
from hanner.training.model_labelled import ModelLabelled
from hanner.training.objective import share, stepper_for
from hanner.training.pretrained import with_corpus_words
from hanner.training.resources import Resources
from hanner.training.settings import Settings
from hanner.training.storage import Model, eager_engine, save_model
from hanner.training.transfer import NewIds, check_continuable, inherit

logger = logging.getLogger(__name__)

MAX_LABELS = 200


def _fit(
    model: Model,
    examples: Examples,
    dev: Sequence[Document],
    unmarked: Unmarked,
    seed: int,
    worker: Worker,
    checkpoint: Path,
) -> list[Epoch]:
    network, settings = model.network, model.settings
    plans = [examples.plan(settings, (seed, epoch)) for epoch in range(settings.training.epochs)]
    # In fp32, scoring dev with BERT would take a fifth of an epoch.
    precision = worker.autocast_type(settings) if settings.network.tunes_bert else None

    def dev_f1() -> float:
        tagger = Tagger(eager_engine(network, examples.featuriser, precision), agree=False)
        return float(score(dev, judged(dev, predict(tagger, dev), unmarked))["f1"])

    return Loop(
        stepper=stepper_for(network, settings, worker, total_steps=sum(map(len, plans))),
        plans=plans,
        batch=lambda indices: share(examples, indices, settings.training, worker),
        seed=seed,
        checkpoint=checkpoint,
        dev_f1=dev_f1 if dev else None,
        by_dev=can_choose(dev),
    ).run()


def _bert(
    settings: Settings, resources: Resources, parent: Model | None
) -> BertEmbedder | StatesEmbedder | None:
    network, training = settings.network, settings.training
    if network.bert_states:
        return StatesEmbedder(resources.frozen_bert.width, training.vector_dropout)
    if not network.bert:
        return None
    if parent and isinstance(bert := parent.backbone.bert, BertEmbedder):
        encoder = deepcopy(bert.encoder)  # the parent may have other children, such as folds
        pretrained = Pretrained(encoder=encoder, pieces=bert.pieces, markers=bert.markers)
    else:
        pretrained = load_pretrained(network.bert, text_of(resources.characters.points))
    return BertEmbedder(
        pretrained, frozen=training.bert_frozen, frozen_layers=training.bert_frozen_layers
    )


def _untrained(
    settings: Settings,
    resources: Resources,
    labels: list[str],
    vocabulary: Vocabulary,
    parent: Model | None,
    depth: int,
) -> Model:
    if parent:
        new_ids = NewIds.between(parent.resources, resources)
        vocabulary |= new_ids.of(parent.backbone.vocabulary)
    backbone = Backbone(
        settings.network,
        settings.training,
        tables=resources.tables,
        vocabulary=vocabulary,
        bert=_bert(settings, resources, parent),
    )
    head = CrfHead(backbone.width, labels, depth)
    model = Model(settings=settings, resources=resources, backbone=backbone, head=head)
    if not parent:
        return model
    inherit(model.network, parent, new_ids)
    # Where the corpus has a rule's label, its own convention holds.
    rules = tuple(label for label in parent.rules if label not in labels)
    return replace(model, rules=rules, closes_spaces=parent.closes_spaces)


def checked_labels(
    documents: Sequence[Document], settings: Settings, parent: Model | None
) -> list[str]:
    """The labels of the model that these would train, if they can train one."""
    labels = labels_of(documents)
    if not labels:
        raise HannerError("the training data has no entities")
    if parent:
        check_continuable(settings.network, parent)
        labels = list(dict.fromkeys(parent.labels + labels))
    if len(labels) > MAX_LABELS:
        raise HannerError(f"the training data has {len(labels)} labels; the limit is {MAX_LABELS}")
    return labels


def train(
    documents: Sequence[Document],
    dev: Sequence[Document],
    out: Path | Destination,
    *,
    settings: Settings,
    resources: Resources | None = None,
    parent: Model | None = None,
    words: Iterable[str] = (),
    seed: int = 1,
    device: str = "auto",
    model_labelled: ModelLabelled | None = None,
    rehearsal: ModelLabelled | None = None,
    unmarked: Unmarked | None = None,
    export: bool = True,
) -> list[Epoch]:
    """Train on `documents`, keep the best epoch if `dev` can tell, and write the model to `out`.

    `parent` is a model or backbone to continue from, by default with its resources. If those have
    ready rows, they gain `words` and the corpus's frequent ones. `Material` explains the other
    kinds of text. Under `torchrun`, only the first process writes, and the others return no epochs.
    """
    destination = out if isinstance(out, Destination) else Destination(out)
    labels = checked_labels(documents, settings, parent)
    if extra := [n for n in (model_labelled.labels if model_labelled else ()) if n not in labels]:
        logger.warning("only the teacher has the labels %s", ", ".join(extra))
        labels += extra
    if dev and not can_choose(dev):
        logger.info("dev has too few entities to choose an epoch by, so the last will be kept")
    with joined(device) as worker, flushing_denormals(), TemporaryDirectory() as scratch:
        logger.info("training on %s: %s", worker.device, describe(worker.device, worker.world))
        if not resources:
            assert parent, "a model needs resources or a parent"
            taught = model_labelled.documents if model_labelled else []
            texts = [document.text for document in (*documents, *taught)]
            resources = with_corpus_words(parent, texts, words, Path(scratch))
        resources = resources.fitting(settings.network)
        featuriser = resources.featuriser(settings.network)
        if featuriser.states:  # BERT then reads each sentence once, not once an epoch
            featuriser = replace(featuriser, states=cache(featuriser.states))
        depth = depth_for(documents) if settings.network.nested else 1
        depth = max(depth, len(parent.head.crfs)) if parent and parent.head else depth
        material = Material(
            gold=[*documents, *name_lists(documents, settings.training.name_lists, seed)],
            unmarked=unmarked or {},
            model_labelled=model_labelled,
            rehearsal=rehearsal,
        )
        examples = Examples(material, labels, featuriser, depth)
        torch.manual_seed(seed)
        model = _untrained(
            settings, resources, labels, examples.vocabulary(settings.network), parent, depth
        )
        network = model.network
        # A run may go on in another precision.
        run = (settings.changed(precision="auto"), material.key(), dev, seed)
        checkpoint = checkpoint_path(network, resources.files.values(), run, worker.world)
        history = _fit(model, examples, dev, material.unmarked, seed, worker, checkpoint)
        if worker.rank > 0:
            return []
        if dev:
            kept = kept_epoch(history, by_dev=can_choose(dev))
            logger.info("kept epoch %d, with dev F1 %.2f", kept.epoch, 100 * kept.dev_f1)
        warn_of_unlearned(Tagger(eager_engine(network, featuriser)), documents)
        with destination.draft() as draft:
            folder = save_model(model, draft)
            if export:
                write_network(network.cpu(), folder)
    checkpoint.unlink(missing_ok=True)
    return history
