"""Start from the shipped backbone, with rows for the words that a corpus needs."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from hanner.corpus.downloads import SOURCES, fetch
from hanner.features.build_lexicon import is_word
from hanner.features.new_words import grown, occurrences
from hanner.model.lookups import ReadyTable
from hanner.runtime.folder import WORDS
from hanner.training.resources import Resources
from hanner.training.storage import Model

_FREQUENT = 2


def with_corpus_words(
    parent: Model, texts: Sequence[str], words: Iterable[str], scratch: Path
) -> Resources:
    """The parent's resources, with `words` and those of jieba's that are frequent in `texts`."""
    resources, table = parent.resources, parent.backbone.embedders.character
    if not isinstance(table, ReadyTable):
        return resources
    folding = resources.characters.folding
    folded = folding.texts(texts)
    pairs = {text[i : i + 2] for text in folded for i in range(len(text) - 1)}
    lines = fetch(SOURCES["jieba/dict.txt"]).read_text("utf-8").splitlines()
    listed = folding.texts(line.partition(" ")[0] for line in lines)
    candidates = sorted({word for word in listed if word[:2] in pairs and word[-2:] in pairs})
    frequent = np.flatnonzero(occurrences(candidates, folded) >= _FREQUENT)
    wanted = filter(is_word, [*(candidates[index] for index in frequent), *folding.texts(words)])
    lexicon = grown(resources.lexicon, wanted, resources.characters, table.weight.detach().numpy())
    if lexicon is resources.lexicon:
        return resources
    save_file(lexicon.to_arrays(), scratch / WORDS)
    return resources.with_file(WORDS, scratch / WORDS)
