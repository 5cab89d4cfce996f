"""CAN-NER's convolutional attention and global attention."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from hanner.model.fusion import padding_bias


def windows(vectors: Tensor, size: int) -> Tensor:
    """(batch, longest, size, width): each position's neighbours, with zeros past the ends."""
    padded = F.pad(vectors, (0, 0, size // 2, size // 2))
    return torch.stack([padded[:, k : k - size + 1 or None] for k in range(size)], dim=2)


class Convolution(nn.Module):
    def __init__(self, inputs: int, width: int, window: int) -> None:
        super().__init__()
        self.window, self.width = window, width
        self.kernel = nn.Linear(window * inputs, width)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return self.kernel(windows(vectors * mask[..., None], self.window).flatten(2)).relu()


class ConvolutionalAttention(nn.Module):
    """Eq. 1–4, where x is a character's vector joined to its position in the window."""

    def __init__(
        self, inputs: int, width: int, window: int, scoring: int = 0, *, relu: bool = False
    ) -> None:
        super().__init__()
        self.activation = nn.ReLU() if relu else nn.Identity()
        self.window, self.width, scoring = window, width, scoring or width
        self.positions = nn.Parameter(torch.eye(window))
        # W·[vector; position] is split in two, so each character is projected once, not per window.
        self.centre = nn.Linear(inputs, scoring, bias=False)
        self.neighbour = nn.Linear(inputs, scoring, bias=False)
        self.centre_position = nn.Linear(window, scoring, bias=False)
        self.neighbour_position = nn.Linear(window, scoring, bias=False)
        self.v = nn.Linear(scoring, 1, bias=False)
        self.softmax = nn.Softmax(dim=-1)
        self.kernel = nn.Linear(window * (inputs + window), width)
        with torch.no_grad():  # the weights of a window sum to one, which shrinks its vectors
            self.kernel.weight *= window

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        vectors = vectors * mask[..., None]
        places = self.centre_position(self.positions[self.window // 2])
        places = places + self.neighbour_position(self.positions)
        pairs = self.centre(vectors)[:, :, None] + windows(self.neighbour(vectors), self.window)
        weights = self.softmax(self.v((pairs + places).tanh())[..., 0])[..., None]
        hidden = torch.cat([weights * windows(vectors, self.window), weights * self.positions], -1)
        # One product makes both the convolution and its sum-pooling.
        return self.activation(self.kernel(hidden.flatten(2)))


class GlobalAttention(nn.Module):
    """Eq. 6–7. Returns the states joined to what they attend to."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.width = 2 * inputs
        self.query = nn.Linear(inputs, width, bias=False)
        self.key = nn.Linear(inputs, width, bias=False)
        self.v = nn.Linear(width, 1, bias=False)
        self.softmax = nn.Softmax(dim=-1)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        pairs = (self.query(states)[:, :, None] + self.key(states)[:, None]).tanh_()
        weights = self.softmax(self.v(pairs)[..., 0] + padding_bias(mask)[:, None])
        return torch.cat([states, weights @ states], dim=-1)
