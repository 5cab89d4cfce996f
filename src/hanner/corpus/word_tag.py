"""A sentence a line as `word/tag`: MSRA's test file and People's Daily."""

import re
from collections import Counter
from pathlib import Path

from hanner.corpus.options import CorpusOptions, Notes
from hanner.corpus.tags import OUTSIDE, from_tags, parse_tag
from hanner.document import Document, Span
from hanner.errors import HannerError, quote
from hanner.files.reading import Lines, located

_LABELS = {"nr": "PER", "ns": "LOC", "nt": "ORG"}
_TOKEN = re.compile(r"(\[(?=[^/]))?(.+?)/([^\W\d_][\w.-]*)(?:\]/?([A-Za-z]+))?")
_PART_OF_SPEECH = re.compile(r"[A-Z]?[a-z]{1,3}\d?|nr\w{2,3}|u[a-z]+|v(shi|you)|pbei|begin|[A-Z]")
_TREEBANK_PART = re.compile(
    "[A-Z]{1,2}(-.+)?|DE[CGRV]|ETC|MSP|URL|NOI|AD[JPV]|AUX|[CS]CONJ|DET|INTJ|NOUN|NUM|PART|PRON|"
    "PROPN|PUNCT|SYM|VERB"
)
_SEPARATOR = re.compile(r"[ \t]|(?<=[A-Za-z])\u3000+(?!/)")
_LINE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}/m")
_TWO_CHARACTER_SURNAME = re.compile(
    "欧阳|司马|上官|诸葛|司徒|皇甫|夏侯|东方|尉迟|公孙|令狐|慕容|长孙|宇文|端木|南宫|西门|独孤|"
    "轩辕|呼延|申屠|淳于|钟离|濮阳|闻人|赫连|澹台|万俟|司空|太史|鲜于|拓跋"
)

Token = tuple[str, str, str, str]
"""An opening bracket, a word, its tag, and the tag of the compound that it closes."""


def _words(line: str) -> list[str]:
    words = [word for word in _SEPARATOR.split(line.strip()) if word]
    return words[1:] if words and _LINE_ID.fullmatch(words[0]) else words


def looks_like_word_tag(lines: Lines) -> bool:
    words = [word for line in lines.sample[:50] for word in _words(line[:2000])]
    tagged = [found[3] for word in words if "://" not in word and (found := _TOKEN.fullmatch(word))]
    return len(tagged) * 2 > len(words) and any(map(str.isascii, tagged))


def _token(word: str) -> Token:
    match = _TOKEN.fullmatch(word)
    if not match:
        raise HannerError(f"{quote(word)} is not word/tag")
    opening, text, tag, closing = match.groups("")
    return opening, text, tag, closing


def _from_whole_entities(tokens: list[Token], repairs: Counter[str]) -> Document:
    """In files that use /o, a word is a whole entity, or a token with a tag such as B-PER."""
    tags = [parse_tag(tag) or ("S", _LABELS.get(tag, tag)) for _, _, tag, _ in tokens]
    return from_tags([opening + word for opening, word, _, _ in tokens], tags, repairs)


def _label_of(tag: str, parts: re.Pattern[str]) -> str | None:
    """Some tag sets refine the three, as in `nsf`. What is no part of speech is a label."""
    if tag.upper() in _LABELS.values() or not parts.fullmatch(tag):
        return tag
    return _LABELS.get(tag[:2])


def _from_parts_of_speech(tokens: list[Token], parts: re.Pattern[str]) -> Document:
    spans: list[Span] = []
    end = 0
    compound_start = None
    after_surname = False
    for opening, word, tag, closing in tokens:
        start, end = end, end + len(word)
        if opening:
            compound_start, after_surname = start, False
        if tag.startswith("nr") and after_surname:
            spans[-1] = spans[-1]._replace(end=end)
            after_surname = False
        else:
            if label := _label_of(tag, parts):
                spans.append(Span(start, end, label))
            is_surname = len(word) == 1 or bool(_TWO_CHARACTER_SURNAME.fullmatch(word))
            after_surname = tag.startswith("nr") and is_surname
        if closing:
            if compound_start is None:
                raise HannerError(f"the bracket after {quote(word)} was never opened")
            if label := _label_of(closing, parts):
                while spans and spans[-1].start >= compound_start:
                    spans.pop()
                spans.append(Span(compound_start, end, label))
            compound_start, after_surname = None, False
    if compound_start is not None:
        raise HannerError("a bracket is never closed")
    return Document("".join(word for _, word, _, _ in tokens), tuple(spans))


def read_word_tag(lines: Lines, path: Path, options: CorpusOptions, notes: Notes) -> list[Document]:
    sentences = {}
    for number, line in lines:
        if words := _words(line):
            with located(path, number):
                sentences[number] = [_token(word) for word in words]
    tags = {tag for tokens in sentences.values() for _, _, tag, _ in tokens}
    # In word/pos/tag, what we took for a word still ends in its part of speech.
    if all(re.search("./[A-Za-z]\\w*$", token[1]) for line in sentences.values() for token in line):
        for tokens in sentences.values():
            tokens[:] = [(a, word.rpartition("/")[0], tag, b) for a, word, tag, b in tokens]
    parts = _PART_OF_SPEECH if any(map(str.islower, tags)) else _TREEBANK_PART
    # People's Daily has a rare /o too, for onomatopoeia, but never without nouns and verbs.
    whole_entities = OUTSIDE in map(parse_tag, tags) and not tags & {"n", "v", "w"}
    whole_entities |= all(map(parse_tag, tags))
    documents = []
    for number, tokens in sentences.items():
        with located(path, number):
            documents.append(
                _from_whole_entities(tokens, notes.repairs)
                if whole_entities
                else _from_parts_of_speech(tokens, parts)
            )
    return documents
