"""Names as rulings and police reports mask them: 张某, 李某某, 王某甲, 刘某1, 王*, 陈×明.

Such names are too rare in labelled corpora to be learned, and regular enough for a rule. Many
surnames are everyday words too, as in 于某日 and 任某公司. Where the words around one leave it open,
the match has the score 0, and counts only if the network sees a person there.
"""

from hanner.document import Entity
from hanner.rules.rule import HAN, Before, Context, Match, Pattern, RuleList

RULES = RuleList()
PERSON = "PER"

ONLY_SURNAMES = frozenset(
    "王李张刘陈杨黄赵吴徐孙胡朱郭罗郑梁谢宋唐韩冯邓曹彭肖董袁潘蒋蔡杜吕丁沈姚卢姜崔谭陆汪范廖贾韦邹孟熊秦邱尹薛闫阎"
    "侯陶黎贺郝龚邵覃戴孔汤魏俞聂骆倪邢邬佟窦鞠臧瞿褚敖葛樊耿乔柯靳翁詹裴翟晏傅逄滕蒲缪虞蔺牟殷阮刁冼卞佘娄晁闵喻阙霍"
    "郗隋鲍谌匡邰祁阚奚庞萧岑邝荀甄亓芮栾郜冉蒯璩嵇郦仝"
)
ALSO_WORDS = frozenset(
    "周马高林何许曾田于余叶程苏任钟石金夏付方白江段雷龙史顾毛万钱严武莫向常祖管岳康颜施梅华欧安纪迟路代屈焦申柴文盛温洪"
    "牛包沙吉鲁成巴卫章卜苗齐满甘尚廉房党席毕阳左符浦涂边兰辛盖单仲占米卓易宗储宣谷荣舒楼计强茅饶权蒙商祝栗查艾童伍芦赖"
    "禹穆庄宫郎丰尤卿伊柳旷敬鲜姬费杭仇戚官季司惠凌古丛花皮曲游楚云戈关班湛冷宁项连车解桂全祁苑蓝景池师麦练原明时应"
)
_DOUBLE = Before(
    "欧阳|司马|上官|诸葛|东方|皇甫|尉迟|公孙|慕容|司徒|夏侯|令狐|宇文|长孙|端木|南宫", longest=4
)
_ROLE = Before(
    "[被原]告人?|[证害疑诉请事代理行责表保款]人|[男女]子|司机|乘客|民警|[村市居]民|同案[犯人]|罪犯|死者|伤者|患者|[男女]友|[车业店]主|丈夫|妻子|姓名:?",
    longest=4,
)
_ENDS_A_WORD = Before(
    r"(?<![业车店房户雇失货])主张|[一两三几这那每扩\d]张|[感致]谢|[大登内]陆|[规防示]范|[佩穿]戴|[祝庆]贺|行李|国王|子孙|[桥栋]梁"
    r"|[位属由对关至等用处在]于|[担出现时曾历兼责]任|[面走方转流偏]向|[支交给赔垫]付|[\d一二三四五六七八九十百千余]万|[上下本每]周|任何|[工过课]程"
    r"|[浙龙镇九湛丽]江|江苏|[吉桂榆玉]林|宁夏|[西淮泰延]安|[沈洛贵襄南朝]阳|长沙|金华|[资现基]金|[对双甲乙北南地]方|[经日非]常|[构造形完]成",
    longest=4,
)
_THING = Pattern(
    "[某*×x]{1,3}(?:[些种个项类位名天日年月时地处省市县区镇乡村街路巷号栋幢室店厂校局部所队网]|[公集银医学小酒宾饭超商市网平品大中高派法有科企单工项村社房出会建贸置实]"
    "[司团行院校区店馆场吧台牌学出限技业位地目委间租所设易]|超市)"
)
_NO_NAME = Pattern("某{1,3}[甲乙丙丁]?(?:[些种个项类]|有限|银行(?![卡账帐])|医院)")
_ENDS_A_NAME = (
    rf"(?=[^{HAN}\da-z*×]|\Z|[的在与和等及于将被向以因从给对是为已又也均系称说把让就并则未不])"
)
_AFTER_A_NAME = Pattern(_ENDS_A_NAME)
_STARTS_A_NAME = Before(rf"\A|[^{HAN}\da-z]|[与和及对将被给同向由]")
_BEFORE_A_MASK = frozenset("0123456789 ")  # 张2某
_JOINING = "于向任与和及在的为是系以由对给"
_COUNT = r"[\d.:%万千百余多元次年月日时点岁个名人件号楼层栋米]|[,，]\d{3}"
_GIVEN = "芳丽娟燕霞玲萍梅英兰凤莉娜婷琴琼蓉芬妮菊杰涛斌辉鹏峰锋磊刚勇伟鑫宇浩凯俊彬翔祥铭昊良"
_GIVEN_OR_WORD = "明华强军平红国文生林成安胜龙飞东波云荣海新春金玉忠兵民清珍君亮光福贵才德志健康松香花秀美喜友庆伦权江山"


