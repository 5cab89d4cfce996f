"""Which characters and words get a row."""

import json
import math
from collections import Counter
from typing import NamedTuple

from hanner.features.build_lexicon import Entry, folded_keys, is_word
from hanner.features.characters import RARE_HAN
from hanner.features.new_words import occurrences
from hanner.features.variants import build_folding, is_common_han
from hanner.files.writing import text_file, write_json
from pipeline.pretraining import params, paths, word_lists
from pipeline.pretraining.text import read_sentences

_LONGEST = 12
_LONGEST_UNSEEN = 6
_LEAST_CHARACTER_COUNT = 3
_NAME_TAGS = ("nr", "ns", "nt", "nz")
_NAME_BONUS = 3


class Word(NamedTuple):
    text: str
    frequency: int
    part_of_speech: str
    lists: list[str]


def read_vocabulary() -> tuple[list[str], list[Word]]:
    stored = json.loads(paths.VOCABULARY.read_bytes())
    return stored["characters"], [Word(*fields) for fields in stored["words"]]


def _candidates() -> dict[str, Word]:
    folding, found = build_folding(), dict[str, Word]()
    lists = {name: word_lists.read_list(name) for name in word_lists.list_names()}
    for name, entries in (
        lists | {"": dict.fromkeys(word_lists.spacy_vectors().rows, Entry())}
    ).items():
        for text, (frequency, tag) in folded_keys(entries, folding).items():
            # Two Latin letters match inside too many words to tell anything.
            if (
                1 + text.isascii() < len(text) <= _LONGEST
                and is_word(text)
                and text.replace("·", "").isalnum()
            ):
                old = found.get(text) or Word(text, 0, "", [])
                sources = [*old.lists, name] if name else old.lists
                found[text] = Word(
                    text, old.frequency or frequency, old.part_of_speech or tag, sources
                )
    return found


def _worth(word: Word, count: int) -> float:
    """About the word's count in the text, with credit for being listed, and more for a name."""
    if not set(word.lists) - {word_lists.BRANDS}:
        # spaCy's words and the brands are noisy, and two characters often meet by chance.
        return count / (12 if len(word.text) == 2 or word.text.isascii() else 2.5)
    if not count and len(word.text) > _LONGEST_UNSEEN:
        return 0
    credit = math.log2(1 + (word.frequency + 1) * len(word.lists)) / 6
    return count + credit * (_NAME_BONUS if word.part_of_speech.startswith(_NAME_TAGS) else 1)


def vocabulary() -> None:
    """Choose the characters and words, by the text and by public word lists."""
    folding, candidates = build_folding(), _candidates()
    texts = folding.texts(sentence.text for sentence in read_sentences())
    counts = dict(zip(candidates, occurrences(list(candidates), texts).tolist(), strict=True))
    ranked = sorted(candidates, key=lambda word: -_worth(candidates[word], counts[word]))
    words = sorted(ranked[: params.load().words])
    in_text = Counter("".join(texts) + "".join(words))
    common = folding.texts(filter(is_common_han, map(chr, range(0x4E00, 0xA000))))
    characters = {
        chr(RARE_HAN),
        *common,
        *(c for c, n in in_text.items() if n >= _LEAST_CHARACTER_COUNT),
    }
    with text_file(paths.VOCABULARY) as stream:
        chosen = {"characters": sorted(characters), "words": [candidates[w] for w in words]}
        stream.write(json.dumps(chosen, ensure_ascii=False))
    figures = {
        "characters": len(characters),
        "words": len(words),
        "words_in_text": sum(counts[word] > 0 for word in words),
        "listed_as_names": sum(candidates[w].part_of_speech.startswith(_NAME_TAGS) for w in words),
    }
    write_json(paths.FIGURES / "vocabulary.json", figures)
