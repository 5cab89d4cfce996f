"""What is known of each character and word before any text is read."""

import numpy as np
import torch
from safetensors.numpy import save_file

from hanner.features.build_lexicon import Entry, folded_keys, kinds, with_zero_row
from hanner.features.characters import Characters, code_points
from hanner.features.lexicon import Lexicon
from hanner.features.trie import Trie
from hanner.features.variants import build_folding
from hanner.features.vectors import reduced_states
from hanner.files.writing import replacing
from hanner.runtime.folder import CHARACTERS, VECTORS, WORDS
from pipeline.pretraining import paths
from pipeline.pretraining.labels.documents import LABELS
from pipeline.pretraining.shards import code_of, complete, sharded
from pipeline.pretraining.student import word_lists
from pipeline.pretraining.student.vocabulary import read_vocabulary
from pipeline.pretraining.tuning.labelling import writers
from pipeline.pretraining.tuning.teacher import Reading, Teacher

_BERT_WIDTH, _SPACY_WIDTH, _ENGLISH_WIDTH = 192, 64, 24
_SHARD_WORDS = 5000
_STRESS = 3.0
"""A list or a label is one number among many, so it is made larger than the others."""


def _summary(reading: Reading) -> np.ndarray:
    """The share of each label among a word's characters, and then their mean state."""
    shares = torch.from_numpy(reading.emissions).softmax(dim=1).mean(dim=0).numpy()
    return np.r_[shares[1:].reshape(len(LABELS), -1).sum(axis=1), reading.states.mean(axis=0)]


def _from_the_teacher(characters: list[str], spelled: list[str]) -> np.ndarray:
    teacher, recipe = Teacher(), [*sorted(paths.TEACHER.iterdir()), *code_of(words, *writers())]
    shards = sharded([*characters, *spelled], _SHARD_WORDS, paths.WORD_STATES, recipe)
    torch.set_num_threads(1)  # the shards already take a core each
    complete(shards, lambda texts: np.stack([*map(_summary, teacher.read(texts))]))
    labels, states = np.hsplit(np.vstack([np.load(path) for path in shards]), [len(LABELS)])
    parts = zip(np.split(states, [len(characters)]), (characters, spelled), strict=True)
    reduced = np.vstack([reduced_states(*part, _BERT_WIDTH) for part in parts])
    return np.hstack([_STRESS * labels, reduced])


def _from_spacy(texts: list[str]) -> np.ndarray:
    spacy = word_lists.spacy_vectors()
    spacy = spacy.reduced(_SPACY_WIDTH, len(spacy.table))
    rows = folded_keys(spacy.rows, build_folding())
    return with_zero_row(spacy.table)[[rows.get(text, -1) + 1 for text in texts]]


def _from_english(spelled: list[str]) -> np.ndarray:
    """The vector of each word in small letters, and that of a form with capitals."""
    english = word_lists.english_vectors()
    english = english.reduced(_ENGLISH_WIDTH, len(english.table))
    table, columns = with_zero_row(english.table), []
    for is_small in (True, False):
        # The commonest form comes last, and so stands.
        rows = {w.lower(): r for w, r in reversed(english.rows.items()) if w.islower() == is_small}
        columns.append(table[[rows.get(word, -1) + 1 for word in spelled]])
    return np.hstack(columns)


def words() -> None:
    """Give each character and word the teacher's reading of it alone, vectors, and its lists."""
    folding, (characters, listed) = build_folding(), read_vocabulary()
    spelled = [word.text for word in listed]
    known = [_from_the_teacher(characters, spelled), _from_spacy([*characters, *spelled])]
    of_characters, of_words = np.split(np.hstack(known), [len(characters)])
    names = [*word_lists.list_names(), *LABELS]
    on_lists = _STRESS * np.array([[name in word.lists for name in names] for word in listed])

    # Mean pooling needs no frequencies, so these only tell `ordinary_words` which to take.
    frequencies = np.array([word.is_ordinary for word in listed], np.float16)
    points = code_points("".join(characters))
    tables = {
        "character_points": points,
        "character_vectors": with_zero_row(of_characters),
        "word_rows": np.arange(1, len(listed) + 1, dtype=np.int32),
        "word_vectors": with_zero_row(np.hstack([of_words, _from_english(spelled), on_lists])),
        **kinds(spelled, [Entry(word.frequency, word.part_of_speech) for word in listed]),
    }
    files = {
        CHARACTERS: Characters(folding, points.astype(np.int32)).to_arrays(),
        WORDS: Lexicon(Trie.build(spelled), frequencies).to_arrays(),
        VECTORS: {name: np.ascontiguousarray(table) for name, table in tables.items()},
    }
    with replacing(paths.WORDS) as draft:
        for name, arrays in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            save_file(arrays, draft / name)
