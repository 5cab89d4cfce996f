"""Train the ready model from the backbone, whose table of words it leaves as it is."""

from dataclasses import replace
from itertools import compress

import torch

from hanner.files.writing import write_json
from hanner.model.backbone import Backbone
from hanner.training.destination import Destination
from hanner.training.export import write_network
from hanner.training.settings import Settings
from hanner.training.storage import load_model, save_model
from pipeline.pretraining import params, paths
from pipeline.pretraining.held_out import held_out_sieve
from pipeline.pretraining.sentences import Sentence, plans_by_quota, sizes
from pipeline.pretraining.student.lessons import Lessons
from pipeline.pretraining.student.made_up.variations import variations
from pipeline.pretraining.student.names_alone import published_tags
from pipeline.pretraining.student.taught import MADE_UP, Taught

_PATTERNS = 150_000
_SURE = 0.8


def _made_up(taught: Taught, characters: int, seed: int) -> list[Sentence]:
    decoded = taught.decoded(taught.for_the_backbone()[:_PATTERNS])
    made = variations([d for d, chance in decoded if chance > _SURE], characters, seed)
    allowed = compress(made, held_out_sieve().allows([document.text for document in made]))
    return [Sentence(MADE_UP, document.text, document.spans) for document in allowed]


def general() -> None:
    """Train `general` on gold, on the teacher's labels, and on made-up hard cases."""
    given, taught, parent = params.load(), Taught(), load_model(paths.BACKBONE)
    quotas = given.general.characters
    settings = Settings.from_flat(parent.settings.network.model_dump() | given.general.settings)
    sentences = [sentence for sentence in taught.sentences if sentence.source in quotas]
    if MADE_UP in quotas:
        sentences += _made_up(taught, quotas[MADE_UP] * settings.training.epochs, given.seed)

    torch.manual_seed(given.seed)
    # A backbone is built with its dropouts, and these are not the parent's.
    backbone = Backbone(
        settings.network,
        settings.training,
        tables=parent.resources.tables,
        vocabulary=parent.backbone.vocabulary,
    )
    backbone.load_state_dict(parent.backbone.state_dict())
    model = replace(parent, settings=settings, backbone=backbone)
    plans = plans_by_quota(sentences, quotas, settings.training, given.seed)
    lessons = Lessons(taught, sentences, plans, names=published_tags([*quotas]))
    with lessons.taught_to(model) as figures:
        with Destination(paths.GENERAL).draft() as draft:
            write_network(model.network, save_model(model, draft))
        write_json(paths.FIGURES / "general.json", {"characters": sizes(sentences)} | figures)
