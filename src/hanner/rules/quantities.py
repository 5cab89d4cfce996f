"""Dates, times, sums of money and percentages, by rule. docs/general.md has the convention.

The rules read folded text: simplified, half-width and in lower case. Every repeat is bounded, so
the time is linear.
"""

import re
from collections.abc import Iterator
from functools import cache

from hanner.document import Span

LABELS = ["DATE", "MONEY", "PERCENT", "TIME"]

_DIGIT = "〇○零一二三四五六七八九"
_CAPITAL = "壹贰叁参肆伍陆柒捌玖拾佰仟"
_NUMERAL = f"{_DIGIT}两十百千万亿{_CAPITAL}"
_FIGURE = r"(?:\d{1,3}(?:,\d{3}(?!\d)){1,6}|\d{1,3}(?: \d{3}(?!\d)){1,6}|\d{1,18})(?:\.\d{1,8})?"
# 参 and 陆 are also everyday characters, and a lone 一 ends many words.
_SPELLED = rf"(?![参陆](?![{_NUMERAL}元圆角]))(?!(?<=[统唯单])一)(?:[数几]|上(?=[百千万亿]))?[{_NUMERAL}][{_NUMERAL}几多余]{{0,24}}(?:点[{_DIGIT}]{{1,6}}[万亿]{{0,2}})?"
_SCALED = (
    rf"{_FIGURE} ?(?:[多余]?[百千万亿]{{1,3}}(?:{_FIGURE}[百千万]{{0,2}})?|[kw](?![a-z]))?[多余]?"
)
_TO = " ?[-~—–至到] ?"

_CURRENCY = (
    "人民币|美元|美金|欧元|日元|日圆|英镑|港元|港币|新台币|台币|韩元|澳元|澳币|加元|加币|新加坡元|新元"
    "|新西兰元|纽币|澳门元|澳门币|瑞士法郎|法郎|瑞郎|卢布|卢比|泰铢|比索|里拉|克朗|马克(?![思龙·])|越南盾|印尼盾"
    "|林吉特|令吉|雷亚尔|兰特|第纳尔|里亚尔|迪拉姆|美分|便士|rmb|cny|usd|eur|jpy|hkd|gbp|twd"
)
_SIGN = r"(?:(?:us|hk|nt|rmb|jp|[acs])?[¥$€£₩])"
_AMOUNT = rf"(?:(?:(?:{_FIGURE}{_TO})?{_SCALED})|{_SPELLED}|几)"
_SMALL = rf"[\d{_DIGIT}两{_CAPITAL}]"
_CHANGE = rf"(?:零?{_SMALL}[角毛](?:{_SMALL}分?)?|零?{_SMALL}分(?!钟))?"
_YUAN = (
    rf"(?:元|(?<=[{_CAPITAL}万])圆)(?![素旦宵首老月年件化论气音桌形满]|[一二][次体]|[对结][立构])"
)
# 块 also counts things, so it is money only before 钱, another figure or the end of a phrase.
_KUAI = rf"块(?:多?钱|{_SMALL}(?:毛{_SMALL}?钱?)?(?![个斤份张件次瓶杯碗年天位人本])|多|(?=[^\u4e00-\u9fff]|$|[了的就吧啊呢吗呀一每左都也还给买才能]))"
_EXACTLY = r"(?:整(?![体个合改治理])|正(?![\u4e00-\u9fff]))?"
_MONEY = (
    rf"(?:(?:{_CURRENCY}) ?{_SIGN}?|{_SIGN}) ?(?:{_SCALED}|{_SPELLED}(?={_YUAN}|(?<=[万亿])))(?![\d%年月日]|周年|[.,]\d)"
    rf"(?: ?(?:{_CURRENCY}|{_YUAN}{_CHANGE}))?{_EXACTLY}"
    rf"|{_AMOUNT} ?(?:{_CURRENCY}|{_YUAN}{_CHANGE}(?:钱|{_CURRENCY})?){_EXACTLY}"
    rf"|(?![一陆]块(?![钱\d{_DIGIT}]))(?:{_AMOUNT}) ?{_KUAI}"
    rf"|{_SMALL}(?:[毛角](?:{_SMALL}分?钱?|钱)|分钱)"
)

