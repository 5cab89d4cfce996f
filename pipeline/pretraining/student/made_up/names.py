"""What a template's slots draw on: public word lists, and the real sentences' own mentions."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from hanner.document import Document
from hanner.training.augmentation import Part, listed, parts_of
from pipeline.pretraining.student import word_lists

Slot = Callable[[], list[Part]]

_HAN = "[一-鿿]"
_COUNTRY_LETTER = re.compile("[中美日俄华英法德韩欧京沪港台澳苏]")
_ENGLISH_JOB = re.compile(r".*(er|or|ist|ian|man|dent|tant|chief|king|queen|ary|ive|ess)s?")
_ENGLISH_ENDING = re.compile(r".*(al|ion|ic|ly|ing|ed|s|ian|ese|ish|day|ia|land|shire)")
_NO_GIVEN_NAME = re.compile("[某老总警氏哥姐叔爷妈婆嫂]|.[长师人]|先生")
_NO_FOREIGN_NAME = re.compile("先生|小姐|太太|夫人|[士爵长师王岛市州队河湖]$")
_ORDINARY = ("n", "v", "vi", "vn", "a", "ad", "an", "d", "t", "z")
_COMMON = 30
"""How often the dictionary's corpus must have a word for it to count as an everyday one."""
_NAME_LETTERS = 350
"""How many of the commonest characters of given names make a word sound like a name."""


def _matching(pattern: str, words: Iterable[str]) -> list[str]:
    return list(filter(re.compile(pattern).fullmatch, words))


def _tagged(entries: word_lists.Entries, tags: Sequence[str], least: int = 0) -> list[str]:
    return [w for w, e in entries.items() if e.part_of_speech in tags and e.frequency >= least]


def _people(core: word_lists.Entries) -> dict[str, list[str]]:
    people = word_lists.read_list(word_lists.PEOPLE)
    counts = {w: e.frequency for w, e in word_lists.read_list(word_lists.SURNAMES).items()}
    # The rarest entries are slips. The root lets rare surnames come up more than they do in life.
    surnames = [w for w, n in counts.items() if n >= 20 for _ in range(round(n**0.7))]
    known = set(surnames)
    chinese = _matching(_HAN + "{2,3}", _tagged(people, ["nr"]))
    chinese = [w for w in chinese if w[0] in known and not _NO_GIVEN_NAME.search(w[1:])]
    given = [name[1:] for name in chinese]
    foreign = _matching(_HAN + "{2,6}", word_lists.read_list(word_lists.FOREIGNERS))
    endings = Counter(name[-1] for name in given)
    letters = {letter for letter, _ in endings.most_common(_NAME_LETTERS)} - set("人子军")
    words = [w for w in _matching(_HAN + "{2}", _tagged(core, _ORDINARY, 5)) if w[1] in letters]
    return {
        "listed_person": chinese,
        "listed_surname": surnames,
        "common_surname": [w for w in surnames if counts[w] >= 900],
        "given": given,
        "given_letter": [name[-1] for name in given],
        "word_name": [word for word in words if counts.get(word[0], 0) >= 80],
        "word_given": [word for word in words if word[0] in letters],
        "foreign": [name for name in foreign if not _NO_FOREIGN_NAME.search(name)],
    }


def _places(chains: Sequence[Sequence[str]]) -> dict[str, list[str]]:
    divisions = list(dict.fromkeys(name for chain in chains for name in chain[:-1]))
    cities = _matching("..{1,3}市", divisions)
    counties = _matching("..{1,2}[县区]", divisions)
    provinces = _matching(".+省", divisions)
    return {
        "province": provinces,
        "city": cities,
        "county": counties,
        "full_county": ["".join(chain[-3:-1]) for chain in chains],
        "short_province": [name[:-1] for name in provinces],
        "short_city": [name[:-1] for name in cities],
        "short_county": [name[:-1] for name in counties],
        "township": [chain[-1] for chain in chains],
        "stem": [name[:2] for name in _matching("..(镇|乡|街道)", (c[-1] for c in chains))],
        "country": word_lists.country_names(),
    }


