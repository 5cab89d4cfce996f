"""CLGP's four streams."""

import numpy as np
import torch
from torch import Tensor, nn

from hanner.features.latin import CAPITAL
from hanner.model.inputs import Batch, Tables, Vocabulary
from hanner.model.lookups import (
    CharacterTable,
    GlyphTable,
    KindTable,
    PinyinTable,
    Projected,
    ReadyTable,
    Seen,
    Table,
    fixed,
)
from hanner.model.operators import AddRows
from hanner.model.shape import Dropouts, NetworkSettings


def _kept(like: Tensor, rate: float) -> Tensor:
    return torch.rand(like.shape, device=like.device) >= rate


class LexiconEmbedder(nn.Module):
    """Pools each character's B, M, E and S word sets."""

    rows: Tensor
    own_rows: Tensor
    kinds: Tensor

    def __init__(
        self, settings: NetworkSettings, dropouts: Dropouts, tables: Tables, seen: np.ndarray
    ) -> None:
        super().__init__()
        width = settings.width
        if not settings.ready_rows:
            fixed(self, rows=tables.word_rows, kinds=tables.word_kinds)
            self.pretrained = Projected(tables.word_vectors, width, dropouts.vector_dropout)
            self.kind = KindTable(tables.kinds, width)
        self.own: Table | None = None
        if len(tables.own_vectors):
            fixed(self, own_rows=tables.own_rows)
            self.own = Projected(tables.own_vectors, width, dropouts.vector_dropout)
        self.learned_dropout = dropouts.learned_dropout
        self.learned = Seen(tables.word_count, seen, width, 0.0) if settings.learned_words else None
        self.word_dropout = dropouts.word_dropout
        self.is_summed = settings.pooling == "sum"
        self.sets = 3 if settings.ready_rows else 4
        self.width = width if self.is_summed else self.sets * width

    def word_vectors(self, batch: Batch) -> Tensor:
        """Ready rows come with the batch, so that networks can share one int8 table."""
        words = batch["words"]
        if "word_vectors" in batch:
            vectors = batch["word_vectors"]
        else:
            vectors = self.pretrained(self.rows[words]) + self.kind(self.kinds[words])
        if self.own:
            vectors = vectors + self.own(self.own_rows[words])
        if not self.learned:
            return vectors
        learned = self.learned(words)
        if self.training and self.learned_dropout:
            learned = learned * _kept(words, self.learned_dropout)[:, None]
        return vectors + learned

    def word_sets(self, batch: Batch) -> Tensor:
        """(batch, longest, sets × width): the weighted sum of each set."""
        weights = batch["weights"]
        if self.training and self.word_dropout:
            weights = weights * _kept(weights, self.word_dropout) / (1 - self.word_dropout)
        items = self.word_vectors(batch) * weights[:, None]
        size, longest = batch["characters"].shape
        empty = items.new_zeros((size * longest * self.sets, items.shape[1]))
        return AddRows.apply(empty, batch["slots"], items).reshape(size, longest, -1)

    def forward(self, batch: Batch, characters: Tensor | None) -> Tensor:
        sets = self.word_sets(batch)
        if not self.is_summed:
            return sets
        total = sum(sets.split(self.width, dim=-1)[:3], start=sets.new_zeros(()))  # Eq. 6
        return (total if characters is None else total + characters) / 4


class BigramEmbedder(nn.Module):
    """Its vectors start at zero, and half are hidden in training, since most pairs are rare."""

    width = 32

    def __init__(self, size: int) -> None:
        super().__init__()
        self.learned = nn.Embedding.from_pretrained(torch.zeros(size, self.width), freeze=False)

    def forward(self, batch: Batch) -> Tensor:
        vectors = self.learned(batch["bigrams"])
        return vectors * _kept(batch["bigrams"], 0.5)[..., None] * 2 if self.training else vectors


class Embedders(nn.Module):
    """The streams that `settings.embeddings` names, each (batch, longest, its width)."""

    def __init__(
        self, settings: NetworkSettings, dropouts: Dropouts, tables: Tables, vocabulary: Vocabulary
    ) -> None:
        super().__init__()
        names, width = settings.embeddings, settings.width
        self.character: Table | None = None
        self.glyph: Table | None = None
        self.pinyin: Table | None = None
        self.lexicon: LexiconEmbedder | None = None
        if "L" in names:
            self.lexicon = LexiconEmbedder(settings, dropouts, tables, vocabulary.words)
        if "C" in names and settings.ready_rows:
            self.character = ReadyTable(tables.character_count, width)
        elif "C" in names:
            seen = vocabulary.characters if settings.learned_characters else np.empty(0, np.int64)
            self.character = CharacterTable(tables, seen, width, dropouts.vector_dropout)
        self.letters: nn.Embedding | None = None
        if settings.latin_trigrams:
            rows = torch.zeros(CAPITAL + 1 + settings.latin_trigrams, width)
            self.letters = nn.Embedding.from_pretrained(rows, freeze=False, padding_idx=0)
        if "G" in names:
            self.glyph = GlyphTable(tables.glyphs, settings.glyph_channels, width)
        if "P" in names:
            self.pinyin = PinyinTable(tables.spellings, width)
        self.character_dropout = dropouts.character_dropout
        self.widths = {name: width for name in "CLGP" if name in names}
        if self.lexicon:
            self.widths["L"] = self.lexicon.width

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        streams = {}
        if self.character:
            streams["C"] = self.character.at(batch, "characters")
        if self.letters:
            streams["C"] = streams["C"] + self.letters(batch["letters"]).sum(dim=2)
        if self.glyph:
            streams["G"] = self.glyph.at(batch, "characters")
        if self.pinyin:
            streams["P"] = self.pinyin.at(batch, "readings")
        if self.training and self.character_dropout:
            kept = _kept(batch["characters"], self.character_dropout)[..., None]
            streams = {name: stream * kept for name, stream in streams.items()}
        if self.lexicon:
            streams["L"] = self.lexicon(batch, streams.get("C"))
        return {name: streams[name] for name in self.widths}
