"""So long ago or ahead: 5天前, 两年后, 10分钟前.

These count from today, or from an event, as in 买房两年后. Only the first kind has a value.
"""

from hanner.document import Entity
from hanner.rules.calendar import dated, exact, moved, on_day, shifted, week_of
from hanner.rules.numerals import NUMBER, ONE, is_vague, number
from hanner.rules.rule import HAN, Before, Context, Known, Match, Pattern, RuleList, pairs

RULES = RuleList()

_WAY = "[以之]?(?P<way>前(?![往来去夕线景列])|后(?![期果续台勤悔]))"
_A_LENGTH = Before(
    r"[第每这那前后]|[\d年月]|[满至]|[术药诊院婚生职效订达隔续等过煮蒸泡烤]|了|提前|抢救|昏迷|被.|治疗|历[经时]|等待|工作|使用|失[联踪]|服刑|休息|运行|观察|停留|坚持|[放静]置|沉寂|上市|[成建]立|毕业"
)
_AN_EVENT = Before(
    "[去逝离]世|死亡|开[庭始考赛学业]|出发|起飞|召开|举行|到期|届满|截止|手术|[案事]发|发生|[收到发]货|[付借]款|下单"
)
_PLAN = Before("预[计定约]|计划|打算|准备|希望|争取|[将定约][在于]?|[我你们]|[改等]到")
_TO_COME = Pattern("[再将会见]|到期|交[付货房]|生效|退休|复[查诊]")
_IN_A_PHRASE = Before(f"[{HAN}]")
_TOLD_DATE = Pattern(r"[\d一二三四五六七八九十]月|\d{4}年|[同次当翌][年月日]")
_HAPPENED = Pattern(r"[^。!?\n]{0,30}[了才]")
_STORY = 80


def _is_a_length(match: Match, context: Context) -> bool:
    """服药3天后 says how long, and not when."""
    text, start = context.text, match.start()
    return _A_LENGTH(text, start) if match["way"] == "后" else text.endswith(("第", "每"), 0, start)


def _counts_from_today(match: Match, context: Context) -> bool:
    text, (start, end) = context.text, match.span()
    if _AN_EVENT(text, start):
        return False
    if match["way"] == "前" or _PLAN(text, start) or _TO_COME.match(text, end):
        return True
    if _TOLD_DATE.search(text, max(start - _STORY, 0), start):
        return False
    is_long = "年" in match["unit"] or "月" in match["unit"]
    return not (is_long and (_IN_A_PHRASE(text, start) or _HAPPENED.match(text, end)))


@RULES.add(
    rf"(?P<count>{NUMBER}|半) ?(?P<unit>天|(?<=[一两二三五七十数几])日(?=[以之]?后)|个?多?(?:星期|礼拜)|周|个[多半]?月|年[多半]?){_WAY}",
    units="天日周个年星礼",
    words=["半年", "半个", *pairs("几数", "天周个年十百千"), "好几"],
)
def days_or_more(match: Match, context: Context) -> Entity | None:
    if _is_a_length(match, context):
        return None
    (start, end), today = match.span(), context.today
    count, unit = match.group("count", "unit")
    halves = {("半", "年"): 6, ("一", "年半"): 18, ("1", "年半"): 18, ("两", "年半"): 30}
    if months := halves.get((count, unit)):
        count, unit = str(months), "个月"
    amount = None if is_vague(count + unit) or "半" in count + unit else number(count)
    is_whole = amount and amount % ONE == 0 and amount <= 1000 * ONE
    if not (today and amount and is_whole and _counts_from_today(match, context)):
        return dated(context, start, end, None)
    steps = amount // ONE * (-1 if match["way"] == "前" else 1)
    if unit in ("天", "日"):
        return on_day(context, start, end, moved(today, steps))
    if unit == "年":
        return exact(context, start, end, Known(today.year + steps))
    if unit == "个月":
        return exact(context, start, end, Known(*shifted(today.year, today.month, steps)))
    return dated(context, start, end, week_of(moved(today, 7 * steps)))


@RULES.add(
    rf"(?:{NUMBER}|半) ?(?:个?[多半]?(?:小时|钟头)(?:\d\d?分钟?)?|分钟|刻钟|秒钟?){_WAY}",
    units="个小分刻秒",
    words=["半小", "半个", "半分", *pairs("几数", "个小分秒十")],
)
def hours_or_less(match: Match, context: Context) -> Entity | None:
    """It has no value, since `today` has no time of day."""
    return None if _is_a_length(match, context) else context.entity(*match.span(), "TIME")
