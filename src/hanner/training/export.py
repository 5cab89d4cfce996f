"""Turn a trained network into what `Tagger` runs: the kernel's arrays, or an ONNX graph."""

import shutil
import warnings
from dataclasses import replace
from pathlib import Path

import torch
from safetensors.numpy import save
from torch import Tensor, nn

from hanner.model.encoders import Recurrent
from hanner.model.inputs import to_batch
from hanner.model.lookups import fold_tables
from hanner.model.network import Network
from hanner.model.operators import ExportedRecurrent
from hanner.runtime.folder import COMPILED, GRAPH, ModelFolder
from hanner.runtime.manifest import FORMAT_VERSION
from hanner.training.compiling import compiled, fits_the_kernel
from hanner.training.destination import Destination
from hanner.training.storage import load_model

_EXAMPLE = ["王芳在北京的银行工作", "他走了"]
_AXES = {
    "lengths": {0: "batch"},
    **{
        name: {0: "batch", 1: "longest"}
        for name in ("characters", "letters", "bigrams", "readings", "segments", "states")
    },
    **{name: {0: "items"} for name in ("words", "slots", "weights", "word_vectors")},
    "emissions": {0: "batch", 1: "longest"},
}


class _Positional(nn.Module):
    def __init__(self, network: nn.Module, names: list[str]) -> None:
        super().__init__()
        self.network, self.names = network, names

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.network(dict(zip(self.names, inputs, strict=True)))


def _write_graph(network: Network, folder: ModelFolder) -> None:
    fold_tables(network.eval())
    for index, layer in enumerate(network.backbone.layers):
        if isinstance(layer, Recurrent):
            network.backbone.layers[index] = ExportedRecurrent(layer)
    example = to_batch(folder.featuriser()(_EXAMPLE), torch.device("cpu"))
    names = list(example)
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _Positional(network, names).eval(),
            tuple(example.values()),
            folder.path / GRAPH,
            input_names=names,
            output_names=["emissions"],
            dynamic_axes={name: _AXES[name] for name in [*names, "emissions"]},
            opset_version=18,
            dynamo=False,  # the newer exporter unrolls recurrent layers to one length
        )


def write_network(network: Network, folder: ModelFolder) -> None:
    """Add what tagging runs to a folder. `network` cannot be trained afterwards."""
    for name in (COMPILED, GRAPH):
        (folder.path / name).unlink(missing_ok=True)
    if fits_the_kernel(network):
        (folder.path / COMPILED).write_bytes(save(compiled(network)))
        version = FORMAT_VERSION
    else:
        _write_graph(network, folder)
        version = folder.manifest.format_version  # it also says how the weights are named
    ModelFolder.seal(folder.path, replace(folder.manifest, format_version=version))


def export(trained: Path, out: Path) -> None:
    """Copy a trained folder to `out`, ready to tag with."""
    with Destination(out).draft() as draft:
        shutil.copytree(trained, draft, copy_function=shutil.copyfile)
        write_network(load_model(draft).network, ModelFolder.open(draft))
