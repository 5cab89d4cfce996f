"""The tuned BERT in int8, as it labels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import load_model, save_model
from torch import nn

from hanner.document import Document
from hanner.errors import needs
from hanner.features.characters import Arrays
from hanner.files.writing import replacing
from hanner.model.bert import BertEmbedder, load_pretrained
from hanner.model.crf import CRF
from hanner.model.quantised_bert import write_quantised
from hanner.runtime.onnx_session import open_session
from pipeline.pretraining import params, paths
from pipeline.pretraining.labels.documents import LABELS
from pipeline.pretraining.tuning.network import CharacterHead, TunedBert
from pipeline.pretraining.tuning.tokens import Tokens

_GRAPH, _HEAD, _CRF, _TOKENIZER = "bert.onnx", "head.safetensors", "crf.safetensors", "tokens.json"
_PLACES = 256
"""More than the pieces of the longest sentence."""
_TOKENS_AT_ONCE = 384


def quantise() -> None:
    """Write the tuned BERT in int8, with one of its inner layers as a second output."""
    given = params.load().bert
    network = TunedBert(BertEmbedder(load_pretrained(given.name, "一")))
    load_model(network, paths.TUNED)
    # The graph's table of positions has a block for each shape.
    encoder: Any = network.backbone.bert.encoder
    blocks = encoder.embeddings.position_embeddings.weight[:_PLACES]
    blocks = blocks + network.backbone.shapes[:, None]
    encoder.embeddings.position_embeddings = nn.Embedding.from_pretrained(blocks.flatten(0, 1))
    with replacing(paths.TEACHER) as draft:
        draft.mkdir()
        depths = [encoder.config.num_hidden_layers, given.imitated_layer]
        write_quantised(encoder, [], depths, draft / _GRAPH)
        save_model(network.head, str(draft / _HEAD))
        save_model(network.head.crf, str(draft / _CRF))
        Tokens.of_encoder(given.name).tokenizer.save(str(draft / _TOKENIZER))


def teacher_crf() -> CRF:
    with torch.random.fork_rng(devices=[]):
        crf = CRF(len(LABELS))
    load_model(crf, paths.TEACHER / _CRF)
    return crf


class Reading(NamedTuple):
    """A row for each character of a text."""

    emissions: np.ndarray
    states: np.ndarray
    """Those of the layer that the student imitates."""


class Teacher:
    def __init__(self) -> None:
        with needs("bert"):
            from tokenizers import Tokenizer
        self._tokens = Tokens(Tokenizer.from_file(str(paths.TEACHER / _TOKENIZER)))
        self._session = open_session(paths.TEACHER / _GRAPH)
        self._head = CharacterHead(self._session.get_outputs()[0].shape[-1]).requires_grad_(False)
        load_model(self._head, paths.TEACHER / _HEAD)

    def _batch(self, texts: Sequence[Arrays]) -> Iterator[Reading]:
        count = len(texts[0]["tokens"])
        inputs: Arrays = {
            "tokens": np.stack([pieces["tokens"] for pieces in texts]),
            "positions": np.arange(count) + _PLACES * np.stack([p["shapes"] for p in texts]),
            "bias": np.zeros((1, 1, count, count), np.float32),
        }
        for pieces, last, inner in zip(texts, *self._session.run(None, inputs), strict=True):
            given = (torch.from_numpy(a[None]) for a in (last, pieces["owners"], pieces["parts"]))
            yield Reading(self._head(*given)[0].numpy(), inner[pieces["owners"]])

    def read(self, texts: Sequence[str]) -> list[Reading]:
        """Texts with equally many pieces go through together, which is faster.

        They share their int8 scales, so only a text alone always gets the same scores.
        """
        pieces, alike = [*map(self._tokens.of, texts)], defaultdict[int, list[int]](list)
        for index, arrays in enumerate(pieces):
            alike[len(arrays["tokens"])].append(index)
        readings: dict[int, Reading] = {}
        for count, indices in alike.items():
            size = max(_TOKENS_AT_ONCE // count, 1)
            for batch in (indices[i : i + size] for i in range(0, len(indices), size)):
                readings |= zip(batch, self._batch([pieces[i] for i in batch]), strict=True)
        return [readings[index] for index in range(len(texts))]

    def emissions(self, sentence: str) -> torch.Tensor:
        """As a batch of one."""
        return torch.from_numpy(self.read([sentence])[0].emissions[None])

    def tagged(self, text: str) -> Document:
        return self._head.tagged(text, self.emissions)
