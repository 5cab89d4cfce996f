"""Steps that export as one ONNX operator, where tracing would give many slow ones."""

from typing import Any

import torch
from torch import Tensor, nn

from hanner.model.encoders import Recurrent

_ONNX_GATE_ORDER = {"LSTM": [0, 3, 1, 2], "GRU": [1, 0, 2]}


class AddRows(torch.autograd.Function):
    """`index_add`, as a scatter of whole rows rather than of single numbers."""

    @staticmethod
    def forward(ctx: Any, target: Tensor, index: Tensor, rows: Tensor) -> Tensor:
        ctx.save_for_backward(index)
        return target.index_add(0, index, rows)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, None, Tensor]:
        return None, None, gradient.index_select(0, ctx.saved_tensors[0])

    @staticmethod
    def symbolic(graph: Any, target: Any, index: Any, rows: Any) -> Any:
        column = graph.op("Unsqueeze", index, graph.op("Constant", value_t=torch.tensor([1])))
        return graph.op("ScatterND", target, column, rows, reduction_s="add")


class _BothWays(torch.autograd.Function):
    """From (longest, batch, inputs) to (longest, 2, batch, hidden). A trace needs just a shape."""

    @staticmethod
    def forward(ctx: Any, kind: str, hidden: int, vectors: Tensor, *_: Tensor) -> Tensor:
        return vectors.new_zeros((vectors.shape[0], 2, vectors.shape[1], hidden))

    @staticmethod
    def symbolic(graph: Any, kind: str, hidden: int, *inputs: Any) -> Any:
        options = {"linear_before_reset_i": 1} if kind == "GRU" else {}
        return graph.op(kind, *inputs, direction_s="bidirectional", hidden_size_i=hidden, **options)


class ExportedRecurrent(nn.Module):
    """Stands in for a `Recurrent` while a network is traced. It computes nothing in PyTorch."""

    def __init__(self, layer: Recurrent) -> None:
        super().__init__()
        self.kind, self.hidden = layer.rightward.mode, layer.rightward.hidden_size

        def stacked(name: str) -> Tensor:
            both = torch.stack([getattr(cell, name) for cell in (layer.rightward, layer.leftward)])
            gates = both.detach().unflatten(1, (-1, self.hidden))
            return gates[:, _ONNX_GATE_ORDER[self.kind]].flatten(1, 2)

        self.input_weights = nn.Buffer(stacked("weight_ih_l0"))
        self.state_weights = nn.Buffer(stacked("weight_hh_l0"))
        self.biases = nn.Buffer(torch.cat([stacked("bias_ih_l0"), stacked("bias_hh_l0")], dim=1))

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        weights = (self.input_weights, self.state_weights, self.biases)
        lengths = mask.sum(dim=1).int()
        states = _BothWays.apply(self.kind, self.hidden, vectors.transpose(0, 1), *weights, lengths)
        return states.permute(2, 0, 1, 3).flatten(2)
