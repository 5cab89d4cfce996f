"""Public word lists: which words there are, how common, and of what kind."""

import csv
import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from safetensors import safe_open

from hanner.corpus.bundles import copy_files
from hanner.corpus.downloads import SOURCES, fetch, sources_under
from hanner.features.build_lexicon import Entry, read_word_list
from hanner.features.vectors import Vectors, read_spacy
from pipeline.pretraining.sources import lines_of

JIEBA = "jieba/dict.txt"
CORE = "hanlp-core/CoreNatureDictionary.txt"
PEOPLE = "hanlp-dict/persons.txt"
SURNAMES = "hanlp-core/nr.txt"
FOREIGNERS = "hanlp-core/nrf.txt"
DIVISIONS = [f"divisions/{level}.csv" for level in ("provinces", "cities", "areas", "streets")]
COUNTRIES = "countries/world_location.txt"
VENUES = [f"crosswoz/{kind}_db.json" for kind in ("attraction", "hotel", "restaurant")]
COMPANIES = "listed-companies/stock.csv"
UNIVERSITIES = "universities/china_mainland_universities.json"
BRANDS = "company-names/short-forms.txt"
LAWS = "laws/db.sqlite3"
ENGLISH = "bert-base-cased/vocab.txt"
OF_NAMES = {FOREIGNERS, *DIVISIONS, *VENUES, COMPANIES, UNIVERSITIES, LAWS, ENGLISH}
"""To be on these alone does not make a word an ordinary one."""
_BRANDS_HEADER = 3
_PLACEHOLDER = re.compile("市辖区|县|.*直辖县级行政区划")
_CURATED = 20
"""The frequency of a name on a short list that has none, so that it gets a row."""

Entries = dict[str, Entry]


def _tagged(lines: Iterable[str], divisor: int = 1) -> Entries:
    entries = {}
    for word, *fields in filter(None, map(str.split, lines)):
        frequency = next((int(field) for field in fields if field.isdecimal()), 0)
        tag = next((field for field in fields if field.isascii() and field.isalpha()), "")
        entries[word] = Entry(frequency // divisor, tag)
    return entries


def _names(names: Iterable[str], tag: str, frequency: int = _CURATED) -> Entries:
    return dict.fromkeys(filter(None, names), Entry(frequency, tag))


def _column(path: Path) -> Iterator[str]:
    return (row["name"] for row in csv.DictReader(lines_of(path)))


def _surnames(path: Path) -> Entries:
    """Each line counts a word's roles in and around names. B is the role of a surname."""
    found = (re.match(r"(\S+) (?:.* )?B (\d+)", line) for line in lines_of(path))
    return {match[1]: Entry(int(match[2]), "nr") for match in found if match}


def _divisions(path: Path) -> Entries:
    names = (name for name in _column(path) if not _PLACEHOLDER.fullmatch(name))
    return _names(names, "ns", 1 if path.stem == "streets" else _CURATED)


def _laws(path: Path) -> Entries:
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as database:
        rows = database.execute("SELECT name FROM law WHERE level NOT IN ('案例', '其他')")
        return _names(sorted(re.sub(r"[（(].*", "", name) for (name,) in rows), "nz")


def _english(path: Path) -> Entries:
    """BERT's whole words, in the case that it has them. It lists the commonest first."""
    words = enumerate(lines_of(path), 1)
    return {w: Entry(10**6 // rank, "en") for rank, w in words if w.isascii() and w.isalpha()}


_READERS: dict[str, Callable[[Path], Entries]] = {
    JIEBA: read_word_list,
    SURNAMES: _surnames,
    FOREIGNERS: lambda path: _names(lines_of(path), "nrf", 1),
    **dict.fromkeys(DIVISIONS, _divisions),
    COUNTRIES: lambda path: _names(re.split(r"[\s/:]", path.read_text("utf-8-sig")), "ns"),
    **dict.fromkeys(VENUES, lambda p: _names((n for n, _ in json.loads(p.read_bytes())), "ns", 1)),
    COMPANIES: lambda path: _names(_column(path), "nt"),
    UNIVERSITIES: lambda path: _names(
        (name for region in json.loads(path.read_bytes()).values() for name in region["all"]), "nt"
    ),
    BRANDS: lambda path: _tagged(lines_of(path)[_BRANDS_HEADER:]),
    LAWS: _laws,
    ENGLISH: _english,
}


def read_list(name: str) -> Entries:
    path = fetch(SOURCES[name])
    if name in _READERS:
        return _READERS[name](path)
    # THUOCL counts documents of another, much larger collection.
    return _tagged(lines_of(path), 100 if name.startswith("thuocl") else 1)


def division_chains() -> list[list[str]]:
    """Each township under its parents, from the province down. A municipality has no city."""
    tables = [list(csv.DictReader(lines_of(fetch(SOURCES[name])))) for name in DIVISIONS]
    names = {row["code"]: row["name"] for table in tables for row in table}
    keys = ("provinceCode", "cityCode", "areaCode", "code")
    chains = (dict.fromkeys(names[row[key]] for key in keys) for row in tables[-1])
    return [[name for name in chain if not _PLACEHOLDER.fullmatch(name)] for chain in chains]


def country_names() -> list[str]:
    """The short name that opens each country's line, without its towns."""
    return [line.split()[0] for line in lines_of(fetch(SOURCES[COUNTRIES])) if "\t" in line]


def list_names() -> list[str]:
    """Earlier lists are trusted before later ones."""
    curated = [*DIVISIONS, COUNTRIES, COMPANIES, UNIVERSITIES, LAWS]
    large = [source.name for n in ("hanlp-dict", "thuocl") for source in sources_under(n)]
    return [JIEBA, CORE, *curated, *large, FOREIGNERS, *VENUES, ENGLISH, BRANDS]


def spacy_vectors() -> Vectors:
    with TemporaryDirectory() as scratch:
        copy_files("zh_core_web_md", Path(scratch))
        return read_spacy(Path(scratch))


def english_vectors() -> Vectors:
    """The input vectors of an English BERT's whole words. They tell a name from a common word."""
    places = {token: row for row, token in enumerate(lines_of(fetch(SOURCES[ENGLISH])))}
    with safe_open(fetch(SOURCES["bert-base-cased/model.safetensors"]), "np") as weights:
        table = weights.get_tensor("bert.embeddings.word_embeddings.weight")
    words = list(read_list(ENGLISH))
    return Vectors({w: row for row, w in enumerate(words)}, table[[places[w] for w in words]])
