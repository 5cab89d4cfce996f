"""Words such as 姓名 and 手机 that say what follows, and what they give away in running text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hanner.rules.rule import HAN
from hanner.tagging.ordinary_words import ordinary_words
from hanner.tagging.redaction.findings import BODY, PERSON, PLACE, Finding, Pattern
from hanner.tagging.redaction.people import looks_like_a_name, may_be_a_name

_ROLES = (
    "(?:联[系络]|收[件货款信]|寄件|发[件货言送]|付款|负责|经[办手]|申请|代[理表]|法定代表|当事|担保|保证|借款|出借|承租|出租|投保|被保险?"
    "|受益|监护|持卡|委托|推荐|介绍|签[收字约]|审[核批]|填[表报]|制[表单]|创建|提交|处理|跟进|报[案修销]|投诉|候选|面试|开户"
    "|被告|上诉|证|法|执行|被害|受[托害让]|出借|承办|复核|记录|主持|参会|请假|立约|授权|继承|嫌疑|权利|产权|乘[机车]|就诊)人"
    "|法定代表|授权代表|[甲乙丙]方代表|审 *判 *[长员]|书 *记 *员|陪 *审 *员|法官助理|户主|配偶|直[属接](?:上级|领导|主管)"
)
_FIELDS = {
    "EMAIL": "邮箱(?:地址)?|电子?邮件?(?:地址)?|e ?mail(?: address)?",
    "IP": "ip(?: ?地址| address)?",
    "PHONE": "(?:手机|电话|座机|传真|固话)(?:号码?)?|联[系络](?:方式|号码)|(?:tele|cell|mobile ?)?phone(?: ?(?:number|num|no))?|tel|mobile|fax",
    "PASSPORT": "护照(?:号码?)?|passport(?: ?(?:number|no))?",
    "CREDIT_CODE": "信用代码|税号|纳税人识别号",
    "ID_NUMBER": "身[份分]证(?:件?字?号码?)?|(?:证件?|身份|社保卡?|医保卡?|病[历案]|住院|门诊|就诊卡?|车架|发动机|公积金账?|档案|会员卡?)编?号码?|[学工]号|员工编号|imei"
    "|id ?(?:card|number|no)(?: ?(?:number|no))?|ssn|sfzh?|vin",
    "BANK_CARD": "银行卡号?|卡号|(?:银行|收款|付款)[账帐][号户]|(?:bank|credit) ?(?:card|account)|card ?(?:number|no)|iban",
    "PLATE": "车牌(?:号码?)?|(?:license )?plate",
    "ACCOUNT": "(?:微信|qq|支付宝|抖音|旺旺)(?:号码?| ?id)?|加我?[v微]|[账帐]号|用户名|登录名|密码|密钥|口令|验证码|cvv2?|api ?key|secret|(?:access |auth )token|^token|pwd|passwd|wechat(?: ?id)?|wxid|open ?id|user ?name|password",
    PLACE: "地址|住 *址|住所地?|居住地|户籍地?|籍贯|门牌号?|房间?号|楼栋号?|宿舍号?|address|addr|street"
    "|^(?:室号?|楼[栋号]|单元号?|房间|宿舍|寝室|[经纬]度|经纬度|room(?: ?(?:number|no))?|lat(?:itude)?|lng|lon(?:gitude)?)",
    BODY: "(?:公司|单位|企业|学校|机构|供应商)(?:名称|全称|名)|(?:工作|所在|任职)单位|^公司|^学校|毕业[院学]校|开户银?行|employer|company(?: ?name)?",
    PERSON: "姓 *名|名字|^[姓名]|姓氏|曾用名|绰号|[小乳化别]名|[中英]文名|昵称|户名|签名|签字|(?:客户|患者|学生|员工|会员|联系人|收[件货]人)名称?"
    "|(?:full|real|first|last|given|family|nick|sur|customer|contact|patient|student|employee|sender|receiver) ?name"
    f"|xingming|{_ROLES}",
}
# Under these a name is usual, but so is much else.
_MAYBE_PEOPLE = (
    "name|^名称|客户|用户|患者|病人|学生|员工|会员|家[长属]|[父母]亲|业主|车主|司机|医[生师]|老师|班主任|作者|客服|销售|[业务营]务?员|经理|主管"
    "|[甲乙丙]方|[原被]告|[买卖]家|author|owner|sender|receiver|recipient|speaker|customer|contact|user|from|to"
)
_NAMED = "|".join(f"(?P<{label}>{words})" for label, words in _FIELDS.items())
HEADING = Pattern(rf"(?:{_NAMED}|(?P<maybe>{_MAYBE_PEOPLE}))s?\Z")
OTHER_HEADING = Pattern(
    ".{0,4}(?:性别|年龄|民族|部门|职[务位业称]|岗位|学历|日期|时[间长]|备注|序号|编号|金额|状态|类[型别]|关系|[合总小]计"
    "|单[位价号]|价格|数量|工资|余额|费用|成绩|班级|项目|方式|内容|说明|原因|程度|名称)\\Z"
)
NOTHING = Pattern(
    r"(?:暂?无|没有|未知|不详|未填写?|未提供|保密|匿名|同上|待定|是|否|n/?a|null|none|nan|unknown|0|[-—/\\*.?_: ]*)\Z"
)

_LETTERS = "".join(sorted(set(filter(str.isalpha, (_NAMED + _MAYBE_PEOPLE).lower()))))
_IN_TEXT = Pattern(
    rf"(?=[{_LETTERS}])(?:{_NAMED}|(?P<maybe>{_MAYBE_PEOPLE}))(?:\([^()\n]{{1,8}}\))?[\"'*]{{0,2}}"
    r"(?:(?P<colon> ?[:=] ?|>)|[是为]|[ \t|]{1,4}|\r?\n|(?=[a-z]{0,3}\d{4})|(?P<bare>(?<![a-z])))[ \"'“*]{0,4}"
)
_CODE = Pattern(
    r"(?=[a-z_\-]{0,20}\d)[a-z\d][a-z\d_\-@!#$]{3,39}+(?![a-z\d年月日元万亿%个次人条]|[.:]\d)"
)
_NAME = Pattern(
    rf"[{HAN}] {{1,2}}[{HAN}](?![{HAN}])|[{HAN}·]{{2,12}}+|[a-z]{{2,16}}(?: [a-z]{{2,16}}){{0,2}}(?![a-z\d@_]| [a-z])"
)
_ADDRESS = Pattern(rf"[{HAN}a-z\d#\-()·]{{3,60}}+")
_IS_ADDRESS = Pattern(r".*(?:[路街巷弄村镇苑园厦寓栋幢室]|小区|单元|号楼|\d号|\d-\d)")
_ROOM = Pattern(r"[a-z]?\d{3}(?!\d)")
_NEXT_NAME = Pattern("[、/]")
_IS_SECRET = Pattern("密[码钥]|口令|验证码|cvv|key|secret|token|pwd|passw")
_SECRET = Pattern(r"(?![\d\-~]{1,5}位)[!#-&*+\-./\d<-Z^_a-z~]{3,200}+")
_IS_NO_SECRET = Pattern(r"[a-z.]+\Z")
_IN_A_CHAT = Pattern("客[户服]|用户|[买卖]家|患者|病人|医生|老师|学生|司机|销售|[原被]告|[a-z]")
"""A colon after these may start what someone says, such as 谢谢."""
_NAMED_IN_A_CLAUSE = Pattern(
    rf"[{HAN}]{{2,3}}?(?=(?P<plainly>[与诉]|，(?:[男女]|电话|手机)|[辩供]称|陈述|所述)|[^{HAN}]|\Z)"
)
_STARTS_A_VERB = "于向任和应原全曾"
_LABEL = Pattern(
    rf"(?:性 *别|民 *族|年 *龄|日 *期|电 *话|{_ROLES}|姓 *名|[住地] *址|联系电话|手机|身份证号?) ?:"
)


class Field(NamedTuple):
    """If it `is_sure`, any value is hidden; otherwise only one that looks like its kind."""

    label: str
    is_sure: bool


def field_of(match: re.Match[str]) -> Field:
    label = next((label for label in _FIELDS if match[label]), None)
    return Field(label or PERSON, label is not None)


def is_heading(value: str) -> bool:
    return bool(HEADING.match(value) or OTHER_HEADING.match(value))


def fits(label: str, value: str) -> bool:
    """Whether a value looks like one of its kind."""
    if label == PERSON:
        return looks_like_a_name(value.replace(" ", ""))
    if label == PLACE:
        return bool(_IS_ADDRESS.match(value)) and bool(_ADDRESS.fullmatch(value))
    return label != BODY and sum(map(str.isdigit, value)) >= 5 and bool(_CODE.fullmatch(value))


def _names(folded: str, cue: re.Match[str], *, is_sure: bool) -> Iterator[Finding]:
    """Where the cue is plain, a name may also be an ordinary word, as 夏天 is."""
    start = cue.end()
    is_plain = cue[0][-1] in "\"'“" or (is_sure and cue[0][-1] != "\n")
    is_plain |= bool(cue["colon"]) and not _IN_A_CHAT.match(cue[0])
    is_sure &= bool(cue["colon"]) or cue[0].endswith(("  ", "“"))
    while found := _NAME.match(folded, start):
        name = found[0].replace(" ", "")
        if HEADING.search(name) or OTHER_HEADING.match(name) or NOTHING.match(name):
            return
        is_short = len(name) <= 3 or "·" in name or name.isascii()
        is_free = is_sure and is_short and (name not in ordinary_words() or "名" in cue[0])
        if not (is_free or (may_be_a_name if is_plain else looks_like_a_name)(name)):
            return
        yield Finding(*found.span(), PERSON)
        if not _NEXT_NAME.match(folded, found.end()):
            return
        start = found.end() + 1


def expects_a_person(folded: str, start: int) -> bool:
    """Whether a label such as 收件人： ends here."""
    cues = _IN_TEXT.finditer(folded, max(start - 12, 0), start + 1)
    return any(c.end() == start and c["colon"] and field_of(c)[0] == PERSON for c in cues)


def _role_holder(folded: str, start: int) -> Iterator[Finding]:
    """With nothing between the two. 被告方向辩称 names someone, but 经办人盖章 does not."""
    found = _NAMED_IN_A_CLAUSE.match(folded, start)
    if found and may_be_a_name(name := found[0]) and not is_heading(name):
        is_plain = found["plainly"] and name[0] not in _STARTS_A_VERB and len(name) == 2
        if is_plain or ordinary_words().isdisjoint([name, name[:2], name[1:]]):
            yield Finding(*found.span(), PERSON, 0.5)


def without_labels(folded: str, found: Finding) -> Iterator[Finding]:
    """In a form, the network may read on from a name into the next field's label."""
    start, end = found.start, found.end
    if found.score < 1 and found.label == PERSON and ":" in folded[start : end + 6]:
        for label in _LABEL.finditer(folded, max(start - 6, 0), end + 6):
            if label.start() < end and label.end() > start:
                if label.start() > start:
                    yield found._replace(start=start, end=label.start())
                start = label.end()
    if start == found.start or end - start > 1:
        yield found._replace(start=start)


