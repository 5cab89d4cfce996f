"""Which strings of digits are telephone numbers, and their E.164 form."""

from hanner.rules.cues import Cue
from hanner.rules.rule import Pattern

_MOBILE = r"1(?:[35-9]\d|4[5-9])\d{8}"
_LOCAL_MOBILE = Pattern(rf"{_MOBILE}\Z")
_AREA = r"(?:10|2\d|[3-9]\d\d)"
_MAINLAND = Pattern(
    rf"(?:(?:00)?86|0)?(?P<mobile>{_MOBILE})\Z|(?:(?:00)?860?|0)(?P<fixed>(?:10|2\d)[1-9]\d{{7}}|[3-9]\d\d[1-9]\d{{6,7}})\Z|(?P<free>[48]00\d{{7}})\Z"
)
_TAIWAN = Pattern(r"(?:(?:00)?8860?|0)(?P<number>9\d{8}|[2-8]\d{7,8})\Z")
_HONG_KONG_OR_MACAU = Pattern(r"(?:00)?(85[23][2-9]\d{7})\Z")
_AREA_CODE = Pattern(rf"0{_AREA}\Z|(?:00)?8(?:6|5[23])\Z")
_TAIWAN_AREA = Pattern(r"(?:0[2-8]|09\d\d|09|0(?:37|49|82|89)|(?:00)?886)\Z")
_SERVICE = Pattern(r"(?:1[02]\d{3}|9[56]\d{3,4})\Z")
_MOBILE_GROUPS = {
    (11,),
    (3, 4, 4),
    (3, 8),
    (7, 4),
    (4, 3, 4),
    (4, 4, 3),
    (3, 3, 5),
    (3, 5, 3),
    (1,) * 11,
}
_NO_COUNTRY = ""


def international(groups: list[str]) -> str | None:
    """The value of a number that was written with a plus."""
    if groups[1:2] == ["0"] and len(groups[-1]) > 1:  # +44 (0)20
        groups = [groups[0], *groups[2:]]
    digits = "".join(groups)
    if not digits.isdigit() or (len(groups[0]) > 2 and _LOCAL_MOBILE.match(digits)):  # 微信+138…
        return None
    if digits.startswith("86"):
        match = _MAINLAND.match(digits) or _MAINLAND.match(digits, 2)
        return f"+86{match[match.lastindex or 0]}" if match else None
    if digits.startswith("886") and (match := _TAIWAN.match(digits)):
        return f"+886{match['number']}"
    return f"+{digits}" if 8 <= len(digits) <= 15 and digits[0] != "0" else None


def phone(groups: list[str], cue: Cue) -> str | None:
    """The number's value, "" if it does not say where it is, or None if it is no telephone's."""
    digits, is_cued = "".join(groups), cue.label == "PHONE"
    if len(groups) > 3 and {*map(len, groups)} in ({2}, {3}):  # a lottery's numbers
        return None
    has_area = len(groups) > 1 and _AREA_CODE.match(groups[0])
    if match := _MAINLAND.match(digits):
        if match["mobile"]:
            sizes = tuple(map(len, groups[1:] if has_area else groups))
            is_usual = sizes in _MOBILE_GROUPS or sizes == (13,)
        elif match["fixed"]:
            is_usual = bool(has_area) or (len(groups) == 1 and digits[0] == "0")
        else:
            is_usual = len(groups[0]) in (3, 4) or (
                digits[0] == "4" and not digits.endswith("0000")
            )
            is_usual = is_usual and len(groups) < 4 and len(groups[-1]) > 2
        if is_usual or is_cued:
            return f"+86{match[match.lastindex or 0]}"
    elif (
        has_area
        and groups[0][0] == "0"
        and len(groups[0]) > 2
        and _SERVICE.match(digits, len(groups[0]))
    ):
        return _NO_COUNTRY
    elif match := _TAIWAN.match(digits):
        if _TAIWAN_AREA.match(groups[0]) or (len(groups) == 1 and (is_cued or digits[:2] == "09")):
            return f"+886{match['number']}"
    elif (match := _HONG_KONG_OR_MACAU.match(digits)) and (has_area or is_cued):
        return f"+{match[1]}"
    if not (is_cued and cue.is_direct):
        return None
    if digits.startswith("00") and (value := international([digits[2:]])):
        return value
    return _NO_COUNTRY if 7 <= len(digits) <= 12 or _SERVICE.match(digits) else None
