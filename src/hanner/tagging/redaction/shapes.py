"""What is likely personal by its shape, though not surely enough for tagging to say so."""

from collections.abc import Iterator, Sequence

from hanner.rules.cues import SERIAL, cue_of
from hanner.rules.rule import HAN, Context
from hanner.tagging.redaction.findings import BODY, Finding, Pattern, touching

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


def spelled_mail(folded: str) -> Iterator[Finding]:
    """As people write an address to get it past a filter."""
    return (Finding(*match.span(), "EMAIL", 0.5) for match in _SPELLED_MAIL.finditer(folded))


def companies(folded: str, hidden: Sequence[Finding]) -> Iterator[Finding]:
    """Those whose legal form is not in `hidden`, which is in order and apart."""
    for form in _LEGAL_FORM.finditer(folded):
        name = _TRADE_NAME.search(folded, max(form.start() - 20, 0), form.start())
        if name and not touching(hidden, *form.span()):
            yield Finding(name.start(), form.end(), BODY, 0.5)
