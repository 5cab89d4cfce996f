"""What the folders of earlier releases mean today. Add to this file, and change nothing in it."""

from typing import Any

IMPLIED_SETTINGS: dict[str, Any] = {
    # The defaults of format 1.
    "embeddings": "CLGP",
    "width": 64,
    "pooling": "mean",
    "learned_words": True,
    "glyph_channels": 16,
    "segmentation": False,
    "fusion": "CG+LP",
    "heads": 1,
    "scaled_attention": True,
    "residual": True,
    "keep_word_sets": True,
    "fused_width": 80,
    "bert": "",
    "bert_frozen": False,
    "bert_frozen_layers": 0,
    "local": "none",
    "window": 5,
    "encoder": "lstm",
    "hidden": 96,
    "layers": 1,
    "global_attention": 0,
    "dropout": 0.3,
    "vector_dropout": 0.4,
    "character_dropout": 0.0,
    "word_dropout": 0.0,
    "optimiser": "adamw",
    "lr": 0.002,
    "bert_lr": 3e-05,
    "weight_decay": 0.01,
    "warmup": 0.05,
    "clip": 5.0,
    "averaging": 0.99,
    "epochs": 10,
    "batch_characters": 560,
    "min_batches": 32,
    "precision": "auto",
    # Added in format 2.
    "ready_rows": False,
    "bert_states": 0,
    "head_lr_factor": 1.0,
    "nested": False,
    "learned_dropout": 0.0,
    "name_lists": 0,
    "segment_scale": 1.0,
    "local_attention": 0,
    # Added in format 3.
    "latin_trigrams": 0,
    "learned_characters": True,
    "bigrams": 0,
    "local_relu": False,
}
"""The value that a setting had for a manifest that lacks it, whatever its default is now."""


def weight_name(name: str, format_version: int) -> str:
    """Format 1 had the backbone's and the head's weights side by side."""
    if format_version > 1 or name.startswith("vocabulary."):
        return name
    return f"head.{name}" if name.startswith(("output.", "crf.")) else f"backbone.{name}"
