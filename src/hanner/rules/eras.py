"""Years of an era: 公元前221年, 民國112年, 乾隆十二年."""

from hanner.document import Entity
from hanner.rules.calendar import LUNAR_DAY, dated, exact, in_year
from hanner.rules.numerals import DIGITS, FIGURES, SMALL, integer
from hanner.rules.rule import HAN, Before, Context, Known, Match, RuleList, either, pairs

RULES = RuleList()

_YEAR = rf"(?P<year>\d{{1,4}}|[{DIGITS}十百千廿卅]{{1,7}}|元)"
_REPUBLIC = 1912
# The first year of each reign of the Ming and the Qing, and how many years it had.
_REIGNS = {
    "洪武": (1368, 35),
    "建文": (1399, 4),
    "永乐": (1403, 22),
    "洪熙": (1425, 1),
    "宣德": (1426, 10),
    "正统": (1436, 14),
    "景泰": (1450, 8),
    "天顺": (1457, 8),
    "成化": (1465, 23),
    "弘治": (1488, 18),
    "正德": (1506, 16),
    "嘉靖": (1522, 45),
    "隆庆": (1567, 6),
    "万历": (1573, 48),
    "泰昌": (1620, 1),
    "天启": (1621, 7),
    "崇祯": (1628, 17),
    "弘光": (1645, 1),
    "隆武": (1645, 2),
    "永历": (1647, 37),
    "天命": (1616, 11),
    "天聪": (1627, 10),
    "崇德": (1636, 8),
    "顺治": (1644, 18),
    "康熙": (1662, 61),
    "雍正": (1723, 13),
    "干隆": (1736, 60),  # 乾 is folded
    "嘉庆": (1796, 25),
    "道光": (1821, 30),
    "咸丰": (1851, 11),
    "同治": (1862, 13),
    "光绪": (1875, 34),
    "宣统": (1909, 3),
}
_JAPANESE = {"明治": 1868, "大正": 1912, "昭和": 1926, "平成": 1989, "令和": 2019}
_SOLAR = {"民国": _REPUBLIC, "中华民国": _REPUBLIC, "公元": 1, "西元": 1, **_JAPANESE}


def _count(match: Match) -> int:
    return 1 if match["year"] == "元" else integer(match["year"])


@RULES.add(rf"(?P<era>{either(_SOLAR)})(?P<before>(?<=[元国])前)? ?{_YEAR} ?年(?!代)", words=_SOLAR)
def solar_era(match: Match, context: Context) -> Entity | None:
    count = _count(match)
    if count < 1 or (count > 200 and _SOLAR[match["era"]] > 1):
        return None
    first = _SOLAR[match["era"]]
    return in_year(context, *match.span(), first - count if match["before"] else first + count - 1)


_STARTS_A_PHRASE = Before(rf"\A|[^{HAN}]|[于在至到约为从自]")


@RULES.add(r"前(\d{3,4})年(?!代)", words=pairs("前", FIGURES))
def before_the_common_era(match: Match, context: Context) -> Entity | None:
    """前221年, but not 此前2019年 or 前100年, which is "the first hundred years"."""
    count = int(match[1])
    if count >= 1900 or count == 100 or not _STARTS_A_PHRASE(context.text, match.start()):
        return None
    return in_year(context, *match.span(), 1 - count)


@RULES.add(r"民国 ?(\d{2,3})([-/.])(\d\d?)\2(\d\d?)(?!\d)", words=["民国"])
def republic_in_figures(match: Match, context: Context) -> Entity | None:
    known = Known(_REPUBLIC - 1 + int(match[1]), int(match[3]), int(match[4]))
    return exact(context, *match.span(), known)


@RULES.add(
    rf"(?P<era>{either(_REIGNS)}){_YEAR}年(?P<lunar>闰?(?:[正腊冬]|{SMALL})月(?:{LUNAR_DAY}|{SMALL}日)?)?",
    words=_REIGNS,
)
def reign(match: Match, context: Context) -> Entity | None:
    """Its months are lunar, so a date with one gets no value."""
    (first, length), count = _REIGNS[match["era"]], _count(match)
    if not 1 <= count <= 99:
        return None
    if match["lunar"] or count > length:
        return dated(context, *match.span(), None)
    return exact(context, *match.span(), Known(first + count - 1))
