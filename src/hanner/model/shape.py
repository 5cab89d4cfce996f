"""The settings that a backbone is built from. Their docstrings go into the manual."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from hanner.model.validation import Checked, Count, Positive, Share, Size


class NetworkSettings(Checked):
    """The shape of a backbone, which a continued model keeps."""

    embeddings: str = "CLGP"
    """The streams to keep, by letter: `C` character, `L` lexicon, `G` glyph, `P` pinyin"""
    width: Size = 64
    """The width of each stream"""
    ready_rows: bool = False
    """Whether characters and words have pretrained rows of that width, with no projection"""
    pooling: Literal["mean", "frequency", "sum"] = "mean"
    """How a set of words is pooled: `mean`, `frequency` (SoftLexicon) or `sum` (CLGP's Eq. 6)"""
    learned_characters: bool = True
    """Whether characters that occur in training get a learned vector beside their frozen one"""
    learned_words: bool = True
    """Whether words that occur twice in training get a learned vector too"""
    latin_trigrams: Count = 0
    """If not 0, a Latin letter adds a vector if it is a capital, and one of so many for itself
    with its two neighbours. The lexicon then matches only whole Latin words."""
    glyph_channels: Annotated[int, Field(ge=2)] = 16
    """The channels of the glyph CNN's first layer; the second has half as many"""
    bigrams: Count = 0
    """If not 0, each character with the next has one of so many learned vectors, which is joined
    to the fused one"""
    segmentation: bool = False
    """Whether to add each character's place in its word (B, M, E or S), as jieba segments it"""
    segment_scale: Positive = 1.0
    """The factor by which the one-hot vector of that place is multiplied"""
    fusion: Literal["concat", "self", "CG+LP", "CL+GP", "CP+GL"] = "CG+LP"
    """`concat`, `self`, or the pairs that cross-attend: `CG+LP`, `CL+GP`, `CP+GL`"""
    heads: Size = 1
    """The number of attention heads, in the fusion and the Transformer"""
    scaled_attention: bool = True
    """Whether the fusion's attention is divided by √d"""
    residual: bool = True
    """Whether the fusion's attention has a residual with LayerNorm"""
    keep_word_sets: bool = True
    """Whether the four word sets also reach the linear layer whole, beside the attention results"""
    fused_width: Count = 80
    """The width of the linear layer after fusion; 0 for none"""
    bert: str = ""
    """A Hugging Face encoder's name or folder"""
    bert_states: Count = 0
    """If not 0, only this many of BERT's layers run, frozen and in int8, once for each sentence"""
    local: Literal["none", "cnn", "attention", "residual"] = "none"
    """A layer before the encoder: `none`, `cnn`, `attention`, or a `residual` convolution"""
    window: Size = 5
    """The number of characters in that layer's window"""
    local_attention: Count = 0
    """The width in which `attention` scores a window; 0 for that of its output"""
    local_relu: bool = False
    """Whether a ReLU follows `attention`, as one always follows `cnn`"""
    encoder: Literal["lstm", "gru", "cnn", "dilated", "transformer", "none"] = "lstm"
    """`lstm`, `gru`, `cnn`, `dilated` (residual convolutions), `transformer` or `none`"""
    hidden: Size = 96
    """The encoder's width in each direction. `cnn` and `transformer` are twice as wide;
    `dilated` keeps its input's width."""
    layers: Size = 1
    """The number of the encoder's layers"""
    global_attention: Count = 0
    """The width of CAN-NER's global attention; 0 for none"""
    nested: bool = False
    """Whether the head has a CRF for each depth, so that entities may [nest](../nested.md)"""

    @property
    def tunes_bert(self) -> bool:
        """Whether BERT is a part of the network, rather than a feature."""
        return bool(self.bert) and not self.bert_states

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if sorted(self.embeddings) != sorted(set(self.embeddings) & set("CLGP")):
            raise ValueError(
                f"embeddings must be distinct letters of CLGP, not {self.embeddings!r}"
            )
        if not self.embeddings and not self.bert:
            raise ValueError("a model needs embeddings or bert")
        if self.latin_trigrams and "C" not in self.embeddings:
            raise ValueError("latin_trigrams needs the character stream, C")
        if self.bert_states and not self.bert:
            raise ValueError("bert_states needs bert")
        if self.fusion != "concat" and self.width % self.heads:
            raise ValueError(f"heads ({self.heads}) must divide width ({self.width})")
        if self.encoder == "transformer" and 2 * self.hidden % self.heads:
            raise ValueError(f"heads ({self.heads}) must divide twice hidden ({self.hidden})")
        if self.window % 2 == 0:
            raise ValueError(f"window must be odd, not {self.window}")
        return self


class Dropouts(Checked):
    """The training settings that act inside a backbone."""

    dropout: Share = 0.3
    """The dropout of the joined embeddings, and before the head"""
    vector_dropout: Share = 0.4
    """The dropout of pretrained character and word vectors, before they are projected"""
    character_dropout: Share = 0.0
    """The share of whole characters that is hidden"""
    word_dropout: Share = 0.0
    """The share of matched words that is hidden"""
    learned_dropout: Share = 0.0
    """The share of matched words that go without their learned vector, as unseen words do"""
