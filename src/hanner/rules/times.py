"""Times of day: 下午三点二十七, 14:30, 3pm, 21:05:00-05:00."""

from hanner.document import Entity
from hanner.rules.numerals import DIGITS, integer
from hanner.rules.rule import (
    HAN,
    TO,
    Before,
    Context,
    Match,
    Pattern,
    RuleList,
    either,
    pairs,
)

RULES = RuleList()

_MORNING = ["凌晨", "清晨", "早晨", "早上", "上午", "早间", "早", "晨", *pairs("今明昨", "早晨")]
_NOON = ["中午", "正午", "午间"]
_AFTERNOON = ["下午", "午后", "傍晚", "黄昏"]
_NIGHT = [
    *("晚上", "晚间", "夜里", "夜间", "夜晚", "深夜", "半夜", "午夜", "晚"),
    *pairs("今昨明当前", "晚夜"),
    *("今晚上", "昨晚上", "明晚上"),
]
_PERIODS = [*_MORNING, *_NOON, *_AFTERNOON, *_NIGHT]

_HOUR = r"(?:2[0-4]|[01]?\d|二十[一二三四]?|十[一二三四五六七八九]?|[零〇一二两三四五六七八九])"
_SIXTY = r"(?>\d\d?+(?!\d)|[二三四五六七八九]?十[一二三四五六七八九]?|[零〇]?[一二三四五六七八九])"
_MEASURE = rf"[\d{DIGITS}%个万亿元米秒倍度克岁名人位条次家场公千斤吨年月日天块]|[.:]\d"
_SPOKEN = (
    rf"(?:(?P<first>{_HOUR})(?:{TO}|(?<=[两三四五六七八九])(?=[三四五六七八九十])))??(?P<hour>{_HOUR}) ?(?P<mark>点|时(?![间候期代速长刻]))"
    rf"(?:[过 ]?(?P<minute>{_SIXTY}) ?分(?![钟之])(?:(?P<second>{_SIXTY})秒)?|差(?P<less>{_SIXTY}分|一刻)钟?|(?P<half>半(?![点信导]))|(?P<quarters>[一三13])刻"
    rf"|(?P<sharp>钟|整(?![体个改治理合]))|(?:(?<=点)|(?=[0-5]\d))(?P<bare>(?=\d\d|.?十|[零〇]){_SIXTY})(?!{_MEASURE}|分)|(?P<more>多(?![的元]?个))钟?)?"
)
_MERIDIEM = r" ?(?P<meridiem>[ap])(?:m|\.m\.?)(?![a-z])"
_CLOCK = (
    r"(?P<hour>2[0-4]|[01]?\d)(?::| : |(?<=[午上]\d)\.)(?P<minute>[0-5]\d)(?![万亿元%])(?::(?P<second>[0-5]\d)(?P<fraction>\.\d{1,9})?)?(?!\d|[:.]\d)"
    rf"(?:{_MERIDIEM}|(?P<utc>z| ?(?:utc|gmt))(?![a-z+-])"
    r"|(?: ?(?:utc|gmt)|(?(second) ?(?=\+|-(?:0\d|1[0-2]):?[03]0)|(?=\+\d\d:?\d\d)))(?P<sign>[+-])(?P<hours>1[0-4]|0?\d)(?::?(?P<minutes>[034][05]))?(?![\d:])"
    r"|分(?![钟别开])|点(?![击开赞评])|时(?![间候]))?"
)


def _on_the_clock(hour: int, period: str | None) -> int:
    """The midnight that ends a day is 24, so that the date before it stays right."""
    if period is None or hour > 12:
        return hour
    if period in ("a", "p"):
        return hour % 12 + 12 * (period == "p")
    if period in _MORNING:
        return 0 if hour == 12 and period != "上午" else hour
    if period in _NOON:
        return hour + 12 * (hour < 4)
    if period in _AFTERNOON:
        return hour % 12 + 12
    return hour + 12 * (hour >= 5)


_EARLIER = Pattern(rf"(?P<period>下午|傍晚|晚上|[今明昨当]晚)[，,]?[{HAN} ]{{0,5}}\Z")
_LATER = Pattern(rf"{TO}(?P<hour>\d\d?)(?::\d\d)?{_MERIDIEM}")


def _period_nearby(context: Context, start: int, hour: int) -> str | None:
    """One that stands a few words earlier, as in 晚上我们8点见, if the hour suits it."""
    last = context.last
    reach = max(start - 8, last.end if last and last.label == "TIME" else 0)
    if not (match := _EARLIER.search(context.text, reach, start)):
        return None
    suits = 1 <= hour <= 7 if match["period"] in _AFTERNOON else 6 <= hour <= 12
    return match["period"] if suits else None


