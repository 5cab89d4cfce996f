"""Pretrained vectors, read from their files and made small."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from hanner.errors import HannerError, quote
from hanner.files.reading import UNDECODED, line_blocks, undecodable

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Vectors:
    """Words may share a row of `table`."""

    rows: dict[str, int]
    table: np.ndarray

    def characters(self) -> "Vectors":
        single = {word: row for word, row in self.rows.items() if len(word) == 1}
        used, rows = np.unique(np.array(list(single.values()), np.int64), return_inverse=True)
        return Vectors(dict(zip(single, rows.tolist(), strict=True)), self.table[used])

    def reduced(self, width: int, max_rows: int) -> "Vectors":
        """The leading principal components. Rows past `max_rows` give way to their nearest."""
        table = _unit(self.table.astype(np.float32))
        table -= table[:max_rows].mean(axis=0)
        _, axes = np.linalg.eigh(table[:max_rows].T.astype(np.float64) @ table[:max_rows])
        table = _unit(table @ axes[:, ::-1][:, :width].astype(np.float32))
        kept = table[:max_rows]
        nearest = list(range(len(kept)))
        for start in range(max_rows, len(table), 1024):
            nearest += (table[start : start + 1024] @ kept.T).argmax(axis=1).tolist()
        rows = {word: nearest[row] for word, row in self.rows.items()}
        return Vectors(rows, kept * kept.shape[1] ** 0.5)


def _unit(table: np.ndarray) -> np.ndarray:
    return table / np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-9)


def reduced_states(states: np.ndarray, words: Sequence[str], width: int) -> np.ndarray:
    """A word's length would be the main component, so each length is centred by itself."""
    states, lengths = states.astype(np.float32), np.minimum([len(word) for word in words], 8)
    for length in np.unique(lengths):
        states[lengths == length] -= states[lengths == length].mean(axis=0)
    return Vectors({}, states).reduced(width, len(states)).table


def read_word2vec(path: Path) -> Vectors:
    """A word2vec text file, with or without its header line."""
    rows: dict[str, int] = {}
    table: list[np.ndarray] = []
    width = cut = 0
    with path.open("rb") as stream:
        for number, line in chain.from_iterable(line_blocks(stream, path, lenient=True)):
            fields = [field for field in line.replace("\t", " ").split(" ") if field]
            if not fields:
                continue
            if not width and len(fields) == 2 and all(map(str.isdecimal, fields)):
                width = int(fields[1])
                continue
            width = width or len(fields) - 1
            if line[0] == " " and len(fields) == width:  # the word is a space
                fields.insert(0, " ")
            try:
                vector = np.array(fields[1:], np.float32)
            except ValueError:
                vector = np.empty(0, np.float32)
            if not width or len(vector) != width or not np.isfinite(vector).all():
                expected = f"a word and {width or 'its'} numbers"
                raise HannerError(f"{path}, line {number}: expected {expected}, not {quote(line)}")
            if UNDECODED in line:  # word2vec cuts a long word at a count of bytes
                cut += 1
                continue
            rows.setdefault(fields[0], len(table))
            table.append(vector)
    if cut > max(len(table) / 100, 1):
        raise undecodable(str(path))
    if cut:
        logger.warning("%s: left out %d words that are cut inside a character", path, cut)
    if not table:
        raise HannerError(f"{path}: the file has no vectors")
    return Vectors(rows, np.stack(table))


def read_spacy(folder: Path) -> Vectors:
    from spacy.vocab import Vocab

    vocab = Vocab().from_disk(folder)
    vectors = vocab.vectors
    rows = {vocab.strings[k]: row for k, row in vectors.key2row.items() if k in vocab.strings}
    return Vectors(rows, np.asarray(vectors.data))


def read_bert_table(vocabulary: Path, table: Path) -> Vectors:
    tokens = vocabulary.read_text(encoding="utf-8").split("\n")
    return Vectors({token: row for row, token in enumerate(tokens)}, load_file(table)["table"])
