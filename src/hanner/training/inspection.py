"""Look inside a network: what it attends to, and what it knows of each character."""

import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from torch import nn

from hanner.corpus.downloads import SOURCES, fetch
from hanner.features.characters import BOUNDARY, code_points
from hanner.features.lexicon import SETS, set_of
from hanner.files.writing import replacing
from hanner.model.backbone import Backbone
from hanner.model.inputs import to_batch
from hanner.training.resources import Resources

MAX_TEXT = 80
_STREAMS = {"C": "character", "L": "lexicon", "G": "glyph", "P": "pinyin"}


class HeatMap(NamedTuple):
    """A row of `weights` for each character. Its columns are the text's, or a window's."""

    title: str
    weights: np.ndarray
    is_window: bool = False


class Knowledge(NamedTuple):
    character: str
    reading: str
    words: dict[str, list[str]]


def knowledge(resources: Resources, text: str) -> list[Knowledge]:
    """Each character's reading and its B, M, E and S words, as the text spells them."""
    folded = np.append(resources.characters.folding(code_points(text)), BOUNDARY)
    readings = resources.pinyin.spell(resources.pinyin.readings(folded)[:-1])
    rows = [
        Knowledge(*pair, {name: [] for name in SETS}) for pair in zip(text, readings, strict=True)
    ]
    matches = resources.lexicon.trie.match(folded)
    match, offsets = matches.characters()
    starts, lengths = matches.starts[match], matches.lengths[match]
    for start, length, offset, place in zip(
        starts, lengths, offsets, set_of(offsets, lengths), strict=True
    ):
        rows[start + offset].words[SETS[place]].append(text[start : start + length])
    return rows


def _heat_map(backbone: Backbone, name: str, weights: np.ndarray) -> HeatMap:
    weights = weights.mean(axis=0)  # over heads
    if backbone.fusion and name.startswith("fusion."):
        stream = name.split(".")[2]
        partner = backbone.fusion.partners[stream]
        return HeatMap(f"{_STREAMS[partner]} queries, {_STREAMS[stream]} keys", weights)
    if name == "layers.0.softmax" and backbone.settings.local == "attention":
        return HeatMap("local attention", weights, is_window=True)
    is_encoder = ".attention." in name
    return HeatMap("encoder attention" if is_encoder else "global attention", weights)


def heat_maps(backbone: Backbone, resources: Resources, text: str) -> list[HeatMap]:
    names = {module: n for n, module in backbone.named_modules() if isinstance(module, nn.Softmax)}
    maps = []

    def record(module: nn.Softmax, _: object, weights: torch.Tensor) -> None:
        maps.append(_heat_map(backbone, names[module], weights.numpy()))

    hooks = [module.register_forward_hook(record) for module in names]
    with torch.no_grad():
        backbone(to_batch(resources.featuriser(backbone.settings)([text]), torch.device("cpu")))
    for hook in hooks:
        hook.remove()
    return maps


def draw(maps: list[HeatMap], text: str, out: Path) -> None:
    font = FontProperties(fname=fetch(SOURCES["fonts/NotoSansSC-Regular.otf"]), size=11)
    style: dict[str, Any] = {"fontproperties": font, "parse_math": False}
    columns = min(len(maps), 2)
    rows = -(-len(maps) // columns)
    side = max(0.22 * len(text), 2.5) + 1
    widths = [2.5 if m.is_window else side for m in maps[:columns]]
    figure = Figure(figsize=(sum(widths) + columns, rows * side), layout="constrained")
    grid = figure.add_gridspec(rows, columns, width_ratios=widths)
    for index, (title, weights, is_window) in enumerate(maps):
        axes = figure.add_subplot(grid[index])
        image = axes.imshow(weights, cmap="Blues", vmin=0, aspect="auto")
        width = weights.shape[1]
        offsets = [f"{k - width // 2:+}".replace("+0", "0") for k in range(width)]
        axes.set_xticks(range(width), offsets if is_window else list(text), **style)
        axes.set_yticks(range(len(text)), list(text), **style)
        axes.set_title(title)
        figure.colorbar(image, ax=axes, shrink=0.7)
    # The font has no emoji, and a box in their place is warning enough.
    with replacing(out) as draft, warnings.catch_warnings(action="ignore"):
        figure.savefig(draft, format=out.suffix[1:].lower(), dpi=110)
