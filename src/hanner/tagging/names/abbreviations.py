"""Whether one name is a usual abbreviation of another. Organisations' names come folded."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from hanner.tagging.ordinary_words import ordinary_words

_REGIONS = (
    "中华人民共和国|中国|中华|全国|国家|国务院|中共|中央|美国|英国|法国|德国|日本|韩国|俄罗斯|北京|上海|天津|重庆"
    "|香港|澳门|台湾|河[北南]|山[东西]|湖[北南]|广[东西州]|江[苏西]|浙江|安徽|福建|辽宁|吉林|黑龙江|海南|四川"
    "|贵[州阳]|云南|陕西|甘肃|青[海岛]|宁[夏波]|新疆|西[藏安宁]|内蒙古|深圳|[杭苏福郑兰温常泉徐]州|南[京昌宁通]"
    "|成都|武汉|长[沙春]|合肥|济南|厦门|大连|沈阳|哈尔滨|石家庄|太原|昆明|无锡|东莞|佛山|珠海|烟台|海口"
)
_PLACE = re.compile(
    f"[一-鿿]{{2,4}}?(?:[省市县](?![场民政委])|自治[区州县])|(?:{_REGIONS})(?:省|市(?!场))?"
)
_DISTRICT = re.compile("[一-鿿]{2,3}?[区镇]")
_ASIDE = re.compile(r"\([^()]*\)")
_LEGAL_FORM = re.compile("(?:集团|控股|股份|有限|责任|总?公司|合伙企业)+$")
_KIND = re.compile(
    "(?:委员会|联合会|基金会|理事会|[协学总商工]会|联盟|组织|银行|[分支]行|分公司|分[局院校所]|[大中小]学|学[院校]"
    "|科学院|研究[院所]|医院|(?:人民)?(?:法|检察)院|电视台|通讯社|(?:证券)?交易所|事务所|俱乐部"
    "|代表团|办公[室厅]|总[局署]|[部委局厅署院社队厂所])$"
)
_NEEDLESS_KIND = re.compile("银行|[大中]学|学院|医院|事务所|俱乐部|队")
"""清华 is 清华大学, but 欧盟 is not 欧盟委员会."""
_BODY = re.compile("委员会|银行|[大中小]学|学院|医院|研究[院所]|出版社|电视台|协会")
_WHOLE_KIND = re.compile(f"{_BODY.pattern}|[工商学]会")
_PARTY_OFFICE = re.compile("([纪工])委")
_FILLER = re.compile("[和与及暨]|监督管理|管理|监督|城乡|[省市县区]")
_GENERIC = re.compile(
    "(?:科技|技术|网络|信息|电子|投资|实业|发展|国际|贸易|建设|工程|管理|咨询|服务|文化|传媒|金融|证券|保险"
    "|基金|银行|汽车|能源|医药|生物|地产|房地产|物业|食品|航空|集团|控股|股份|公司"
    "|连锁|商[业贸]|[产工置]业|物流|机械|化工|软件|数据|智能|建筑|材料|[某×*])*"
)
_TRADE = re.compile(
    "(?:科技|汽车|电器|电子|证券|跳动|巴巴|时代|航空|地产|股份|药业|能源|电气|重工)$"
)
_DIVISION = re.compile(
    "(.{2,5}?)(?:[省市县縣区區州镇鎮乡鄉村]|特[别別]行政[区區]|(?:.{1,3}族|维吾尔)?自治[区區州县縣])"
)
_NEW_AREA = re.compile("(.{2,3})新[区區]")
_LANDMARK = re.compile(".+[湖江河](?=[县縣区區镇鎮乡鄉村]$)|(?:[黄黃庐廬泰华華衡]|.[眉夷台冈岡])山")
"""西湖 is a lake before it is 西湖区."""
_NATIONAL = re.compile("(?:中华人民共和国|中国|中华|全国|国家|国务院|中共|中央)+")
_OFFICE = re.compile(
    ".*(?:[部委局厅署处办科室厂]|委员会|政府|央行|科院|检察院)|.{1,2}[会联协]|..[协学商工]会|[中高]院|政协"
    "|[海陆空][^队]{0,3}军|.*(?:议[院会]|看守所|派出所|[大中支]队|陆战队)"
    "|(?:[中高]级)?(?:人民)?法院|(?:人民|中心|中|实验|第?[一二三四五六七八九十]+(?:人民)?)(?:医院|[中小]学?)"
)
"""Every country or town has one of these."""
_COUNTRY = re.compile(
    ".{1,3}[国國]|[台臺][湾灣]|.{0,3}[兰蘭亚亞坡牙利斯洲]|南?[韩韓]|印度|加拿大|巴西"
)
NICKNAME, _NICKNAMED = "央行", ("中国人民银行", "人民银行")
"""The one usual short form that is not made of its name's characters."""
_GAP = 2


