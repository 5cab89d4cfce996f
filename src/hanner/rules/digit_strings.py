"""Telephone, ID and card numbers. Each is known by its shape, its check digit and its cue word."""

import re
from collections.abc import Iterator
from itertools import accumulate

from hanner.document import Entity
from hanner.rules import checksums
from hanner.rules.cues import SERIAL, Cue, cue_of
from hanner.rules.numerals import FIGURES, SPOKEN, as_figures
from hanner.rules.phones import international, phone
from hanner.rules.rule import LONG, Before, Context, Match, Pattern, RuleList, pairs

RULES = RuleList()

Reading = tuple[str, str | None]
"""A label and a value."""

_DIGIT = rf"[\d{SPOKEN}]"
_NEXT_DIGIT = rf"(?:\d|(?<!\d{{3}})[{SPOKEN}]|[{SPOKEN}](?={_DIGIT}{{2}}))"
"""The 陆 of 8000陆先生 and the 参 of 8000参加 are none."""
_GROUP = re.compile(rf"[\d{SPOKEN}x*×]+")
_SEPARATOR = r"(?: ?[-—] ?|\)[ -]?| ?\((?=\d)|[ .·]|  |(?<!\d)[，、,](?!\d))"
_AMID_A_ROW = rf"(?:(?<=\d )|(?<=[{SPOKEN}][ ，、,])){_DIGIT}{{1,2}}+(?!{_DIGIT}|-)"
_BIRTH = r"(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_REGION = r"(?:1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|71|8[1-3])\d{4}"
_MAINLAND_ID = Pattern(rf"{_REGION}(?:19|20)\d\d{_BIRTH}\d{{3}}[\dX]\Z")
_OLD_ID = Pattern(rf"{_REGION}\d\d{_BIRTH}\d{{3}}\Z")
_CARD = Pattern(r"(?:(?:6[02]|9558|4\d|5[1-5]|35)(?=\d{12,17}\Z)\d+(?<=\d{16})|3[47]\d{13})\Z")
_MEASURE = Pattern(r" ?(?:[多余]?[万亿元%人次个台部条件户份名吨米笔张]|[美欧港日]元|分钟|小时)")
_SIZES = range(5, 26)
_IN_A_SUM = Before(r"[\d)]")
_ONLY_A_NUMBER = Pattern(r"(?:(?!1[02]|9[56])\d{1,6}|\d{1,6}\.\d{1,3}|\d{1,4}-\d\d?)\Z")
"""Most matches are these, which no cue could make an identifier."""
_A_BANK = Before("银行|[工农建中交招]行|卡", gap=4)
_PREFIX = Before("[A-Z]{2}(?<![VW]X|QQ)")  # SF13800138000 is a parcel
_GLUED = Pattern(r"[a-z](?![a-z])|[a-z]{2,20}\d(?<!qq\d)(?<!vx\d)(?<!wx\d)|[_@]")


def _masked(number: str, cue: Cue) -> Reading | None:
    """Part of it is hidden already, as in 138****8000."""
    if len(number) == 11 and number[0] == "1" and number[1] in "3456789" and number[2].isdigit():
        return "PHONE", None
    if cue.is_direct and cue.label in ("ID_NUMBER", "BANK_CARD", "PHONE") and len(number) >= 8:
        return cue.label, None
    if 16 <= len(number) <= 19 and number[:4].isdigit() and number[-3:-1].isdigit():
        return "BANK_CARD" if number.startswith("62") or len(number) != 18 else "ID_NUMBER", None
    return None


def _number(groups: list[str], cue: Cue) -> Reading | None:
    number = "".join(groups).upper()
    size, is_plain = len(number), number.isdigit()
    if size >= 15 and number[-1] in "X×*" and number[:-1].isdigit():
        number = number[:-1] + "X"
    elif not is_plain:
        return _masked(number, cue) if sum(map(number.count, "X×*")) > 2 else None
    if _MAINLAND_ID.match(number) and checksums.is_mainland_id(number):
        return "ID_NUMBER", number
    if cue.label == "ID_NUMBER" and (
        _MAINLAND_ID.match(number) or _OLD_ID.match(number) or (cue.is_direct and 15 <= size <= 19)
    ):
        return "ID_NUMBER", number
    if size == 18 and number[0] == "9" and checksums.is_credit_code(number):
        return "CREDIT_CODE", number
    if cue.label == "CREDIT_CODE" and cue.is_direct and 15 <= size <= 20:
        return "CREDIT_CODE", number
    if not is_plain:
        return ("ID_NUMBER", number) if _MAINLAND_ID.match(number) else None
    if _CARD.match(number) and (cue.label == "BANK_CARD" or checksums.is_card(number)):
        return "BANK_CARD", number
    if (value := phone(groups, cue)) is not None:
        return "PHONE", value or None
    if cue.label == "BANK_CARD" and (12 if cue.is_direct else 16) <= size <= 25:
        return "BANK_CARD", number
    if cue == Cue("PASSPORT", is_direct=True) and 8 <= size <= 10:
        return "PASSPORT", number
    return None


