"""Short forms that a text defines: 杭州某某有限公司（以下简称“某某”）."""

import re
from collections.abc import Iterable

from hanner.document import Entity

_CALLED = "(?:[简簡][称稱]|(?:下|下文|下[简簡]|[后後]文|以下均?)[称稱]|[缩縮][写寫])[为為作之]{0,2}"
_OPEN, _CLOSE, _PLAIN = r"[(（【\[〔]", r"[)）】\]〕]", r"[^()（）【】\[\]〔〕\n。]"
_TRANSLATION = r"[(（](?:[一-鿿]{2,4}[：:])?[ -'*-~]{0,80}[)）]"
_DEFINITION = re.compile(
    rf'[”」』"》]?\s?(?:{_TRANSLATION})??\s?(?:'
    rf"{_OPEN}{_PLAIN}{{0,80}}?{_CALLED}(?P<bracketed>{_PLAIN}{{1,60}}){_CLOSE}"
    rf"|[，,]\s?(?:(?P<below>以下?)|[中英]文|一般|通常)?{_CALLED}"
    r"(?P<running>[^，,。；;\n()（）]{1,24})(?:[，,。；;\n)）]|$)"
    rf'|[(（](?P<bare>[“「『"]{_PLAIN}{{1,40}}[”」』"]|\s?[A-Z][A-Z0-9&]{{1,9}}\s?)[)）])'
)
_OPENINGS = frozenset('(（【[〔，,”」』"》 ')
"""A definition starts with one of these."""
_SEVERAL = re.compile("分[别別]|合[并併称稱]|[统統][一称稱]|共同|[连連]同")
"""What follows these stands for more than one name."""
_QUOTED = re.compile("[“「『\"‘']([^“”「」『』\"‘’']+)[”」』\"’']")
_BODY = re.compile(
    "[本该該贵貴我]?(?:上市|目[标標]|[标標]的|[项項]目|合[资資]|[母子分总總])?"
    "(?:公司|集[团團]|[银銀]行|[医醫学學法]院|[学學]校|[协協]会|基金|企[业業]|[单單]位|平[台臺]|中心|委[员員][会會])"
)
_ROLE = re.compile(
    "[本该該贵貴我].|.{1,3}[方人]|[原被]告.?|.{0,3}股[东東]|.{0,2}(?:[机機][构構]|[应應销銷包]商)"
    "|[业業]主|[客用][户戶]"
)
"""These stand for a name, but are none, unless they are a part of it as 东方 may be."""


def defined_forms(text: str, end: int, name: str = "") -> list[str]:
    """The short forms that are defined for the `name` that ends at `end`."""
    if not (found := _DEFINITION.match(text, end)) or not found.lastgroup:
        return []
    start, stop = found.span(found.lastgroup)
    if several := _SEVERAL.search(text, max(start - 5, end), stop):
        stop = max(several.start(), start)
    forms = _QUOTED.findall(text, start, stop)
    if not forms:
        listed = re.split("[，,；;]", text[start:stop].lstrip("：:，, "))[0]
        forms = [form.strip() for form in re.split("或者?|[、/]", listed)]
    if name and found["running"] and not found["below"]:
        # In 隶属教育部，简称北大, the short form is that of the sentence's subject.
        forms = [form for form in forms if form.isascii() or form[0] in name]
    return [
        form
        for form in forms
        if 1 < len(form) <= 20
        and not _BODY.fullmatch(form)
        and (form in name[:-1] or not _ROLE.fullmatch(form))
    ]


def definitions(text: str, names: Iterable[Entity]) -> list[tuple[str, str]]:
    """Each defined short form, and its name."""
    return [
        (form, name.text)
        for name in names
        if text[name.end : name.end + 1] in _OPENINGS
        for form in defined_forms(text, name.end, name.text)
    ]
