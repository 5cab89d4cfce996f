"""Which code points are forms of one character, from Unicode and OpenCC."""

import unicodedata
from functools import cache

import numpy as np
from opencc import OpenCC

from hanner.features.characters import Folding

# Look-alikes that Unicode gives no decomposition. Text copied from PDFs is full of the radicals.
_LOOK_ALIKES = dict(
    zip(
        "⺁⺇⺎⺏⺐⺒⺓⺛⺜⺝⺞⺠⺩⺫⺬⺯⺶⺼⺽⻁⻃⻄⻅⻆⻇⻉⻊⻋⻑⻒⻓⻔⻗⻘⻙⻚⻛⻜⻝⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲戶・•‧",
        "厂几兀尣尢巳幺旡日月歹民王目示糸羊肉臼虎西西见角角贝足车长长长门雨青韦页风飞食首马骨鬼鱼鸟卤麦黄黾齐齐齿齿龙龙龟龟户···",
        strict=True,
    )
)
_ASSIGNED_PLANES = range(0x32400)


def is_common_han(char: str) -> bool:
    """Whether it is among the 6,763 simplified characters of GB2312."""
    return "\u4e00" <= char <= "\u9fff" and bool(char.encode("gb2312", "ignore"))


def converted(characters: list[str], *configurations: str) -> list[str]:
    """Each character through OpenCC on its own, so that no phrase rule changes a length."""
    text = "\n".join(characters)
    for configuration in configurations:
        text = OpenCC(configuration).convert(text)
    return [
        new if len(new) == 1 else old for old, new in zip(characters, text.split("\n"), strict=True)
    ]


def _plain_form(char: str) -> str:
    if char.isspace():
        return " "
    if char.isdecimal():
        return str(int(char))
    char = _LOOK_ALIKES.get(char, char)
    for form in (unicodedata.normalize("NFKC", char).lower(), char.lower()):
        if len(form) == 1:
            return form
    return char


@cache
def build_folding() -> Folding:
    table = np.array([ord(_plain_form(chr(point))) for point in _ASSIGNED_PLANES], np.int32)
    han = [chr(p) for p in (*range(0x3400, 0xA000), *range(0x20000, 0x2A6E0)) if table[p] == p]
    forms = (converted(han, configuration) for configuration in ("t2s", "tw2s", "hk2s"))
    for char, standard, *regional in zip(han, *forms, strict=True):
        # Regional rules would also rewrite everyday simplified characters, such as 著 and 么.
        candidates = [standard] if is_common_han(char) else [standard, *regional]
        simplified = next((form for form in candidates if is_common_han(form)), standard)
        if ord(simplified) < len(table):
            table[ord(char)] = ord(simplified)
    for _ in range(3):  # a radical's character may be traditional in turn
        table = table[table]
    changed = np.flatnonzero(table != np.arange(len(table)))
    return Folding(np.stack([changed, table[changed]], axis=1).astype(np.int32))
