"""Identifiers with letters: Taiwan's and Hong Kong's IDs, passports, credit codes and plates."""

from hanner.document import Entity
from hanner.rules import checksums
from hanner.rules.cues import SERIAL, Cue, cue_of
from hanner.rules.rule import CODE, Before, Context, Match, Pattern, RuleList, pairs

RULES = RuleList()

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
    r"(?:[a-z]{1,2}[ -]?\d{3,4} ?\d{3,7}|(?:[a-z\d]{4} ){4}[a-z\d]{2}|[a-z\d]{2,4}-[a-z\d]{2,4}|[a-z\d]{6,20}(?:-[\dx])?)"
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
