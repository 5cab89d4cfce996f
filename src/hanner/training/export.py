"""Turn a trained network into the ONNX graph that `Tagger` runs."""

import shutil
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from hanner.model.encoders import Recurrent
from hanner.model.inputs import to_batch
from hanner.model.network import Network
from hanner.model.operators import ExportedRecurrent
from hanner.model.tables import fold_tables
from hanner.tagging.folder import NETWORK, ModelFolder
from hanner.training.storage import check_replaceable, load_network
from hanner.writing import replacing

_EXAMPLE = ["王芳在北京的银行工作", "他走了"]
_AXES = {
    "lengths": {0: "batch"},
    **{name: {0: "batch", 1: "longest"} for name in ("characters", "readings", "segments")},
    **{name: {0: "items"} for name in ("words", "slots", "weights")},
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
    for index, layer in enumerate(network.layers):
        if isinstance(layer, Recurrent):
            network.layers[index] = ExportedRecurrent(layer)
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
    ModelFolder.seal(folder.path, folder.manifest.labels, folder.manifest.settings)


def export(trained: Path, out: Path) -> None:
    """Copy a trained folder to `out`, with the graph added."""
    check_replaceable(out)
    network, _ = load_network(trained)
    with replacing(out) as draft:
        shutil.copytree(trained, draft, copy_function=shutil.copyfile)
        write_onnx(network, ModelFolder.open(draft))
