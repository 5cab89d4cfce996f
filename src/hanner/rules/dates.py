"""Dates that say their own year, month or day in words: 2025年3月17日, 第三季度, 二十号."""

from hanner.document import Entity
from hanner.rules.calendar import (
    LUNAR,
    LUNAR_DAY,
    MONTH,
    NEIGHBOURS,
    QUARTER,
    between,
    dated,
    exact,
    goes_on,
    half,
    in_year,
    iso,
    months,
    quarter,
    shifted,
    wraps,
)
from hanner.rules.numerals import CAPITALS, DIGITS, NUMERALS, SMALL, bounds, integer
from hanner.rules.rule import GAP, HAN, TO, Before, Context, Known, Match, Pattern, RuleList, pairs

RULES = RuleList()

_YEAR = (
    rf"(?:(?:1\d|2[01])\d\d|[一二壹贰][{DIGITS}o0{CAPITALS}]{{3}}|[二两]千零[{DIGITS}十]{{1,3}})"
)
_SPAN_OF_YEARS = Pattern("(?:的|悠久)?(?:历史|文明|寿命|树龄)|[多之]久|之?久|以上")
_AGO = Pattern("[以之]?[前来间]")
_LASTING = Before("距今约?|已有|长达|历时|历经|持续了?|超过|将近|延续了?|寿命.?", longest=4)


def full_year(short: int) -> int:
    """Two digits stand for a year from 1940 to 2039."""
    return short + (2000 if short < 40 else 1900)


@RULES.add(
    rf"({_YEAR})(?:{GAP}[财学]?年(?!代(?![表理]))| ?(?=[上下]半年|第?[一二三四]季度))",
    units="年财学o上下第季",
)
def year(match: Match, context: Context) -> Entity | None:
    text, (start, end), number = context.text, match.span(), integer(match[1])
    if number < 0:
        return None
    if number % 10 == 0 and number <= 2000:
        is_round = number % 100 == 0 and number < 1900
        if (
            _SPAN_OF_YEARS.match(text, end)
            or _LASTING(text, start)
            or (is_round and _AGO.match(text, end))
        ):
            return None
    return in_year(context, start, end, number)


@RULES.add(rf"({_YEAR})(?:{TO}|[/一])({_YEAR}|\d\d) ?[财学]?年(?:度(?![过假]))?", units="年财学/")
def years(match: Match, context: Context) -> Entity | None:
    first, last = integer(match[1]), integer(match[2])
    last += first // 100 * 100 if last < 100 else 0
    if not 0 < first < last:
        return None
    found = in_year(context, match.start(), match.end(), last)
    return dated(context, found.start, found.end, between(iso(first), found.value), context.date)


@RULES.add(rf"({_YEAR})(?=(?:[、和及与]{_YEAR}){{1,8}} ?[财学]?年)", units="、和及与")
def year_in_a_list(match: Match, context: Context) -> Entity | None:
    """The first of 2021、2022年."""
    return exact(context, *match.span(), Known(integer(match[1])))


_TERM = Before(
    r"[刑役制期满龄限]|[刑期]为|缓刑|服务|工作了?|经过|连续|[第近约每共达]|已有?", longest=4
)
_OF_A_YEAR = Pattern(
    rf" ?{SMALL}(?:{TO}{SMALL})?月|年?[底末]|年初|初(?![{HAN}])|[上下]半年|第?[一二三四1-4]季度|q[1-4]"
)
_DATED_EVENT = Pattern("出?生|毕业|入[学职伍党]|[春夏秋冬][天季]|的时候|那[年会]|款|高考")
_REPORTED = Pattern(
    "全年|同期|以来|度(?!过)|的?(?:数据|销[售量]|营收|收入|业绩|利润|[财年]报|预算|订单)"
)
_LENGTH = Pattern("[以之]?[前后来间内]|代|的?(?:历史|时间|寿命)|多|了|左右|以上|期")
_AT = Before(r"[于在自从(]")


@RULES.add(rf"(\d{{2,3}}|[{DIGITS}]{{2}}) ?财?年", units="年财")
def short_year(match: Match, context: Context) -> Entity | None:
    """23年 is a length of time, unless what stands around it shows a year."""
    text, (start, end), digits = context.text, match.span(), match[1]
    number = integer(digits)
    if _TERM(text, start):
        return None
    has_more = bool(_OF_A_YEAR.match(text, end)) or "财" in match[0]
    if len(digits) == 3:
        # As Taiwan writes, with 民國 left out.
        if (has_more or text.startswith("度", end)) and 100 <= number < 130:
            return in_year(context, start, end, number + 1911)
        is_year = has_more or (
            (_AT(text, start) or context.continues(start, "DATE"))
            and number % 50
            and not _LENGTH.match(text, end)
        )
        return in_year(context, start, end, number) if is_year else None
    is_no_count = number < 10 or not (
        digits.isdigit() or bounds(None, digits) or digits[0] == digits[1]
    )
    is_likely = digits.isdigit() and number > 80 and number % 10 and not _LENGTH.match(text, end)
    has_more = has_more or bool(12 < number < 40 and number % 5 and _REPORTED.match(text, end))
    if (
        has_more
        or _DATED_EVENT.match(text, end)
        or is_likely
        or (is_no_count and text[end : end + 1] != "代")
    ):
        return in_year(context, start, end, full_year(number))
    return None


