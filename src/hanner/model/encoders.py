"""Sequence encoders: from (batch, longest, inputs) and a mask to `width` numbers a character."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from hanner.model.can import Convolution
from hanner.model.fusion import CrossAttention
from hanner.model.gru import GRU


class Recurrent(nn.Module):
    """A bidirectional layer as two plain ones, the second over each sentence reversed.

    Packed sequences would do the same, but miss the fused CPU kernels and make CUDA wait.
    """

    def __init__(self, cell: type[nn.LSTM | nn.GRU], inputs: int, hidden: int) -> None:
        super().__init__()
        self.width = 2 * hidden
        self.rightward, self.leftward = cell(inputs, hidden), cell(inputs, hidden)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        # Autocast gives cuDNN's cells fp16 whatever was asked for (ATen's AutocastRNN.cpp), and a
        # run in bf16 has no loss scaler to keep their gradients from underflowing.
        if torch.is_autocast_enabled("cuda") and torch.get_autocast_dtype("cuda") == torch.bfloat16:
            with torch.autocast("cuda", enabled=False):
                return self.forward(vectors.float(), mask)
        size, longest = mask.shape
        steps = torch.arange(longest, device=mask.device)
        rows = torch.arange(size, device=mask.device)[:, None]
        mirrored = torch.where(mask, mask.long().sum(dim=1, keepdim=True) - 1 - steps, steps)
        backwards = F.embedding((rows * longest + mirrored).T, vectors.flatten(0, 1))
        leftward = F.embedding(mirrored * size + rows, self.leftward(backwards)[0].flatten(0, 1))
        rightward = self.rightward(vectors.transpose(0, 1))[0].transpose(0, 1)
        return torch.cat([rightward, leftward], dim=-1)


class ResidualConvolution(nn.Module):
    """x + conv(relu(norm(x))), over neighbours `dilation` apart."""

    def __init__(self, width: int, window: int, dilation: int = 1) -> None:
        super().__init__()
        self.width = width
        self.norm = nn.LayerNorm(width)
        self.kernel = nn.Conv1d(
            width, width, window, padding=window // 2 * dilation, dilation=dilation
        )

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        active = self.norm(vectors).relu() * mask[..., None]
        return vectors + self.kernel(active.transpose(1, 2)).transpose(1, 2)


class Positions(nn.Module):
    """Projects to `width` and adds sinusoidal positions."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.projection = nn.Linear(inputs, width)
        self.rates = nn.Buffer(10_000 ** -(torch.arange(0, width, 2) / width), persistent=False)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        angles = torch.arange(mask.shape[1], device=mask.device)[:, None].float() * self.rates
        return self.projection(vectors) + torch.cat([angles.sin(), angles.cos()], dim=-1)


class TransformerLayer(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.width = width
        # Wq·Wkᵀ is one matrix to a single head, so unprojected keys lose little.
        self.attention = CrossAttention(width, heads, scaled=True, residual=True)
        self.feed_forward = nn.Sequential(
            nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.norm = nn.LayerNorm(width)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        vectors = self.attention(vectors, vectors, mask)
        return self.norm(vectors + self.feed_forward(vectors))


Layer = Recurrent | Convolution | ResidualConvolution | Positions | TransformerLayer


def encoder_layers(kind: str, inputs: int, *, hidden: int, layers: int, heads: int) -> list[Layer]:
    widths = [inputs] + [2 * hidden] * (layers - 1)
    if kind in ("lstm", "gru"):
        return [Recurrent(nn.LSTM if kind == "lstm" else GRU, w, hidden) for w in widths]
    if kind == "cnn":
        return [Convolution(width, 2 * hidden, 3) for width in widths]
    if kind == "dilated":
        return [ResidualConvolution(inputs, 3, 2 ** (depth % 3)) for depth in range(layers)]
    if kind == "transformer":
        blocks = [TransformerLayer(2 * hidden, heads) for _ in widths]
        return [Positions(inputs, 2 * hidden), *blocks]
    return []
