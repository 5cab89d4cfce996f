"""Public word lists: which words there are, how common, and of what kind."""

from pathlib import Path
from tempfile import TemporaryDirectory

from hanner.corpus.bundles import copy_files
from hanner.corpus.downloads import SOURCES, fetch, sources_under
from hanner.features.build_lexicon import Entry, read_word_list
from hanner.features.vectors import Vectors, read_spacy

JIEBA = "jieba/dict.txt"
PEOPLE = "hanlp-dict/persons.txt"
PLACES = "hanlp-dict/places.txt"
ORGANISATIONS = "hanlp-dict/organisations.txt"
BRANDS = "company-names/short-forms.txt"
_BRANDS_HEADER = 3


def read_list(name: str) -> dict[str, Entry]:
    path = fetch(SOURCES[name])
    if name == JIEBA:
        return read_word_list(path)
    lines = path.read_text("utf-8-sig").splitlines()[_BRANDS_HEADER if name == BRANDS else 0 :]
    entries = {}
    for word, *fields in filter(None, map(str.split, lines)):
        frequency = next((int(field) for field in fields if field.isdecimal()), 0)
        tag = next((field for field in fields if field.isascii() and field.isalpha()), "")
        # THUOCL counts documents of another, much larger collection.
        entries[word] = Entry(frequency // 100 if name.startswith("thuocl") else frequency, tag)
    return entries


def list_names() -> list[str]:
    """Earlier lists are trusted before later ones."""
    return [JIEBA, *(s.name for n in ("hanlp-dict", "thuocl") for s in sources_under(n)), BRANDS]


def spacy_vectors() -> Vectors:
    with TemporaryDirectory() as scratch:
        copy_files("zh_core_web_md", Path(scratch))
        return read_spacy(Path(scratch))
