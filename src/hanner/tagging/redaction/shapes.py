"""What is likely personal by its shape, though not surely enough for tagging to say so."""

from collections.abc import Iterator, Sequence

from hanner.rules.cues import SERIAL, cue_of
from hanner.rules.rule import HAN, Context
from hanner.tagging.redaction.findings import BODY, PLACE, Finding, Pattern, touching

_RUN = Pattern(r"(?<![\d.])\d(?:[ \-.·_/]{0,3}\d){10,40}+(?:x(?![a-z]))?|(?<=\D\.)\d{11,19}")
_BIRTH = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_SHAPES = {
    "ID_NUMBER": Pattern(rf"[1-8]\d{{5}}{_BIRTH}\d{{2,4}}[\dx]\Z"),
    "PHONE": Pattern(r"(?:86|0)?1[3-9]\d{9}\Z"),
    "BANK_CARD": Pattern(r"62\d{14,17}\Z"),
}
_ROUNDED = Pattern(r"(?<![\d.])[1-8]\.\d{9,17}e\+1[578]")
"""What a spreadsheet makes of an identity or card number."""
_DECIMAL = Pattern(r"\d+\.\d+\Z(?<!\d{11}\.0)")
_SPELLED_MAIL = Pattern(
    r"(?<![a-z\d._\-])[a-z\d][a-z\d._\-]{2,40}+(?: at | ?(?:[@#]|艾特) ?)"
    r"[a-z\d\-]{2,30}+ ?(?:[.点。]|dot) ?(?:com|cn|net|org|edu)(?:\.[a-z]{2})?"
)
_SAID = "[零〇幺一二两三四五六七八九\\da-z]"
# In each, the group is what is hidden.
_CODES = {
    "ACCOUNT": r"(?<![a-z\d])((?:sk|ghp|gho|xox[bp])[\-_][a-z\d_\-]{16,200}+|(?:[\da-f]{2}:){5}[\da-f]{2})",
    "BANK_CARD": r"(?:尾号|[后末][四六46]位)[是为:]? ?(\d{4,6}+)(?![\d.])",
    "ID_NUMBER": rf"(?:证号?码?[是为:]? ?)((?:[{HAN}]|\(\d{{4}}\)){{1,16}}?第[a-z\d\-]{{5,20}}号)",
    "PHONE": r"(?:(?<=\d{4})[ ，(]?(?:转|分机号?:?|ext\.?) ?(\d{3,5}+)(?![\d.元块万]))|(?<!\d)(\d{7,8})\((?:座机|固话|电话)",
    "PLATE": rf"车牌号?码?[是为:]? ?([{HAN}][a-z] ?{_SAID}{{5,6}}+)",
    PLACE: r"(?<![\d.])(\d{2,3}\.\d{4,16}+ ?[，,] ?\d{2,3}\.\d{4,16}+)",
}
_CODE_PATTERNS = {label: Pattern(source) for label, source in _CODES.items()}
_MAY_HOLD_A_CODE = Pattern(r"\d{4}|车牌|[\-_:][a-z\d]")
_DEPARTMENT = Pattern(
    r"(?:市场|销售|财务|人事|人力资源|行政|技术|研发|产品|运营|采购|法务|客服|生产|质量|品质|工程|设计|物流|后勤|综合|业务)部门?\Z"
)
_LEGAL_FORM = Pattern("(?:股份)?有限(?:责任)?公司")
_TRADE_NAME = Pattern(
    rf"(?:(?![在是的与和向由被对为系给从了任于告人方称该])[{HAN}a-z()]){{2,20}}\Z"
)


def likely_numbers(folded: str, text: str) -> Iterator[Finding]:
    """With a digit wrong, in odd groups, or glued to a code. An order's number stays."""
    for match in _ROUNDED.finditer(folded) if "e+1" in folded else ():
        yield Finding(*match.span(), "ID_NUMBER" if match[0][-1] == "7" else "BANK_CARD", 0.5)
    for run in _RUN.finditer(folded):
        digits = "".join(filter(str.isalnum, run[0].removesuffix(".0")))
        label = next((label for label, shape in _SHAPES.items() if shape.match(digits)), None)
        if label and not _DECIMAL.match(run[0]):
            is_serial = cue_of(Context(folded, text, None), *run.span()).label == SERIAL
            if not is_serial or (label == "ID_NUMBER" and len(digits) == 18):
                yield Finding(*run.span(), label, 0.5)


def codes(folded: str) -> Iterator[Finding]:
    """Access keys, last digits, certificates, extensions, spoken plates and coordinates."""
    for label, pattern in _CODE_PATTERNS.items() if _MAY_HOLD_A_CODE.search(folded) else ():
        yield from (Finding(*m.span(m.lastindex or 0), label) for m in pattern.finditer(folded))


def is_department(folded: str) -> bool:
    """Of the kind that every company has."""
    return _DEPARTMENT.match(folded) is not None


def spelled_mail(folded: str) -> Iterator[Finding]:
    """As people write an address to get it past a filter."""
    return (Finding(*match.span(), "EMAIL", 0.5) for match in _SPELLED_MAIL.finditer(folded))


def companies(folded: str, hidden: Sequence[Finding]) -> Iterator[Finding]:
    """Those whose legal form is not in `hidden`, which is in order and apart."""
    for form in _LEGAL_FORM.finditer(folded):
        name = _TRADE_NAME.search(folded, max(form.start() - 20, 0), form.start())
        if name and not touching(hidden, *form.span()):
            yield Finding(name.start(), form.end(), BODY, 0.5)
