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
_OPENERS = "，。！？；：,!?;“”「」 \n\u3000"
"""A clause starts after one of these."""
_ACT = re.compile(
    "(?:[却卻便也又只则則]|[忽突]然|[连連急]忙|微微|[轻輕][轻輕]|[缓緩][缓緩])?(?:"
    "[说說][：:，“「道]|[问問喊答]道|[轻輕低沉大][声聲]|[开開]口|沉[默吟]|冷哼|表示|告[诉訴]|[认認][为為]"
    "|[冷苦微大一]?笑[道了着著，。]|[叹嘆歎愣]|[皱皺]了?[皱皺]?眉|[脸臉面神]色|心[中里裡想]|[闻聞]言|[见見][状狀]"
    "|[点點摇搖低抬回][了头頭]|[转轉起]身|[伸抬挥揮摆擺]手|[看望盯瞪][着著向了]|[站坐]在|[拔拿][出起]|拔[剑劍刀])"
)
_ACTOR = re.compile(f"[{_OPENERS}]([一-鿿]{{2}})(?={_ACT.pattern})")
_TITLED = re.compile(
    ".(?:先生|女士|小姐|[医醫]生|警官|教授|同[学學志]|阿姨|[老大].|.[长長师師总總员員任记記理板])"
)
_CALLED = re.compile("[“「][^，！,!]+[，！,!]")


def acts(text: str, start: int, end: int) -> bool:
    """Whether a span opens a clause and does what only people do, or is called to."""
    if start and text[start - 1] not in _OPENERS:
        return False
    return bool(_ACT.match(text, end) or (start and _CALLED.fullmatch(text, start - 1, end + 1)))


def actors(text: str) -> set[str]:
    """The pairs of characters that act somewhere, as a given name would."""
    return set(_ACTOR.findall("。" + text))


def may_be_a_subject(text: str, start: int, end: int) -> bool:
    """Whether a span opens a clause, and has the shape of a full name that is not 王先生."""
    opens = not start or text[start - 1] in _OPENERS
    return opens and end - start == 3 and not _TITLED.fullmatch(text, start, end)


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
