"""Dates that count from today (下周五, 5天前) or from the date before them (同年, 次日)."""

from datetime import date, timedelta

from hanner.document import Entity
from hanner.rules.calendar import PART, between, dated, exact, in_month, in_year, shifted
from hanner.rules.numerals import NUMBER, NUMERALS, ONE, SMALL, is_vague, number
from hanner.rules.rule import HAN, Before, Context, Known, Match, Pattern, RuleList, either, pairs

RULES = RuleList()


def _moved(day: date | None, days: int) -> date | None:
    try:
        return day and day + timedelta(days)
    except OverflowError:
        return None


def _day(match: Match, context: Context, day: date | None) -> Entity:
    return exact(context, *match.span(), Known(day.year, day.month, day.day) if day else Known())


def _week(day: date | None) -> str | None:
    return "{:04}-W{:02}".format(*day.isocalendar()) if day else None


def _steps(word: str) -> int:
    """下下 is two ahead."""
    return word.count("下") - word.count("上")


# Each of these words can also be the end of one word and the start of the next: 说明|天气.
_ENDS_A_WORD = Before(
    "(?<![比例譬假])如今|迄今|[过失]去|[说证表声聪文发透光昆注标查清鲜黎]明|[之以提目此日年月空当眼面生从先]前|[之以今此然最随前落背先]后"
    "|[资成基日根合不共相版样文课剧账脚原书]本|[以之如线晚早马网路身会场手加面际史楼天地向台底旗眼当剩留]([上下])"
    "|[一二两三每多再首本此这那其层档依名]次|[合不共相连如等]同|[应相适正担充]当"
)


def _is_split(context: Context, start: int) -> bool:
    return _ENDS_A_WORD(context.text, start + 1) and not context.adjoins(start)


_NEAR = 120


def _followed(match: Match, context: Context) -> Known:
    """当天 and 第二天 may follow an event instead, so they take only a date that is near."""
    is_far = match[0][0] in "当第" and match.start() - context.date_end > _NEAR
    return Known() if is_far else context.date


_YEARS = {"今年": 0, "本年": 0, "去年": -1, "上年": -1, "上一年": -1, "前年": -2, "大前年": -3}
_YEARS |= {"明年": 1, "下一年": 1, "后年": 2, "大后年": 3}
_MONTH_NEXT = Pattern(rf"{SMALL}月")


@RULES.add(rf"(?:{either(_YEARS)})(?!轻|[纪龄级](?!念|录))", words=_YEARS)
def year_from_today(match: Match, context: Context) -> Entity | None:
    start, today = match.start(), context.today
    if _is_split(context, start) and not _MONTH_NEXT.match(context.text, match.end()):
        return None
    return in_year(context, start, match.end(), today.year + _YEARS[match[0]] if today else None)


@RULES.add(
    rf"(?:[同次翌]年(?![轻纪龄级])|(?:[当该是隔来]年|第二年)(?={SMALL}月))",
    words=[*pairs("同次翌当该是隔来", "年"), "第二"],
)
def year_from_the_last(match: Match, context: Context) -> Entity | None:
    start, year = match.start(), context.date.year
    if _is_split(context, start) and not _MONTH_NEXT.match(context.text, match.end()):
        return None
    return in_year(context, start, match.end(), year and year + (match[0][0] not in "同当该是"))


@RULES.add(
    "(上{1,3}|下{1,3}|本|这)个?月份?(?![亮饼球薪均台])",
    words=[*pairs("上下本这", "个月"), "上上", "下下"],
)
def month_from_today(match: Match, context: Context) -> Entity | None:
    (start, end), today = match.span(), context.today
    if "个" not in match[0] and _is_split(context, start):
        return None
    year, month = shifted(today.year, today.month, _steps(match[1])) if today else (None, None)
    return in_month(context, start, end, year, month)


@RULES.add("[同当该次翌]月(?![亮饼球薪均])", words=pairs("同当该次翌", "月"))
def month_from_the_last(match: Match, context: Context) -> Entity | None:
    if _is_split(context, match.start()):
        return None
    year, month, _ = _followed(match, context)
    if month is None:
        year = None
    elif match[0][0] in "次翌":
        next_year, month = shifted(year or 0, month, 1)
        year = year and next_year
    return in_month(context, *match.span(), year, month)


_COUNTED = Before(rf"[\d{NUMERALS}个半单双每几多数少青中老童晚成]")


@RULES.add(rf"(?:[年月]|季度?){PART}(?<!旬)", words=[*pairs("年月", "初底末"), "季末"])
def part_alone(match: Match, context: Context) -> Entity | None:
    """年底 does not say of which year."""
    start = match.start()
    if _COUNTED(context.text, start) or (
        match[0] == "年末" and context.text.startswith("年", match.end())
    ):
        return None
    return context.entity(start, match.end(), "DATE")


@RULES.add(
    rf"(上{{1,2}}|下{{1,2}}|本|这)一?个?季度{PART}?",
    words=[*pairs("上下本这", "个季一"), "上上", "下下"],
)
def quarter_from_today(match: Match, context: Context) -> Entity | None:
    if not (today := context.today):
        return dated(context, *match.span(), None)
    year, month = shifted(today.year, today.month, 3 * _steps(match[1]))
    return dated(context, *match.span(), f"{year:04}-Q{(month + 2) // 3}", Known(year))


_WEEKDAYS = dict(zip("一二三四五六日天123456", [*range(7), 6, *range(6)], strict=True))
_WEEKDAY = r"[一二三四五六](?![次个遍百千万]|十(?![一二]?点))|日(?![本元])|[天末]|[1-6](?![\d.%次个天日月点时:万亿名家只人场])"