_SHARE = rf"(?:{_FIGURE}|[{_NUMERAL}几]{{1,8}}(?:点[{_DIGIT}]{{1,6}})?)"
_PERCENT = (
    rf"(?:(?<![\d%a-z])[-+])?(?:{_FIGURE}{_TO})?{_FIGURE} ?[%‰‱]"
    rf"|[百千万]分之{_SHARE}|百分百|(?:{_FIGURE}{_TO})?(?:{_SHARE}|半) ?个?多?[百千]分点"
)

_MONTH = r"(?:1[0-2]|0?[1-9]|十[一二]?|[一二三四五六七八九]) ?月份?(?![亮饼光球薪])"
_DAY_NUMBER = r"(?:3[01]|[12]\d|0?[1-9]|三十一?|二?十[一二三四五六七八九]?|廿[一二三四五六七八九]?|[一二三四五六七八九])"
_DAY = rf"(?:{_DAY_NUMBER}{_TO})?{_DAY_NUMBER} ?[日号]"
_LUNAR = (
    rf"(?:(?:[农阴旧]历)闰?(?:[正腊冬]月|{_MONTH})|[正腊]月|大年(?=[初三]))"
    rf"(?:初[一二三四五六七八九十]|{_DAY_NUMBER}日?)?"
)
_PART = "(?:[上中下]旬|初(?![步级中次期审])|底(?![部层下线])|末(?![端尾期]))"
_OF_MONTH = rf"(?: ?{_DAY}|初[一二三四五六七八九十]|{_PART}|中(?![\u4e00-\u9fff]))?"
_QUARTER = "(?:[第前]?[一二三四1-4]季度|[上下]半年)"
_MONTHS = rf"(?:(?:1[0-2]|[1-9]){_TO})?(?:{_MONTH}|元月份?){_OF_MONTH}"
_OF_YEAR = rf"(?:度(?![过假]))?(?: ?(?:{_LUNAR}|{_MONTHS}|{_QUARTER}|q[1-4]|年?{_PART}|年中))?"
_YEAR_NUMBER = rf"(?:(?:1\d|2[01])\d\d|[一二贰][{_DIGIT}o0{_CAPITAL}]{{3}})"
_DECADE = "(?:(?:(?:1[89]|20)?[0-9]0|[二三四五六七八九]{1,2}十)年代(?:[初中末后早晚前]期|[初末])?)"
_YEAR = (
    rf"(?:公元前?|西元前?|民国) ?(?:\d{{1,4}}|[{_DIGIT}十百]{{1,5}}) ?年"
    rf"|(?:{_YEAR_NUMBER}{_TO})?{_YEAR_NUMBER} ?[财学]?年(?!代|历史|的历史|多)"
    rf"|(?:\d\d|[{_DIGIT}]{{2}}|1\d\d)年(?={_MONTH})|[089]\d年(?![前来代的间])"
    r"|(?<![如至过失])[今去明前]年(?![轻纪龄])|(?<![之以今此然最])后年(?![轻纪龄])"
    r"|(?<![资成基日根合不共相])[本同次翌]年(?![轻纪龄级])|上一?年(?![轻纪龄级])"
)
_WEEKDAY = (
    r"(?:(?:上上|下下|[上下本这])个?)?(?:星期|礼拜|(?<![一两二三四五六七八九十\d])周|(?<=周.)周)"
    r"(?:[一二三四五六](?![次个天遍]|[百千万十])|日|天|末)"
)
_DATE = (
    rf"(?:(?:公元前?)?(?:\d{{1,2}}|[一二三四五六七八九十]{{1,3}})|上个?|本)世纪(?:{_DECADE}|[初中末]期|[中末]叶|[初末])?"
    rf"|{_DECADE}|(?:{_YEAR}){_OF_YEAR}"
    r"|(?:(?<![a-z/-])|(?<=[./]\d-)|(?<=[./]\d\d-))(?:19|20)\d\d(?P<mark>[-/.])(?:1[0-2]|0?[1-9])"
    r"(?:(?P=mark)(?:3[01]|[12]\d|0?[1-9])(?!\d|[-/.]\d{1,2}(?!\d))|(?<=[-/]\d\d)(?![\d/-]))"
    r"|(?<![/-])[0-3]?\d/[0-3]?\d/(?:19|20)\d\d(?!\d)"
    rf"|{_LUNAR}|{_MONTHS}|{_QUARTER}|{_WEEKDAY}"
    rf"|(?<![成资基])(?:[本次同当]|(?<![以之如线])[上下这]个?)月(?![亮饼球薪均]){_OF_MONTH}"
    rf"|(?<![\d{_NUMERAL}个半单双])[年月](?:初(?![步级中次审])|底(?![部层下线薪])|末)"
    r"|(?<![以之成基])(?:[上下本这]周(?![围边期转])|[上下这]个?(?:星期|礼拜))"
    r"|(?<![如至])今[天日]|昨[天日]|(?<![说证表声聪文发])明[天日]|大?(?<![之以提目此日年月])前天|大?(?<![之以最然])后天(?![性的])|[次翌]日"
    rf"|(?<=[月至到、]){_DAY_NUMBER}[日号](?![内以之线楼])"
    rf"|(?<![\d第近])(?:3[01]|[12]\d|0?[1-9])(?:日(?![内游均元圆线]|[以之][内上下]|的?期限)|号(?=[早上中下晚凌那之前发到就]))"
)
_PERIOD = "(?:凌晨|清晨|早晨|早上|上午|中午|下午|午后|傍晚|晚上|晚间|夜里|夜间|深夜|半夜|午夜|[今昨明当][晚早晨夜]|[早晚])"
_HOUR = r"(?:2[0-4]|[01]?\d|二十[一二三四]?|十[一二三四五六七八九]?|[零一二两三四五六七八九])"
_SIXTY = r"(?:[0-5]?\d|[二三四五]?十[一二三四五六七八九]?|零?[一二三四五六七八九])"
_MINUTES = rf"(?: ?{_SIXTY} ?分(?!钟)(?:{_SIXTY}秒)?|半(?![点信])|[一三]刻|钟|整(?![体个改治理])|(?<=点)(?:[0-5]\d(?!\d)|[二三四五]?十五?))"
_CLOCK = r"(?:2[0-4]|[01]?\d):[0-5]\d(?::[0-5]\d)?(?![\d:])(?: ?[ap]m)?"
_TIME = (
    rf"(?![早晚]一点(?![半钟整\d二三四五十])){_PERIOD} ?(?:{_CLOCK}|(?:{_HOUR}(?:{_TO})?)?{_HOUR} ?(?:点|时(?![间候期代])){_MINUTES}?多?(?<!有[一两]点))"
    rf"|(?<!比)(?<!\d:)(?<!比分)(?<!比分[为是:]){_CLOCK}(?![战击获领不负胜险大])"
    rf"|(?![{_DIGIT}十]{{1,2}}点[{_DIGIT}]分)(?!一点[一二三四五]?十分[重关])(?:{_HOUR} ?[点时]{_MINUTES})"
    r"|(?<![这那下几有])(?:2[0-4]|[01]?\d) ?(?:时(?![间候期代速长])|点(?![\d建意要原理内击评赞]))多?"
    rf"|(?!一[点时])(?<![这那以下几有]){_HOUR}(?:[点时](?=[到至前起开准出见下上左许整才睡就]|[之以][前后])|点多|(?<=十[一二])点(?![{_DIGIT}建意要]))"
    rf"|(?<=[到至日天]){_HOUR}(?<!一)[点时](?![{_DIGIT}间候期代])|零[点时](?![{_DIGIT}几差])"
)
_FIRST = rf"[-+\d¥$€£₩a-z{_NUMERAL}数几半廿人美欧日英港新台韩澳加农阴旧正腊大元第前上下公西民今去明后本同次翌这星礼周当年月昨凌清早中午傍晚夜深]"


@cache
def _rules() -> re.Pattern[str]:
    kinds = {"PERCENT": _PERCENT, "MONEY": _MONEY, "DATE": _DATE, "TIME": _TIME}
    either = "|".join(f"(?P<{label}>{rule})" for label, rule in kinds.items())
    # Nothing starts inside a number, an ordinal or a Latin word.
    inside = rf"(?<=[\da-z])[a-z]|(?<=[\d第])\d|(?<=\d\.)\d|(?<=[第{_NUMERAL}])[{_NUMERAL}]"
    return re.compile(f"(?={_FIRST})(?!{inside})(?:{either})", re.ASCII)


def quantities(folded: str) -> Iterator[Span]:
    for match in _rules().finditer(folded):
        yield Span(*match.span(), str(match.lastgroup))
