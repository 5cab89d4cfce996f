"""Dates in figures alone: 2025-03-17, 2012.09, 20230915, 2024Q3."""

from hanner.document import Entity
from hanner.rules.calendar import dated, exact, goes_on, half, in_month, iso
from hanner.rules.dates import full_year
from hanner.rules.rule import (
    CODE,
    LONG,
    PUNCTUATED,
    TO,
    Before,
    Context,
    Known,
    Match,
    Pattern,
    RuleList,
)

RULES = RuleList()

_YEAR = r"(?P<year>(?:1[89]|2[01])\d\d)"
_MONTH = r"(?P<month>1[0-2]|0?[1-9])"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])"
# Another date may follow a dash, and pages often lose the space before a time.
_END = r"(?:(?!\d|[-/._]\d|[a-z](?<!t))|(?=[-/](?:19|20)\d\d[-/.年]|-\d\d?[./]\d|\d\d[:时]\d\d))"
_NO_DATE = Before(
    r"(?:版本|[编型单批货序]号|码|version|ver|固件|build|gb/t|iso)[号为是:至到 ]{0,3}|(?:[升更][级新]|回退)[至到为]|(?<![a-z])v\.?|[a-z\d]_"
)
_IS_VERSION = Pattern(" ?[版条]")
_PROGRAM = Before("[a-z]{3}(?<!ate|ime|rom|ted|nce|til) ")
_CUE = Before(
    r"(?:日期|时间|生日|出生|年月|期限|有效期|截[止至]|[账属]期|月份|[交到起签生][期效订货付]日|date)[为是于至到:() ]{0,3}|[于自]|日[为是:]|[定改约][在到]"
)
_CUE_AFTER = Pattern(
    r"[日号起]|至今|生效|到期|截止|发布|出生|签[订署]|当天|[之以][前后]| ?\d\d?:\d\d| ?\(?(?:周|星期)[一二三四五六日天]"
)
_MEASURE = Pattern(
    r" ?(?:[万亿元点%米吨克倍个人次件分度平公千美港股条款章节]|赛季|学年|年|以[上下]|左右|之间)"
)


def _known(match: Match) -> Known:
    parts = map(match.groupdict().get, Known._fields)
    return Known(*(int(part) if part else None for part in parts))


def _is_shown(match: Match, context: Context) -> bool:
    """Whether the words around a number show that it is a date."""
    text, start = context.text, match.start()
    if _NO_DATE(text, start) or _MEASURE.match(text, match.end()):
        return False
    return goes_on(context, start) or _CUE(text, start) or bool(_CUE_AFTER.match(text, match.end()))


@RULES.add(
    rf"{_YEAR}(?P<mark> ?[-/.·—] ?){_MONTH}(?P=mark){_DAY}(?:[日号]|{_END})", units=[PUNCTUATED]
)
def year_month_day(match: Match, context: Context) -> Entity | None:
    text, start = context.text, match.start()
    if match["mark"] == "." and (_IS_VERSION.match(text, match.end()) or _PROGRAM(text, start)):
        return None
    if _NO_DATE(text, start) and (match["mark"] == "." or "号" in text[max(start - 4, 0) : start]):
        return None
    return exact(context, *match.span(), _known(match))


@RULES.add(
    rf"(?P<year>1[0-2]\d|\d\d)(?P<mark>[-/.]){_MONTH}(?P=mark){_DAY}{_END}", units=[PUNCTUATED]
)
def short_year_month_day(match: Match, context: Context) -> Entity | None:
    """Taiwan's 112/05/03 counts from 民國. 24/3/5 is a date only where the words show it."""
    year, is_taiwans = int(match["year"]), len(match["year"]) == 3
    is_plain = is_taiwans and len(match[0]) == 9 and not _NO_DATE(context.text, match.start())
    if context.text.startswith("号", match.end()) or not (is_plain or _is_shown(match, context)):
        return None
    known = _known(match)._replace(year=year + 1911 if is_taiwans else full_year(year))
    return exact(context, *match.span(), known)


_NEXT_DATE = Pattern(rf"{TO}(?:(?:19|20)\d\d[-/.年]|至?今|现在)")