@RULES.add(
    rf"(?P<steps>上{{1,3}}|下{{1,3}}|本|这)一?个?(?:周|星期|礼拜)(?:周(?=[一二三四五六日末]))?(?:(?P<day>{_WEEKDAY})|(?![围边期转岁年]))",
    words=[*pairs("上下本这", "个周星礼一"), "上上", "下下"],
)
def week_from_today(match: Match, context: Context) -> Entity | None:
    """Weeks begin on Monday."""
    name, today = match["day"], context.today
    if not name and _is_split(context, match.start()):
        return None
    monday = today and _moved(today, 7 * _steps(match["steps"]) - today.weekday())
    if name == "末":
        ends = (day.isoformat() if day else None for day in (_moved(monday, 5), _moved(monday, 6)))
        return dated(context, *match.span(), between(*ends))
    if name:
        return _day(match, context, _moved(monday, _WEEKDAYS[name]))
    return dated(context, *match.span(), _week(monday))


_COUNT_OF_WEEKS = Before(rf"[\d{NUMERALS}几半个]")


@RULES.add(
    rf"(?:周(?![\d天])|星期|礼拜)(?:{_WEEKDAY})",
    words=["星期", "礼拜", *pairs("周", "一二三四五六日末")],
)
def weekday(match: Match, context: Context) -> Entity | None:
    """It has a value only where it repeats the date before it, or goes on from one."""
    start, end = match.span()
    if _COUNT_OF_WEEKS(context.text, start) and not context.adjoins(start):
        return None
    if context.adjoins(start, "DATE", gap=2):  # 次日 still follows the date itself
        return context.entity(start, end, "DATE")
    return dated(context, start, end, None)


_DAYS = {"今天": 0, "今日": 0, "昨天": -1, "昨日": -1, "前天": -2, "前日": -2, "大前天": -3}
_DAYS |= {"明天": 1, "明日": 1, "后天": 2, "大后天": 3}
_NO_DAY = Pattern(
    "后天(?:性|的?努力|养成|形成|获得|因素|环境|培养|学习)|[今明]日(?:头条|之星|方舟|黄花|说法)|[前后]天[津然]|前日[本元常均期]"
)


@RULES.add(either(_DAYS), words=_DAYS)
def day_from_today(match: Match, context: Context) -> Entity | None:
    if _is_split(context, match.start()) or _NO_DAY.match(context.text, match.start()):
        return None
    return _day(match, context, _moved(context.today, _DAYS[match[0]]))


def _day_after(known: Known) -> Known:
    """Without a year the day after 2月28日 is open, and without a month so is any month's end."""
    year, month, day = known
    if day is None or (year is not None and year < 1):
        return Known()
    days = (_moved(date(year or y, month or m, 1), day) for y, m in ((2000, 1), (2001, 2)))
    possible = {Known(year and d.year, month and d.month, d.day) for d in days if d}
    return possible.pop() if len(possible) == 1 else Known()


@RULES.add("[同当次翌]日|当天|第二天", words=[*pairs("同当次翌", "日"), "当天", "第二"])
def day_from_the_last(match: Match, context: Context) -> Entity | None:
    if _is_split(context, match.start()) or context.text[match.end() : match.end() + 1] in (
        "本",
        "气",
    ):
        return None
    known = _followed(match, context)
    if known.day is None:
        return dated(context, *match.span(), None)
    return exact(context, *match.span(), _day_after(known) if match[0][0] in "次翌第" else known)


_PLAN = Before(rf"\A|[^{HAN}]|预计|计划|打算|准备|希望|争取|[将定约][在于]?|[我你们]|[改等]到")
_TO_COME = Pattern("[再将会才就见还]|到期|完[成工]|交[付货房]|上线|生效|退休|复[查诊]")


def _looks_ahead(match: Match, context: Context) -> bool:
    """In a story, 六年后 counts from the last event and not from today."""
    return _PLAN(context.text, match.start()) or bool(_TO_COME.match(context.text, match.end()))


_FROM_AN_EVENT = Before(
    r"[第每这那前后]|[\d年月]|[满至]|[术药诊院婚生职效订达隔续等过]|了|提前|抢救|昏迷|被.|治疗|历[经时]|等待|工作|使用|失[联踪]|服刑|休息|运行|观察|停留|坚持|[放静]置|沉寂|上市|[成建]立|毕业"
)


@RULES.add(
    rf"(?P<count>{NUMBER}|半) ?(?P<unit>天|(?<=[一两二三五七十数几])日(?=[以之]?后)|个?多?(?:星期|礼拜)|周|个[多半]?月|年[多半]?)[以之]?(?P<way>前(?![往来去夕线景列])|后(?![期果续台勤悔]))",
    units="天日周个年星礼",
    words=["半年", "半个", *pairs("几数", "天周个年十百千"), "好几"],
)
def ago_or_ahead(match: Match, context: Context) -> Entity | None:
    unit, today = match["unit"], context.today
    if match["way"] == "后" and _FROM_AN_EVENT(context.text, match.start()):  # 服药3天后
        return None
    if context.text[match.start() - 1 : match.start()] in ("第", "每"):
        return None
    count = None if is_vague(match[0][:-1]) or "半" in match[0] else number(match["count"])
    if match["way"] == "后" and unit in ("年", "个月") and not _looks_ahead(match, context):
        count = None
    if not today or count is None or count % ONE or count > 1000 * ONE:
        return dated(context, *match.span(), None)
    steps = count // ONE * (-1 if match["way"] == "前" else 1)
    if unit in ("天", "日"):
        return _day(match, context, _moved(today, steps))
    if unit == "年":
        return exact(context, *match.span(), Known(today.year + steps))
    if unit == "个月":
        return exact(context, *match.span(), Known(*shifted(today.year, today.month, steps)))
    return dated(context, *match.span(), _week(_moved(today, 7 * steps)))
