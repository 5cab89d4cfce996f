"""Account names, which only the service's name before them gives away."""

import unicodedata

from hanner.document import Entity
from hanner.rules.cues import Cue
from hanner.rules.phones import phone
from hanner.rules.rule import Before, Context, Match, Pattern, RuleList

RULES = RuleList()

_SERVICES = [
    *(
        "微信",
        "威信",
        "薇信",
        "v信",
        "vx",
        "wx",
        "wechat",
        "weixin",
        "加v",
        "加q",
        "加微",
        "qq",
        "扣扣",
        "q号",
        "q群",
        "企鹅号",
    ),
    *("抖音", "快手", "小红书", "微博", "支付宝", "钉钉", "旺旺", "陌陌", "公众号", "视频号"),
    *("line", "telegram", "tg", "skype", "instagram", "ig", "ins", "facebook", "twitter", "推特"),
    *("账号", "帐号", "账户名", "用户名", "登录名", "用户id", "uid"),
]
_MARKER = r"[账帐]?号码?|群号?|账户|id|[:=]|就?是|为|叫|搜索?"
_NO_ACCOUNT = Pattern(r"@|://|\.\d| ?(?:[多余]?[万亿元块%人次个条年月日版]|粉丝|系统|平台|客户端)")
_ADDED = Before("[加我]我?的?|联系|私")
_IS_OTHER = Pattern(
    r"x+\Z|(?:\d{1,4}[-.]){1,3}\d{1,2}\Z|www\.|.*\.(?:com|cn|net|org)\Z|(?:ios|android|windows|iphone|ipad|mac)[\d.]*\Z"
)
_GOES_ON = Pattern(r" \d{3}")


@RULES.add(
    rf"(?P<service>{'|'.join(_SERVICES)})(?!(?<=[a-z])(?<!vx|wx|加v|加q)[a-z](?!d\b))(?P<gap>(?:{_MARKER}|[ (\[【“\"「)]){{0,6}}+)"
    r"(?P<account>@?[a-z\d_](?:[a-z\d_]|[-.](?=[a-z\d_])){3,31}+)(?![a-z\d_])",
    words=_SERVICES,
)
def account(match: Match, context: Context) -> Entity | None:
    text, (start, end), name = context.text, match.span("account"), match["account"]
    is_marked = (
        match["gap"].strip(' (["“「【')
        or match["service"][-1] in "号名"
        or _ADDED(text, match.start())
    )
    if _NO_ACCOUNT.match(text, end) or _IS_OTHER.match(name):
        return None
    if name.replace("-", "").isdigit():
        is_bank = len(name) >= 12 and match["service"] in ("账号", "帐号")
        if len(name) < 5 or is_bank or phone(name.split("-"), Cue()) or _GOES_ON.match(text, end):
            return None
    elif not is_marked and (len(name) < 6 or name.isalpha() or not name[0].isalpha()):
        return None
    value = unicodedata.normalize("NFKC", context.given[start:end]).removeprefix("@")
    return context.entity(start, end, "ACCOUNT", value)
