"""Which characters and words get a row."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hanner.document import Document
from hanner.features.build_lexicon import Entry, folded_keys, is_word
from hanner.features.characters import RARE_HAN
from hanner.features.new_words import occurrences
from hanner.features.variants import build_folding, is_common_han
from hanner.files.writing import text_file, write_json
from pipeline.pretraining import params, paths
from pipeline.pretraining.labels.documents import LABELS
from pipeline.pretraining.student import word_lists
from pipeline.pretraining.student.taught import Taught

_LONGEST = 12
_LONGEST_UNSEEN = 6
_LEAST_CHARACTER_COUNT = 3
_NAME_TAGS = ("nr", "ns", "nt", "nz")
_NAME_BONUS = 3
_LEAST_FINDS = 3
_LATIN_WORD = re.compile("[a-z]+")


class Word(NamedTuple):
    text: str
    frequency: int
    part_of_speech: str
    lists: list[str]
    """For a name that only the teacher knows, its label."""

    @property
    def is_only_found(self) -> bool:
        return any(name in LABELS for name in self.lists)

    @property
    def is_ordinary(self) -> bool:
        return not (self.is_only_found or (self.lists and set(self.lists) <= word_lists.OF_NAMES))


def read_vocabulary() -> tuple[list[str], list[Word]]:
    stored = json.loads(paths.VOCABULARY.read_bytes())
    return stored["characters"], [Word(*fields) for fields in stored["words"]]


def _may_have_a_row(text: str) -> bool:
    return 1 < len(text) <= _LONGEST and is_word(text) and text.replace("·", "").isalnum()


def _listed() -> dict[str, Word]:
    folding, found = build_folding(), dict[str, Word]()
    lists = {name: word_lists.read_list(name) for name in word_lists.list_names()}
    lists[""] = dict.fromkeys(word_lists.spacy_vectors().rows, Entry())
    for name, entries in lists.items():
        for text, (frequency, tag) in folded_keys(entries, folding).items():
            if _may_have_a_row(text):
                old = found.get(text) or Word(text, 0, "", [])
                sources = [*old.lists, name] if name else old.lists
                found[text] = Word(
                    text, old.frequency or frequency, old.part_of_speech or tag, sources
                )
    return found


def _found(documents: Iterable[Document]) -> dict[str, Counter[str]]:
    """How often the teacher gave each label to each name that it found several times."""
    mentions = [(d.text[start:end], label) for d in documents for start, end, label in d.spans]
    labels = defaultdict[str, Counter[str]](Counter)
    folded = build_folding().texts(mention for mention, _ in mentions)
    for name, (_, label) in zip(folded, mentions, strict=True):
        labels[name][label] += 1
    return {n: c for n, c in labels.items() if c.total() >= _LEAST_FINDS and _may_have_a_row(n)}


def _counts(words: Sequence[str], texts: Sequence[str]) -> dict[str, int]:
    """A Latin word counts only where it is whole."""
    latin = Counter(word for text in texts for word in _LATIN_WORD.findall(text))
    pairs = zip(words, occurrences(words, texts).tolist(), strict=True)
    return {word: latin[word] if _LATIN_WORD.fullmatch(word) else count for word, count in pairs}


def _worth(word: Word, count: int) -> float:
    """About the word's count in the text, with credit for being listed, and more for a name."""
    if word.is_only_found:
        return count / 2
    if not set(word.lists) - {word_lists.BRANDS}:
        # spaCy's words and the brands are noisy, and two characters often meet by chance.
        return count / (12 if len(word.text) == 2 else 2.5)
    if not count and len(word.text) > _LONGEST_UNSEEN and not word.text.isascii():
        return 0
    credit = math.log2(1 + (word.frequency + 1) * len(word.lists)) / 6
    return count + credit * (_NAME_BONUS if word.part_of_speech.startswith(_NAME_TAGS) else 1)


def vocabulary() -> None:
    """Choose the characters and words, by the text, public word lists and the teacher's names."""
    folding, candidates, taught = build_folding(), _listed(), Taught()
    sentences = taught.for_the_backbone()
    texts = folding.texts(sentence.text for sentence in sentences)
    found = _found(document for document, _ in taught.decoded(sentences))
    counts = _counts([*candidates | found], texts)
    for name, labels in found.items():
        lists = candidates[name].lists if name in candidates else []
        # Letters that are mostly something else, or part of something else, are no name.
        if not set(lists) - {word_lists.BRANDS} and 2 * labels.total() >= counts[name]:
            candidates[name] = Word(name, 0, "", [*lists, labels.most_common(1)[0][0]])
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
        "found_by_the_teacher": sum(candidates[word].is_only_found for word in words),
        "listed_as_names": sum(candidates[w].part_of_speech.startswith(_NAME_TAGS) for w in words),
    }
    write_json(paths.FIGURES / "vocabulary.json", figures)
