"""One reading for each character, in context."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Self

import numpy as np

from hanner.features.characters import BOUNDARY, Arrays, Folding, Ints, code_points
from hanner.features.trie import Trie

SPELLING_LENGTH = 8
ALPHABET = "/abcdefghijklmnopqrstuvwxyzê12345"


def _pairs(points: Ints) -> Ints:
    return points[:-1] * (BOUNDARY + 1) + points[1:]


def _telling_pairs(phrases: dict[str, list[str]], usual: dict[int, str]) -> Ints:
    """Pairs of characters, one of which is in every phrase that has an unusual reading."""
    pairs = {phrase: _pairs(code_points(phrase)).tolist() for phrase in phrases}
    counts = Counter(chain.from_iterable(pairs.values()))
    unusual = (p for p, said in phrases.items() if [usual.get(ord(char)) for char in p] != said)
    return np.unique([min(pairs[phrase], key=counts.__getitem__) for phrase in unusual])


class Pinyin:
    """pypinyin's rule over its tables: the longest phrase from the left, else the usual reading.

    Reading 0 is for characters that have none.
    """

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.spellings = arrays["spellings"]
        self._phrases = Trie.from_arrays(arrays)
        self._usual = np.zeros(BOUNDARY + 1, np.int16)
        self._usual[arrays["points"]] = arrays["usual"]

    def usual_readings(self, folded: Ints) -> Ints:
        return self._usual[folded].astype(np.int64)

    def readings(self, folded: Ints) -> Ints:
        readings = self.usual_readings(folded)
        pairs, telling = _pairs(folded), self.arrays["telling_pairs"]
        if not np.count_nonzero(telling.take(telling.searchsorted(pairs), mode="clip") == pairs):
            return readings  # as for most sentences, no phrase changes a reading
        phrases = self._phrases.match(folded).leftmost_longest()
        match, offset = phrases.characters()
        first = self.arrays["phrase_offsets"][phrases.words[match]]
        readings[phrases.starts[match] + offset] = self.arrays["phrase_readings"][first + offset]
        return readings

    def spell(self, readings: Sequence[int] | Ints) -> list[str]:
        """Readings as letters and a tone, such as `hang2`."""
        rows = self.spellings[np.asarray(readings, np.int64)]
        return ["".join(ALPHABET[letter] for letter in row if letter) for row in rows]

    def statistics(self, text: str, folding: Folding) -> dict[str, float]:
        """How much of a text has a reading, and how often context decides it."""
        folded = np.append(folding(code_points(text)), BOUNDARY)
        readings = self.readings(folded)
        is_han = (folded >= 0x4E00) & (folded < 0xA000)
        distinct = np.unique(folded * len(self.spellings) + readings) // len(self.spellings)
        return {
            "han_characters": int(is_han.sum()),
            "han_coverage": round(
                np.count_nonzero(readings[is_han]) / max(int(is_han.sum()), 1), 6
            ),
            "polyphones": int((np.unique(distinct, return_counts=True)[1] > 1).sum()),
            "changed_by_context": int((readings != self.usual_readings(folded)).sum()),
        }

    @classmethod
    def build(cls, folding: Folding) -> Self:
        from pypinyin.constants import PHRASES_DICT, PINYIN_DICT
        from pypinyin.contrib.tone_convert import to_tone3

        usual = {p: listed.split(",")[0] for p, listed in PINYIN_DICT.items()}
        phrases: dict[str, list[str]] = {}
        for folded, (phrase, listed) in zip(
            folding.texts(PHRASES_DICT), PHRASES_DICT.items(), strict=True
        ):
            if len(listed) == len(phrase) and (folded == phrase or folded not in phrases):
                phrases[folded] = [choices[0] for choices in listed]
        in_phrases = [reading for readings in phrases.values() for reading in readings]
        marked = sorted({*usual.values(), *in_phrases})
        ids = {reading: index for index, reading in enumerate(marked, 1)}
        spellings = np.zeros((len(marked) + 1, SPELLING_LENGTH), np.int64)
        for reading, index in ids.items():
            spelled = to_tone3(reading, neutral_tone_with_five=True)
            letters = [ALPHABET.index(letter) for letter in spelled if letter in ALPHABET]
            spellings[index, : len(letters)] = letters
        lengths = np.array([len(phrase) for phrase in phrases])
        return cls(
            {
                **Trie.build(list(phrases)).to_arrays(),
                "spellings": spellings,
                "points": code_points("".join(map(chr, usual))).astype(np.int32),
                "usual": np.array([ids[reading] for reading in usual.values()], np.int16),
                "telling_pairs": _telling_pairs(phrases, usual),
                "phrase_offsets": (lengths.cumsum() - lengths).astype(np.int32),
                "phrase_readings": np.array([ids[reading] for reading in in_phrases], np.int16),
            }
        )
