"""Addresses on the internet: URLs, e-mail addresses and IP addresses."""

import ipaddress
import unicodedata

from hanner.document import Entity
from hanner.rules.rule import CODE, HAN, PUNCTUATED, Before, Context, Match, Pattern, RuleList

RULES = RuleList()

_LABEL = r"[a-z\d][a-z\d-]{0,62}+"
_DOMAINS = "com|cn|net|org|gov|edu|io|info|biz|top|xyz|vip|cc|tv|me|co|hk|tw|mo|jp|uk|sg|ly"
_IN_URL = r"[a-z\d\-._~:/?#\[\]@!$&'()*+,;=%|]"
# Chinese belongs to a URL only where more of the URL follows, or where a name is looked up.
_CHINESE = rf"(?<=[/=_\-+(#])[{HAN}]{{1,40}}+(?=[/&?#=_)+]|[-.][a-z\d]|\d{{1,8}}[/&.])|(?:(?<==)|(?<=/wiki/|/item/))[{HAN}]{{1,40}}+"
_REST = rf"(?:{_IN_URL}{{1,4096}}+|{_CHINESE}){{0,16}}+"
_FULL_WIDTH_MARK = Pattern("[（）；！？：．＊［］]")
_TICKER = Pattern(r"\d+\.[a-z]{2}(?<!cn)\Z")
_NEXT_URL = Pattern(r"[,;|(]https?://")


@RULES.add(
    rf"[a-z\d](?:[a-z\d._%+\-]|'(?=[a-z])){{0,63}}+(?: ?@ ?|\[at\]|\(at\)|#(?={_LABEL}\.(?:com|cn)))"
    rf"(?:{_LABEL}(?:\.|。(?=com|cn))){{1,6}}[a-z]{{2,24}}(?![a-z])",
    units=[CODE],
)
def email(match: Match, context: Context) -> Entity | None:
    start, end = match.span()
    start -= (
        context.text.endswith("_", 0, start)
        and not context.text.endswith("__", 0, start)
        and not context.adjoins(start)
    )
    value = unicodedata.normalize("NFKC", context.given[start:end])
    for mark, plain in {" ": "", "[at]": "@", "(at)": "@", "#": "@", "。": "."}.items():
        value = value.replace(mark, plain)
    return context.entity(start, end, "EMAIL", value)


@RULES.add(
    rf"(?:https?|s?ftp|wss?)://(?=[a-z\d\[]){_REST}"
    rf"|(?:www\.(?:{_LABEL}\.){{1,6}}[a-z]{{2,24}}|(?:{_LABEL}\.){{1,6}}(?:{_DOMAINS}))(?![a-z\d@_]|[.-][a-z\d])(?::\d{{2,5}})?(?:(?=/|\?[a-z]){_REST})?",
    units=[CODE],
)
def url(match: Match, context: Context) -> Entity | None:
    text, given, (start, end) = context.text, context.given, match.span()
    if given.endswith((".NET", ".Net"), start, end) or _TICKER.match(match[0]):  # ASP.NET, 00123.HK
        return None
    if given[start].isascii() and (mark := _FULL_WIDTH_MARK.search(given, start + 7, end)):
        end = mark.start()
    if following := _NEXT_URL.search(text, start, end):
        end = following.start()
    # The sentence's own marks, and the brackets around the URL, are no part of it.
    depth = 0
    for place in range(start, end) if ")" in match[0] or "]" in match[0] else ():
        depth += (text[place] in "([") - (text[place] in ")]")
        if depth < 0:
            end = place
            break
    return context.entity(start, start + len(text[start:end].rstrip(".,;:!?'([*|")), "URL")


_OCTET = r"(?:25[0-5]|2[0-4]\d|[01]?\d?\d)"
_VERSION = Before(r"(?:版本|version|固件|[升更][级新]|[第图表]|章节|条款)[号为是:至到 ]{0,3}")
_NUMBERED = Pattern(" ?[版条节款]")
_NETWORK = Before("ip|dns|ping|地址|服务器|网关|主机|访问|连接|掩码", gap=8)


@RULES.add(rf"{_OCTET}(?:\.{_OCTET}){{3}}(?![\da-z]|\.\d)", units=[PUNCTUATED])
def ipv4(match: Match, context: Context) -> Entity | None:
    """1.2.3.4 may also number a section or a version."""
    text, (start, end) = context.text, match.span()
    if _VERSION(text, start) or _NUMBERED.match(text, end):
        return None
    is_small = max(map(int, match[0].split("."))) < 20 and not match[0].startswith("10.0")
    if is_small and not (_NETWORK(text, start) or context.continues(start, "IP")):
        return None
    return context.entity(start, end, "IP", match[0])


@RULES.add(r"[a-f\d]{3,4}(?::[a-f\d]{0,4}){2,7}(?<!:)(?![\da-z:])", units=[CODE, ":"])
def ipv6(match: Match, context: Context) -> Entity | None:
    try:
        ipaddress.IPv6Address(match[0])
    except ValueError:
        return None
    return context.entity(*match.span(), "IP", match[0])
