"""Numbers that identify someone. Each is known by its shape, its check digit and its cue word."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate

from hanner.document import Entity
from hanner.rules import checksums
from hanner.rules.cues import SERIAL, Cue, cue_of
from hanner.rules.numerals import DIGITS, FIGURES, as_figures
from hanner.rules.phones import international, phone
from hanner.rules.rule import CODE, LONG, Before, Context, Match, Pattern, RuleList, pairs

RULES = RuleList()

Reading = tuple[str, str | None]
"""A label and a value."""

_DIGIT = rf"[\d{DIGITS}幺两]"
_GROUP = re.compile(rf"[\d{DIGITS}幺两x*×]+")
_SEPARATOR = r"(?: ?[-–—－‐‑−] ?|\)[ -]?| ?\((?=\d)|[ .·]|  |(?<!\d)[，、,](?!\d))"
_AMID_A_ROW = rf"(?<={_DIGIT}[ ，、,]){_DIGIT}{{1,2}}+(?!{_DIGIT}|-)"
_BIRTH = r"(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_REGION = r"(?:1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|71|8[1-3])\d{4}"
_MAINLAND_ID = Pattern(rf"{_REGION}(?:19|20)\d\d{_BIRTH}\d{{3}}[\dX]\Z")
_OLD_ID = Pattern(rf"{_REGION}\d\d{_BIRTH}\d{{3}}\Z")
_CARD = Pattern(r"(?:(?:6[02]|9558|4\d|5[1-5]|35)(?=\d{12,17}\Z)\d+(?<=\d{16})|3[47]\d{13})\Z")
_MEASURE = Pattern(r" ?(?:[多余]?[万亿元%人次个台部条件户份名吨米笔张]|[美欧港日]元|分钟|小时)")
_SIZES = range(5, 26)
_IN_A_SUM = Before(r"[\d)]")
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
            count == len(groups) or text[stop] in " (，、," or (text[stop] != "." and len(last) > 6)
        )
        if last and is_whole and not _GLUED.match(text, stop):
            yield groups[:count], stop


@RULES.add(
    rf"(?!{_AMID_A_ROW})(?:\(?(?P<plus>\+) ?|\((?=\d{{2,4}}\)))?{_DIGIT}(?:{_SEPARATOR}?(?:{_DIGIT}|[*×]|x(?![a-wyz]))){{4,48}}+",
    units=[LONG],
    words=[*pairs("+", FIGURES + " "), *pairs("(", "08+")],
)
def digits(match: Match, context: Context) -> Entity | None:
    text, start = context.text, match.start()
    if text[start] == "(" and ")" not in match[0]:
        return None
    cue = cue_of(context, start, match.end())
    is_in_a_code = start and context.given[start - 1].isupper() and cue.label is None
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


def _is_two(groups: list[str]) -> bool:
    """Whether a whole number is followed by another, as in 88001234 9点."""
    return len(groups) > 1 and (
        len(groups[0]) > 10 or (len(groups[-2]) > 6 and len(groups[-1]) != 4)
    )


_TAIWAN_ID = Pattern(r"[A-Z][1289]\d{8}\Z")
_HONG_KONG_ID = Pattern(r"[A-Z]{1,2}\d{6}[\dA]\Z")
_PASSPORT = Pattern(r"(?:[EG]\d{8}|E[A-HJ-NP-Z]\d{7}|[DSP]E?\d{7})\Z")
_CREDIT_CODE = Pattern(r"[1-9ANY][1-9]\d{6}[\dA-Z]{10}\Z")
_SHORT_CODE = Pattern(r"[A-Z]{0,3}\d[\dA-Z]{5,10}\Z")
_ALONE = Before(r"\A|[\n\t]")


def _code(code: str, written: str, cue: Cue) -> str | None:
    if _TAIWAN_ID.match(code) and (cue.label == "ID_NUMBER" or checksums.is_taiwan_id(code)):
        return "ID_NUMBER"
    if _HONG_KONG_ID.match(code) and written.endswith(")") and checksums.is_hong_kong_id(code):
        return "ID_NUMBER"
    if _CREDIT_CODE.match(code) and (cue.label == "CREDIT_CODE" or checksums.is_credit_code(code)):
        return "CREDIT_CODE"
    if (
        _PASSPORT.match(code)
        and cue.label in ("PASSPORT", "ID_NUMBER")
        and not written.endswith(")")
    ):
        return "PASSPORT"
    if not cue.is_direct or sum(map(str.isdigit, code)) < 3:
        return None
    if cue.label in ("PASSPORT", "ID_NUMBER") and _SHORT_CODE.match(code):
        return cue.label
    if cue.label == "CREDIT_CODE" and len(code) in (9, 15, 17, 18, 19, 20):
        return cue.label
    if cue.label == "ID_NUMBER" and 17 <= len(code) <= 19:  # with a letter for a digit
        return cue.label
    return "PLATE" if cue.label == "PLATE" and 5 <= len(code) <= 7 else None


@RULES.add(
    r"(?:[a-z]{1,2}[ -]?\d{3} ?\d{3,7}|(?:[a-z\d]{4} ){4}[a-z\d]{2}|[a-z\d]{2,4}-[a-z\d]{2,4}|[a-z\d]{6,20}(?:-[\dx])?)"
    r"(?: ?\([\da]\))?(?![a-z\d]|[-_.@][a-z\d])",
    units=[CODE],
)
def letters_and_digits(match: Match, context: Context) -> Entity | None:
    code = "".join(filter(str.isalnum, match[0])).upper()
    if code.isalpha() or (code.isdigit() and not match[0].endswith(")")):
        return None
    text, (start, end) = context.text, match.span()
    cue = cue_of(context, start, end)
    if cue.label is None and _ALONE(text, start) and text[end : end + 1] in "\n\r\t":
        cue = Cue("PASSPORT")  # a cell of a table
    label = None if cue.label == SERIAL else _code(code, match[0], cue)
    return context.entity(start, end, label, code) if label else None


_PROVINCES = "京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼"
_NUMBER_PLATE = Pattern(
    r"(?:[A-K][A-Z\d]\d{4}|\d{5}[A-K]|(?!(?:\d*[A-Z]){4})[A-HJ-NP-Z\d]{5}|[A-Z\d]{4}[挂学警港澳领])\Z"
)
_PRODUCT = Before("[全最更崭款]")


@RULES.add(
    r"(.)[ ·]?([a-z])[ ·.\-]{0,3}([a-z\d*×]{4}[挂学警港澳领]|[a-z\d*×]{2} ?[a-z\d*×]{3,4})(?![a-z\d*×])",
    words=pairs(_PROVINCES, "abcdefghjklmnopqrstuvwxyz ·"),
)
def plate(match: Match, context: Context) -> Entity | None:
    text, (start, end) = context.text, match.span()
    serial = match[3].replace(" ", "").upper()
    if "*" in serial or "×" in serial or "XXX" in serial:
        return context.entity(start, end, "PLATE")
    is_usual = _NUMBER_PLATE.match(serial) and not (match[1] == "新" and _PRODUCT(text, start))
    if is_usual or (not serial.isalpha() and cue_of(context, start, end).label == "PLATE"):
        return context.entity(start, end, "PLATE", match[1] + match[2].upper() + serial)
    return None


_SERVICES = [
    *(
        "微信",
        "威信",
        "薇信",
        "v信",
        "vx",
        "wx",
        "wechat",
        "weixin",
        "加v",
        "加微",
        "qq",
        "扣扣",
        "q号",
        "q群",
        "企鹅号",
    ),
    *("抖音", "快手", "小红书", "微博", "支付宝", "钉钉", "旺旺", "陌陌", "公众号", "视频号"),
    *("line", "telegram", "tg", "skype", "instagram", "ig", "ins", "facebook", "twitter", "推特"),
    *("账号", "帐号", "账户名", "用户名", "登录名", "用户id"),
]
_MARKER = r"[账帐]?号码?|群号?|账户|id|[:=]|就?是|为|叫|搜索?"
_NO_ACCOUNT = Pattern(r"@|://|\.\d| ?(?:[多余]?[万亿元块%人次个条年月日版]|粉丝|系统|平台|客户端)")
_ADDED = Before("[加我]我?的?|联系|私")


@RULES.add(
    rf"(?P<service>{'|'.join(_SERVICES)})(?!(?<=[a-z])(?<!vx|wx|加v)[a-z](?!d\b))(?P<gap>(?:{_MARKER}|[ (\[【“\"「)]){{0,6}}+)"
    r"(?P<account>@?[a-z\d_](?:[a-z\d_]|[-.](?=[a-z\d_])){3,31}+)(?![a-z\d_])",
    words=_SERVICES,
)
def account(match: Match, context: Context) -> Entity | None:
    text, (start, end), name = context.text, match.span("account"), match["account"]
    is_marked = (
        match["gap"].strip(' (["“「【')
        or match["service"][-1] in "号名"
        or _ADDED(text, match.start())
    )
    if _NO_ACCOUNT.match(text, end) or _IS_OTHER.match(name):
        return None
    if name.replace("-", "").isdigit():
        is_bank = len(name) >= 12 and match["service"] in ("账号", "帐号")
        if len(name) < 5 or is_bank or phone(name.split("-"), Cue()) or _GOES_ON.match(text, end):
            return None
    elif not is_marked and (len(name) < 6 or name.isalpha() or not name[0].isalpha()):
        return None
    value = unicodedata.normalize("NFKC", context.given[start:end]).removeprefix("@")
    return context.entity(start, end, "ACCOUNT", value)


_IS_OTHER = Pattern(
    r"x+\Z|(?:\d{1,4}[-.]){1,3}\d{1,2}\Z|www\.|.*\.(?:com|cn|net|org)\Z|(?:ios|android|windows|iphone|ipad|mac)[\d.]*\Z"
)
_GOES_ON = Pattern(r" \d{3}")