def _period(match: Match, context: Context, hour: int) -> str | None:
    """Its own, or that of the range which it ends, as in 下午两点到四点."""
    if period := match.groupdict().get("period"):
        return period
    if period := _period_nearby(context, match.start(), hour):
        return period
    if (later := _LATER.match(context.text, match.end())) and hour % 12 < int(later["hour"]) % 12:
        return later["meridiem"]  # 3:00-5:00pm
    last = context.last
    if last and last.value and context.continues(match.start(), "TIME"):
        began = int(last.value[:2])
        is_said = not (
            last.text[0].isdigit() and integer(last.text[:2].rstrip(":点點时時")) == began
        )
        if hour < began <= hour + 12 and hour < 12 and (is_said or began <= 12) and hour:
            return "p" if began > 12 or not match["hour"].startswith("0") else None
    return None


def _follows(context: Context, start: int) -> bool:
    """Whether a date or the start of a range stands just before."""
    return context.adjoins(start, "DATE", gap=1) or context.continues(start, "TIME")


def _written(hour: int, minute: int = 0, second: int = 0) -> str | None:
    hour = hour % 24 if minute or second else hour
    return f"{hour:02}:{minute:02}:{second:02}" if 0 <= minute < 60 and 0 <= second < 60 else None


def _spoken(match: Match, context: Context) -> Entity:
    hour = integer(match["hour"])
    period = _period(match, context, hour)
    minute = integer(match["minute"] or match["bare"] or "0")
    minute += 30 * bool(match["half"]) + 15 * integer(match["quarters"] or "0")
    hour = _on_the_clock(hour, period)
    if less := match["less"] or match.groupdict().get("early"):
        hour, minute = (hour - 1) % 24, 60 - (15 if less == "一刻" else integer(less[:-1]))
    value = _written(hour, minute, integer(match["second"] or "0"))
    if match["first"] and value:
        value = f"{_written(_on_the_clock(integer(match['first']), period))}/{value}"
    return context.entity(*match.span(), "TIME", None if match["more"] else value)


def _clock(match: Match, context: Context, start: int) -> Entity:
    hour = int(match["hour"])
    hour = _on_the_clock(hour, match["meridiem"] or _period(match, context, hour))
    if value := _written(hour, int(match["minute"]), int(match["second"] or 0)):
        value += match["fraction"] or ""
        if match["sign"]:
            value += f"{match['sign']}{int(match['hours']):02}:{match['minutes'] or '00'}"
        elif match["utc"]:
            value += "+00:00"
    return context.entity(start, match.end(), "TIME", value)


_PERIOD = rf"(?P<period>{either(_PERIODS)})的? ?"
_STARTS = [
    *(period for period in _PERIODS if len(period) > 1),
    *pairs("早晚晨", "0123456789一二两三四五六七八九十"),
]
_A_LITTLE = Pattern("[早晚][一两]点(?![半钟整\\d二三四五十])|..一点(?:[也都点儿]|东西)")


@RULES.add(_PERIOD + _SPOKEN, words=_STARTS)
def period_and_hour(match: Match, context: Context) -> Entity | None:
    return None if _A_LITTLE.match(context.text, match.start()) else _spoken(match, context)


@RULES.add(f"差(?P<early>{_SIXTY}分|一刻)钟?{_SPOKEN}", words=pairs("差", "一二三五十1235"))
def minutes_to(match: Match, context: Context) -> Entity | None:
    return _spoken(match, context)


@RULES.add(rf"(?P<period>[ap])m ?{_CLOCK}", words=["am", "pm"])
@RULES.add(_PERIOD + _CLOCK, words=_STARTS)
def period_and_clock(match: Match, context: Context) -> Entity | None:
    return _clock(match, context, match.start())


_RATIO = Before(
    r"比[例分率值重为是]|[配之料水生合积压缩速]比|赔率|汇率|杠杆|稀释|战成|打成|[成战]绩|用时|耗时|时长|配速|跑[了出进]|福音",
    gap=5,
)
_OF_A_RATIO = Pattern(
    r" ?的?(?:比[例分率]|稀释|配[比制]|混合|兑|战[胜平]|[击打]败|[获险大完取力]胜|领先|落后|不敌|[惜告]?负(?!责)|[惜告]败|胜|拿下|模型|[赢输])"
)
_SCREEN = Pattern("屏|显示|画[幅面]|分辨率|英寸|[宽高]比|笔记本|壁纸")
_BY = Before(r"[以按]|按照|比|\d:")
_ONE_TO = Pattern(r"1 ?[:∶] ?\d\d(?! ?[:∶\-~—至] ?\d)")
_AT = Before(r"[在于从到至等]|时间[是为:]?|已经|现在|[今明昨][天晚]", gap=1)
_OF_A_TIME = Pattern(r" ?(?:[到分前后起开至才就见点]|[之以][前后]|左右|出发|结束|集合|抵达|发车)")


