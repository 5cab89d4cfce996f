"""Dates as English writes them, which bilingual contracts and reports have: March 5, 2024; Q3 2024."""

from hanner.document import Entity
from hanner.rules.calendar import dated, exact
from hanner.rules.dates import full_year
from hanner.rules.rule import Context, Known, Match, RuleList, either, pairs

RULES = RuleList()

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    form: number for number, name in enumerate(_NAMES.split(), 1) for form in (name, name[:3])
} | {"sept": 9}
_MONTH = rf"(?P<month>{either(_MONTHS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?![\d年])"


@RULES.add(rf"{_MONTH} (?:{_DAY}(?:[,，] ?| ))?{_YEAR}", words=_MONTHS)
@RULES.add(rf"{_DAY}[ -]{_MONTH}[,，]?[ -]{_YEAR}", units={*"-rt", *(name[0] for name in _MONTHS)})
def named_month(match: Match, context: Context) -> Entity | None:
    day = int(match["day"]) if match["day"] else None
    return exact(context, *match.span(), Known(int(match["year"]), _MONTHS[match["month"]], day))


@RULES.add(r"q(?P<quarter>[1-4])[ '](?P<year>20\d\d)(?![\d年款])", words=pairs("q", "1234"))
@RULES.add(r"(?P<quarter>[1-4])q(?P<year>(?:20)?[012]\d)(?![\da-z])", units="q")
@RULES.add(r"fy ?(?P<year>(?:20)?[012]\d)(?: ?q(?P<quarter>[1-4]))?(?![\da-z])", words=["fy"])
def reporting_period(match: Match, context: Context) -> Entity | None:
    year = full_year(int(match["year"][-2:]))
    value = f"{year}-Q{match['quarter']}" if match["quarter"] else str(year)
    return dated(context, *match.span(), value, Known(year))
