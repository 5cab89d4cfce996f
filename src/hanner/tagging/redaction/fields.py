"""Words such as 姓名 and 手机 that say what follows: over a column, as a JSON key, or in a form."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from hanner.files.rewriting import Piece
from hanner.rules.rule import HAN
from hanner.tagging.ordinary_words import ordinary_words
from hanner.tagging.redaction.findings import BODY, PERSON, PLACE, Finding, Pattern
from hanner.tagging.redaction.people import looks_like_a_name, may_be_a_name

_ROLES = (
    "(?:联[系络]|收[件货款信]|寄件|发[件货言送]|付款|负责|经[办手]|申请|代[理表]|法定代表|当事|担保|保证|借款|出借|承租|出租|投保|被保险?"
    "|受益|监护|持卡|委托|推荐|介绍|签[收字约]|审[核批]|填[表报]|制[表单]|创建|提交|处理|跟进|报[案修销]|投诉|候选|面试|开户|被告|上诉|证|法)人"
)
_FIELDS = {
    "EMAIL": "邮箱(?:地址)?|电子?邮件?(?:地址)?|e ?mail(?: address)?",
    "IP": "ip(?: ?地址| address)?",
    "PHONE": "(?:手机|电话|座机|传真|固话)(?:号码?)?|联[系络](?:方式|号码)|(?:tele|cell|mobile ?)?phone(?: ?(?:number|num|no))?|tel|mobile|fax",
    "PASSPORT": "护照(?:号码?)?|passport(?: ?(?:number|no))?",
    "CREDIT_CODE": "信用代码|税号|纳税人识别号",
    "ID_NUMBER": "身[份分]证(?:件?字?号码?)?|(?:证件?|身份|社保卡?|医保卡?|病[历案]|住院|门诊|就诊卡?|车架|发动机|公积金账?)编?号码?|学号"
    "|id ?(?:card|number|no)(?: ?(?:number|no))?|ssn|sfzh?|vin",
    "BANK_CARD": "银行卡号?|卡号|(?:银行|收款|付款)[账帐][号户]|(?:bank|credit) ?(?:card|account)|card ?(?:number|no)|iban",
    "PLATE": "车牌(?:号码?)?|(?:license )?plate",
    "ACCOUNT": "(?:微信|qq|支付宝|抖音|旺旺)(?:号码?| ?id)?|加我?[v微]|[账帐]号|用户名|登录名|密码|wechat(?: ?id)?|wxid|open ?id|user ?name|password",
    PLACE: "[地住]址|住所地?|居住地|户籍地?|籍贯|门牌号?|房间?号|楼栋号?|宿舍号?|address|addr|street",
    BODY: "(?:公司|单位|企业|学校|机构|供应商)(?:名称|全称|名)|(?:工作|所在|任职)单位|^公司|^学校|毕业[院学]校|开户银?行|employer|company(?: ?name)?",
    PERSON: "姓名|名字|^[姓名]|姓氏|曾用名|[中英]文名|昵称|户名|签名|(?:客户|患者|学生|员工|会员|联系人|收[件货]人)名称?"
    "|(?:full|real|first|last|given|family|nick|sur|customer|contact|patient|student|employee|sender|receiver) ?name"
    f"|xingming|{_ROLES}",
}
# Under these a name is usual, but so is much else.
_MAYBE_PEOPLE = (
    "name|^名称|客户|用户|患者|病人|学生|员工|会员|家[长属]|[父母]亲|配偶|业主|[车户]主|司机|医[生师]|老师|班主任|作者|客服|销售|[业务营]务?员|经理|主管"
    "|[甲乙丙]方|[原被]告|[买卖]家|author|owner|sender|receiver|recipient|speaker|customer|contact|user|from|to"
)
_NAMED = "|".join(f"(?P<{label}>{words})" for label, words in _FIELDS.items())
_HEADING = Pattern(rf"(?:{_NAMED}|(?P<maybe>{_MAYBE_PEOPLE}))s?\Z")
_NOT_A_HEADING = Pattern("是否|有无|^(?:has|is) ")
_DECORATION = re.compile(r"\(.*?\)|【.*?】|[\d*:?#.、]+|(?<![a-z]) +| +(?![a-z])")
_OTHER_HEADING = Pattern(
    ".{0,4}(?:性别|年龄|民族|部门|职[务位业称]|岗位|学历|日期|时间|备注|序号|编号|金额|状态|类型|关系|[合总小]计)\\Z"
)
_NOTHING = Pattern(
    r"(?:暂?无|没有|未知|不详|未填写?|未提供|保密|匿名|同上|待定|是|否|n/?a|null|none|nan|unknown|0|[-—/\\*.?_: ]*)\Z"
)
_LONGEST_HEADING, _LONGEST_VALUE = 24, 200

_LETTERS = "".join(sorted(set(filter(str.isalpha, (_NAMED + _MAYBE_PEOPLE).lower()))))
_IN_TEXT = Pattern(
    rf"(?=[{_LETTERS}])(?:{_NAMED}|(?P<maybe>{_MAYBE_PEOPLE}))(?:\([^()\n]{{1,8}}\))?[\"'*]{{0,2}}"
    r"(?:(?P<colon> ?[:=] ?)|[是为]|[ \t|]{1,4}|\r?\n|(?=[a-z]{0,3}\d{4}))[ \"'“*]{0,4}"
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
_CAPITALISED = Pattern(r"[A-Z][a-z]+(?: [A-Z][a-z]*\.?){0,2}\Z")
_MARKS = "|\t,"
_NEXT_NAME = Pattern("[、/]")


class Field(NamedTuple):
    """If it `is_sure`, any value is hidden; otherwise only one that looks like its kind."""

    label: str
    is_sure: bool


def _field(match: re.Match[str]) -> Field:
    label = next((label for label in _FIELDS if match[label]), None)
    return Field(label or PERSON, label is not None)


def _is_all(pattern: Pattern, value: str) -> bool:
    return (match := pattern.match(value)) is not None and match.end() == len(value)


def _fits(label: str, value: str) -> bool:
    if label == PERSON:
        return looks_like_a_name(value.replace(" ", ""))
    if label == PLACE:
        return bool(_IS_ADDRESS.match(value)) and _is_all(_ADDRESS, value)
    return label != BODY and sum(map(str.isdigit, value)) >= 5 and _is_all(_CODE, value)


def _names(folded: str, start: int, is_sure: bool) -> Iterator[Finding]:
    while found := _NAME.match(folded, start):
        name = found[0].replace(" ", "")
        is_short = len(name) <= 3 or "·" in name or name.isascii()
        is_free = is_sure and is_short and name not in ordinary_words()
        if _HEADING.search(name) or _OTHER_HEADING.match(name) or _NOTHING.match(name):
            return
        if not (is_free or looks_like_a_name(name)):
            return
        yield Finding(*found.span(), PERSON)
        if not _NEXT_NAME.match(folded, found.end()):
            return
        start = found.end() + 1


def filled_in(folded: str) -> Iterator[Finding]:
    """What follows 收件人： or 病历号 in running text."""
    for cue in _IN_TEXT.finditer(folded):
        (label, is_sure), start = _field(cue), cue.end()
        if cue[0][0].isascii() and folded[max(cue.start() - 1, 0) : cue.start()].encode().isalpha():
            continue
        if label == PERSON:
            if cue["colon"] or cue[0][-1] not in "是为" or is_sure:
                yield from _names(folded, start, is_sure and bool(cue["colon"]))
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


class Columns:
    """Follows the cells of one file in order.

    A table's own header is sure evidence. A heading anywhere higher in the column, or in the cell
    before, is weaker: forms and second tables have those, but so may a cell of data.
    """

    def __init__(self, fold: Callable[[str], str]) -> None:
        self._fold = fold
        self._above: dict[int, Field] = {}
        self._before: Field | None = None
        self._typed: tuple[str, list[str]] = "|", []
        self._field_of = lru_cache(4096)(self._read)

    def _read(self, heading: str) -> Field | None:
        *outer, last = self._fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", heading)).split("/")
        words = _DECORATION.sub("", re.sub(r"[_\-\s]+", " ", last)).strip()
        if words == "name" and outer and self._field_of(outer[-1].removesuffix("s")):
            return self._field_of(f"{outer[-1].removesuffix('s')} name".replace("user", "real"))
        match = _HEADING.search(words[-_LONGEST_HEADING:])
        if match and match[0].isascii() and words[: match.start()][-1:].encode().isalpha():
            match = None  # hotel is no tel
        if match and not _NOT_A_HEADING.search(words):
            return _field(match)
        # All that lies inside an address is part of it, but not all that lies inside a person.
        around = self._field_of("/".join(outer)) if outer else None
        is_own = around and (around.label != PERSON or words in ("value", "text", "first", "last"))
        return around and around._replace(is_sure=around.is_sure and bool(is_own))

    def _is_heading(self, value: str) -> bool:
        return bool(_HEADING.match(value) or _OTHER_HEADING.match(value))

    def findings(self, piece: Piece) -> Iterator[Finding]:
        if cell := self._cell(piece):
            yield cell
        elif any(mark in piece.text for mark in _MARKS) and "\n" in piece.text:
            yield from self._typed_table(piece.text)

    def _typed_table(self, text: str) -> Iterator[Finding]:
        """A table inside a text: in Markdown, or pasted from a spreadsheet."""
        for line in re.finditer("[^\r\n]+", text):
            mark, headings = self._typed
            cells = line[0].split(mark)
            if len(cells) == len(headings) > 1:
                start = line.start()
                for heading, cell in zip(headings, cells, strict=True):
                    if found := self._cell(Piece(cell, heading)):
                        yield found._replace(start=start + found.start, end=start + found.end)
                    start += len(cell) + 1
                continue
            mark = max(_MARKS, key=line[0].count)
            cells = line[0].split(mark)
            is_header = len(cells) > 1 and max(map(len, cells)) <= _LONGEST_HEADING
            is_header = is_header and any(map(self._field_of, cells))
            self._typed = mark, cells if is_header else []

    def _cell(self, piece: Piece) -> Finding | None:
        """All of a cell, if its place says what it is."""
        text = piece.text.strip()
        headed = self._field_of(piece.heading) if piece.heading else None
        hints = [headed, self._above.get(piece.column), self._before if piece.column != 1 else None]
        own = self._field_of(text) if len(text) <= _LONGEST_HEADING // 2 else None
        if piece.column or piece.heading:
            self._before = own
        if own and piece.column:
            self._above[piece.column] = own
        if not any(hints) or len(text) > _LONGEST_VALUE:
            return None
        value = self._fold(text)
        if _NOTHING.match(value) or self._is_heading(value.rstrip(":")):
            return None
        start = piece.text.index(text)
        for field in filter(None, hints):
            is_sure = field is headed and field.is_sure and _may_be(field.label, value)
            if field is headed and field.label == PERSON:
                is_sure |= may_be_a_name(value) or bool(_CAPITALISED.match(text))
            if is_sure or _fits(field.label, value):
                return Finding(start, start + len(text), field.label)
        return None


def _may_be(label: str, value: str) -> bool:
    """A column 手机 may also hold makes of telephone, and 联系方式 the word 微信."""
    if label in (PERSON, PLACE, BODY, "ACCOUNT", "EMAIL"):
        return True
    return sum(char.isdigit() or char in "零〇一幺二三四五六七八九*" for char in value) >= 4
