"""Write dates in ISO 8601, and read what follows a year or a month."""

from datetime import date, timedelta
from functools import lru_cache

from hanner.document import Entity
from hanner.rules.numerals import MEASURES, NO_LIST_NUMBER, NUMERALS, SMALL, integer
from hanner.rules.rule import GAP, HAN, TO, Context, Known, Match, Pattern

_LEAP_YEAR = 2000


def year_of(year: int | None) -> str:
    """The year before 1 is 0, as ISO has it."""
    return "XXXX" if year is None else f"{year:04}" if year >= 0 else f"{year:05}"


@lru_cache(4096)
def iso(year: int | None, month: int | None = None, day: int | None = None) -> str | None:
    """None if there is no such date, or nothing is known of it."""
    if month is None and day is None:
        return None if year is None else year_of(year)
    try:
        date(
            year if year and year > 0 else _LEAP_YEAR,
            1 if month is None else month,
            1 if day is None else day,
        )
    except ValueError:
        return None
    value = f"{year_of(year)}-{'XX' if month is None else f'{month:02}'}"
    return value if day is None else f"{value}-{day:02}"


def between(first: str | None, last: str | None) -> str | None:
    return f"{first}/{last}" if first and last else None


def dated(
    context: Context, start: int, end: int, value: str | None, known: Known | None = None
) -> Entity:
    """A DATE, which 同年 and 次日 will follow."""
    context.date, context.date_end = known if known and value else Known(), end
    return context.entity(start, end, "DATE", value)


def exact(context: Context, start: int, end: int, known: Known) -> Entity:
    return dated(context, start, end, iso(*known), known)


def on_day(context: Context, start: int, end: int, day: date | None) -> Entity:
    return exact(context, start, end, Known(day.year, day.month, day.day) if day else Known())


def moved(day: date | None, days: int) -> date | None:
    try:
        return day and day + timedelta(days)
    except OverflowError:
        return None


def week_of(day: date | None) -> str | None:
    return "{:04}-W{:02}".format(*day.isocalendar()) if day else None


_ON_TO = Pattern(
    rf"[\d{NUMERALS}:点时分半上中下午早晚凌晨傍夜间起()周星期日 ]{{0,16}}(?:{TO}|[、和及或与/])\Z"
)


def goes_on(context: Context, start: int) -> bool:
    """Whether `start` continues a range or list from the last date, as in 24日8时至25日."""
    end = context.date_end
    return end > 0 and start - end < 20 and _ON_TO.match(context.text, end, start) is not None


