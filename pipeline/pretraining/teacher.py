"""Cheap taggers on BERT's states, and the targets that those and the states make."""

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from safetensors.torch import load_model, save_model

import hanner.features
import hanner.model
from hanner.features.characters import CODE_POINTS, Arrays, Characters, Ints, code_points
from hanner.features.featuriser import Featuriser, batches
from hanner.features.variants import build_folding
from hanner.files.writing import replacing
from hanner.model.backbone import Backbone
from hanner.model.bert import StatesEmbedder
from hanner.model.inputs import Tables, Vocabulary, mask_of, to_batch
from hanner.training.settings import Settings
from pipeline.pretraining import params, paths
from pipeline.pretraining.conventions import AS_GENERAL
from pipeline.pretraining.heads import Heads, all_tags, with_gold
from pipeline.pretraining.lessons import Lessons
from pipeline.pretraining.shards import Shards, code_of, complete, rows_by_text
from pipeline.pretraining.states import encoded_sentences, sentence_shards

_SAMPLE_SENTENCES = 40_000
"""The axes come from the first sentences alone, so that more text leaves them as they are."""
_OWN_SHARE = 0.6
"""So much of a character's mean state is taken away, since a table learns that with no effort."""


def _settings() -> Settings:
    given = params.load()
    bert = {"embeddings": "", "bert": given.bert.name, "bert_states": given.bert.layers}
    return Settings.from_flat(bert | given.teacher)


def _untrained(states: dict[str, np.ndarray]) -> tuple[Heads, Featuriser]:
    settings, nothing = _settings(), np.empty(0, np.int64)
    backbone = Backbone(
        settings.network,
        settings.training,
        tables=Tables(character_count=1, word_count=0),
        vocabulary=Vocabulary(characters=nothing, words=nothing),
        bert=StatesEmbedder(next(iter(states.values())).shape[1], settings.training.vector_dropout),
    )
    characters = Characters(build_folding(), nothing)
    return Heads(backbone, 0, 1), Featuriser(characters=characters, states=states.__getitem__)


def _points(texts: list[str]) -> Ints:
    return build_folding()(code_points("".join(texts)))


def _axes(states: dict[str, np.ndarray], width: int) -> Arrays:
    """The principal components of what context adds to a character, half whitened."""
    texts = list(states)[:_SAMPLE_SENTENCES:4]
    rows = torch.from_numpy(np.vstack([states[text] for text in texts])).float()
    points, index, counts = np.unique(_points(texts), return_inverse=True, return_counts=True)
    centre = rows.mean(dim=0)
    sums = rows.new_zeros((len(points), rows.shape[1])).index_add_(0, torch.from_numpy(index), rows)
    # A rare character's mean is mostly its few contexts, so it is drawn towards the centre.
    means = (sums + 3 * centre) / torch.from_numpy(counts + 3)[:, None]
    origins = torch.vstack([centre, centre.lerp(means, _OWN_SHARE)])
    rows -= origins[index + 1]
    variances, axes = torch.linalg.eigh(rows.T @ rows / len(rows))
    variances, axes = variances[-width:], axes[:, -width:]
    axes = axes / variances**0.25 / variances.sqrt().mean().sqrt()
    return {"points": points, "origins": origins.numpy(), "axes": axes.contiguous().numpy()}


def teacher() -> None:
    """Train a tagger with a head for each labelled corpus, and find the states' main axes."""
    given, shards = params.load(), sentence_shards()
    states = rows_by_text(shards)
    torch.manual_seed(given.seed)
    heads, featuriser = _untrained(states)
    gold = [s for s in encoded_sentences() for _ in range(given.repeats.get(s.source, 1))]
    lessons = Lessons(
        [sentence for sentence in gold if sentence.source in AS_GENERAL],
        featuriser,
        lambda sentence: with_gold(
            sentence, np.zeros((len(sentence.text), all_tags()), np.float16)
        ),
    )
    lessons.teach(heads, _settings().training, [], list(shards))
    with replacing(paths.TEACHER) as draft:
        save_model(heads, str(draft))
    with replacing(paths.AXES) as draft:
        save_file(_axes(states, given.regressed), draft)


def target_shards() -> Shards:
    code = code_of(targets, Heads, hanner.features, hanner.model)
    return sentence_shards(paths.TARGETS, paths.TEACHER, paths.AXES, *code)


def targets() -> None:
    """Write for each character the teacher's shares of every head's tags, and its reduced state."""
    states, axes = rows_by_text(sentence_shards()), load_file(paths.AXES)
    heads, featuriser = _untrained(states)
    load_model(heads.eval(), paths.TEACHER)
    origin_of = np.zeros(CODE_POINTS, np.int64)
    origin_of[axes["points"]] = np.arange(1, len(axes["points"]) + 1)
    origins = axes["origins"] @ axes["axes"]

    @torch.no_grad()
    def compute(texts: list[str]) -> np.ndarray:
        lengths, found = [len(text) for text in texts], dict[str, torch.Tensor]()
        for indices in batches(np.argsort(lengths), lengths, 2048, 10**9):
            chosen = [texts[index] for index in indices]
            batch = to_batch(featuriser(chosen), torch.device("cpu"))
            reduced = batch["states"][mask_of(batch)].float() @ torch.from_numpy(axes["axes"])
            reduced -= torch.from_numpy(origins[origin_of[_points(chosen)]])
            rows = torch.hstack([heads.predictions(batch)[0].exp(), reduced]).half()
            found |= dict(zip(chosen, rows.split(batch["lengths"].tolist()), strict=True))
        return torch.vstack([found[text] for text in texts]).numpy()

    torch.set_num_threads(1)  # the shards already take a core each
    complete(target_shards(), compute)
