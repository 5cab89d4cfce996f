"""What is known of each character and word before any text is read."""

import numpy as np
from safetensors.numpy import save_file

from hanner.features.build_lexicon import Entry, folded_keys, kinds, with_zero_row
from hanner.features.characters import Characters, code_points
from hanner.features.lexicon import Lexicon
from hanner.features.trie import Trie
from hanner.features.variants import build_folding
from hanner.features.vectors import reduced_states
from hanner.files.writing import replacing
from hanner.runtime.bert_states import FrozenBert
from hanner.runtime.folder import CHARACTERS, VECTORS, WORDS
from pipeline.pretraining import paths, word_lists
from pipeline.pretraining.shards import code_of, complete, sharded
from pipeline.pretraining.vocabulary import read_vocabulary

_BERT_WIDTH, _SPACY_WIDTH = 192, 64
_SHARD_WORDS = 5000
_LISTED = 3.0
"""Being on a list is one number among many, so it is made larger than the others."""


def words() -> None:
    """Give each character and word BERT's vector of it alone, spaCy's, and the lists it is on."""
    folding, (characters, listed) = build_folding(), read_vocabulary()
    spelled = [word.text for word in listed]
    texts = [*characters, *spelled]
    encoder = FrozenBert(paths.BERT, folding)
    code = code_of(FrozenBert, Characters, build_folding)
    shards = sharded(texts, _SHARD_WORDS, paths.WORD_STATES, [paths.BERT, *code])
    complete(shards, encoder.word_vectors)
    alone = np.vstack([np.load(path) for path in shards])
    parts = zip(np.split(alone, [len(characters)]), (characters, spelled), strict=True)
    from_bert = np.vstack([reduced_states(*part, _BERT_WIDTH) for part in parts])

    spacy = word_lists.spacy_vectors()
    spacy = spacy.reduced(_SPACY_WIDTH, len(spacy.table))
    rows = folded_keys(spacy.rows, folding)
    from_spacy = with_zero_row(spacy.table)[[rows.get(text, -1) + 1 for text in texts]]
    of_characters, of_words = np.split(np.hstack([from_bert, from_spacy]), [len(characters)])
    names = word_lists.list_names()
    on_lists = _LISTED * np.array([[name in word.lists for name in names] for word in listed])

    points = code_points("".join(characters))
    tables = {
        "character_points": points,
        "character_vectors": with_zero_row(of_characters),
        "word_rows": np.arange(1, len(listed) + 1, dtype=np.int32),
        "word_vectors": with_zero_row(np.hstack([of_words, on_lists])),
        **kinds(spelled, [Entry(word.frequency, word.part_of_speech) for word in listed]),
    }
    files = {
        CHARACTERS: Characters(folding, points.astype(np.int32)).to_arrays(),
        WORDS: Lexicon(Trie.build(spelled), np.ones(len(spelled), np.float16)).to_arrays(),
        VECTORS: {name: np.ascontiguousarray(table) for name, table in tables.items()},
    }
    with replacing(paths.WORDS) as draft:
        for name, arrays in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            save_file(arrays, draft / name)