_DECADE = r"(?P<decade>[0-9]0|[一二三四五六七八九]{0,2}十|[一二三四五六七八九零][〇零])年代"
_A_STRETCH = Before("[逾近]|超过|长达|过去")
_STAGE = "(?:[初中末后早晚前]期|[中末]叶|[上下]半叶|初(?![步级中次])|末)?"


@RULES.add(
    rf"(?:(?P<before>[公西]元前)?(?:[公西]元)?(?P<first>{SMALL}{TO})?(?P<century>{SMALL}) ?|(?P<near>上个?|本))世纪(?:的?{_DECADE})?{_STAGE}",
    units="世",
    words=["公元", "西元", "上世", "上个", "本世"],
)
def century(match: Match, context: Context) -> Entity | None:
    if match["century"] and _A_STRETCH(context.text, match.start()):
        return None
    first, value = None, None
    if match["century"]:
        first = 100 * (integer(match["century"]) - 1)
    elif context.today:
        first = (context.today.year // 100 - (match["near"] != "本")) * 100
    if first is not None and first >= 0 and not (match["before"] or match["first"]):
        if not match["decade"]:
            value = between(iso(first), iso(first + 99))
        elif (tens := integer(match["decade"])) >= 0:
            value = between(iso(first + tens), iso(first + tens + 9))
    return dated(context, *match.span(), value)


@RULES.add(
    rf"(?P<century>1\d|20|一[八九]|二[〇零])?(?:\d0{TO}|\d0、)?{_DECADE}{_STAGE}", units="年"
)
def decade(match: Match, context: Context) -> Entity | None:
    if not match["century"]:
        return dated(context, *match.span(), None)
    first = 100 * integer(match["century"]) + integer(match["decade"])
    return dated(context, *match.span(), between(iso(first), iso(first + 9)))


_NO_MONTH = Pattern("[亮饼光球薪龄]|一次|有余|之久|[以之]?内(?![地蒙容])")
_COUNT_OF_MONTHS = Before(rf"[\d{NUMERALS}元]年零?|[徒缓]刑|拘役|管制|[第每]|为期|怀胎", longest=4)


@RULES.add(MONTH, units="月", words=["元月"])
def month(match: Match, context: Context) -> Entity | None:
    text, start = context.text, match.start()
    if _COUNT_OF_MONTHS(text, start):
        return None
    name, year = match["month"], None
    if name[0] in "参陆" or (not name.isdigit() and _NO_MONTH.match(text, match.end())):
        return None
    number = 1 if name == "元" else integer(name)
    if not (1 <= number <= 12 or name in NEIGHBOURS):
        return None
    if goes_on(context, start) and (year := context.date.year) is not None:
        year += wraps(context, start, number - (context.date.month or 0), 12)
    return months(match, context, start, year)


@RULES.add(QUARTER, units="季、", words=[*pairs("第前", "一二两三四1234"), *pairs("q", "1234")])
def quarter_alone(match: Match, context: Context) -> Entity | None:
    text, start = context.text, match.start()
    if match["short"] or ("个" in match[0] and not match["so_far"]):  # 第二季 of a series
        return None
    if match["q"] and not _FINANCE.match(text, match.end()):  # Q3 is a car, and a question
        return None
    if text[start - 1 : start] in ("每", "这", "上", "下", "同"):
        return None
    return dated(context, start, match.end(), quarter(match, None))


_FINANCE = Pattern(" ?的?(?:[财季]报|营收|收入|业绩|净利|利润|毛利|单季|出货|环比|同比|实现|季度)")


@RULES.add("[上下]半年", words=["上半", "下半"])
def half_year(match: Match, context: Context) -> Entity | None:
    return dated(context, *match.span(), half(match[0], None))


@RULES.add(
    rf"{LUNAR}|大年(?:初[一二三四五六七八九十]|三十|二十[八九])|[农阴旧]历(?:{_YEAR}年闰?(?:[正腊冬]|{SMALL})月(?:{LUNAR_DAY})?|{LUNAR_DAY})",
    words=[
        "农历",
        "阴历",
        "旧历",
        "正月",
        "腊月",
        "大年",
        *pairs("闰", "一二三四五六七八九十123456789"),
    ],
)
def lunar_date(match: Match, context: Context) -> Entity | None:
    return dated(context, *match.span(), None)


_PERIOD = "[上中下]午|凌晨|[早晚]上|傍晚|[清早]晨|晚间|深夜|当天|那天|这天"
_COUNT_OF_DAYS = Before(
    rf"[第近每满共达]|[\d{NUMERALS}][年月]零?|个月零?|拘留|提前|为期|连续|超过|不足|期限为?|[工周账]期为?|住院|休息|[多少]于|延长",
    longest=4,
)
_AN_EVENT = Before("召开|届满|期满|到期|开庭|签订|生效|送达|收[到货]|验收|之日起")
_FROM_IT = Pattern("[以之]?[前后]")
_NO_DAY = Pattern(
    "[内游均元圆线龄]|[以之][内上下]|的?期限|年化|行情|涨幅|跌幅|移动|本(?![周月报市届次])"
)
_SHOWS_A_DAY = Pattern(rf"{_PERIOD}|[早晚]?\d\d?[点时:]|电|\(?(?:星期|周)[一二三四五六日]")
_NUMBERED = Before(
    r"[第字路街巷弄道村院栋楼区园座幢厦里苑庄湾\])〕】】a-z#-]|胡同|球衣|身披|台风|[编型序]号为?",
    longest=4,
)
_PLANNED = Before(
    "打算|计划|准备|预计|[定改约排订][在到于了]|[今明昨后]天[是都]?|截[止至]到?|等到|推迟到|提前到|日期[是为:]|月的|生日是?"
)
_OPENS_A_CLAUSE = Before(r"\A|[，,。!?我你您他她从]")
_SET_FOR = Before("(?<![住位排坐停])在|[票天间期]是")
_CLOSES_A_CLAUSE = Pattern(rf"的?(?![{HAN}])|[吧吗啊呢]")
_DOING = Pattern(
    rf"{_PERIOD}|[之以][前后]|左右|[前起再就才到至去来回走交还]|[出开][发差门始学会工业奖]|发[工货薪布售]|[放请]假|[上下]班|考试|见面|入住|退房|结婚|截止|能|要|坐[船车飞火高]|的[票车机航]|的时候|生日|有[空事时]|方便|可以|从|出来|那"
)
_NUMBERED_THING = Pattern(
    "[楼线馆门床房位码院厅桌车机球选文令台口站仓库井洞坑墓风电店柜窗字地]|[汽柴]油|[公通]告|[学队球]员|航站|出口|窗口"
)


def _is_day(match: Match, context: Context) -> bool:
    text, (start, end) = context.text, match.span()
    if match[0][-1] == "日":
        if text[start - 1 : start] == "月" and not _COUNT_OF_DAYS(text, start):
            return not _NO_DAY.match(text, end)
        if _COUNT_OF_DAYS(text, start) or _NO_DAY.match(text, end):
            return False
        if _FROM_IT.match(text, end) and _AN_EVENT(text, start):  # 会议召开15日前
            return False
        is_unusual = integer(match["day"]) > 15 and match["day"][-1] != "十"
        return match["day"].isdigit() or is_unusual or bool(_SHOWS_A_DAY.match(text, end))
    if _NUMBERED(text, start) or (
        _NUMBERED_THING.match(text, end) and not _SHOWS_A_DAY.match(text, end)
    ):
        return False
    if integer(match["day"]) > 9 and _SET_FOR(text, start) and _CLOSES_A_CLAUSE.match(text, end):
        return True
    if match["day"].isdigit() and int(match["day"]) > 9 and _OPENS_A_CLAUSE(text, start):
        return True
    return text[start - 1 : start] == "月" or _PLANNED(text, start) or bool(_DOING.match(text, end))


@RULES.add(rf"(?:(?P<first>{SMALL}){TO})?(?P<day>{SMALL}) ?[日号]", units="日号")
def day(match: Match, context: Context) -> Entity | None:
    """日 also counts days, and 号 numbers houses and players."""
    (start, end), number = match.span(), integer(match["day"])
    if not 1 <= number <= 31:
        return None
    year = month = None
    if context.date.day and goes_on(context, start) and not _NO_DAY.match(context.text, end):
        year, month, before = context.date
        if month and before and wraps(context, start, number - before, 31):
            next_year, month = shifted(year or 0, month, 1)
            year = year and next_year
    elif not _is_day(match, context):
        return None
    known = Known(year, month, number)
    if first := match["first"]:
        return dated(
            context, start, end, between(iso(year, month, integer(first)), iso(*known)), known
        )
    return exact(context, start, end, known)
