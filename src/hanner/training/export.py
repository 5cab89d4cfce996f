"""Turn a trained network into the ONNX graph that `Tagger` runs."""

import shutil
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from hanner.folder.contents import NETWORK, ModelFolder
from hanner.folder.destination import Destination
from hanner.model.encoders import Recurrent
from hanner.model.inputs import to_batch
from hanner.model.network import Network
from hanner.model.operators import ExportedRecurrent
from hanner.model.tables import fold_tables
from hanner.training.storage import load_model

_EXAMPLE = ["王芳在北京的银行工作", "他走了"]
_AXES = {
    "lengths": {0: "batch"},
    **{
        name: {0: "batch", 1: "longest"}
        for name in ("characters", "readings", "segments", "states")
    },
    **{name: {0: "items"} for name in ("words", "slots", "weights", "word_vectors")},
    "emissions": {0: "batch", 1: "longest"},
}


class _Positional(nn.Module):
    def __init__(self, network: Network, names: list[str]) -> None:
        super().__init__()
        self.network, self.names = network, names

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.network(dict(zip(self.names, inputs, strict=True)))


def write_onnx(network: Network, folder: ModelFolder) -> None:
    """Add the graph to a folder. `network` is folded in place, and cannot be trained afterwards."""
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
            folder.path / NETWORK,
            input_names=names,
            output_names=["emissions"],
            dynamic_axes={name: _AXES[name] for name in [*names, "emissions"]},
            opset_version=18,
            dynamo=False,  # the newer exporter unrolls recurrent layers to one length
        )
    ModelFolder.seal(folder.path, folder.manifest)


def export(trained: Path, out: Path) -> None:
    """Copy a trained folder to `out`, with the graph added."""
    with Destination(out).draft() as draft:
        shutil.copytree(trained, draft, copy_function=shutil.copyfile)
        write_onnx(load_model(draft).network, ModelFolder.open(draft))