class _Name(NamedTuple):
    stems: tuple[str, ...]
    """What is left without its kind and legal form: whole, and then less each leading place."""
    kind: str
    legal_form: str


@lru_cache(4096)
def _parsed(name: str) -> _Name:
    name = _ASIDE.sub("", name)
    bare = name if name.endswith("分公司") else _LEGAL_FORM.sub("", name)
    kind = found[0] if (found := _KIND.search(bare)) else ""
    stems = [bare.removesuffix(kind)]
    while place := _PLACE.match(stems[-1]) or (stems[1:] and _DISTRICT.match(stems[-1])):
        stems.append(stems[-1][place.end() :])
    stems[1:1] = [stem[1:] for stem in stems if stem.startswith("中央")]  # as in 央视
    return _Name(tuple(stems), kind, name[len(bare) :])


def _is_thinned(short: str, full: str, tail: int) -> bool:
    """Whether `short` takes the first character of `full`, and then one of every few."""
    if not short or short[0] != full[:1]:
        return False
    ends = {1}
    for char in short[1:]:
        ends = {
            place + 1
            for end in ends
            for start in {end, *(filler.end() for filler in [_FILLER.match(full, end)] if filler)}
            for place in range(start, min(start + _GAP + 1, len(full)))
            if full[place] == char
        }
    return any(len(_FILLER.sub("", full[end:])) <= tail for end in ends)


def _lacks_a_word(own: str, stem: str) -> bool:
    """Whether one whole word in the middle is all that differs, as 军事 in 某某军事综合."""
    return any(
        stem[:cut] + stem[cut + 2 :] == own and not _FILLER.match(stem, cut)
        for cut in range(2, len(stem) - 3)
    )


def _is_branded(own: str, brand: str) -> bool:
    """Whether `own` opens `brand`, or leaves out only words of trade."""
    shared = next((i for i, char in enumerate(own) if brand[i : i + 1] != char), len(own))
    place = brand.find(own[shared:], shared)
    return shared > 1 and place >= 0 and bool(_GENERIC.fullmatch(brand, shared, place))


def _abbreviates_company(short: _Name, full: _Name) -> bool:
    """澜栖, 澜栖公司 and 澜栖科技 for 杭州澜栖网络科技有限公司, but not 杭州公司 or 网络科技."""
    own, brand = short.stems[-1], full.stems[-1]
    if short.kind or _GENERIC.fullmatch(own) or (own != brand and _BODY.search(brand)):
        return False
    if short.stems[1:] and not full.stems[0].startswith(short.stems[0][:2]):
        return False
    # A group's name is not short for a subsidiary's, nor a brand for its 北京公司.
    if own != brand and (short.legal_form == "集团" or full.legal_form == "公司"):
        rest = brand.removeprefix(own)
        if rest != brand and (short.legal_form == "集团" or not _GENERIC.fullmatch(rest)):
            return False
    # A town that we do not know may stand before the brand.
    has_town = "有限" in full.legal_form and not full.stems[1:]
    brands = [brand, brand[2:], brand[3:]] if has_town else [brand]
    if any(_is_branded(own, each) for each in brands):
        return True
    if own[:2] == brand[:2] and own[2:] and own[-2:] == brand[-2:]:
        return False  # a whole word is missing, as between 中信证券 and 中信建投证券
    # 南航 and 上汽, or 中石油 for 中国石油天然气.
    tail = len(brand) - 2 if own[1:3] == brand[:2] else 1
    return any(_is_thinned(short.stems[0], stem, tail) for stem in full.stems)


