"""BERT with a CRF over characters: as it trains, and in int8 as it labels."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_model, save_model
from torch import Tensor, nn

from hanner.corpus.pieces import training_pieces
from hanner.document import Document, Span
from hanner.errors import needs
from hanner.features.characters import Arrays
from hanner.model.bert import BertEmbedder
from hanner.model.crf import CRF
from hanner.model.inputs import Batch
from hanner.model.quantised_bert import write_quantised
from hanner.runtime.onnx_session import open_session
from hanner.scheme import BEGIN, END, IMPOSSIBLE, SINGLE
from pipeline.pretraining.labels.documents import LABELS
from pipeline.pretraining.tuning.tokens import PARTS, SHAPES, Tokens

GRAPH, HEAD, TOKENIZER = "bert.onnx", "head.safetensors", "tokenizer.json"
_PLACES = 256
"""More than the pieces of the longest sentence."""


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
        encoder = self.bert.encoder
        shapes = nn.functional.embedding(batch["shapes"], self.shapes, padding_idx=0)
        vectors = encoder.get_input_embeddings()(batch["tokens"]) + shapes
        return encoder(inputs_embeds=vectors, attention_mask=batch["visible"])[0]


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
        """The negative log-likelihood of all paths through `allowed` tags, times `weight`."""
        crf, emissions = self.head.crf, self.emissions(batch)
        agreeing = emissions.masked_fill(~batch["allowed"], IMPOSSIBLE)
        every, right = (crf.chain(scores, batch["lengths"]) for scores in (emissions, agreeing))
        return (crf.log_partition(every) - crf.log_partition(right)) * batch["weight"]

    def export(self, tokens: Tokens, folder: Path) -> None:
        """Write what `Teacher` opens. The graph's table of positions has a block for each shape."""
        folder.mkdir(parents=True, exist_ok=True)
        encoder: Any = self.backbone.bert.encoder
        table = encoder.embeddings.position_embeddings
        blocks = table.weight[:_PLACES] + self.backbone.shapes[:, None]
        encoder.embeddings.position_embeddings = nn.Embedding.from_pretrained(blocks.flatten(0, 1))
        write_quantised(encoder, [], encoder.config.num_hidden_layers, folder / GRAPH)
        encoder.embeddings.position_embeddings = table
        save_model(self.head, str(folder / HEAD))
        tokens.tokenizer.save(str(folder / TOKENIZER))


class Teacher:
    """An exported `TunedBert`. It reads each sentence alone, so none changes another's labels."""

    def __init__(self, folder: Path) -> None:
        with needs("bert"):
            from tokenizers import Tokenizer
        self._tokens = Tokens(Tokenizer.from_file(str(folder / TOKENIZER)))
        self._session = open_session(folder / GRAPH)
        self._head = CharacterHead(self._session.get_outputs()[0].shape[-1])
        load_model(self._head, folder / HEAD)

    @torch.no_grad()
    def emissions(self, sentence: str) -> Tensor:
        pieces = self._tokens.of(sentence)
        count = len(pieces["tokens"])
        inputs: Arrays = {
            "tokens": pieces["tokens"][None],
            "positions": np.arange(count) + _PLACES * pieces["shapes"],
            "bias": np.zeros((1, 1, count, count), np.float32),
        }
        (states,) = self._session.run(None, inputs)
        places = (torch.from_numpy(pieces[name][None]) for name in ("owners", "parts"))
        return self._head(torch.from_numpy(states), *places)

    def shares(self, sentence: str) -> np.ndarray:
        """(characters, tags): the probability of each tag."""
        lengths = torch.tensor([len(sentence)])
        return self._head.crf.expectations(self.emissions(sentence), lengths)[0][:-1, 0].numpy()

    def tagged(self, text: str) -> Document:
        return self._head.tagged(text, self.emissions)
