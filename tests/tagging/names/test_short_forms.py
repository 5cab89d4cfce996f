import pytest

from hanner.document import Entity
from hanner.features.variants import build_folding
from hanner.tagging.names.abbreviations import abbreviates
from hanner.tagging.names.whole_text import WholeText


def pairs(listed):
    return [tuple(pair.split("=")) for pair in listed.split()]


@pytest.mark.parametrize(
    ("short", "full"),
    pairs("""
        工行=中国工商银行 建设银行=中国建设银行股份有限公司 浦发银行=上海浦东发展银行 中行=中国银行
        北大=北京大学 清华=清华大学 哈工大=哈尔滨工业大学 社科院=中国社会科学院
        工信部=工业和信息化部
        证监会=中国证券监督管理委员会 发改委=国家发展和改革委员会 世卫=世界卫生组织
        海淀法院=北京市海淀区人民法院 中石油=中国石油天然气集团有限公司 南航=中国南方航空
        青禾=青禾集团 青禾公司=临沂青禾纺织有限公司 青禾科技=苏州青禾网络科技有限公司
    """),
)
def test_usual_abbreviations(short, full):
    assert abbreviates(short, full)


@pytest.mark.parametrize(
    ("short", "full"),
    pairs("""
        中国银行=中国建设银行 中行=中国人民银行 中行=中信银行 北大=东北大学 北京大学=北京理工大学
        北京大学=北京大学第一医院 建行=建设银行北京分行 中国科学院=中国社会科学院 美军=美国海军
        教育部=教育部办公厅 人民法院=北京市海淀区人民法院 青禾=青禾音乐 青禾=青禾四川公司
        苏州公司=苏州青禾纺织有限公司 上海青禾公司=苏州青禾纺织有限公司
        网络科技=青禾网络科技有限公司
        青禾证券=青禾建投证券股份有限公司 青禾集团=青禾纺织集团有限公司 欧盟=欧盟委员会
        青岛大学=青岛农业大学海都学院 湘雅医院=湘雅三医院 县委=县纪委 省监委=省纪委监委
        美军=美国海军陆战队 上海工会=上海市职工帮困基金会 区教委=区委教工委 福斯=福克斯
        青禾综合大学=青禾军事综合大学 某公司=山东某股份有限公司
    """),
)
def test_other_bodies_whose_names_look_like_abbreviations(short, full):
    assert not abbreviates(short, full)


def links(marked, label):
    """The values of the names between square brackets."""
    text, found = "", []
    for index, part in enumerate(marked.replace("]", "[").split("[")):
        if index % 2:
            found.append(Entity(len(text), len(text) + len(part), label, part, 1.0))
        text += part
    whole = WholeText([label], dict(build_folding().pairs.tolist()))
    return [entity.value for entity in whole.linked(text, found)]


@pytest.mark.parametrize(
    ("marked", "label", "expected"),
    [
        ("[建行]，[建设银行]，[中国建设银行]", "ORG", ["中国建设银行", "中国建设银行", None]),
        ("[中國建設銀行]，[建行]", "ORG", [None, "中國建設銀行"]),
        ("[青禾纺织有限公司]、[青禾食品有限公司]，[青禾]", "ORG", [None] * 3),
        (
            "[青禾纺织有限公司]（下称[青禾]）和[青禾食品有限公司]",
            "ORG",
            [None, "青禾纺织有限公司", None],
        ),
        ("[澄湖水务局]（以下简称“[甲方]”或“[湖局]”）", "ORG", [None, None, "澄湖水务局"]),
        ("[澄湖水务局]，以下简称[蓝水]。", "ORG", [None, "澄湖水务局"]),
        ("[国际能源署]（[IEA]）", "ORG", [None, "国际能源署"]),
        ("[欧阳望舒]，[望舒]，[阳望舒]", "PER", [None] * 3),
        ("[欧阳望舒]，[望舒]", "PER", [None, "欧阳望舒"]),
        ("[王芳华]，[王芳]", "PER", [None, None]),
        ("[张某某]，[某某]", "PER", [None, None]),
        ("[汤姆·贝克]，[贝克]，[山田太郎]，[山田]", "PER", [None, "汤姆·贝克", None, "山田太郎"]),
        ("[汤姆·贝克]，[汤姆]，[汤姆]，[贝克]", "PER", [None, "汤姆·贝克", "汤姆·贝克", None]),
        ("[广西]，[广西壮族自治区]", "LOC", ["广西壮族自治区", None]),
        ("[吉林]，[吉林省]、[吉林市]", "LOC", [None] * 3),
        ("[建行]，[中国建设银行]", "BUYER", [None, None]),
    ],
)
def test_a_short_form_is_linked_where_one_name_fits(marked, label, expected):
    assert links(marked, label) == expected


@pytest.mark.parametrize(
    ("marked", "label"),
    [
        ("[美国国防部]，[国防部]", "ORG"),
        ("[台州市市场监督管理局]，[市场监管局]", "ORG"),
        ("[中国外交部]，[俄罗斯外交部]，[外交部]", "ORG"),
        ("[中国人民银行]，[欧洲央行]，[央行]", "ORG"),
        ("[青禾汽车]，[青禾物业]，[青禾]", "ORG"),
        ("[青禾]旗下的[青禾纺织有限公司]", "ORG"),
        ("[青禾]的全资子公司[青禾纺织有限公司]", "ORG"),
        ("[青禾纺织有限公司]是[青禾]的子公司", "ORG"),
        ("[青禾纺织有限公司]与[青禾]签约", "ORG"),
        ("[澄湖水务局]（以下合称“[湖局]”）", "ORG"),
        ("[蓝水局]和[澄湖水务局]（以下分别简称“[甲局]”“[乙局]”）", "ORG"),
        ("隶属[水利部]，简称[澄大]。", "ORG"),
        ("[青禾科技]（[CMOS]）", "ORG"),
        ("[贝克]之子[汤姆·贝克]", "PER"),
        ("[李明远]，[王明远]，[明远]", "PER"),
        ("[西湖区]，[西湖]", "LOC"),
        ("[地球村]，[地球]", "LOC"),
        ("[美国众议院]，[众议院]", "ORG"),
        ("[山西村]，[山西]", "LOC"),
    ],
)
def test_a_name_that_may_be_another_is_not_linked(marked, label):
    assert set(links(marked, label)) == {None}


@pytest.mark.parametrize(
    "marked",
    [
        "[中国外交部]，[外交部]",
        "[中国人民银行]，[央行]",
        "[深圳南山医院]，[南山医院]",
        "[澄湖水务局]【以下简称“[蓝水]”】",
        "[澄湖水务局]（以下简称'[蓝水]'，与其下属合称“蓝水系”）",
        "[澄湖水务局]（Chenghu Water）（下称「[蓝水]」）",
        "「[澄湖水务局]」，英文簡稱[CWB]，",
        "[北京新东方教育有限公司]（以下简称“[新东方]”或“乙方”）",
    ],
)
def test_ways_to_shorten_a_body(marked):
    assert links(marked, "ORG") == [None, marked.split("[")[1].split("]")[0]]


def test_each_of_many_companies_finds_its_own_name():
    brands = [chr(0x5000 + n) + chr(0x7000 + n) for n in range(300)]
    marked = "".join(f"[{brand}纺织有限公司]即[{brand}公司]" for brand in brands)
    assert links(marked, "ORG")[1::2] == [f"{brand}纺织有限公司" for brand in brands]
