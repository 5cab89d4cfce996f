"""The building, unit and room at the end of an address, and the estate's name before them."""

from collections.abc import Iterator, Sequence

from hanner.rules.rule import HAN
from hanner.tagging.redaction.findings import BODY, PLACE, Finding, Pattern, touching

_NUMERALS = "〇零一二三四五六七八九十百"
_CODE = r"(?:[a-z]{0,2}\d{1,8}+(?![\d%]|[.:]\d)(?:[a-z]\d{0,4}+(?![a-z]))?|[a-z](?![a-z\d]))"
_CODES = rf"{_CODE}(?:(?: ?[-—–_/~#一、]{{1,4}} ?){_CODE}){{0,8}}"
_NUMBER = rf"(?:{_CODES}|[{_NUMERALS}]{{1,5}}+|[甲乙丙丁])"
_UNIT = "(?:号(?:[楼院门馆室栋幢座]|厂房|房间?|商?铺|店面|仓?库)|单元|[栋幢]楼?|房间|组团|号(?![线码文令])|[座室楼层房弄巷期区组排户梯门街队段苑厅档铺#f]|单(?=\\d))"
_SIDE = "(?:[东南西北中前后左右负附第之]|地下|宿舍|门牌号?|房号){0,2}"
_PART = rf"{_SIDE}{_NUMBER} ?{_UNIT}"
_MEASURE = "[万亿元块角年月日点时分秒岁个人名位家次件条张台辆只种项场届米斤克吨度倍折天周份套间所支部批轮球比多余路%]|左右|[公千]?[里米]|平[方米]|小时|[美欧港]元|号线"
_BARE = rf"{_SIDE}(?![a-z]{{1,2}}+(?![-\d]))(?>{_CODES})(?! ?(?:{_MEASURE})|[a-z])"
_NO_NAME = "在是到住于址的至往去从了为和与及把被给向对就我你他她寄送搬有共约达近"
"""Characters that join the words of a sentence, and are seldom in an estate's name."""

_NEXT = Pattern(
    rf"(?:[ ，、\-—_/(]{{1,4}}(?={_PART})|[ \-—_/#]{{0,4}})(?:(?P<part>{_PART})|{_BARE})"
    r"|(?<=[元栋幢楼层座号])(?:[〇零幺一二三四五六七八九]{3,4}+(?![十百千万年])|[东西南北中左右]户)"
)
_LATER = Pattern(
    rf"(?:(?![{_NO_NAME}])[{HAN}\-_]){{1,12}}?(?:(?P<part>{_PART})|(?=[a-z]?\d\d|\w+-){_BARE})"
)
_PLAIN_SITE = "小区|花园|[花家雅新名嘉佳御][苑园]|公寓|大厦|新村|胡同|大道|大街|工业园?区?|别墅|家属院|宿舍|商贸城"
_AT_A_SITE = Pattern(
    rf"(?:[路街巷弄村苑园府庭庄湾坊寓厦城区里居邸筑轩阁楼院墅镇场号栋幢座层室期]|{_PLAIN_SITE}|中心|基地|国际|酒店|宾馆)\Z"
)
_HAS_A_SITE = Pattern(
    rf"{_PLAIN_SITE}|街道|市场|广场|.[路街巷弄村镇]|[省市].{{1,4}}[区县市]|\d[号栋幢]"
)
# Units that little else has, and numbers after words that only addresses have.
_START = Pattern(
    rf"(?<![a-z\d.{_NUMERALS}])(?=[a-z\d{_NUMERALS}甲乙丙丁])(?:(?!一[栋幢]){_NUMBER} ?(?:号[楼院]|[栋幢]|单元(?![测考格房楼的]))|[a-z]座"
    rf"|{_CODE}-{_CODES} ?[室房]|[a-z]?\d{{3,5}}[a-z]? ?(?:室|号?房)|\d{{1,5}}弄|{_NUMBER}[楼层座期区]{_NUMBER}[室房号楼层座]"
    rf"|(?<=[路街巷弄村道]){_NUMBER} ?(?:号(?![线码文令])|[弄组])|(?<=[{HAN}])\d{{1,3}}-\d{{1,2}}-\d{{3,4}}(?![\d\-])(?<!-19\d\d|-20\d\d)"
    rf"|(?P<after_site>(?<=[区园苑寓厦村同道街墅院舍城楼层场期])))"
)
_ENDS_PLAINLY = Pattern(rf"(?:{_PLAIN_SITE})\Z")
_ENDS_LIKELY = Pattern(
    rf"(?:[市广商]场|[^京全]城|.[苑园]|[\d{_NUMERALS}a-z东南西北大字][楼层区期])\Z"
)
_ROOM = Pattern(
    rf"(?=[\-_]?(?:[a-z]{{0,2}}\d{{3}}|(?:[a-z]|\d{{1,4}})[\-_]\d))[\-_]?{_BARE}|{_PART}(?:{_PART}|{_BARE})"
)
_EARLIER_PARTS = Pattern(rf"(?<![a-z\d{_NUMERALS}])(?:{_PART}[ \-]?){{1,4}}\Z")
_WORDS = Pattern(rf"(?:(?![{_NO_NAME}])[{HAN}a-z\d·])*\Z")
_TOLD = Pattern(r"(?:[地住]址|[送寄搬][到至往]|住在|[家我]住)\Z")
LAST_ROOM = Pattern(r"(?<!\d)(\d{3,4})[室房号]?\Z")
LONE_ROOM = Pattern(rf"(?<=[住在到去是])\d{{3,4}}(?![\d.:/\-a-z]| ?(?:{_MEASURE}))")
"""Such a number is a room's only if an address has ended in it."""
_FIGURES_ONLY = Pattern(r"(?!(?:19|20)\d\d[-/])[\d\-—/~]+号?\Z")
_LONGEST_SITE, _LONGEST_GAP, _REACH = 8, 14, 24


