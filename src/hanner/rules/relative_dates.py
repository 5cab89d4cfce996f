"""Dates that count from today (明天, 下周五) or from the date before them (同年, 次日)."""

from datetime import date

from hanner.document import Entity
from hanner.rules.calendar import (
    PART,
    between,
    dated,
    exact,
    goes_on,
    in_month,
    in_year,
    moved,
    on_day,
    shifted,
    week_of,
)
from hanner.rules.numerals import NUMERALS, SMALL
from hanner.rules.rule import HAN, Before, Context, Known, Match, Pattern, RuleList, either, pairs

RULES = RuleList()


def _steps(word: str) -> int:
    """下下 is two ahead."""
    return word.count("下") - word.count("上")


# Each of these words can also be the end of one word and the start of the next: 说明|天气.
_ENDS_A_WORD = Before(
    "(?<![比例譬假])如今|迄今|[过失]去|[说证表声聪文发透光昆注标查清鲜黎]明|[之以提目此日年月空当眼面生从先]前|[之以今此然最随前落背先]后"
    "|[资成基日根合不共相版样文课剧账脚原书]本|[以之如线晚早马网路身会场手加面际史楼天地向台底旗眼当剩留]([上下])"
    "|[一二两三每多再首本此这那其层档依名]次|[合不共相连如等]同|[应相适正担充]当",
    longest=4,
)


def _is_split(context: Context, start: int) -> bool:
    return _ENDS_A_WORD(context.text, start + 1) and not context.adjoins(start)


_NEAR = 120
_COMPARED = Before("[比较]|[高低]于")
_NEXT_CLAUSE = 20
_OF_AN_EVENT = Before(f"(?![比较于在是而但和与])[{HAN}]")  # 离职前一年


def _followed(match: Match, context: Context) -> Known:
    """当天 and 第二天 may follow an event instead, so they take only a date that is near."""
    is_far = match[0][0] in "当第前隔该" and match.start() - context.date_end > _NEAR
    return Known() if is_far else context.date


_YEARS = {
    "今年": 0,
    "本年": 0,
    "去年": -1,
    "前年": -2,
    "大前年": -3,
    "明年": 1,
    "后年": 2,
    "大后年": 3,
}
_MONTH_NEXT = Pattern(rf"{SMALL}月")


@RULES.add(rf"(?:{either(_YEARS)})(?!轻|[纪龄级](?!念|录))", words=_YEARS)
def year_from_today(match: Match, context: Context) -> Entity | None:
    start, today = match.start(), context.today
    if _is_split(context, start) and not _MONTH_NEXT.match(context.text, match.end()):
        return None
    return in_year(context, start, match.end(), today.year + _YEARS[match[0]] if today else None)


@RULES.add("(?:上一?|下一|前一)年(?![轻纪龄级])", words=["上年", *pairs("上下前", "一")])
def neighbouring_year(match: Match, context: Context) -> Entity | None:
    """In a report on 2019, 比上年 means 2018 each time. With no such year it counts from today."""
    (start, end), today, before = match.span(), context.today, context.date
    if _is_split(context, start) and not _MONTH_NEXT.match(context.text, end):
        return None
    year = before.year if start - context.date_end <= _NEAR else None
    if match[0][0] == "前":
        year = None if _OF_AN_EVENT(context.text, start) else year
    elif year is None and today:
        year = today.year
    found = in_year(context, start, end, year and year + (1 if match[0][0] == "下" else -1))
    if context.date.month is None:
        context.date = before
    return found


@RULES.add(
    "(?:[同次翌当该是隔来]|第二)年(?![轻纪龄级])",
    words=[*pairs("同次翌当该是隔来", "年"), "第二"],
)
def year_from_the_last(match: Match, context: Context) -> Entity | None:
    start, year = match.start(), context.date.year
    if not _MONTH_NEXT.match(context.text, match.end()):
        is_near = year and match[0][0] in "当第隔" and start - context.date_end < _NEXT_CLAUSE
        if _is_split(context, start) or not (is_near or match[0][0] in "同次翌"):
            return None  # 当年 is also "in those days"
    return in_year(context, start, match.end(), year and year + (match[0][0] not in "同当该是"))


@RULES.add(
    "(上{1,3}|下{1,3}|本|这)个?月份?(?![亮饼球薪均台])",
    words=[*pairs("上下本这", "个月"), "上上", "下下"],
)
def month_from_today(match: Match, context: Context) -> Entity | None:
    (start, end), today = match.span(), context.today
    if "个" not in match[0] and _is_split(context, start):
        return None
    year, month, _ = before = context.date
    if match[0] == "上月" and month and _COMPARED(context.text, start):  # 7月份……比上月
        last_year, month = shifted(year or 0, month, -1)
        found = in_month(context, start, end, year and last_year, month)
        context.date = before
        return found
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