def _beginnings(text: str, start: int, end: int) -> Iterator[tuple[list[str], int]]:
    """Numbers may stand side by side, so these are the runs of groups that could be the first.

    The longest comes first, and each with its end.
    """
    found = list(_GROUP.finditer(text, start, end))
    groups = [as_figures(group[0]) for group in found]
    if text[end - 1] == "一" and sum(map(len, groups)) == 12:  # …八零零零一会儿再打
        groups[-1] = groups[-1][:-1]
    sizes = enumerate(accumulate(map(len, groups)), 1)
    for count in reversed([count for count, size in sizes if size in _SIZES]):
        last = groups[count - 1]
        stop = found[count - 1].start() + len(last)
        # After a dash only an extension can follow, as in 88001234-801.
        is_whole = (
            count == len(groups)
            or text[stop] in " (，、,"
            or len(last) > (10 if text[stop] == "." else 6)
        )
        if last and is_whole and not _GLUED.match(text, stop):
            yield groups[:count], stop


@RULES.add(
    rf"(?!{_AMID_A_ROW}|[{SPOKEN}]{{1,2}} ?\d{{7}})(?:\(?(?P<plus>\+) ?|\((?=\d{{2,4}}\)))?{_DIGIT}(?:{_SEPARATOR}?(?:{_NEXT_DIGIT}|[*×]|x(?![a-wyz]))){{4,48}}+",
    units=[LONG],
    words=[*pairs("+", FIGURES + " "), *pairs("(", "08+")],
)
def digits(match: Match, context: Context) -> Entity | None:
    text, start = context.text, match.start()
    if _ONLY_A_NUMBER.match(match[0]) or (text[start] == "(" and ")" not in match[0]):
        return None
    cue = cue_of(context, start, match.end())
    if cue.label is None and match[0].startswith("62") and _A_BANK(text, start):
        cue = Cue("BANK_CARD")
    is_in_a_code = cue.label is None and _PREFIX(context.given, start)
    if cue.label == SERIAL or is_in_a_code or (match["plus"] and _IN_A_SUM(text, start)):
        return None
    without_value: Entity | None = None
    reading: Reading | None
    for groups, end in _beginnings(text, start, match.end()):
        is_measured = _MEASURE.match(text, end)  # 电话1000000次 counts calls
        if match["plus"]:
            is_amount = is_measured or ("." in match[0] and len(groups) < 3)
            value = None if is_amount else international(groups)
            reading = ("PHONE", value) if value else None
        else:
            reading = _number(groups, Cue() if is_measured or _is_two(groups) else cue)
        if reading and reading[1]:
            return context.entity(start, end, *reading)
        if reading and not without_value:
            without_value = context.entity(start, end, *reading)
    return without_value


@RULES.add(r"\d{8}(?:-?\d)?(?![ -]?[\da-z])", units=[LONG])
def short_company_number(match: Match, context: Context) -> Entity | None:
    """Taiwan's 統一編號, or the mainland's older organisation code."""
    if cue_of(context, *match.span()) != Cue("CREDIT_CODE", is_direct=True):
        return None
    return context.entity(*match.span(), "CREDIT_CODE", match[0].replace("-", ""))


@RULES.add(r"(1[3-9]\d)([/,，、~_])(\d{4})\2(\d{4})(?!\2?\d)", words=pairs("1", "3456789"))
def oddly_grouped_mobile(match: Match, context: Context) -> Entity | None:
    """These marks mostly part different numbers, so it needs a cue."""
    if cue_of(context, *match.span()).label != "PHONE":
        return None
    return context.entity(*match.span(), "PHONE", f"+86{match[1]}{match[3]}{match[4]}")


def _is_two(groups: list[str]) -> bool:
    """Whether a whole number is followed by another, as in 88001234 9点."""
    return len(groups) > 1 and (
        len(groups[0]) > 10 or (len(groups[-2]) > 6 and len(groups[-1]) != 4)
    )