def _others(core: word_lists.Entries, surnames: set[str]) -> dict[str, list[str]]:
    read = word_lists.read_list
    english = read(word_lists.ENGLISH)
    lower = [w for w in _matching("[a-z]{4,}", english) if not _ENGLISH_JOB.fullmatch(w)]
    proper = [w for w in _matching("[A-Z][a-z]{3,}", english) if w.lower() not in english]
    brands = _matching(_HAN + "{2,4}", read(word_lists.BRANDS))
    # On its own, a brand must not pass for a word, a person or a place.
    coined = _matching("..?[^村镇乡县市山河湖]", (w for w in brands if w not in core))
    return {
        "brand": [word for word in coined if word[0] not in surnames],
        "any_brand": brands,
        "listed_company": _matching(_HAN + "{3,5}", read(word_lists.COMPANIES)),
        "university": _matching(_HAN + "+", read(word_lists.UNIVERSITIES)),
        "statute": _matching(_HAN + "{1,18}(法|条例|规定)", read(word_lists.LAWS)),
        # The list has the commonest first, and they come up more often.
        "english": lower + lower[:2000] * 4,
        "english_name": [word for word in proper if not _ENGLISH_ENDING.fullmatch(word)],
    }


class Names:
    """`pools` holds plain strings, and `slots` draws from them. Some slots bring labels."""

    def __init__(self, patterns: Sequence[Document], chance: random.Random) -> None:
        self._chance = chance
        core = word_lists.read_list(word_lists.CORE)
        chains = word_lists.division_chains()
        self._chains = [c for c in chains if re.fullmatch(".{1,5}(镇|乡|街道)", c[-1])]
        self._short = [pattern for pattern in patterns if re.fullmatch(".{8,60}。", pattern.text)]
        self.words = {word for word, entry in core.items() if entry.frequency >= _COMMON}
        self.mentions = Counter((p.text[s:e], label) for p in patterns for s, e, label in p.spans)

        named = {mention for mention, _ in self.mentions}
        jobs = set(_tagged(core, ["nnt", "nnd"]))
        everyday = _matching(_HAN + "{2}", _tagged(core, ["n", "v", "vn", "a"], _COMMON))
        plain = (re.split("[，。；]", pattern.text) for pattern in patterns if not pattern.spans)
        self.pools = _people(core) | _places(self._chains)
        self.pools |= _others(core, set(self.pools["common_surname"]))
        self.pools |= {
            "word": [w for w in everyday if w not in named and not _COUNTRY_LETTER.search(w)],
            "clause": _matching(_HAN + "{6,24}", (clause for each in plain for clause in each)),
            "real_title": [w for w in self._repeated("TITLE") if w in jobs],
            "real_work": self._repeated("WORK"),
            "real_product": _matching(".*[A-Za-z].*[0-9].*", self._repeated("PRODUCT")),
            "real_event": _matching(".{3,}[会赛展节坛]", self._repeated("EVENT")),
        }
        self.slots: dict[str, Slot] = {name: self._slot(pool) for name, pool in self.pools.items()}
        self.slots |= {"region": self._region, "sentence": self._sentence}

    def _repeated(self, label: str) -> list[str]:
        """A mention that was found only once may be the labeller's slip."""
        return [text for (text, kind), n in self.mentions.items() if kind == label and n > 1]

    def _slot(self, pool: Sequence[str]) -> Slot:
        return lambda: [(self._chance.choice(pool), None)]

    def _region(self) -> list[Part]:
        """Divisions that lie in one another, from any level down to a county or a township."""
        pick = self._chance.choice
        levels = pick(self._chains)[: pick((None, -1))]
        levels = levels[pick((0, 0, 0, 1, 1, 2)) :] or levels
        if self._chance.random() < 0.2:
            levels = [re.sub("(?<=..)[省市]$", "", level) for level in levels]
        return listed(levels, "LOC", pick([""] * 11 + [" "]))

    def _sentence(self) -> list[Part]:
        return list(parts_of(self._chance.choice(self._short)))
