"""Small random networks of the backbone's family, and other builds of the kernel."""

import random
import shutil
import sys
from functools import cache

import numpy as np
import pytest
import torch
from safetensors.numpy import save_file

from hanner.features.characters import Characters, Folding, code_points
from hanner.features.lexicon import Lexicon, Rows
from hanner.features.trie import Trie
from hanner.model.backbone import Backbone
from hanner.model.inputs import Vocabulary
from hanner.model.network import CrfHead
from hanner.runtime.folder import CHARACTERS, WORDS
from hanner.runtime.kernel import build
from hanner.training.export import write_network
from hanner.training.presets import resolve
from hanner.training.resources import Resources
from hanner.training.storage import Model, save_model
from tests.support import run

ALPHABET = "王芳在北京0az"

SHAPES = {
    "wide": {"width": 96, "fused_width": 128, "hidden": 128},
    "odd": {"width": 7, "fused_width": 70, "hidden": 21, "layers": 3},
    "latin": {"width": 12, "fused_width": 70, "hidden": 16, "latin_trigrams": 11},
    "least": {"width": 1, "fused_width": 1, "hidden": 1, "learned_words": False, "labels": 1},
    "nested": {"width": 16, "fused_width": 32, "hidden": 48, "layers": 2, "depth": 3},
    "200 labels": {"width": 8, "fused_width": 16, "hidden": 16, "labels": 200},
}


def assert_near_torch(ours, theirs):
    """The tolerance that docs/speed.md states, in standard deviations of the tag scores."""
    errors = np.abs(ours - theirs) / theirs.std()
    assert errors.mean() < 0.03
    assert errors.max() < 0.3


@cache
def texts(seed=0, count=30):
    """Dense with words, and with every kind of code point."""
    chance, letters = random.Random(seed), [*ALPHABET * 3, *"AＡZ@{7國😀\0\ud800\U0010ffff"]
    lengths = [1, 2, 200, *(chance.randint(1, 60) for _ in range(count - 3))]
    return ["".join(chance.choices(letters, k=length)) for length in lengths]


def host_library(folder, *options):
    """The kernel as a second compiler builds it, with the system's C library."""
    if sys.platform != "linux" or not shutil.which("gcc"):
        pytest.skip("this needs gcc on Linux")
    flags = [*build.WARNINGS, *build.ARITHMETIC, *options, "-O1", "-shared", "-fPIC"]
    run("gcc", *flags, *build.SOURCES.glob("*.c"), "-o", folder / "kernel.so")
    return folder / "kernel.so"


def _resources(folder, width):
    chance = random.Random(0)
    words = sorted({"".join(chance.choices(ALPHABET, k=chance.randint(2, 5))) for _ in range(600)})
    rows = Rows.quantised(np.random.default_rng(0).normal(size=(len(words), width)))
    lexicon = Lexicon(Trie.build(words), np.ones(len(words), np.float16), rows)
    folding = Folding(np.array([[*map(ord, pair)] for pair in ("Aa", "Ａa", "Zz")], np.int32))
    characters = Characters(folding, np.sort(code_points(ALPHABET)).astype(np.int32))
    folder.mkdir(parents=True)
    save_file(lexicon.to_arrays(), folder / WORDS)
    save_file(characters.to_arrays(), folder / CHARACTERS)
    return Resources({name: folder / name for name in (WORDS, CHARACTERS)})


def write_model(folder, *, labels=3, depth=1, **sizes):
    """Writes `folder / "model"`, and returns the model in torch."""
    torch.manual_seed(0)
    plain = {"layers": 1, "latin_trigrams": 0, "nested": depth > 1}
    settings = resolve("pretrained", overrides=plain | sizes)
    resources = _resources(folder / "resources", sizes["width"])
    seen = Vocabulary(characters=np.empty(0, np.int64), words=np.arange(0, 300, 3))
    backbone = Backbone(
        settings.network, settings.training, tables=resources.tables, vocabulary=seen
    )
    head = CrfHead(backbone.width, [f"L{index}" for index in range(labels)], depth)
    model = Model(settings=settings, resources=resources, backbone=backbone, head=head)
    with torch.no_grad():
        for name, weights in model.network.eval().named_parameters():
            if "embedders" in name:
                weights.normal_()[0] = 0
            elif "transitions" in name:
                weights += torch.randn_like(weights)
            else:
                weights *= 2
    write_network(model.network, save_model(model, folder / "model"))
    return model
