"""Turn a trained network into the ONNX graph that `Tagger` runs."""

import shutil
import warnings
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from hanner.model.encoders import Recurrent
from hanner.model.inputs import Batch, mask_of, to_batch
from hanner.model.integer_lstm import IntegerLstm
from hanner.model.lookups import fold_tables
from hanner.model.network import Network
from hanner.model.operators import ExportedRecurrent
from hanner.runtime.folder import NETWORK, ModelFolder
from hanner.training.destination import Destination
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
    def __init__(self, network: nn.Module, names: list[str]) -> None:
        super().__init__()
        self.network, self.names = network, names

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.network(dict(zip(self.names, inputs, strict=True)))


class _InIntegers(nn.Module):
    """A network of joined embeddings, a linear layer, one LSTM and a head."""

    def __init__(self, network: Network, sample: Batch) -> None:
        super().__init__()
        self.embedders, fusion = network.backbone.embedders, network.backbone.fusion
        (layer,) = network.backbone.layers
        assert fusion and not fusion.partners and isinstance(layer, ExportedRecurrent)
        before, seen = fusion.output[1], self._joined(sample)[mask_of(sample)]
        assert isinstance(before, nn.Linear) and layer.kind == "LSTM"
        self.rest = IntegerLstm(before, layer, network.head.output, seen)

    def _joined(self, batch: Batch) -> Tensor:
        return torch.cat(list(self.embedders(batch).values()), dim=-1)

    def forward(self, batch: Batch) -> Tensor:
        return self.rest(self._joined(batch), batch["lengths"])


def write_onnx(network: Network, folder: ModelFolder, int8_sample: Sequence[str] = ()) -> None:
    """Add the graph to a folder. `network` is folded in place, and cannot be trained afterwards.

    With sentences that show the range of its inputs, the LSTM runs in int8.
    """
    fold_tables(network.eval())
    for index, layer in enumerate(network.backbone.layers):
        if isinstance(layer, Recurrent):
            network.backbone.layers[index] = ExportedRecurrent(layer)
    featuriser, cpu = folder.featuriser(), torch.device("cpu")
    traced = (
        _InIntegers(network, to_batch(featuriser(int8_sample), cpu)) if int8_sample else network
    )
    example = to_batch(featuriser(_EXAMPLE), cpu)
    names = list(example)
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _Positional(traced, names).eval(),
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