def _abbreviates_body(short: _Name, name: str, full: _Name) -> bool:
    """建设银行 and 建行 for 中国建设银行, but not 中国银行 or 中行."""
    if short.kind == full.kind:
        own = short.stems[0]
        if not short.stems[-1] and own != full.stems[0].rstrip("省市"):
            return False
        if own in full.stems or (full.kind[0] in "分支" and full.stems[0].endswith(own)):
            return len(own) > 1
    # 青岛大学 is not 青岛农业大学海都学院, nor is 监委 both of 纪委监委.
    if short.legal_form or (short.kind not in full.kind and _WHOLE_KIND.fullmatch(short.kind)):
        return False
    if (office := _PARTY_OFFICE.search(full.stems[0] + full.kind)) and office[1] not in name:
        return False
    is_alike = short.kind == full.kind and _BODY.fullmatch(full.kind)
    if is_alike and any(_lacks_a_word(short.stems[n], full.stems[n]) for n in (0, -1)):
        return False
    for cut in range(max(len(name) - len(full.kind), 1), len(name) + 1):
        own, ending, letters = name[:cut], name[cut:], iter(full.kind)
        if not all(char in letters for char in ending):
            continue
        if not ending and (short.kind or _PLACE.fullmatch(own) or _GENERIC.fullmatch(own)):
            continue
        if not ending and _BODY.search(full.stems[0]):
            continue
        if not ending and own in full.stems and not _NEEDLESS_KIND.fullmatch(full.kind):
            continue
        for stem in full.stems:
            # The rest of a word may go, as in 北大 and 工信部, but not a whole one.
            # Nor may the 三 of 湘雅三医院, or the 纪 of 县纪委.
            is_cut = ending and not _NEEDLESS_KIND.fullmatch(ending) and own[-1] not in "省市县区"
            tail = 3 if not stem.startswith(own) else 1 if is_cut else 0
            if _is_thinned(own, stem, tail) and (own != "中" or _PLACE.match(stem)):
                return True
    return False


@lru_cache(4096)
def abbreviates(short: str, full: str) -> bool:
    """For organisations."""
    if not 1 < len(short) < len(full):
        return False
    if short[-1] == "军" and short not in full:  # 美军 is more than 美国海军
        return False
    if short == NICKNAME and full in _NICKNAMED:
        return True
    less, more = _parsed(short), _parsed(full)
    if more.kind:
        return _abbreviates_body(less, short, more)
    if more.legal_form:
        return _abbreviates_company(less, more)
    if short in more.stems[1:] or (full.startswith(short) and _TRADE.fullmatch(full, len(short))):
        return not (_GENERIC.fullmatch(short) or _PLACE.fullmatch(short))
    # 南航 for 南方航空, and 中石化 for 中国石化.
    return (
        short not in full
        and len(short) < 4 <= len(full)
        and any(_is_thinned(short, s, 1) for s in more.stems)
    )


def is_common_noun(short: str, full: str) -> bool:
    """Whether `short` is an office that has lost whose it is: 国防部 beside 美国国防部.

    Alone, it may as well be another country's. Only China's own go without saying.
    """
    if (
        _PLACE.match(short)
        or _DISTRICT.match(short)
        or full in _NICKNAMED
        or not _OFFICE.fullmatch(short)
    ):
        return False
    owner = full.removesuffix(short) if full.endswith(short) else full.partition(short[0])[0]
    return bool(owner) and not _NATIONAL.fullmatch(owner)


def is_sibling(brand: str, name: str) -> bool:
    """Whether `name` is the `brand` with a trade, as 恒大物业 is."""
    own = _parsed(name).stems[-1]
    return own.startswith(brand) and own != brand and bool(_GENERIC.fullmatch(own, len(brand)))


def is_region(name: str) -> bool:
    return bool(_PLACE.fullmatch(name) or _COUNTRY.fullmatch(name))


@lru_cache(4096)
def is_nameless(name: str) -> bool:
    """Whether it has only words of trade, as what is left of a name that was cut in two."""
    return bool(_GENERIC.fullmatch(_LEGAL_FORM.sub("", name)))


@lru_cache(4096)
def place_forms(name: str) -> Sequence[str]:
    """北京 for 北京市, and 广西 for 广西壮族自治区."""
    return [found[1]] if (found := _NEW_AREA.fullmatch(name) or _DIVISION.fullmatch(name)) else []


@lru_cache(4096)
def linked_place_forms(name: str) -> Sequence[str]:
    """Those that are not better known as something else, as 山西 is beside 山西村."""
    is_small = name[-1] in "县縣镇鎮乡鄉村"
    return [
        form
        for form in place_forms(name)
        if not (_LANDMARK.match(name) or (is_small and _PLACE.fullmatch(form)))
        and not (name[-1] == "村" and form in ordinary_words())
    ]


@lru_cache(4096)
def brand_forms(name: str) -> Sequence[str]:
    """澜栖网络科技 and 澜栖 for 杭州澜栖网络科技有限公司."""
    parsed = _parsed(name)
    if parsed.kind or not parsed.legal_form or is_nameless(brand := parsed.stems[-1]):
        return []
    own = next(brand[:end] for end in range(1, len(brand) + 1) if _GENERIC.fullmatch(brand, end))
    return [brand, own]
