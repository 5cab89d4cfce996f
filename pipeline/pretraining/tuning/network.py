"""BERT with a CRF over characters."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from hanner.corpus.pieces import training_pieces
from hanner.document import Document, Span
from hanner.model.bert import BertEmbedder
from hanner.model.crf import CRF
from hanner.model.inputs import Batch
from hanner.scheme import BEGIN, END, SINGLE
from pipeline.pretraining.labels.documents import LABELS
from pipeline.pretraining.tuning.tokens import PARTS, SHAPES

_OUTSIDE_BIAS = 4.0


def _spans(tags: Sequence[int], offset: int) -> list[Span]:
    spans, start = [], 0
    for place, tag in enumerate(tags, offset):
        label, prefix = divmod(tag - 1, 4)
        if tag and prefix + 1 in (BEGIN, SINGLE):
            start = place
        if tag and prefix + 1 in (END, SINGLE):
            spans.append(Span(start, place + 1, LABELS[label]))
    return spans


class CharacterHead(nn.Module):
    """A character has its piece's scores, shifted by its part in that piece."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.crf = CRF(len(LABELS))
        self.output = nn.Linear(width, self.crf.num_tags)
        # Partial labels confirm whatever a network starts with, so it starts by finding nothing.
        self.output.bias.data[0] = _OUTSIDE_BIAS
        self.parts = nn.Parameter(torch.zeros(PARTS, self.crf.num_tags))

    def forward(self, states: Tensor, owners: Tensor, parts: Tensor) -> Tensor:
        return self.output(states).take_along_dim(owners[..., None], dim=1) + self.parts[parts]

    @torch.no_grad()
    def tagged(self, text: str, emissions: Callable[[str], Tensor]) -> Document:
        """`emissions` gives one sentence's, as a batch."""
        spans, offset = list[Span](), 0
        for piece in training_pieces(Document(text)):
            scores = emissions(piece.text)
            (tags,) = self.crf.decode(scores, torch.ones_like(scores[..., 0], dtype=torch.bool))
            spans += _spans(tags, offset)
            offset += len(piece.text)
        return Document(text, tuple(spans))


class _ShapedBert(nn.Module):
    def __init__(self, bert: BertEmbedder) -> None:
        super().__init__()
        self.bert, self.shapes = bert, nn.Parameter(torch.zeros(SHAPES, bert.width))

    def forward(self, batch: Batch) -> Tensor:
        shapes = nn.functional.embedding(batch["shapes"], self.shapes, padding_idx=0)
        vectors = self.bert.encoder.get_input_embeddings()(batch["tokens"]) + shapes
        return self.bert.encoded(vectors, batch["visible"])


class TunedBert(nn.Module):
    def __init__(self, bert: BertEmbedder, autocast: torch.dtype | None = None) -> None:
        super().__init__()
        self.backbone, self.head = _ShapedBert(bert), CharacterHead(bert.width)
        self._autocast = autocast

    def emissions(self, batch: Batch) -> Tensor:
        device = batch["tokens"].device.type
        with torch.autocast(device, self._autocast, enabled=self._autocast is not None):
            states = self.backbone(batch)
        return self.head(states.float(), batch["owners"], batch["parts"])

    def forward(self, batch: Batch) -> Tensor:
        """The negative log-likelihood of all paths, less their `penalties`, times `weight`."""
        crf, emissions = self.head.crf, self.emissions(batch)
        agreeing = emissions + batch["penalties"]
        every, right = (crf.chain(scores, batch["lengths"]) for scores in (emissions, agreeing))
        return (crf.log_partition(every) - crf.log_partition(right)) * batch["weight"]