@RULES.add(
    r"(?:某{1,3}+(?:[*×]{1,2}(?![*×\d]))?|[*×]{1,2}+(?![*×])|x{1,2}+(?![a-z]))"
    rf"(?P<tail>[甲乙丙丁戊庚壬癸]|[己辛]{_ENDS_A_NAME}|\d\d?(?!{_COUNT})|(?<=某)[a-h](?![a-z\d])"
    rf"|(?<![某*×x]{{2}})(?:[{_GIVEN}]|[{_GIVEN_OR_WORD}]{_ENDS_A_NAME}))?",
    words="某*×x",
)
def masked_name(match: Match, context: Context) -> Entity | None:
    text, (mask, end) = context.text, match.span()
    name_end = mask - (text[mask] == "某" and text[mask - 1 : mask] in _BEFORE_A_MASK)
    start = name_end - 1 - _DOUBLE(text, name_end)
    surname = text[max(start, 0) : max(name_end, 0)]
    if not "\u3400" <= surname <= "\u9fff\u9fff" or (context.last and context.last.end > start):
        return None
    if _NO_NAME.match(text, mask) or (text[mask] != "某" and _is_no_mask(match, text, start)):
        return None
    if (
        text[name_end] == " "
        and not (surname in ONLY_SURNAMES and _STARTS_A_NAME(text, start))
        and not _ROLE(text, start)
    ):
        return None
    if _is_sure(match, context, start, surname):
        return context.entity(start, end, PERSON)
    if text[start - 1 : start].isdigit() or (
        _THING.match(text, mask) and surname not in ALSO_WORDS
    ):
        return None
    return Entity(start, end, PERSON, context.given[start:end], 0.0)


def _is_sure(match: Match, context: Context, start: int, surname: str) -> bool:
    text = context.text
    is_only_a_name = surname in ONLY_SURNAMES or len(surname) == 2
    is_listed, is_thing = surname in ALSO_WORDS, _THING.match(text, match.start())
    # 某 as "a certain" needs a noun after it.
    ends = bool(match["tail"] or _AFTER_A_NAME.match(text, match.end()))
    if _ROLE(text, start):
        return is_only_a_name or (is_listed and not is_thing) or (ends and surname not in _JOINING)
    if _ENDS_A_WORD(text, start + len(surname)):
        return False
    if is_only_a_name or (ends and context.continues(start, PERSON) and surname not in _JOINING):
        return True
    if match[0].startswith("某某") and not is_thing and surname not in _JOINING:
        return is_listed
    return (
        is_listed
        and ends
        and bool(match[0][0] == "某" or match["tail"] or _STARTS_A_NAME(text, start))
    )


def is_a_certain_thing(folded: str, mask: int) -> bool:
    """Whether a word ends before the 某 at `mask` and a thing follows, as in 一张某品牌."""
    is_apart = _ENDS_A_WORD(folded, mask) and _THING.match(folded, mask)
    return bool(is_apart) and not _ROLE(folded, mask - 1)


_EMPHASIS = Before(rf"(?<![{HAN}])\*\*[^*\n、，]{{1,10}}")


def _is_no_mask(match: Match, text: str, start: int) -> bool:
    """A star or a cross may also multiply (5张*2元) or close emphasis (**小王**)."""
    if text[match.end() : match.end() + 1].isdigit() or text[start - 1 : start].isdigit():
        return True
    return match[0].startswith("**") and _EMPHASIS(text, match.start())
