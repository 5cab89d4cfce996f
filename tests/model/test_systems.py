"""Every preset and ablation trains, ignores padding, and exports to the same numbers."""

import numpy as np
import pytest
import torch
import yaml

import hanner
from hanner.inspection import heat_maps, knowledge
from hanner.model.inputs import to_batch, with_distinct
from hanner.settings import Settings, presets, resolve
from hanner.tagging.engine import Engine
from hanner.training.storage import load_network
from hanner.training.train import train
from tests.conftest import SMALL
from tests.support import ROOT, corpus

_GRID = yaml.safe_load((ROOT / "grid.yaml").read_bytes())
ABLATIONS = {o for block in _GRID["runs"] for o in block.get("overrides", []) if "train." in o}
SYSTEMS = [
    *((name, "") for name in presets()["models"]),
    *(("clgp", overrides.replace("train.", "")) for overrides in sorted(ABLATIONS)),
    ("can", "optimiser=adadelta"),
    ("clgp-bert", "bert_frozen=true"),
    ("bert", "bert_frozen_layers=1"),
    ("clgp", "precision=bf16"),
]
TEXTS = ["京", "王芳在中国银行工作，😀他说很好。" * 3, "abc", "南京市长江大桥"]


def trained(folder, resources, name, overrides, bert=None):
    given = SMALL | {"epochs": 1, "min_batches": 2} | dict(o.split("=") for o in overrides.split())
    settings = resolve(name, overrides=given | ({"bert": bert} if "bert" in name else {}))
    train(corpus(20), corpus(5, seed=1), folder, settings=settings, resources=resources)
    return load_network(folder)[0]


@pytest.mark.parametrize(("name", "overrides"), SYSTEMS)
def test_system(name, overrides, resources, tiny_bert, tmp_path):
    network = trained(tmp_path, resources, name, overrides, tiny_bert)
    engine = Engine.open(tmp_path)

    def eager(inputs):
        with torch.no_grad():
            return network(to_batch(inputs, torch.device("cpu"))).numpy()

    inputs = resources.featuriser(network.settings)(TEXTS)
    together, exported = eager(with_distinct(inputs)), engine.emissions(engine.featuriser(TEXTS))
    for row, text in enumerate(TEXTS):
        alone = engine.featuriser([text])
        expected = eager(alone)[0]
        np.testing.assert_allclose(together[row, : len(text)], expected, atol=1e-4)
        np.testing.assert_allclose(exported[row, : len(text)], expected, atol=1e-2)
        np.testing.assert_allclose(
            engine.emissions(alone)[0], exported[row, : len(text)], atol=1e-4
        )


def test_bert_has_no_length_limit_and_stays_frozen_when_told(resources, tiny_bert, tmp_path):
    import transformers

    original = transformers.AutoModel.from_pretrained(tiny_bert).encoder.layer
    tuned = trained(tmp_path, resources, "bert", "bert_frozen_layers=1", tiny_bert).bert.encoder
    layers = zip(original, tuned.encoder.layer, strict=True)
    same = [torch.equal(a.output.dense.weight, b.output.dense.weight) for a, b in layers]
    assert same == [True, False]
    entities = hanner.load(tmp_path, dictionary={"沪": "LOC"}).tag("在" * 1500 + "沪")
    assert entities[-1].span == (1500, 1501, "LOC")


@pytest.mark.parametrize(
    ("name", "titles"),
    [
        ("can", ["local attention", "global attention"]),
        ("clgp", ["glyph queries, character keys", "pinyin queries, lexicon keys"]),
    ],
)
def test_heat_maps(name, titles, resources, tmp_path):
    maps = heat_maps(trained(tmp_path, resources, name, ""), resources, "王芳在北京工作")
    assert [heat_map.title for heat_map in maps[:2]] == titles
    for heat_map in maps:
        assert heat_map.weights.shape == (7, 5 if heat_map.is_window else 7)
        np.testing.assert_allclose(heat_map.weights.sum(axis=1), 1, atol=1e-5)


def test_knowledge(resources):
    row = knowledge(resources, "南京市長江大橋")[3]
    assert row.words == {"B": ["長江", "長江大橋"], "M": [], "E": ["市長"], "S": []}
    assert (row.character, row.reading) == ("長", "zhang3")


def test_every_setting_is_a_parameter_and_documented():
    manual = (ROOT / "docs/parameters.md").read_text("utf-8")
    parameters = yaml.safe_load((ROOT / "params.yaml").read_bytes())["train"]
    assert list(parameters) == list(Settings.model_fields)
    assert [name for name in parameters if f"`{name}`" not in manual] == []