_COUNTED = Before(rf"[\d{NUMERALS}个半单双每几多数少青中老童晚成]", longest=4)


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
    rf"(?P<steps>上{{1,3}}|下{{1,3}}|本|这)一?个?(?:周|星期|礼拜)(?:的?(?:周|星期)(?=[一二三四五六日末]))?(?:(?P<day>{_WEEKDAY})(?:至(?P<last>[二三四五六日]))?|(?![围边期转岁年]))",
    words=[*pairs("上下本这", "个周星礼一"), "上上", "下下"],
)
def week_from_today(match: Match, context: Context) -> Entity | None:
    """Weeks begin on Monday."""
    name, today = match["day"], context.today
    if not name and _is_split(context, match.start()):
        return None
    monday = today and moved(today, 7 * _steps(match["steps"]) - today.weekday())
    if name == "末" or match["last"]:
        days = (
            moved(monday, _WEEKDAYS[day])
            for day in ("六日" if name == "末" else (name, match["last"]))
        )
        return dated(
            context, *match.span(), between(*(day.isoformat() if day else None for day in days))
        )
    if name:
        return on_day(context, *match.span(), moved(monday, _WEEKDAYS[name]))
    return dated(context, *match.span(), week_of(monday))


_COUNT_OF_WEEKS = Before(rf"[\d{NUMERALS}几半个]")


@RULES.add(
    rf"(?:周(?![\d天])|星期|礼拜)(?:{_WEEKDAY})",
    words=["星期", "礼拜", *pairs("周", "一二三四五六日末")],
)
def weekday(match: Match, context: Context) -> Entity | None:
    """It has a value only where it goes on from a date, as in 下周一到周三."""
    start, end = match.span()
    if _COUNT_OF_WEEKS(context.text, start) and not context.adjoins(start):
        return None
    year, month, day = context.date
    if year and year > 0 and month and day and match[0][-1] != "末" and goes_on(context, start):
        last = date(year, month, day)
        return on_day(
            context, *match.span(), moved(last, (_WEEKDAYS[match[0][-1]] - last.weekday()) % 7)
        )
    if context.adjoins(start, "DATE", gap=2):  # 次日 still follows the date itself
        return context.entity(start, end, "DATE")
    return dated(context, start, end, None)


_DAYS = {"今天": 0, "今日": 0, "昨天": -1, "昨日": -1, "前天": -2, "前日": -2, "大前天": -3}
_DAYS |= {"明天": 1, "明日": 1, "后天": 2, "大后天": 3, "今儿": 0, "昨儿": -1, "明儿": 1}
_DAYS |= {"今早": 0, "今晨": 0, "今晚": 0, "今夜": 0, "昨晚": -1, "昨夜": -1, "明早": 1, "明晚": 1}
_NO_DAY = Pattern(
    "后天(?:性|的?努力|养成|形成|获得|因素|环境|培养|学习)|[今明]日(?:头条|之星|方舟|黄花|说法)|[前后]天[津然]|前日[本元常均期]|今晚报"
)


@RULES.add(either(_DAYS), words=_DAYS)
def day_from_today(match: Match, context: Context) -> Entity | None:
    if _is_split(context, match.start()) or _NO_DAY.match(context.text, match.start()):
        return None
    return on_day(context, *match.span(), moved(context.today, _DAYS[match[0]]))


def _day_beside(known: Known, step: int) -> Known:
    """Without a year the day after 2月28日 is open, and without a month so is any month's end."""
    year, month, day = known
    if day is None or (year is not None and year < 1):
        return Known()
    firsts = (date(year or y, month or m, 1) for y, m in ((2000, 1), (2001, 2), (2001, 3)))
    days = (moved(first, day - 1 + step) for first in firsts)
    possible = {Known(year and d.year, month and d.month, d.day) for d in days if d}
    return possible.pop() if len(possible) == 1 else Known()


_DAYS_ON = {
    "同日": 0,
    "当日": 0,
    "当天": 0,
    "当晚": 0,
    "该日": 0,
    "同一天": 0,
    "前一天": -1,
    "前一日": -1,
}
_DAYS_ON |= {"次日": 1, "翌日": 1, "隔天": 1, "第二天": 1, "第二日": 1}


@RULES.add(f"(?:{either(_DAYS_ON)})(?![本气])", words=_DAYS_ON)
def day_from_the_last(match: Match, context: Context) -> Entity | None:
    if _is_split(context, match.start()):
        return None
    known, step = _followed(match, context), _DAYS_ON[match[0]]
    if known.day is None or (step < 0 and _OF_AN_EVENT(context.text, match.start())):
        return dated(context, *match.span(), None)
    found = exact(context, *match.span(), _day_beside(known, step) if step else known)
    if step < 0:  # the story goes on from the day itself
        context.date = known
    return found
