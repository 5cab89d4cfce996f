"""Sums of money and percentages."""

from hanner.document import Entity
from hanner.rules.currencies import CURRENCIES, HUNDREDTHS, SIGNS
from hanner.rules.numerals import (
    CAPITALS,
    DIGITS,
    FIGURE,
    NUMBER,
    NUMERALS,
    ONE,
    bounds,
    integer,
    is_vague,
    number,
    scale_of,
    written,
)
from hanner.rules.rule import HAN, TO, Before, Context, Match, Pattern, RuleList, either, pairs

RULES = RuleList()

_ON_TO = rf"{TO}(?P<below>(?<![-—])-)?"
_RANGE = rf"(?P<first>{NUMBER})(?:{_ON_TO}(?P<last>{NUMBER}))?"
_DIGIT = r"[\d一二两三四五六七八九壹贰叁参肆伍陆柒捌玖]"
_CLASSIFIER = "[个斤份张件次瓶杯碗年月日天位人本只条根盒袋支把双套台顿晚串颗粒米克块折枚束桶趟场箱节罐卷片]|包(?!邮)|小时|公[斤里]"
_PER_PIECE = f"[一两](?:{_CLASSIFIER})"
# In 九块五 the last digit counts tenths, but in 十块三个 and 十块一定够 it begins the next word.
_ENDS_A_PRICE = (
    rf"(?:(?={_PER_PIECE})|(?![\d{NUMERALS}a-z%点]|[.:]\d|{_CLASSIFIER})"
    rf"(?:(?<!一)|(?![{HAN}])|(?=[的了吧啊呢吗呀就])))"
)
_CHANGE = Pattern(
    rf"(?:零?(?P<tenths>{_DIGIT})[角毛](?:(?P<cents>{_DIGIT})(?:分|{_ENDS_A_PRICE}))?"
    rf"|[零0]?(?P<only_cents>{_DIGIT})分(?![钟之])"
    rf"|(?:(?<=块)|(?<!\d{{3}}元)(?=.(?:[，。!?]|\Z)))(?P<spoken>[零0]?{_DIGIT}|\d\d|半){_ENDS_A_PRICE}"
    r"|(?<=[块元])(?P<more>多)(?![少个元次年]))?"
)
_HUNDREDTHS = Pattern(rf"零?(\d\d?|[{DIGITS}十]{{1,3}})({either(HUNDREDTHS)})")
_CURRENCY = either(CURRENCIES)
_CLOSING = Pattern(
    rf"(?:(?<=[元块角毛分多\d{DIGITS}])钱(?!包))?(?:(?<=[元块钱])(?P<open>\()?(?P<currency>{_CURRENCY})(?(open)\)))?"
    rf"(?:整(?![体个合改治理车机套天年租顿])|正(?![{HAN}]))?"
)
_MINUS = {
    "MONEY": Before(r"(?<![\da-z%)\-—])-|(?<![背担肩欺胜自身抱辜所应各还仍尚需共告人司方])负"),
    "PERCENT": Before(r"(?<![\d%)\-—])-|(?<![担肩欺胜自身所应各告人司方正])负"),
}
_BORNE = Pattern("的?.{0,2}(?:责任|债|费用)")  # 负30%的责任
_PLUS = Before(r"(?<![\da-z%)元])\+")


_PER_UNIT = Pattern(r"(?:/.{1,3}| )?\Z")


def _is_dash(context: Context, offset: int, label: str) -> bool:
    last = context.last
    return bool(last and last.label == label and _PER_UNIT.match(context.text, last.end, offset))


def _amount(
    context: Context, start: int, end: int, label: str, ends: tuple[int, ...], unit: str | None
) -> Entity:
    """With the sign before it, unless that is a dash between two amounts."""
    text = context.text
    if start and text[start - 1] in "-负+" and not _is_dash(context, start - 1, label):
        if _MINUS[label](text, start) and not (text[start - 1] == "负" and _BORNE.match(text, end)):
            start, ends = start - 1, (*(-low for low in ends[:1]), *ends[1:])
        elif label == "PERCENT" and _PLUS(text, start):
            start -= 1
    return context.entity(start, end, label, "/".join(map(written, ends)) or None, unit)


