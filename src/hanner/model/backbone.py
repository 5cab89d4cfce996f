"""Embedders → fusion → encoder: a state for each character, with no knowledge of labels."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from hanner.model.bert import BertEmbedder, StatesEmbedder
from hanner.model.can import Convolution, ConvolutionalAttention, GlobalAttention
from hanner.model.dropout import Dropout
from hanner.model.embedders import BigramEmbedder, Embedders
from hanner.model.encoders import Layer, ResidualConvolution, encoder_layers
from hanner.model.fusion import Fusion
from hanner.model.inputs import Batch, Tables, Vocabulary, mask_of
from hanner.model.shape import Dropouts, NetworkSettings


def _layers(settings: NetworkSettings, width: int) -> nn.ModuleList:
    layers: list[Layer | ConvolutionalAttention | GlobalAttention] = []
    if settings.local == "residual":
        layers.append(ResidualConvolution(width, settings.window))
    elif settings.local == "cnn":
        layers.append(Convolution(width, 2 * settings.hidden, settings.window))
    elif settings.local == "attention":
        sizes = (width, 2 * settings.hidden, settings.window, settings.local_attention)
        layers.append(ConvolutionalAttention(*sizes, relu=settings.local_relu))
    layers += encoder_layers(
        settings.encoder,
        layers[-1].width if layers else width,
        hidden=settings.hidden,
        layers=settings.layers,
        heads=settings.heads,
    )
    if settings.global_attention:
        inputs = layers[-1].width if layers else width
        layers.append(GlobalAttention(inputs, settings.global_attention))
    return nn.ModuleList(layers)


class Backbone(nn.Module):
    def __init__(
        self,
        settings: NetworkSettings,
        dropouts: Dropouts,
        *,
        tables: Tables,
        vocabulary: Vocabulary,
        bert: BertEmbedder | StatesEmbedder | None = None,
    ) -> None:
        super().__init__()
        self.settings, self.vocabulary = settings, vocabulary
        self.embedders = Embedders(settings, dropouts, tables, vocabulary)
        widths = self.embedders.widths
        self.fusion = Fusion(settings, widths, dropouts.dropout) if widths else None
        self.bert = bert
        self.bigrams = BigramEmbedder(settings.bigrams) if settings.bigrams else None
        width = sum(part.width for part in (self.fusion, self.bert, self.bigrams) if part)
        width += 4 * settings.segmentation
        self.layers = _layers(settings, width)
        self.width: int = getattr(self.layers[-1], "width", 0) if self.layers else width
        self.dropout = Dropout(dropouts.dropout)

    def forward(self, batch: Batch) -> Tensor:
        """(batch, longest, width)."""
        mask = mask_of(batch)
        parts = [self.fusion(self.embedders(batch), mask)] if self.fusion else []
        if self.bert:
            parts.append(self.dropout(self.bert(batch)) if self.layers else self.bert(batch))
        if self.bigrams:
            parts.append(self.bigrams(batch))
        if self.settings.segmentation:
            places = self.settings.segment_scale * torch.eye(4, device=mask.device)
            parts.append(F.embedding(batch["segments"], places))
        vectors = torch.cat(parts, dim=-1) if len(parts) > 1 else parts[0]
        for layer in self.layers:
            vectors = layer(vectors, mask)
        return self.dropout(vectors)
