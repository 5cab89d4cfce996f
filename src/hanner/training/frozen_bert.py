"""BERT as a source of fixed features, each computed once into the cache."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from hanner.corpus.downloads import cache_folder
from hanner.features.variants import build_folding
from hanner.features.vectors import reduced_states
from hanner.files.writing import replacing
from hanner.model.bert import quantise
from hanner.runtime.bert_states import FrozenBert
from hanner.runtime.machine import usable_cores
from hanner.training.digests import digest_of, source_digest

logger = logging.getLogger(__name__)

WORD_BERT, _WORD_LAYERS, _WORD_WIDTH = "google-bert/bert-base-chinese", 6, 128
_CHUNK_WORDS = 5000


def quantised(name: str, layers: int) -> Path:
    """The graph of so many of an encoder's layers."""
    # A folder's encoder may have been trained further since it was last quantised.
    changed = [file.stat().st_mtime_ns for file in sorted(Path(name).glob("*"))]
    recipe = (name, changed, layers, source_digest("model"))
    graph = cache_folder() / "resources" / f"bert-{digest_of(recipe)}.onnx"
    if not graph.exists():
        with replacing(graph) as draft:
            quantise(name, layers, draft)
    return graph


def word_vectors(words: Sequence[str]) -> np.ndarray:
    """A static vector for each word, from BERT run on that word alone."""
    recipe = (WORD_BERT, _WORD_LAYERS, _WORD_WIDTH, words)
    table = cache_folder() / "resources" / f"words-{digest_of(recipe)}.npy"
    if not table.exists():
        logger.info("running BERT on %d words; this takes minutes, and is done once", len(words))
        encoder = FrozenBert(quantised(WORD_BERT, _WORD_LAYERS), build_folding())
        chunks = (words[i : i + _CHUNK_WORDS] for i in range(0, len(words), _CHUNK_WORDS))
        with ThreadPoolExecutor(usable_cores()) as pool:
            states = np.vstack([*pool.map(encoder.word_vectors, chunks)])
        with replacing(table) as draft, draft.open("wb") as stream:
            np.save(stream, reduced_states(states, words, _WORD_WIDTH).astype(np.float16))
    return np.asarray(np.load(table))
