"""Read numbers: 38,500.5, 三万八千五, 叁万捌仟伍佰, 3万8千, 二〇二五.

A number is an integer count of trillionths, so that sums and scales are exact.
"""

from functools import lru_cache

ONE = 10**12

FIGURES = "0123456789"
DIGITS = "〇零一二三四五六七八九"
CAPITALS = "壹贰叁参肆伍陆柒捌玖拾佰仟"
NUMERALS = f"{DIGITS}两十廿卅百千万亿{CAPITALS}"

SPOKEN = f"{DIGITS}幺两壹贰叁参肆伍陆柒捌玖"
"""Digits as a telephone number is read out."""
MEASURES = "多余元块美个人名家只场次例件台辆条款项天周年月点时分秒岁度级城省市区县地大吨米斤克公位支份笔期批轮连国种类所座部艘架户套张倍折成股胜负战"
"""Words after which a number counts something."""

SMALL = rf"(?:\d\d?+(?!\d)|[{DIGITS}十廿卅壹贰叁参肆伍陆柒捌玖拾]{{1,4}}+)"
"""A pattern for the number of a month or a day."""
_AFTER_A_NAME = r"(?:(?<=[a-z] )|(?<=号))\d{1,3} \d{3}(?! \d)"  # iPhone 15 999元
_GROUPED = (
    rf"(?:\d{{1,3}}(?:[,，]\d{{3}}){{1,6}}|(?!{_AFTER_A_NAME})\d{{1,3}}(?: \d{{3}}){{1,6}})(?!\d)"
)
FIGURE = rf"(?:{_GROUPED}|\d{{1,18}}+)(?:\.\d{{1,10}}+)?+(?!\d)"
_SCALE = "[十百千万亿兆佰仟]"
_SCALED = "".join(
    [
        rf"(?:点\d{{1,4}})? ?[多余]?{_SCALE}{{1,3}}(?:[多余]{_SCALE}{{1,2}})?",  # 3千多万
        rf"(?:(?:(?<= [万亿千]) )?零?{FIGURE}(?: ?{_SCALE}{{1,2}})?){{0,3}}",  # 3万8千, 3 万 8000
        rf"(?:[{NUMERALS}]{{1,12}}(?=[元块圆]|[美港欧日]元))?",  # 5万五千元
    ]
)
_IN_FIGURES = rf"{FIGURE}(?:个亿|{_SCALED}|[kw](?![a-z]))?[多余来]?"
NO_LIST_NUMBER = r"(?<=[^\n。;: ])"
"""The 二 of 二、三万元 numbers an item if it opens the line."""
_IN_WORDS = (
    rf"(?:好?几|{NO_LIST_NUMBER}(?:一、二|两、三|二、三|三、四|四、五|五、六|六、七|七、八|八、九)(?=[十百千万])|[数上](?=[十百千万亿])|[{NUMERALS}])[{NUMERALS}兆几多余]{{0,30}}+"
    rf"(?:点[{DIGITS}]{{1,8}}[万亿兆]{{0,2}}|个亿|(?<=[万亿千零]){FIGURE}{_SCALE}{{0,2}}|来)?"
)
NUMBER = f"(?>{_IN_FIGURES}|{_IN_WORDS})"
"""A pattern for a whole amount. It gives nothing back, so no part of a number is read alone."""

_PLAIN = str.maketrans(
    "〇零o一幺壹二两贰三叁参四肆五伍六陆七柒八捌九玖拾佰仟kw点",
    "0001112223334455667788" "99十百千千万.",
    ",， 个",
) | {ord("廿"): "2十", ord("卅"): "3十"}  # fmt: skip
_SCALES = {"兆": 10**12, "亿": 10**8, "万": 10**4, "千": 1000, "百": 100, "十": 10}
_VAGUE = frozenset("多余几数上来")
_IN_ORDER = "一二三四五六七八九"


def as_figures(text: str) -> str:
    """Digit by digit: 二〇二五 is 2025."""
    return text.translate(_PLAIN)


def _decimal(text: str) -> int:
    whole, _, fraction = text.partition(".")
    return int(whole or "0") * ONE + int(fraction[:12].ljust(12, "0"))


def _read(text: str) -> int:
    """Split at the largest scale. Raises ValueError where the parts make no number."""
    for name, scale in _SCALES.items():
        if name not in text:
            continue
        head, _, tail = text.rpartition(name)
        times = _read(head) if head.strip("0") else ONE
        if len(tail) == 1 and tail.isdigit():  # 两千三 is 2300
            rest = int(tail) * scale * ONE // 10
        else:
            rest = _read(tail) if tail else 0
        if rest >= scale * ONE or (scale < 10**4 and not head.isascii()):
            raise ValueError(text)
        return times * scale + rest
    return _decimal(text)


@lru_cache(4096)
def number(text: str) -> int | None:
    """None if it is no number, as 十十 and 三八 are not."""
    if not text[0].isdigit():
        digits = [char in "一二两三四五六七八九" for char in text.partition("点")[0]]
        if any(map(bool.__and__, digits, digits[1:])):
            return None
    try:
        return _read(text.translate(_PLAIN))
    except ValueError:
        return None


@lru_cache(1024)
def integer(text: str) -> int:
    """A small whole number, also digit by digit. It is -1, which no date has, if unreadable."""
    if (figures := as_figures(text)).isdecimal():
        return int(figures)
    value = number(text)
    return -1 if value is None else value // ONE


def is_vague(text: str) -> bool:
    """As 20多万 and 数十 are."""
    return not _VAGUE.isdisjoint(text)


def scale_of(text: str) -> str:
    """The 千万 of 3千万."""
    return text[len(text.rstrip("十百千万亿兆kw")) :]


def bounds(first: str | None, last: str) -> tuple[int, ...]:
    """One number, the two ends of a range, or nothing if unreadable. 七八百 is a range too."""
    if first is None:
        if (value := number(last)) is not None:
            return (value,)
        plain = last.replace("两", "二").replace("、", "")
        for place in range(len(plain) - 1):
            if (pair := plain[place : place + 2]) in _IN_ORDER or pair == "三五":
                ends = [number(plain.replace(pair, digit, 1)) for digit in pair]
                return () if None in ends else tuple(filter(None, ends))
        return ()
    low, high = number(first), number(last)
    if low is None or high is None:
        return ()
    # In 五到八万 the first end borrows the scale of the last, but in 5000到1万 it does not.
    scale = scale_of(last)
    for place in range(len(scale)):
        if (scaled := number(first + scale[place:])) and scaled < high <= 1000 * scaled:
            return scaled, high
    return low, high


@lru_cache(4096)
def written(value: int) -> str:
    """As a plain decimal, with no trailing zeros."""
    whole, fraction = divmod(abs(value), ONE)
    sign = "-" if value < 0 else ""
    return f"{sign}{whole}.{fraction:012}".rstrip("0") if fraction else f"{sign}{whole}"