@RULES.add(_CLOCK, units=":")
def clock(match: Match, context: Context) -> Entity | None:
    text, start = context.text, match.start()
    is_ratio = not (match["meridiem"] or _follows(context, start)) and (
        _RATIO(text, start) or _BY(text, start) or _OF_A_RATIO.match(text, match.end())
    )
    # Few things happen at one in the morning, so 1:20 is a ratio unless something says otherwise.
    if _ONE_TO.match(text, start) and not (match["meridiem"] or _follows(context, start)):
        is_ratio = is_ratio or not (_AT(text, start) or _OF_A_TIME.match(text, match.end()))
    if match[0] == "16:10" and not is_ratio and not _follows(context, start):
        is_ratio = bool(_SCREEN.search(text, max(start - 12, 0), match.end() + 12))
    return None if is_ratio else _clock(match, context, start)


@RULES.add(f"t{_CLOCK}", words=pairs("t", "012"))
def clock_of_a_timestamp(match: Match, context: Context) -> Entity | None:
    return _clock(match, context, match.start() + 1) if context.adjoins(match.start()) else None


@RULES.add(
    rf"(?:(?P<first>1[0-2]|[1-9]){TO})?(?P<hour>1[0-2]|0?[1-9])(?:[.点](?P<minute>[0-5]\d)?)?{_MERIDIEM}(?!\d)",
    units="ap点",
)
def hour_and_meridiem(match: Match, context: Context) -> Entity | None:
    hour = _on_the_clock(int(match["hour"]), match["meridiem"])
    value = _written(hour, int(match["minute"] or 0))
    if match["first"]:  # 11-2pm begins in the morning
        value = f"{_written((hour - (hour - int(match['first'])) % 12) % 24)}/{value}"
    return context.entity(*match.span(), "TIME", value)


_POINTS = Before(
    r"[第这那哪下几有出涨跌升降加扣报共]|[涨跌升降加少扣讲说提][了到]|以[上下]|[\d.]", longest=4
)
_OF_POINTS = Pattern(rf"[\d{DIGITS}]|[建意要原理内击评赞水式体共注特启经变看思希]|分[钟之]")
_AT = Before("每[天日晚周]|[到至从在于等]|[今明昨后]天|时间[为是:]?|现在是?|已经|都|快|一睁眼")
_HAPPENS = Pattern(
    r"[到至前起开准见许才睡就醒]|[之以][前后]|左右|[上下][班课线]|出[发门]|[集结关截]|[吃喝走回去来]|半|起床|了(?![解])|的(?:[车票会课航飞]|.[车铁])|[-~—]"
)


@RULES.add(_SPOKEN, units="点时")
def hour(match: Match, context: Context) -> Entity | None:
    """点 is also a point and a little, and 时 is also "when"."""
    text, (start, end), name = context.text, match.span(), match["hour"]
    follows = _follows(context, start)
    if end > match.end("mark"):
        if (
            name == "一"
            and not follows
            and (match["more"] or match["minute"] == "十" or match["mark"] == "时")
        ):  # 有一点十分重要
            return None
        if (
            match["minute"]
            and not name.isdigit()
            and len(match["minute"]) == 1
            and match["minute"] != "十"
            and not (follows or "过" in match[0])
        ):
            return None  # 九点五分 is a mark
        return _spoken(match, context)
    if _OF_POINTS.match(text, end) and not (follows and name.isdigit()):
        return None
    if name == "一" or (name == "两" and match["first"]):
        is_time = context.continues(start, "TIME") or text[start - 1 : end + 1] == "从一点到"
    elif follows:
        is_time = True
    elif _POINTS(text, start):
        is_time = False
    elif _period_nearby(context, start, integer(name)):
        is_time = True
    elif name.isdigit() or name in ("零", "十一", "十二"):
        is_time = match["mark"] == "点" or not _WHEN(text, start)
    else:
        is_time = bool(_HAPPENS.match(text, end)) or (
            match["mark"] == "点" and _AT(text, start) and not _WORD.match(text, end)
        )
    return _spoken(match, context) if is_time else None


_WHEN = Before(r"[=<>≥≤]|[大小等]于|(?<!时间)为")
_WORD = Pattern(rf"[{HAN}]")
