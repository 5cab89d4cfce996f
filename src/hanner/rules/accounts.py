"""Account names, which only the service's name before them gives away."""

import unicodedata

from hanner.document import Entity
from hanner.rules.cues import Cue
from hanner.rules.phones import phone
from hanner.rules.rule import CODE, LONG, Before, Context, Match, Pattern, RuleList, either

RULES = RuleList()

_WECHAT = ["微信", "威信", "薇信", "v信", "vx", "wx", "wechat", "weixin", "加v", "加微", "+v", "v:"]
_SERVICES = [
    *_WECHAT,
    *("加q", "qq", "扣扣", "q号", "q群", "企鹅号"),
    *("抖音", "快手", "小红书", "微博", "支付宝", "钉钉", "旺旺", "陌陌", "公众号", "视频号"),
    *("line", "telegram", "tg", "skype", "instagram", "ig", "ins", "facebook", "twitter", "推特"),
    *("账号", "帐号", "账户名", "用户名", "登录名", "用户id", "uid"),
]
_MARKER = r"[账帐]?号码?|群号?|账户|昵称|id|[:=]|[就呢]?是|[改换][成为]了?|为|叫|搜索?"
_NAME = r"(?P<account>@?[a-z\d_](?:[a-z\d_]|[-.](?=[a-z\d_])){3,31}+)(?![a-z\d_])"
_NO_ACCOUNT = Pattern(r"@|://|\.\d| ?(?:[多余]?[万亿元块%人次个条年月日版]|粉丝|系统|平台|客户端)")
_ADDED = Before("[加我]我?的?|联系|私")
_IS_OTHER = Pattern(
    r"x+\Z|(?:\d{1,4}[-.]){1,3}\d{1,2}\Z|www\.|.*\.(?:com|cn|net|org)\Z|(?:ios|android|windows|iphone|ipad|mac)[\d.]*\Z"
)
_GOES_ON = Pattern(r" \d{3}")


def _account(match: Match, context: Context, *, is_marked: bool) -> Entity | None:
    text, (start, end), name = context.text, match.span("account"), match["account"]
    if _NO_ACCOUNT.match(text, end) or _IS_OTHER.match(name):
        return None
    if name.replace("-", "").isdigit():
        if len(name) < 5 or phone(name.split("-"), Cue()) or _GOES_ON.match(text, end):
            return None
    elif not is_marked and (len(name) < 6 or name.isalpha() or not name[0].isalpha()):
        return None
    value = unicodedata.normalize("NFKC", context.given[start:end]).removeprefix("@")
    return context.entity(start, end, "ACCOUNT", value)


@RULES.add(f"(?=wxid_){_NAME}", words=["wx"])
def given_by_wechat(match: Match, context: Context) -> Entity | None:
    return _account(match, context, is_marked=True)


@RULES.add(
    rf"(?P<service>{either(_SERVICES)})(?!(?<=[a-z])(?<!vx|wx|加v|加q)[a-z](?!d\b))"
    rf"(?P<gap>(?:{_MARKER}|[ (\[【“\"「)\-]){{0,6}}+){_NAME}",
    words=_SERVICES,
)
def after_its_service(match: Match, context: Context) -> Entity | None:
    service, name = match["service"], context.given[slice(*match.span("account"))]
    if (
        service in ("账号", "帐号")
        and len(name) >= 12
        and match["account"].replace("-", "").isdigit()
    ):
        return None  # a bank's
    is_marked = (
        match["gap"].strip(' (["“「【-')
        or service[-1] in "号名"
        or name[0] == "@"
        or (service in _WECHAT and len(name) > 5 and name.islower())
        or _ADDED(context.text, match.start())
    )
    return _account(match, context, is_marked=bool(is_marked))


@RULES.add(rf"(?<=[、和或/]){_NAME}", units=[CODE, LONG])
def next_in_a_list(match: Match, context: Context) -> Entity | None:
    is_listed = context.continues(match.start(), "ACCOUNT") and match["account"] not in _SERVICES
    return _account(match, context, is_marked=False) if is_listed else None
