"""Names as rulings and police reports mask them: 张某, 李某某, 王某甲, 刘某1.

Such names are too rare in labelled corpora to be learned, and regular enough for a rule.
"""

import re
from collections.abc import Iterator

from hanner.document import Span

PERSON = "PER"
_SURNAMES = (
    "王李张刘陈杨黄赵吴徐孙胡朱郭罗郑梁谢宋唐韩冯邓曹彭肖董袁潘蒋蔡杜吕丁沈姚卢姜崔谭陆汪范廖贾"
    "韦邹孟熊秦邱尹薛闫侯陶黎贺郝龚邵覃戴孔汤魏"
)
# These are everyday words too, as in 于某日 and 任某公司, so they count only after a role.
_ALSO_WORDS = "周马高林何许曾田于余叶程苏任钟石金夏付方白江段雷龙史顾毛万钱严武莫向常"
_AFTER_ROLE = "(?:(?<=[被原]告)|(?<=证人)|(?<=被告人|被害人|嫌疑人|上诉人|申请人))"
_ENDS_A_WORD = (
    r"(?<![^业车店房户雇失货]主张)(?<!^主张)(?<![一两三几这那每扩\d]张)"
    "(?<![感致]谢|[大登内]陆|[规防示]范|[佩穿]戴|[祝庆]贺|行李|国王|子孙)"
)
_NO_NAME = "某?[甲乙丙丁]?(?:[些种个项类]|公司|银行|医院)"
_NUMBER = r"[甲乙丙丁]|[1-9](?![\d.,:%万千百元次年月日时点岁个名人件])"
_MASKED = re.compile(
    f"(?:[{_SURNAMES}]|{_AFTER_ROLE}[{_ALSO_WORDS}]){_ENDS_A_WORD}某(?!{_NO_NAME})某?(?:{_NUMBER})?"
)


def masked_names(folded: str) -> Iterator[Span]:
    if "某" in folded:
        yield from (Span(*match.span(), PERSON) for match in _MASKED.finditer(folded))
