"""Every preset and ablation trains, ignores padding, and exports to the same numbers."""

import numpy as np
import pytest
import torch
import yaml

import hanner
from hanner.document import Document, Span
from hanner.errors import HannerError
from hanner.features.variants import build_folding
from hanner.model.backbone import Backbone
from hanner.model.bert import quantise
from hanner.model.inputs import Vocabulary, to_batch, with_distinct
from hanner.runtime.bert_states import FrozenBert
from hanner.runtime.engine import Engine
from hanner.runtime.folder import COMPILED
from hanner.runtime.shipped import BACKBONE
from hanner.training.inspection import heat_maps, knowledge
from hanner.training.presets import preset, presets, resolve
from hanner.training.settings import NAMES
from hanner.training.storage import load_model
from hanner.training.train import train
from tests.conftest import SMALL
from tests.kernel.models import assert_near_torch
from tests.support import ROOT, corpus, spans_of

_GRID = yaml.safe_load((ROOT / "grid.yaml").read_bytes())
ABLATIONS = {
    ("can" if block["systems"] == ["can"] else "clgp", overrides)
    for block in _GRID["runs"]
    for overrides in block.get("overrides", [])
    if "train." in overrides
}
SYSTEMS = [
    *((name, "") for name in presets()["models"]),
    *((name, overrides.replace("train.", "")) for name, overrides in sorted(ABLATIONS)),
    ("clgp", "encoder=dilated layers=4 local=residual optimiser=muon"),
    ("can", "optimiser=adadelta segment_scale=6 local_attention=4"),
    ("clgp", "latin_trigrams=11"),
    ("clgp-bert", "bert_frozen=true"),
    ("bert", "bert_frozen_layers=1"),
    ("clgp", "precision=bf16"),
]
TEXTS = ["京", "王芳在中国银行工作，😀他说很好。" * 3, "abc", "南京市长江大桥"]


def trained(folder, resources, name, overrides, bert=None):
    given = {"epochs": 1, "min_batches": 2} | dict(o.split("=") for o in overrides.split())
    if preset(name).pretrained:
        given |= {"bert_states": 2} if "bert" in name else {}
        start = {"parent": load_model(BACKBONE)}
    else:
        given, start = SMALL | given, {"resources": resources}
    settings = resolve(name, overrides=given | ({"bert": bert} if "bert" in name else {}))
    train(corpus(20), corpus(5, seed=1), folder, settings=settings, **start)
    return load_model(folder)


@pytest.mark.parametrize(("name", "overrides"), SYSTEMS)
def test_system(name, overrides, resources, tiny_bert, tmp_path):
    model = trained(tmp_path, resources, name, overrides, tiny_bert)
    network = model.network
    engine = Engine.open(tmp_path)

    def eager(inputs):
        with torch.no_grad():
            return network(to_batch(inputs, torch.device("cpu"))).numpy()

    inputs = model.featuriser()(TEXTS)
    together, exported = eager(with_distinct(inputs)), engine.emissions(TEXTS)
    alone = [eager(engine.featuriser([text]))[0] for text in TEXTS]
    for padded, expected in zip(together, alone, strict=True):
        np.testing.assert_allclose(padded[: len(expected)], expected, atol=1e-4)
    one_by_one = np.concatenate([engine.emissions([text]) for text in TEXTS])
    np.testing.assert_allclose(one_by_one, exported, atol=1e-4)
    assert (tmp_path / COMPILED).exists() == (name.startswith("pretrained") and not overrides)
    if (tmp_path / COMPILED).exists():
        assert_near_torch(exported, np.concatenate(alone))
    else:
        np.testing.assert_allclose(exported, np.concatenate(alone), atol=1e-2)


def test_word_places_reach_the_encoder_at_their_scale(resources):
    settings = resolve("bigru-crf", overrides=SMALL | {"encoder": "none", "segment_scale": 6})
    nothing = np.empty(0, np.int64)
    backbone = Backbone(
        settings.network,
        settings.training,
        tables=resources.tables,
        vocabulary=Vocabulary(characters=nothing, words=nothing),
    )
    batch = to_batch(resources.featuriser(settings.network)(["在北京"]), torch.device("cpu"))
    assert backbone.eval()(batch)[0, :, -4:].tolist() == [[0, 0, 0, 6], [6, 0, 0, 0], [0, 0, 6, 0]]


def test_bert_stays_frozen_when_told(resources, tiny_bert, tmp_path):
    import transformers

    original = transformers.AutoModel.from_pretrained(tiny_bert).encoder.layer
    tuned = trained(
        tmp_path, resources, "bert", "bert_frozen_layers=1", tiny_bert
    ).backbone.bert.encoder
    layers = zip(original, tuned.encoder.layer, strict=True)
    same = [torch.equal(a.output.dense.weight, b.output.dense.weight) for a, b in layers]
    assert same == [True, False]


def test_bert_finds_an_entity_far_past_its_512_positions(resources, tiny_bert, tmp_path):
    examples = [Document("在" * n + "海", (Span(n, n + 1, "LOC"),)) for n in range(3, 200, 9)]
    settings = resolve("bert", overrides={"bert": tiny_bert, "lr": 0.05, "bert_lr": 0.01})
    train(examples, examples, tmp_path, settings=settings, resources=resources)
    assert spans_of(hanner.load(tmp_path).tag("在" * 1500 + "海")) == [Span(1500, 1501, "LOC")]


def test_frozen_states_are_berts_own_and_words_do_not_see_each_other(tiny_bert, tmp_path):
    import transformers

    quantise(tiny_bert, 1, tmp_path / "graph")
    frozen, text = FrozenBert(tmp_path / "graph", build_folding()), "王芳在北京"
    inputs = transformers.AutoTokenizer.from_pretrained(tiny_bert)(text, return_tensors="pt")
    theirs = transformers.AutoModel.from_pretrained(tiny_bert)(**inputs, output_hidden_states=True)
    np.testing.assert_allclose(
        frozen.of(text), theirs.hidden_states[1][0, 1:-1].detach(), atol=2e-3
    )
    among_others = frozen.word_vectors(["王芳", "北京", "上海"])[1]
    np.testing.assert_allclose(among_others, frozen.word_vectors(["北京"])[0], atol=5e-4)
    with pytest.raises(HannerError, match="has 2 layers"):
        quantise(tiny_bert, 3, tmp_path / "graph")


@pytest.mark.parametrize(
    ("name", "titles"),
    [
        ("can", ["local attention", "global attention"]),
        ("clgp", ["glyph queries, character keys", "pinyin queries, lexicon keys"]),
    ],
)
def test_heat_maps(name, titles, resources, tmp_path):
    maps = heat_maps(trained(tmp_path, resources, name, "").backbone, resources, "王芳在北京工作")
    assert [heat_map.title for heat_map in maps[:2]] == titles
    for heat_map in maps:
        assert heat_map.weights.shape == (7, 5 if heat_map.is_window else 7)
        np.testing.assert_allclose(heat_map.weights.sum(axis=1), 1, atol=1e-5)


def test_knowledge(resources):
    row = knowledge(resources, "南京市長江大橋")[3]
    assert row.words == {"B": ["長江", "長江大橋"], "M": [], "E": ["市長"], "S": []}
    assert (row.character, row.reading) == ("長", "zhang3")


def test_every_setting_is_a_parameter():
    assert list(yaml.safe_load((ROOT / "params.yaml").read_bytes())["train"]) == NAMES
