"""Compile dictionaries and vectors into the trie and the tables that the embedders read."""

import logging
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from safetensors.numpy import save_file

from hanner.errors import HannerError, quote
from hanner.features.characters import Arrays, Folding, code_points
from hanner.features.lexicon import Lexicon
from hanner.features.trie import Trie
from hanner.features.variants import build_folding
from hanner.features.vectors import Vectors, read_bert_table, read_spacy, read_word2vec
from hanner.files.reading import read_lines

logger = logging.getLogger(__name__)

V = TypeVar("V")

MAX_WORD = 32
FREQUENCY_FLOOR = 1
_ENCODED_WORDS = 400_000
_ENTRY = re.compile(r"(.+?)(?:[ \t,]+(\d{1,15})(?:\.\d*)?)?(?:[ \t,]+([a-z]{1,4}))?[ \t,]*")


class Entry(NamedTuple):
    frequency: int = 0
    part_of_speech: str = ""


def read_word_list(path: Path) -> dict[str, Entry]:
    """A word a line, optionally followed by its frequency and part of speech, as jieba has it."""
    entries = {}
    for number, line in read_lines(path):
        if line := line.strip():
            if len(line) > 1000 or not (match := _ENTRY.fullmatch(line)):
                raise HannerError(f"{path}, line {number}: {quote(line)} is too long for a word")
            entries[match[1]] = Entry(int(match[2] or 0), match[3] or "")
    if not entries:
        raise HannerError(f"{path}: the file has no words")
    return entries


def folded_keys(items: dict[str, V], folding: Folding) -> dict[str, V]:
    """Where words fold together, the one already in folded form speaks for them."""
    result: dict[str, V] = {}
    for (word, value), folded in zip(items.items(), folding.texts(items), strict=True):
        if folded == word or folded not in result:
            result[folded] = value
    return result


def is_word(word: str) -> bool:
    # Runs of digits or marks say nothing, and would match at every length.
    return len(word) == 1 or (len(word) <= MAX_WORD and any(map(str.isalpha, word)))


def with_zero_row(table: np.ndarray) -> np.ndarray:
    return np.pad(table, ((1, 0), (0, 0))).astype(np.float16)


def _character_tables(sources: list[Vectors], folding: Folding, width: int) -> Arrays:
    reduced = [v.reduced(width, len(v.table)) for v in map(Vectors.characters, sources) if v.rows]
    rows = [folded_keys(vectors.rows, folding) for vectors in reduced]
    characters = sorted(set().union(*rows))
    tables = [
        with_zero_row(vectors.table)[[row.get(char, -1) + 1 for char in characters]]
        for vectors, row in zip(reduced, rows, strict=True)
    ]
    return {
        "character_points": code_points("".join(characters)),
        "character_vectors": with_zero_row(np.hstack(tables) if tables else np.zeros((0, 0))),
    }


def kinds(words: list[str], entries: list[Entry]) -> Arrays:
    """What is known of a word without a vector: part of speech, frequency band and length."""
    _, parts_of_speech = np.unique([e.part_of_speech for e in entries], return_inverse=True)
    bands = np.log2(np.array([entry.frequency for entry in entries]) + 1).astype(np.int64)
    lengths = np.minimum([len(word) for word in words], 6)
    columns = (parts_of_speech, bands, lengths)
    shape = [int(column.max()) + 1 for column in columns]
    distinct, word_kinds = np.unique(np.ravel_multi_index(columns, shape), return_inverse=True)
    # Offsets put the three attributes in one embedding table.
    attributes = np.stack(np.unravel_index(distinct, shape), axis=1) + np.cumsum([0, *shape[:-1]])
    return {"kinds": attributes, "word_kinds": word_kinds.astype(np.int32)}


def build_lexicon(
    raw: Path,
    out: Path,
    *,
    words: Path | None = None,
    word_vectors: Path | None = None,
    character_vectors: Path | None = None,
    width: int = 200,
    max_rows: int = 20_000,
    encode: Callable[[list[str]], np.ndarray] | None = None,
) -> dict[str, int]:
    """Write `words.safetensors` and `vectors.safetensors`, and return their sizes.

    `words` adds to jieba's dictionary. The vector files take the place of the resource set's.
    `encode` gives a second vector to every listed word, and then to the vectors' first words.
    """
    folding = build_folding()
    listed = read_word_list(raw / "dict.txt")
    if words:
        added = read_word_list(words)
        listed |= {w: entry for w, entry in added.items() if any(entry) or w not in listed}
        if skipped := sum(not is_word(word) for word in added):
            logger.warning("%s: skipped %d words with no letter or too many", words, skipped)
    entries = folded_keys(listed, folding)

    vectors = Vectors({}, np.zeros((0, 0)))
    if word_vectors:
        vectors = read_word2vec(word_vectors)
    elif (raw / "spacy").exists():
        vectors = read_spacy(raw / "spacy")
    character_sources = [vectors]
    if character_vectors:
        character_sources = [read_word2vec(character_vectors)]
    elif (raw / "bert-vocab.txt").exists():
        bert = read_bert_table(raw / "bert-vocab.txt", raw / "bert-table.safetensors")
        character_sources.append(bert)
    if vectors.rows:
        vectors = vectors.reduced(width, max_rows)
    rows = folded_keys(vectors.rows, folding)

    vocabulary = sorted(word for word in entries.keys() | rows.keys() if word and is_word(word))
    known = [entries.get(word, Entry()) for word in vocabulary]
    frequencies = np.array([max(entry.frequency, FREQUENCY_FLOOR) for entry in known], np.float32)
    # As in SoftLexicon, or a character would outweigh the words that it is part of.
    frequencies[[len(word) == 1 for word in vocabulary]] = FREQUENCY_FLOOR
    own = {}
    if encode:
        ranked = [word for word in entries | rows if word and is_word(word)]
        chosen = sorted(ranked[: max(_ENCODED_WORDS, len(entries))])
        encoded = Vectors({word: row for row, word in enumerate(chosen)}, encode(chosen))
        character_sources += [] if character_vectors else [encoded]
        own = {
            "own_rows": np.array([encoded.rows.get(word, -1) + 1 for word in vocabulary], np.int32),
            "own_vectors": with_zero_row(encoded.table),
        }
    tables = {
        "word_rows": np.array([rows.get(word, -1) + 1 for word in vocabulary], np.int32),
        "word_vectors": with_zero_row(vectors.table),
        **own,
        **kinds(vocabulary, known),
        **_character_tables(character_sources, folding, width),
    }
    out.mkdir(parents=True, exist_ok=True)
    save_file(Lexicon(Trie.build(vocabulary), frequencies).to_arrays(), out / "words.safetensors")
    save_file({k: np.ascontiguousarray(v) for k, v in tables.items()}, out / "vectors.safetensors")
    return {
        "words": len(vocabulary),
        "words_with_vectors": int(np.count_nonzero(tables["word_rows"] + own.get("own_rows", 0))),
        "word_vector_rows": len(vectors.table),
        "characters_with_vectors": len(tables["character_points"]),
    }
