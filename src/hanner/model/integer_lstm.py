"""Run an exported BiLSTM in int8, with scales that do not depend on the batch.

ONNX Runtime's int8 LSTM scales its inputs and states by their range over the whole batch, so a
text's entities would depend on its neighbours. Two constant inputs and two saturated units, which
nothing reads, always hold the ends of those ranges.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from hanner.model.operators import ExportedRecurrent

_LEVELS = 63
"""Seven bits, since processors without VNNI overflow on eight."""
_SATURATED = 30.0


class _Operator(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, hidden: int, vectors: Tensor, *_: Tensor) -> Tensor:
        return vectors.new_zeros((vectors.shape[0], 2, vectors.shape[1], hidden))

    @staticmethod
    def symbolic(graph: Any, hidden: int, vectors: Any, *given: Any) -> Any:
        absent = graph.op("prim::Constant")
        absent.setType(torch._C.OptionalType.ofTensor())
        inputs = (vectors, *given[:4], absent, absent, absent, *given[4:])
        options = {"direction_s": "bidirectional", "hidden_size_i": hidden}
        states = graph.op("com.microsoft::DynamicQuantizeLSTM", *inputs, **options)
        return states.setType(vectors.type().with_sizes([None, 2, None, hidden]))


class IntegerLstm(nn.Module):
    """Stands in for an LSTM while a network is traced, between the layers that it is fused with.

    `sample` has inputs of `before` (characters, inputs), which show the range of its outputs.
    """

    def __init__(
        self, before: nn.Linear, layer: ExportedRecurrent, after: nn.Linear, sample: Tensor
    ) -> None:
        super().__init__()
        hidden, seen = layer.hidden, before(sample).detach()
        low, high = torch.from_numpy(np.quantile(seen.numpy(), [1e-4, 1 - 1e-4], axis=0)).float()
        centre, reach = (high + low) / 2, (high - low) / 2 + 1e-6
        self.into = nn.Buffer(F.pad(before.weight.detach().T / reach, (0, 2)))
        self.shift = nn.Buffer(
            torch.cat([(before.bias.detach() - centre) / reach, torch.tensor([1, -1])])
        )

        def widened(by_gate: Tensor) -> Tensor:
            """(2, inputs, 4 × hidden) with room for the two units."""
            return F.pad(by_gate.unflatten(-1, (4, hidden)), (0, 2)).flatten(-2)

        biases = layer.biases.unflatten(1, (2, -1)).sum(dim=1) + layer.input_weights @ centre
        biases = widened(biases).unflatten(1, (4, -1))
        biases[:, :, hidden:] = _SATURATED
        biases[:, 3, -1] = -_SATURATED
        self.biases = nn.Buffer(F.pad(biases.flatten(1), (0, 4 * (hidden + 2))))
        for name, weights in (
            ("input", layer.input_weights * reach),
            ("state", layer.state_weights),
        ):
            weights = widened(F.pad(weights, (0, 2)).mT)
            scales = weights.abs().amax(dim=1).clamp(min=1e-9) / _LEVELS
            self.register_buffer(
                f"{name}_weights", (weights / scales[:, None]).round().char().contiguous()
            )
            self.register_buffer(f"{name}_scales", scales)
        self.zeros = nn.Buffer(torch.zeros(2, 4 * (hidden + 2), dtype=torch.int8))
        self.out = nn.Buffer(
            F.pad(after.weight.detach().unflatten(1, (2, -1)), (0, 2)).flatten(1).T.contiguous()
        )
        self.out_bias, self.hidden = nn.Buffer(after.bias.detach()), hidden + 2

    def forward(self, joined: Tensor, lengths: Tensor) -> Tensor:
        """From `before`'s inputs to `after`'s outputs, both (batch, longest, width)."""
        vectors = (joined @ self.into + self.shift).clamp(-1, 1).transpose(0, 1)
        weights = (self.input_weights, self.state_weights, self.biases, lengths.int())
        scales = (self.input_scales, self.zeros, self.state_scales, self.zeros)
        states = _Operator.apply(self.hidden, vectors, *weights, *scales)
        return states.permute(2, 0, 1, 3).flatten(2) @ self.out + self.out_bias
