"""A Hugging Face encoder as an embedder with one vector a character."""

import json
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from hanner.corpus.downloads import pinned_revision
from hanner.errors import HannerError, needs
from hanner.model.dropout import Dropout, InPlaceOfTorchDropout
from hanner.model.inputs import Batch, Pretrained, mask_of
from hanner.model.quantised_bert import write_quantised

_MAX_PIECES = 4
_STATES_WIDTH = 192


def _transformers() -> Any:
    with needs("bert"):
        import transformers
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def _load(name: str) -> tuple[Any, Any]:
    revision, transformers = pinned_revision(name), _transformers()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=revision)
        encoder = transformers.AutoModel.from_pretrained(
            name, revision=revision, attn_implementation="eager", dtype=torch.float32
        )
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise HannerError(f"cannot load the encoder {name!r}: {cause}") from None
    return tokenizer, encoder


def quantise(name: str, layers: int, out: Path) -> None:
    """Write so many of an encoder's layers as the graph that `FrozenBert` runs."""
    tokenizer, encoder = _load(name)
    tokens = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    write_quantised(encoder, tokens, [layers], out)


def load_pretrained(name: str, characters: str) -> Pretrained:
    """An encoder by name or folder, with the tokens of `characters` (ids from 1)."""
    tokenizer, encoder = _load(name)
    unknown = tokenizer.unk_token_id or 0
    word_start = tokenizer.get_vocab().get("▁")
    rows = [[unknown]]
    for ids in tokenizer(list(characters), add_special_tokens=False)["input_ids"]:
        rows.append([token for token in ids if token != word_start][:_MAX_PIECES] or [unknown])
    longest = max(map(len, rows))
    markers = [tokenizer.cls_token_id, tokenizer.sep_token_id]
    return Pretrained(
        encoder=encoder,
        pieces=torch.tensor([row + [-1] * (longest - len(row)) for row in rows]),
        markers=torch.tensor([unknown if token is None else token for token in markers]),
    )


def blank_pretrained(config: Path, pieces: Tensor, markers: Tensor) -> Pretrained:
    """The same shape without downloading, for weights that a model folder holds."""
    transformers = _transformers()
    fields = json.loads(config.read_text("utf-8"))
    encoder = transformers.AutoModel.from_config(
        transformers.AutoConfig.for_model(**fields), attn_implementation="eager"
    )
    return Pretrained(encoder=encoder, pieces=pieces, markers=markers)


class BertEmbedder(nn.Module):
    """Each character takes one position, as the mean of its tokens' input vectors."""

    def __init__(
        self, pretrained: Pretrained, *, frozen: bool = False, frozen_layers: int = 0
    ) -> None:
        super().__init__()
        self.encoder = pretrained.encoder
        self.pieces, self.markers = nn.Buffer(pretrained.pieces), nn.Buffer(pretrained.markers)
        self.width: int = self.encoder.config.hidden_size
        self.frozen = frozen
        for name, parameter in self.encoder.named_parameters():
            depth = next((int(part) for part in name.split(".") if part.isdigit()), None)
            is_low = "embeddings" in name if depth is None else depth < frozen_layers
            parameter.requires_grad_(not (frozen or "pooler" in name or (frozen_layers and is_low)))

    def train(self, mode: bool = True) -> "BertEmbedder":
        return super().train(mode and not self.frozen)

    def forward(self, batch: Batch) -> Tensor:
        embed = self.encoder.get_input_embeddings()
        pieces = F.embedding(batch["characters"], self.pieces)
        present = (pieces >= 0)[..., None].float()
        vectors = (embed(pieces.clamp(min=0)) * present).sum(dim=2) / present.sum(dim=2)

        opening, closing = embed(self.markers).unbind()
        mask = mask_of(batch)[..., None].float()
        # Padding takes the closing marker, and the mask lets one copy of it through.
        vectors = vectors * mask + closing * (1 - mask)
        ones = mask[:, :1]
        vectors = torch.cat([opening * ones, vectors, closing * ones], dim=1)
        visible = torch.cat([ones, ones, mask], dim=1)[..., 0].long()
        return self.encoded(vectors, visible)[:, 1:-1]

    def encoded(self, vectors: Tensor, visible: Tensor) -> Tensor:
        with InPlaceOfTorchDropout():
            return self.encoder(inputs_embeds=vectors, attention_mask=visible)[0]


class StatesEmbedder(nn.Module):
    """Narrows the states of a frozen BERT, which come with the batch."""

    def __init__(self, inputs: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.width = _STATES_WIDTH
        self.dropout, self.projection = Dropout(dropout), nn.Linear(inputs, self.width)

    def forward(self, batch: Batch) -> Tensor:
        return self.projection(self.dropout(batch["states"].float()))