def _ends(match: Match) -> tuple[int, ...] | None:
    """Nothing if the amount is vague, and None if it is unreadable."""
    first, last = match.group("first", "last")
    if is_vague(first) or (last and is_vague(last)):
        return ()
    if not last:
        return bounds(None, first) or None
    if match["below"] or _is_negative(match):  # -5至3亿元
        low, high = number(first if scale_of(first) else first + scale_of(last)), number(last)
        return None if low is None or high is None else (low, -high if match["below"] else high)
    ends = bounds(first, last)
    # 从80到60元 is no range, and neither is 2023至5亿元.
    return ends if ends and ends[0] < ends[1] else None


def _is_negative(match: Match) -> bool:
    """Whether a range starts below zero, as -5至3% does and 套餐-5000至1万元 does not."""
    return match.string.endswith("-", 0, match.start()) and len(match["first"].split(".")[0]) < 4


def _money(match: Match, context: Context, unit: str | None, times: int = ONE) -> Entity | None:
    """Read the amount, and go on over 五角 and 整 after it."""
    if (ends := _ends(match)) is None:
        return None
    text, end = context.text, match.end()
    if text[end - 1] in "元圆块" and (change := _CHANGE.match(text, end)) and change[0]:
        tenths, cents, only_cents, spoken, more = change.groups()
        if spoken:
            spoken = spoken.replace("半", "5")
            tenths, cents = spoken[0], spoken[1:]
        extra = (10 * integer(tenths or "0") + integer(cents or only_cents or "0")) * ONE // 100
        ends, end = (
            () if more else (*ends[:-1], *(high + extra for high in ends[-1:])),
            change.end(),
        )
    if (small := _HUNDREDTHS.match(text, end)) and HUNDREDTHS[small[2]] == unit and len(ends) == 1:
        ends, end = (ends[0] + integer(small[1]) * ONE // 100,), small.end()
    if closing := _CLOSING.match(text, end):
        end = closing.end()
        unit = CURRENCIES[closing["currency"]] if closing["currency"] else unit
    if times != ONE:
        ends = tuple(value * times // ONE for value in ends)
    return _amount(context, match.start(), end, "MONEY", ends, unit)


_ROUGHLY = Before("[近超过逾约达破满值了]|超过|不足|不到")
_AS_A_UNIT = Before(r"单位.{0,5}|[每(/\d*×x某]")
_PRICED = Before(
    "[价费付花收罚卖值需赚欠借赔省捐售资薪租钱款涨降减充找退亏挣]|[只仅才就要给共计约]|人均|每.",
    gap=2,
)
_MODIFIED = Pattern(
    "账户|帐户|汇率|指数|存款|贷款|债|资产|基金|区|国际|兑|利率|走|升值|贬值|结算|理财|市场|计价"
)
_AFTER_A_PRICE = Pattern(
    rf"[^{HAN}\da-z]|\d\d?(?:{_CLASSIFIER})|\Z|[钱整的了就吧啊呢吗呀每都也还给买才能可是在和或到至起多不没对我你他她它能够算真太好而但即便来去找卖换]"
    rf"|一(?![次体])|左右|以[上下内]|[之以]间|零?{_DIGIT}[角毛分]|人民币|现金|红包|硬币|纸币|[车路学话运邮房]费|工资|押金|零钱"
)
_YUAN_WORD = Pattern(
    "元(?:旦|宵|素|对立|结构|一次|二次|宇宙|器件|老|首(?![付单])|音|年(?![费薪终卡]))"
)


def _is_year(figures: str) -> bool:
    return len(figures) == 4 and figures[:2] in ("19", "20") and not figures.endswith("00")


def _is_no_amount(match: Match, context: Context) -> bool:
    """Numerals are also parts of words and names: 三元材料, 王五美元账户, 单位：亿元."""
    first, text, start = match["first"], context.text, match.start()
    if first[0].isdigit():
        return _is_year(first) and bool(_MODIFIED.match(text, match.end()))
    if first[0] in "百千万亿":
        is_bare = first in ("万", "亿", "万亿")
        if is_bare:
            return not _ROUGHLY(text, start)
        return _AS_A_UNIT(text, start) or text.startswith("机", match.end())
    if len(first) > 1 or match["last"] or first in "十几":
        return False
    if first in "参陆" or _MODIFIED.match(text, match.end()):
        return True
    if text[start - 1 : start + 1] in ("统一", "唯一", "单一", "同一"):
        return True
    if match["unit"] != "元":
        return False
    return not (_AFTER_A_PRICE.match(text, match.end()) or _PRICED(text, start))


_VAGUE_STARTS = [*pairs("数上几", "十百千万亿"), "好几", "几块", "几元"]


@RULES.add(rf"{_RANGE} ?(?P<unit>元|(?<=[{CAPITALS}万])圆)", units="元圆", words=_VAGUE_STARTS)
def yuan(match: Match, context: Context) -> Entity | None:
    if _is_no_amount(match, context):
        return None
    if len(match["first"]) < 5 and _YUAN_WORD.match(context.text, match.end() - 1):
        return None
    return _money(match, context, "CNY")


@RULES.add(rf"(?P<first>{FIGURE}) ?\((?P<scale>[千万亿]?)元\)", units="(")
def unit_in_brackets(match: Match, context: Context) -> Entity | None:
    """As a form has it: 500（万元）."""
    if _is_year(match["first"]):
        return None
    return _amount(
        context, *match.span(), "MONEY", bounds(None, match["first"] + match["scale"]), "CNY"
    )


_POWERS = {"m": 6, "mn": 6, "million": 6, "b": 9, "bn": 9, "billion": 9, "t": 12, "trillion": 12}
_LATIN_SCALE = r"(?P<scale>t| ?(?:[mb]n?|[mb]illion|trillion))(?![a-z])"


def _times(match: Match) -> int:
    return ONE * int(10 ** _POWERS[match["scale"].strip()]) if match["scale"] else ONE


@RULES.add(
    rf"{_RANGE}(?:{_LATIN_SCALE})? ?(?P<unit>{_CURRENCY}|{either(HUNDREDTHS)}|[€$¥](?![ ]?\d))(?<![a-z](?=[a-z]))(?!(?<=马克)[思龙·])",
    units={name[0] for name in [*CURRENCIES, *HUNDREDTHS, *"€$¥mb"]},
    words=_VAGUE_STARTS,
)
def named_currency(match: Match, context: Context) -> Entity | None:
    if _is_no_amount(match, context):
        return None
    if (name := match["unit"]) in HUNDREDTHS:
        return _money(match, context, HUNDREDTHS[name], ONE // 100)
    return _money(match, context, SIGNS.get(name) or CURRENCIES[name], _times(match))


_PIECES = Before("[第成哪]|[切分砍撕掰碎划]为|[切掰吃砌铺]了?")
_THING = Pattern(
    "[石砖肉糖饼板表田地屏布玻木铁冰碑牌皮骨]|[金银铜奖]牌|蛋糕|电池|芯片|面包|豆腐|巧克力|腹肌|肌肉|显|硬盘|土地|场地|区域|广告|钢|大|小|光伏|儿"
)


@RULES.add(rf"{_RANGE} ?(?P<unit>块)", units="块", words=_VAGUE_STARTS)
def kuai(match: Match, context: Context) -> Entity | None:
    """块 also counts pieces, so it needs some sign of a price."""
    text, start, end = context.text, match.start(), match.end()
    found = _money(match, context, "CNY")
    if found is None or "钱" in text[end : found.end]:
        return found
    if _PIECES(text, start) or _THING.match(text, end):
        return None
    if found.end > end:
        return found
    first = match["first"]
    if first in ("一", "几", "陆") or (len(first) == 1 and text[start - 1 : start] in ("这", "那")):
        return None  # 一块 is "together" too
    is_large = len(first) > 2 or first[-1] in "百千万"
    return found if is_large or _AFTER_A_PRICE.match(text, end) or _PRICED(text, start) else None


_ALSO_WORDS = Pattern(rf"(?:一[分毛]钱|\D毛|[{DIGITS}]角[^钱]?)\Z")
"""一分钱一分货, 三毛, 长三角一体化"""


@RULES.add(
    rf"(?P<tenths>{_DIGIT})(?:[毛角](?:(?P<cents>{_DIGIT})(?:分钱?|钱|{_ENDS_A_PRICE})|钱)|(?P<fen>分钱)|[毛角](?![{HAN}])|毛(?={_PER_PIECE}))",
    units="毛角分",
)
def small_change(match: Match, context: Context) -> Entity | None:
    text, start = context.text, match.start()
    is_priced = _PRICED(text, start) or text.startswith("毛一", match.end() - 1)
    if _ALSO_WORDS.match(match[0]) and ("角" in match[0] or not is_priced):
        return None
    cents = integer(match["tenths"]) * (1 if match["fen"] else 10) + integer(match["cents"] or "0")
    return context.entity(start, match.end(), "MONEY", written(cents * ONE // 100), "CNY")


_LEADING = [name for name in CURRENCIES if name.isascii() or name[-1] in "币元金镑"]
_NO_PRICE = Pattern(rf" ?(?:[%年月日号天个种倍岁点期]|周年|[.,:/]\d|[a-wyz]|{TO}\d[\d.]{{0,9}}%)")
_UNGROUPED = Pattern(rf"\d{{1,18}}(?=[， ]\d{{3}}(?![.,，]\d| ?[元万亿])[{HAN}])")


@RULES.add(
    rf"(?:(?P<name>{either(_LEADING)})(?:[ :]|\(大写\):?)?(?:[¥$] ?)?|(?P<sign>{either(SIGNS)}) ?)(?P<minus>-)?"
    rf"{_RANGE}(?:{_LATIN_SCALE})?"
    rf"(?P<unit> ?(?:(?P<after>{_CURRENCY})(?![a-z])|元|圆|块))?",
    words=[*_LEADING, *SIGNS],
)
def currency_first(match: Match, context: Context) -> Entity | None:
    text, first, name = context.text, match["first"], match["name"]
    unit = CURRENCIES[name] if name else SIGNS[match["sign"]]
    if after := match["after"]:
        if name and CURRENCIES[after] != unit:  # 兑人民币7美元
            return None
        unit = CURRENCIES[after]
    if first[0] in "万亿" or (first[0] in "百千" and _AS_A_UNIT(text, match.start())):
        return None
    if not match["unit"]:
        if price := _UNGROUPED.match(text, match.start("first")):  # ￥35，200份
            ends = bounds(None, price[0])
            return _amount(context, match.start(), price.end(), "MONEY", ends, unit)
        if _NO_PRICE.match(text, match.end()) or not (first[0].isdigit() or first[-1] in "万亿"):
            return None
        if (name == "cad" and _is_year(first)) or match["sign"] == "nt":  # programs
            return None
    return _money(match, context, unit, -_times(match) if match["minus"] else _times(match))


_SHARE = rf"(?>{FIGURE}|[{NUMERALS}几]{{1,8}}(?:点[{DIGITS}几]{{1,6}})?)"
_PER = {"%": 1, "‰": 10, "‱": 100, "百": 1, "千": 10, "万": 100, "十万": 1000, "百万": 10_000}


def _percent(match: Match, context: Context) -> Entity | None:
    if (ends := _ends(match)) is None:
        return None
    sign = -1 if "负" in match[0] else 1
    ends = tuple(sign * value // _PER[match["per"]] for value in ends)
    return _amount(context, match.start(), match.end(), "PERCENT", ends, None)


@RULES.add(rf"(?P<first>{_SHARE})(?:{_ON_TO}(?P<last>{_SHARE}))? ?(?P<per>[%‰‱])", units="%‰‱")
def per_cent_sign(match: Match, context: Context) -> Entity | None:
    return None if "，" in match[0] or " " in match["first"] else _percent(match, context)


@RULES.add(
    rf"(?P<per>[十百]?万|[百千])分之 ?负?(?P<first>{_SHARE}(?:多(?![少]))?)(?:{_ON_TO}(?P<last>{_SHARE})(?!分之|[年月日元]))?",
    words=["百分", "千分", "万分", "十万", "百万"],
)
def parts_of_a_hundred(match: Match, context: Context) -> Entity | None:
    return _percent(match, context)


@RULES.add(
    rf"(?P<first>{_SHARE})(?:{_ON_TO}(?P<last>{_SHARE}))? ?个?(?P<per>(?<![百千])[百千])分点",
    units="个分",
)
def percentage_points(match: Match, context: Context) -> Entity | None:
    return _percent(match, context)


@RULES.add("百分百|半个百分点", words=["百分", "半个"])
def set_share(match: Match, context: Context) -> Entity | None:
    return context.entity(*match.span(), "PERCENT", "100" if match[0] == "百分百" else "0.5")
