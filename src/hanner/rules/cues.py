"""The words around a number that say what it is."""

from typing import NamedTuple

from hanner.rules.rule import Context, Pattern

SERIAL = "SERIAL"
"""The number of an order, a parcel or the like, which is nobody's identifier."""

_WORDS = {
    "ID_NUMBER": "身[份分]证(?:统一编号)?|sfz|身份号|证件号|居民证|居留证|社会?保障?号|驾驶?[证照]|(?<![a-z])(?:hk)?id(?: card)?(?![a-z])",
    "PASSPORT": "护照|通行证|台胞证|回乡证|passport",
    "CREDIT_CODE": "信用代码|信用码|税号|纳税人识别[号码]|税务登记|营业执照|机构代码|注册号|统一编号|统编",
    "BANK_CARD": "(?:银行|信用|借记|储蓄|工资|[工农建中交招]行)卡|(?<![员物值交机话])卡号|[账帐][号户]|户名|[汇转]入|[汇转]至|[汇转]到|开户",
    "PHONE": "电话|手机|座机|固话|热线|致电|来电|传真|专线|总机|客服|拨打?|联系|联络|[回请]电|(?<![动飞相主])机号|号码|手提|☎|(?<![a-z])(?:tel|phone|mobile|mob|fax|call|whatsapp)(?![a-z])",
    "PLATE": "车牌|牌照|车号|号牌",
    SERIAL: "订单|[运快递工保]单|单号|流水|编[号码]|发票|序列号|批号|条形?码|[货型学工案票]号|快递号|交易号|合同号|验证码|imei|isbn|order",
}
_ANY = "|".join(f"(?P<{label}>{words})" for label, words in _WORDS.items())
_FILLER = r"(?:[编字]?号|代?码|方式|[件人]|no\.?|number|[改换变][为成]了?|分别|就?是|为|[\s:：=,，.#()\[\]【】\"“「*-])"
_CUE = Pattern(rf"(?:{_ANY})(?P<filler>{_FILLER}{{0,8}}+)")
_CUE_AFTER = Pattern(
    rf"[)”]?号?(?:的|这个|这张|是.{{1,2}}的|\()?(?:{_ANY})(?![:为是\d]|号码?[:为是\d]| ?[a-z]?\d)"
)
_BREAK = Pattern(r"[。;!?\n]|\d{5}")
_LISTED = Pattern(r"(?P<plainly>[ ,，]?(?:[、/和或及与]|或[者是]) ?)\Z|[ ,，;]{1,3}\Z")
_REACH = 32
_LOOSE_GAP = 12


class Cue(NamedTuple):
    label: str | None = None
    is_direct: bool = False
    """Nothing but 号码是 or the like stands between the word and the number."""


def _label(match_groups: dict[str, str | None]) -> str:
    return next(label for label in _WORDS if match_groups[label])


def cue_of(context: Context, start: int, end: int) -> Cue:
    """The nearest word before the number, or else one that follows it at once."""
    text, last = context.text, context.last
    listed = last and last.label in _WORDS and _LISTED.match(text, last.end, start)
    if last and listed and listed["plainly"]:
        return Cue(last.label, is_direct=True)
    label, position = None, max(start - _REACH, 0)
    while match := _CUE.search(text, position, start):
        # In 护照丢了，号码是 the number is still the passport's.
        is_same = match[0].startswith("号码") and not _BREAK.search(text, position, match.start())
        if not is_same or label in (None, SERIAL):
            label = _label(match.groupdict())
        position = match.end()
    if label and position == start:
        return Cue(label, is_direct=True)
    if after := _CUE_AFTER.match(text, end):
        following = _label(after.groupdict())
        if following != SERIAL or after[0][0] == "号":  # a phone has 的订单 too
            return Cue(following, is_direct=after[0][0] in "的号这是" or after[0].endswith("热线"))
    if last and listed:
        return Cue(last.label)
    if (
        label != SERIAL
        and start - position <= _LOOSE_GAP
        and not _BREAK.search(text, position, start)
    ):
        return Cue(label)
    return Cue()
