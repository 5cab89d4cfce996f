"""Embedders → fusion → encoder → CRF."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from hanner.model.bert import BertEmbedder
from hanner.model.can import Convolution, ConvolutionalAttention, GlobalAttention
from hanner.model.crf import CRF
from hanner.model.dropout import Dropout
from hanner.model.embedders import Embedders
from hanner.model.encoders import Layer, encoder_layers
from hanner.model.fusion import Fusion
from hanner.model.inputs import Batch, Pretrained, Tables, Vocabulary, mask_of
from hanner.settings import Settings


class Network(nn.Module):
    def __init__(
        self,
        settings: Settings,
        *,
        labels: list[str],
        tables: Tables,
        vocabulary: Vocabulary,
        pretrained: Pretrained | None = None,
    ) -> None:
        super().__init__()
        self.settings, self.labels, self.vocabulary = settings, labels, vocabulary
        self.embedders = Embedders(settings, tables, vocabulary)
        self.fusion = Fusion(settings, self.embedders.widths) if settings.embeddings else None
        self.bert = pretrained and BertEmbedder(
            pretrained, frozen=settings.bert_frozen, frozen_layers=settings.bert_frozen_layers
        )
        width = sum(part.width for part in (self.fusion, self.bert) if part)
        width += 4 * settings.segmentation

        layers: list[Layer | ConvolutionalAttention | GlobalAttention] = []
        if settings.local != "none":
            local = Convolution if settings.local == "cnn" else ConvolutionalAttention
            layers.append(local(width, 2 * settings.hidden, settings.window))
        layers += encoder_layers(
            settings.encoder,
            layers[-1].width if layers else width,
            hidden=settings.hidden,
            layers=settings.layers,
            heads=settings.heads,
        )
        width = layers[-1].width if layers else width
        if settings.global_attention:
            layers.append(GlobalAttention(width, settings.global_attention))
            width = layers[-1].width
        self.layers = nn.ModuleList(layers)
        self.dropout = Dropout(settings.dropout)
        self.output = nn.Linear(width, 4 * len(labels) + 1)
        self.crf = CRF(len(labels))

    def forward(self, batch: Batch) -> Tensor:
        """Emissions (batch, longest, tags)."""
        mask = mask_of(batch)
        parts = [self.fusion(self.embedders(batch), mask)] if self.fusion else []
        if self.bert:
            parts.append(self.dropout(self.bert(batch)) if self.layers else self.bert(batch))
        if self.settings.segmentation:
            parts.append(F.embedding(batch["segments"], torch.eye(4, device=mask.device)))
        vectors = torch.cat(parts, dim=-1) if len(parts) > 1 else parts[0]
        for layer in self.layers:
            vectors = layer(vectors, mask)
        return self.output(self.dropout(vectors))