def filled_in(folded: str) -> Iterator[Finding]:
    """What follows 收件人： or 病历号 in running text."""
    for cue in _IN_TEXT.finditer(folded):
        (label, is_sure), start = field_of(cue), cue.end()
        if cue[0][0].isascii() and folded[max(cue.start() - 1, 0) : cue.start()].encode().isalpha():
            continue
        if label == PERSON:
            if cue["bare"] is None and (cue[0][-1] not in "是为" or is_sure):
                yield from _names(folded, cue, is_sure=is_sure)
            elif is_sure and cue[0][-1] in '“"':
                yield from _names(folded, cue, is_sure=True)
            elif is_sure or cue[0].endswith("告"):
                yield from _role_holder(folded, start)
        elif label == "ACCOUNT" and _IS_SECRET.search(cue[0]):
            value = _SECRET.match(folded, start)
            is_told = cue["colon"] or cue[0][-1] in "是为"
            if value and (is_told or not _IS_NO_SECRET.match(value[0])):
                yield Finding(*value.span(), label, 0.4)
        elif label == PLACE:
            value = _ADDRESS.match(folded, start)
            if value and cue["colon"] and _IS_ADDRESS.match(value[0]):
                yield Finding(*value.span(), PLACE, 0.5)
            elif (
                value
                and cue[0][0] in "门房楼宿"
                and (room := _CODE.match(folded, start) or _ROOM.match(folded, start))
            ):
                yield Finding(*room.span(), PLACE)
        elif label in ("ID_NUMBER", "ACCOUNT", "BANK_CARD", "PASSPORT") or (
            cue["colon"] and label != BODY
        ):
            value = _CODE.match(folded, start)
            if value and (cue["colon"] or sum(map(str.isdigit, value[0])) >= 5):
                yield Finding(*value.span(), label, 0.4)