def _is_a_value(folded: str, kept: Sequence[Finding], start: int, end: int) -> bool:
    """The rules may take 9-11 or 18号 for a date, but inside an address it is none."""
    value = touching(kept, start, end)
    return value is not None and not _FIGURES_ONLY.match(folded, value.start, value.end)


def _end(folded: str, position: int, kept: Sequence[Finding]) -> int:
    """Of an address that has reached a street or a building: it takes every number that follows."""
    while step := _NEXT.match(folded, position) or _LATER.match(folded, position):
        if _is_a_value(folded, kept, *step.span()):
            break
        position = step.end()
    return position


def _end_after(folded: str, place: Finding, kept: Sequence[Finding]) -> int:
    start, end = place.start, place.end
    while end > start and folded[end - 1].isascii():  # a name may stop inside a number
        end -= 1
    if _AT_A_SITE.search(folded, max(end - 3, start), end) or _HAS_A_SITE.search(
        folded, start, end
    ):
        first = _NEXT.match(folded, end)
        if first or _HAS_A_SITE.search(folded, start, end):
            return max(_end(folded, end, kept), _end(folded, place.end, kept))
    # After a country or a team, a number is more likely a date, a score or a count.
    if not (step := _NEXT.match(folded, end)) or touching(kept, *step.span()):
        return end
    is_part = step["part"] and (
        step[0][-1] not in "期段队门排户f#" or _NEXT.match(folded, step.end())
    )
    is_room = (
        sum(map(str.isdigit, step[0])) > 2 and not folded[step.end() : step.end() + 1].isalpha()
    )
    if (is_part and step[0][0] not in "，、(") or (is_room and place.label == PLACE):
        return _end(folded, end, kept)
    return end


def tails(folded: str, spans: Sequence[Finding], kept: Sequence[Finding]) -> Iterator[Finding]:
    """`spans` are the names that are hidden already, and `kept` the dates and amounts."""
    reached = 0
    for place in spans:
        if place.label in (PLACE, BODY) and place.end >= reached:
            reached = _end_after(folded, place, kept)
            if reached > place.end:
                yield Finding(place.start, reached, PLACE)


def _head(folded: str, start: int, spans: Sequence[Finding]) -> int:
    """Where the name before a number starts: after the last name, or else after 住在 or the like."""
    if parts := _EARLIER_PARTS.search(folded, max(start - _REACH, 0), start):
        start = parts.start()
    words = _WORDS.search(folded, max(start - _LONGEST_GAP, 0), start)
    first = words.start() if words else start
    if earlier := touching(spans, first - 1, start):
        return min(earlier.end, start) if earlier.label in (PLACE, BODY) else start
    is_site = _AT_A_SITE.search(folded, max(start - 3, first), start)
    is_told = start - first <= _LONGEST_SITE and _TOLD.search(folded, max(first - 2, 0), first)
    return max(first, start - _LONGEST_SITE) if is_site or is_told else start


def _follows_a_site(folded: str, start: int) -> bool:
    before = max(start - 4, 0), start
    if _ENDS_PLAINLY.search(folded, *before):
        return _NEXT.match(folded, start) is not None
    return bool(_ENDS_LIKELY.search(folded, *before) and _ROOM.match(folded, start))


def address_parts(
    folded: str, spans: Sequence[Finding], kept: Sequence[Finding]
) -> Iterator[Finding]:
    """The tails of known places, and those that show by their own words what they are."""
    yield from tails(folded, spans, kept)
    position = 0
    while position < len(folded) and (found := _START.search(folded, position)):
        start = end = found.start()
        is_sure = found["after_site"] is None or _follows_a_site(folded, start)
        if is_sure and (end := _end(folded, start, kept)) > start:
            yield Finding(_head(folded, start, spans), end, PLACE)
        position = max(end, start + 1)
