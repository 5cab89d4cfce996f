"""CLGP's cross-attention fusion (Eq. 7–14)."""

import torch
from torch import Tensor, nn

from hanner.model.dropout import Dropout
from hanner.model.shape import NetworkSettings

MASKED = -1e4


def padding_bias(mask: Tensor) -> Tensor:
    return (1 - mask.float()) * MASKED


def partners(fusion: str, streams: str) -> dict[str, str]:
    """Which stream supplies each stream's query. One whose partner is absent supplies its own."""
    if fusion == "concat":
        return {}
    result = {name: name for name in streams}
    if fusion != "self":
        for pair in [streams] if len(streams) == 2 else fusion.split("+"):
            if set(pair) <= set(streams):
                result |= {pair[0]: pair[1], pair[1]: pair[0]}
    return result


class CrossAttention(nn.Module):
    """softmax((partner·Wq + θ)·streamᵀ)·(stream·Wv). θ is the query's bias; keys are as given."""

    def __init__(self, width: int, heads: int, *, scaled: bool, residual: bool) -> None:
        super().__init__()
        self.heads, self.head_width = heads, width // heads
        self.scale = self.head_width**-0.5 if scaled else 1.0
        self.query = nn.Linear(width, width)
        self.value = nn.Linear(width, width, bias=False)
        self.softmax = nn.Softmax(dim=-1)
        self.norm = nn.LayerNorm(width) if residual else None

    def _by_head(self, vectors: Tensor) -> Tensor:
        """Heads join the batch axis."""
        if self.heads == 1:
            return vectors
        split = vectors.reshape(vectors.shape[0], -1, self.heads, self.head_width)
        return split.transpose(1, 2).flatten(0, 1)

    def forward(self, stream: Tensor, partner: Tensor, mask: Tensor) -> Tensor:
        queries, keys, values = map(
            self._by_head, (self.query(partner), stream, self.value(stream))
        )
        bias = padding_bias(mask)[:, None]
        if self.heads > 1:
            bias = bias[:, None].expand(-1, self.heads, -1, -1).flatten(0, 1)
        attended = self.softmax(queries @ keys.transpose(1, 2) * self.scale + bias) @ values
        if self.heads > 1:
            split = attended.reshape(stream.shape[0], self.heads, -1, self.head_width)
            attended = split.transpose(1, 2).flatten(2)
        return self.norm(stream + attended) if self.norm else attended


class Fusion(nn.Module):
    def __init__(self, settings: NetworkSettings, widths: dict[str, int], dropout: float) -> None:
        super().__init__()
        self.partners = partners(settings.fusion, "".join(widths))
        self.attention = nn.ModuleDict(
            {
                name: CrossAttention(
                    settings.width,
                    settings.heads,
                    scaled=settings.scaled_attention,
                    residual=settings.residual,
                )
                for name in self.partners
            }
        )
        # The four word sets are wider than a stream, and attention needs one width.
        sets = widths.get("L", 0)
        narrows = bool(self.partners) and sets > settings.width
        self.narrow = (
            nn.Sequential(nn.Linear(sets, settings.width), nn.LayerNorm(settings.width))
            if narrows
            else None
        )
        self.keeps_sets = narrows and settings.keep_word_sets
        joined = settings.width * len(self.partners) or sum(widths.values())
        joined += sets * self.keeps_sets
        self.width = settings.fused_width or joined
        # Dropout comes before the narrowing: after it, too little would be left.
        self.output = nn.Sequential(
            Dropout(dropout),
            nn.Linear(joined, self.width) if settings.fused_width else nn.Identity(),
        )

    def forward(self, streams: dict[str, Tensor], mask: Tensor) -> Tensor:
        kept = [streams["L"]] if self.keeps_sets else []
        if self.narrow:
            streams = streams | {"L": self.narrow(streams["L"])}
        attended = [
            self.attention[name](streams[name], streams[partner], mask)
            for name, partner in self.partners.items()
        ]
        return self.output(torch.cat([*(attended or streams.values()), *kept], dim=-1))