def wraps(context: Context, start: int, step: int, cycle: int) -> bool:
    """Whether a `step` back leads into the next year or month: in 11月至2月, not in 5月、3月."""
    is_list = context.text[start - 1] in "、和及或与/"
    return step < (-cycle // 2 if is_list else 0)


def _from(match: Match, first: str | None, last: str | None) -> str | None:
    """A range. 5、6日 is one too, but 5、9日 is not."""
    is_a_list = "、" in match[0] and integer(match[1]) + 1 != integer(match[2])
    return None if is_a_list else between(first, last)


def shifted(year: int, month: int, months: int) -> tuple[int, int]:
    year, month = divmod(12 * year + month - 1 + months, 12)
    return year, month + 1


PART = "(?:[上中下]旬|初(?![步级中次期审始创赛选定心夏春秋冬])|底(?![部层下线薪价盘])|末(?![端尾期班日]))"
_ENDS_A_DAY = (
    rf"(?![\d{NUMERALS}{MEASURES}a-z%+℃]|[.:,，/\-~比至到]\d| [\d{HAN}](?!\d?:))"
    "|(?=一(?:起|定|早|大早|直))"
)
LUNAR_DAY = "(?:初[一二三四五六七八九十]|[二三]?十[一二三四五六七八九]?|廿[一二三四五六七八九]?|\\d\\d?(?=日))日?"
_OF_MONTH = Pattern(
    rf"(?:的(?!{SMALL}号[线楼馆门文])|{GAP})(?:(?P<first>{SMALL})(?:{TO}|[、/]))?(?P<day>{SMALL}){GAP}[日号](?!(?<=日)元(?![旦宵])|均线)"
    rf"|(?P<lunar>初[一二三四五六七八九十](?![{NUMERALS}个些]))日?"
    rf"|(?P<bare>[12]\d|3[01]|0?[1-9]|[二三]?十[一二三四五六七八九]?|廿[一二三四五六七八九]?)(?:{_ENDS_A_DAY})"
    rf"|{PART}|中(?![{HAN}])"
)


def in_month(context: Context, start: int, end: int, year: int | None, month: int | None) -> Entity:
    """The date that names a month up to `end`, with the day that follows."""
    match = _OF_MONTH.match(context.text, end)
    if match is None:
        return exact(context, start, end, Known(year, month))
    first, day, lunar, bare = match.groups()
    if lunar or (bare == "十五" and month in (1, 7, 8)):  # festivals of the lunar year
        return dated(context, start, match.end(), None)
    if not (day or bare):
        return exact(context, start, match.end(), Known(year, month))
    known = Known(year, month, integer(day or bare))
    if first:
        value = _from(match, iso(year, month, integer(first)), iso(*known))
        return dated(context, start, match.end(), value, known)
    return exact(context, start, match.end(), known)


MONTH = rf"(?:(?P<first>{SMALL}){TO})?(?P<month>{SMALL}|元) ?月份?"
LUNAR = rf"(?:(?:[农阴旧]历)闰?(?:[正腊冬]|{SMALL})月|闰{SMALL}月|[正腊]月)(?:{LUNAR_DAY}|{PART})?"
_ORDINAL = "[一二两三四1-4]"
QUARTER = (
    rf"(?:(?:(?:{NO_LIST_NUMBER}|(?!.、))第?(?P<since>{_ORDINAL})(?:{TO}|、)第?|第?|(?P<so_far>前)) ?(?P<quarter>{_ORDINAL}) ?个?季度"
    rf"|(?P<short>首|第{_ORDINAL})季度?(?!节)|q(?P<q>[1-4])(?![\da-z])){PART}?"
)
_MONTH = Pattern(
    rf"(?:的(?!.月[天亮饼一])|{GAP})(?:(?P<first>{SMALL})(?:{TO}|、))?(?P<month>{SMALL}|元){GAP}月份?"
)
_MONTH_AND_DAY = Pattern(r"(?=0\d.\d\d|.{3,5}[日号])(\d\d?)[-/.](\d\d?)(?:[日号]|(?![\d月.]))")
NEIGHBOURS = ("一二", "二三", "三四", "四五", "五六", "六七", "七八", "八九")
_OF_YEAR = Pattern(
    rf"度?(?:[ 的]?(?:(?P<lunar>{LUNAR})|{QUARTER}|(?P<half>[上下]半年|h[12](?![\da-z]))|第(?P<week>{SMALL})周"
    rf"|前(?P<months>{SMALL}|两)个?月)|年?{PART}|年中(?![国央]))|度(?![过假])"
)


def months(match: Match, context: Context, start: int, year: int | None) -> Entity:
    """From a match of `MONTH`."""
    first, month = match.group("first", "month")
    if month in NEIGHBOURS:  # 七八月
        first, month = month[0], month[1]
    last = 1 if month == "元" else integer(month)
    found = in_month(context, start, match.end(), year, last)
    if not first:
        return found
    value = _from(match, iso(year, integer(first)), found.value)
    return dated(context, start, found.end, value, context.date)


def quarter(match: Match, year: int | None) -> str | None:
    """From a match of `QUARTER`."""
    number = integer((match["quarter"] or match["short"] or match["q"])[-1].replace("首", "1"))
    value, first = f"{year_of(year)}-Q{number}", "1" if match["so_far"] else match["since"]
    if first and "、" in match[0] and integer(first) + 1 != number:
        return None
    return between(f"{year_of(year)}-Q{integer(first)}", value) if first else value


def half(name: str, year: int | None) -> str | None:
    first = 1 if name in ("上半年", "h1") else 7
    return between(iso(year, first), iso(year, first + 5))


def in_year(context: Context, start: int, end: int, year: int | None) -> Entity:
    """The date that names a year up to `end`, with the month, quarter or week that follows."""
    if match := _MONTH.match(context.text, end):
        return months(match, context, start, year)
    if match := _MONTH_AND_DAY.match(context.text, end):
        return exact(context, start, match.end(), Known(year, int(match[1]), int(match[2])))
    if not (match := _OF_YEAR.match(context.text, end)):
        return exact(context, start, end, Known(year))
    if match["lunar"]:
        value = None
    elif match["quarter"] or match["short"] or match["q"]:
        value = quarter(match, year)
    elif match["half"]:
        value = half(match["half"], year)
    elif match["week"]:
        week = integer(match["week"])
        value = f"{year_of(year)}-W{week:02}" if 1 <= week <= 53 else None
    elif match["months"]:
        value = between(iso(year, 1), iso(year, integer(match["months"])))
    else:
        value = iso(year)
    return dated(context, start, match.end(), value, Known(year))
