"""Short forms that a text defines: 杭州某某有限公司（以下简称“某某”）."""

import re

_CALLED = "(?:[简簡][称稱]|(?:下|下文|[后後]文)[称稱]|[缩縮][写寫])[为為作之]{0,2}"
_PLAIN = r"[^()（）\n。]"
_DEFINITION = re.compile(
    r'[”」』"]?\s?(?:'
    rf"[(（]{_PLAIN}{{0,60}}?{_CALLED}(?P<bracketed>{_PLAIN}{{1,60}})[)）]"
    rf"|[，,]\s?(?:以下?)?{_CALLED}(?P<running>[^，,。；;\n()（）]{{1,24}})(?:[，,。；;\n)）]|$)"
    rf'|[(（](?P<bare>[“「『"]{_PLAIN}{{1,40}}[”」』"]|\s?[A-Z][A-Z0-9&]{{1,9}}\s?)[)）])'
)
OPENINGS = frozenset('(（，,”」』" ')
"""A definition starts with one of these."""
_QUOTED = re.compile('[“「『"‘]([^“”「」『』"‘’]+)[”」』"’]')
_ROLE = re.compile(
    "[本该該贵貴我]?(?:上市|目[标標]|[标標]的|[母子分总總])?"
    "(?:公司|集[团團]|[银銀]行|[医醫学學法]院|[学學]校|[协協]会|基金|企[业業]|[单單]位|平[台臺]|中心)"
    "|[本该該贵貴我].|.{1,3}[方人]|[原被]告|.{0,3}股[东東]|.{0,2}(?:[机機][构構]|[应應销銷]商)"
)
"""These stand for a name, but are none."""


def defined_forms(text: str, end: int) -> list[str]:
    """The short forms that are defined for the name that ends at `end`."""
    if not (found := _DEFINITION.match(text, end)) or not found.lastgroup:
        return []
    start, stop = found.span(found.lastgroup)
    forms = _QUOTED.findall(text, start, stop)
    if not forms:
        listed = re.split("[，,；;]", text[start:stop].lstrip("：:，, "))[0]
        forms = [form.strip() for form in re.split("或者?|[、/]", listed)]
    return [form for form in forms if 1 < len(form) <= 20 and not _ROLE.fullmatch(form)]