@RULES.add(rf"(?P<year>19[4-9]\d|20[0-4]\d)[-/.]{_MONTH}(?:月份?|{_END})", units=[PUNCTUATED])
def year_month(match: Match, context: Context) -> Entity | None:
    text, (start, end) = context.text, match.span()
    if _MEASURE.match(text, end) or _NO_DATE(text, start) or _IS_VERSION.match(text, end):
        return None
    if "月" in match[0]:
        return in_month(context, start, end, int(match["year"]), int(match["month"]))
    is_plain = len(match["month"]) == 2 and (text[start + 4] != "." or match["month"] < "10")
    if is_plain or _NEXT_DATE.match(text, end) or _is_shown(match, context):
        return exact(context, start, end, _known(match))
    return None


@RULES.add(rf"(\d\d?)([-/.])(\d\d?)\2{_YEAR}{_END}", units=[PUNCTUATED])
def year_last(match: Match, context: Context) -> Entity | None:
    """3/4/2025 is March or April, so only its span is sure."""
    month, day = sorted((int(match[1]), int(match[3])))
    if not (1 <= month <= 12 and day <= 31) or _NO_DATE(context.text, match.start()):
        return None
    if day > 12 or day == month:
        return exact(context, *match.span(), Known(int(match["year"]), month, day))
    return dated(context, *match.span(), None)


_ONLY_A_DATE = Before(
    r"(?:日期|生日|截止|[定改约][在到]|[交到起签生][期效订货付]日)[为是于至到: ]{0,2}"
)
_UNTIL = Before("[到至于在从自]")
_DAY_AFTER = Pattern(
    r" \d\d?:\d\d| ?\(?(?:周|星期)[一二三四五六日天]| ?[上下]午|[之以]?前(?:[到交完有]|使用)|[那当]天|截止|到期"
)


@RULES.add(
    rf"{_MONTH}[-/.]{_DAY}(?:(?<=[./]\d)[日号]|(?<=[./]\d\d)[日号]|{_END})",
    units=[PUNCTUATED],
)
def month_day(match: Match, context: Context) -> Entity | None:
    """8.15 and 3/4 are mostly numbers."""
    text, (start, end) = context.text, match.span()
    continues = goes_on(context, start) and context.date.day and "-" not in match[0]
    is_shown = (
        match[0][-1] in "日号"
        or continues
        or _DAY_AFTER.match(text, end)
        or _ONLY_A_DATE(text, start)
    )
    is_shown = is_shown or ("/" in match[0] and int(match["day"]) > 12 and _UNTIL(text, start))
    if not is_shown or _MEASURE.match(text, end) or text.startswith(("线", "楼"), end):
        return None
    _, month, day = _known(match)
    year = context.date.year if continues else None
    return exact(
        context,
        start,
        end,
        Known(year and year + ((month or 0) < (context.date.month or 0)), month, day),
    )


_NEXT_COMPACT = Pattern(rf"{TO}(?:19|20)\d\d[01]\d[0-3]\d(?!\d)")


@RULES.add(
    r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)?(?![\da-z]|\.\d|-(?!\d{8}(?!\d))\d)",
    units=[LONG],
)
def compact(match: Match, context: Context) -> Entity | None:
    known, text = _known(match), context.text
    if iso(*known) is None or (known.day is None and text[match.start() - 1] in "于自"):
        return None
    is_range = _NEXT_COMPACT.match(text, match.end()) and not _NO_DATE(text, match.start())
    if is_range or (_is_shown(match, context) and text[match.end() : match.end() + 1] != "号"):
        return exact(context, *match.span(), known)
    return None


@RULES.add(
    r"(?P<year>20\d\d|[12]\d(?=[qh]))[- ]?(?P<part>q[1-4]|h[12]|w[0-5]\d)(?![\da-z])",
    units=[*"qhw-", CODE],
)
def year_and_part(match: Match, context: Context) -> Entity | None:
    year, part = 2000 + int(match["year"][-2:]), match["part"]
    if part[0] == "h" and len(match["year"]) == 2:  # 22H2 is a release of Windows
        return None
    value = half(part, year) if part[0] == "h" else f"{year}-{part.upper()}"
    return dated(context, *match.span(), value, Known(year))
