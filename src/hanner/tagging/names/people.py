"""The parts of a person's name that may stand for it."""

import re
from collections.abc import Sequence
from functools import lru_cache

_DOUBLE_SURNAME = re.compile(
    "[欧歐][阳陽]|司[马馬徒空]|上官|[诸諸]葛|皇甫|夏侯|[东東]方|尉[迟遲]|[公长長][孙孫]|令狐|慕容|宇文"
    "|端木|南[宫宮]|西[门門]|[独獨]孤|[轩軒][辕轅]|呼延|申屠|淳于|[闻聞]人|赫[连連]|澹[台臺]|拓跋|[单單]于"
    "|[纳納][兰蘭]|百里"
)
_JAPANESE = re.compile(
    "([一-鿿]{1,2}[田藤井本山川村野木原中岛島崎泽澤桥橋边邊倍谷口下上部林尾冈岡生泉])[一-鿿]{2,3}"
)
_HAN = re.compile("[㐀-鿿]{3,4}")
_MASK = re.compile("[某×*]")
_SEPARATOR = re.compile(r"[·•・‧．.\s]+")
_OPENS_A_CLAUSE = frozenset("，。！？；：,!?;“”「」 \n\u3000")
_ACT = re.compile(
    "[却卻便也又只则則]?(?:[说說][：:，“「道]|[问問喊答]道|[冷苦微大]?笑[道了着著，。]|[点點摇搖低抬回][了头頭]|[叹嘆歎愣]"
    "|皱眉|皺眉|[转轉起]身|[看望盯][着著向]|心[中里裡想]|表示|告[诉訴]|[认認][为為])"
)
_CALLED = re.compile("[“「][^，！,!]+[，！,!]")


def acts(text: str, start: int, end: int) -> bool:
    """Whether a span opens a clause and does what only people do, or is called to."""
    if start and text[start - 1] not in _OPENS_A_CLAUSE:
        return False
    return bool(_ACT.match(text, end) or (start and _CALLED.fullmatch(text, start - 1, end + 1)))


@lru_cache(4096)
def personal_forms(name: str) -> Sequence[str]:
    """A Chinese given name, a Japanese surname, or the parts of a name that has dots or spaces."""
    if len(name) < 3 or _MASK.search(name):
        return []
    if len(parts := _SEPARATOR.split(name)) > 1:
        return [part for part in dict.fromkeys(parts) if len(part) > 1]
    if _HAN.fullmatch(name) and len(name) == (4 if _DOUBLE_SURNAME.match(name) else 3):
        return [name[-2:]]
    return [found[1]] if (found := _JAPANESE.fullmatch(name)) else []
