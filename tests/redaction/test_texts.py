import logging

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hanner import HannerError, Redactor
from hanner.files.rewriting import PASSAGE
from tests.support import CASES, records


def check(redactor, text, hide, keep=()):
    safe = redactor.redact(text)
    assert [part for part in hide if part in safe] == []
    assert [part for part in keep if part not in safe] == []
    assert safe.count("\n") == text.count("\n")
    assert redactor.restore(safe) == text


@pytest.mark.parametrize("case", records((CASES / "private.jsonl").read_text("utf-8")))
def test_the_private_cases(ready, case):
    check(Redactor(ready), case["text"], case["hide"], case["keep"])


@pytest.mark.parametrize(
    ("text", "hide", "keep"),
    [
        ("建国，过来。\n被告人王建国到庭。", "建国", "到庭"),
        ("联系人：欧阳锋\n歐陽鋒和欧 阳 锋，还有欧\u200b阳锋", "歐 欧 阳 锋", "联系人"),
        (r"姓名：祁望舒 \u7941\u671b\u8212 %E7%A5%81%E6%9C%9B%E8%88%92", "u7941 %E7", "姓名"),
        ("经查明，案发当日在场的还有证人司马\n南星及其家属。", "司马 南星", "家属"),
        ("留下的联系电话为1380013\n8000，此后停机。", "1380013 8000", "此后停机"),
        ("请转给闫女士和郝师傅，我姓高。", "闫 郝 高", "女士 师傅"),
        ("收件人：马文轩\n这事要问马总。", "马", "这事要问"),
        ("我住翠湖天地三期8栋1203，周五搬走", "翠湖 天地 三期 8栋 1203", "周五搬走"),
        ("送到疏桐苑9-11-1858，运费12元", "疏桐苑 9-11 1858", "12元"),
        ("宿舍在7号楼305，房间号1802。", "7号楼 305 1802", "宿舍在"),
        ("病历号：ZY20260301，密码：abc12345", "ZY2026 abc12345", "病历号 密码"),
        ("误写为330106199002289990了，或138_0013_8000", "330106 0013", "误写为"),
        ("发到zhangsan at example.com吧", "zhangsan example", "发到"),
        ("甲方：杭州澜栖网络科技有限公司\n澜栖应付50000元", "澜栖", "50000元"),
        ("| 姓名 | 人数 |\n|---|---|\n| 高兴 | 12 |\n| 白云 | 30 |", "高兴 白云", "姓名 12 ---"),
        ("订单号202603011234567890，3号线停运，三室两厅", "", "202603011234567890 3号线 三室两厅"),
        ("Ask Alice Johnson or zhangwei today.", "Alice Johnson zhang", "Ask today"),
        ("status\nOK\nSKU-123\nTotal Price", "", "status OK SKU-123 Total"),
        ("他家在阳光花园15栋1102。\n他住1102？共1102元", "阳光 15栋 住1102", "共1102元"),
        ("Room 1602, No. 88 Wenlan Road\n加我v：abc_123456", "1602 88 Wenlan abc_", ""),
        ("表里成了3.30106199002289E+17", "30106199", "表里成了"),
        ("姓名：夏天\u3000性别：女\n配偶：蓝天", "夏天 蓝天", "姓名 性别 配偶"),
        ("姓\u3000名：车 俊\n性\u3000别：男", "车 俊", "性 别 男"),
        ("书\u3000记\u3000员\u3000\u3000凌\u3000\u3000云", "凌 云", "书 记 员"),
        ("原告边疆诉称，绰号“光头强”，中介小纪，快", "边疆 光头强 纪", "诉称 绰号 中介"),
        ("经办人盖章，母亲同意，密码为6-8位，小计100元", "", "盖章 同意 6-8位 小计"),
        ("<tel>5550101</tel>，地址锦绣江南6-1-301", "5550101 锦绣 江南", "<tel> </tel> 地址"),
        ("2026-03-02 10:16:01 高兴\n麦穗 13800138000", "高兴 麦穗", "2026-03-02 10:16:01"),
        ("客户：谢谢\n收件人拒收，联系人不详，申请人申请。", "", "谢谢 拒收 不详 人申请"),
        ("密码是Hl@2020abc，门禁密码8842，验证码583920", "Hl 2020 8842 583920", "门禁密码"),
        ("用sk-abc123DEF456ghi789JKL调用，密码8位以上", "abc123 JKL", "调用 8位以上"),
        ("车架号LSVAU2180N2183294，工号A10293，尾号8821", "LSVAU A10293 8821", "车架号"),
        ("军官证号军字第1234567号，0571-88886666转802", "1234567 802", "军官证号"),
        ("我住在翠苑一区十二幢三单元五零二你们过来", "五零二", "你们过来"),
        ("定位：39.9042, 116.4074，车牌是京N八八六六五", "9042 4074 八六六五", "定位"),
        ("姓名：单于飞（Shan Yufei），邮件署名yufei", "Shan Yufei yufei", "邮件署名"),
        ("请用Python写个脚本，交给市场部。", "", "Python 市场部"),
        ('"备注","收货人"\n"a,b","高兴"\n"缺",,\n"c","麦穗"', "高兴 麦穗", '"a,b"," "收货人"'),
        ("根据《关于给予周立群开除处分的决定》，他已离职。", "周立群", "开除处分的决定"),
        ("附件是《2025年度郑晓东个人述职报告》和《苏雨桐的简历》。", "晓东 雨桐", "述职报告 简历"),
        ("见《关于对青禾生物科技有限公司采取责令改正措施的决定》。", "青禾", "责令改正"),
        ("依照《中华人民共和国刑法》，《红楼梦》不是禁书。", "", "中华人民共和国刑法 红楼梦"),
        ("他的密码是Mate60Pro\n密码：iPhone15Pro\n收件人：红楼梦", "Mate60 iPhone 红楼", "密码"),
        ("中国队3-0战胜日本队，5美元一张票", "", "3-0战胜 5美元"),
    ],
)
def test_ways_in_which_data_gets_through(ready, text, hide, keep):
    check(Redactor(ready), text, hide.split(), keep.split())


def test_a_name_is_hidden_far_above_where_it_is_found(ready):
    text = "方圆的事\n" + "今天没有会议。\n" * (PASSAGE // 4) + "姓名：方圆"
    check(Redactor(ready), text, ["方圆"], ["没有会议"])


def test_one_thing_keeps_its_number_in_every_spelling_and_run(ready):
    first = Redactor(ready)
    assert first.redact("姓名：祁望舒，13800138000") == "姓名：[PER_1]，[PHONE_1]"
    later = Redactor(ready, key=first.key).redact_many(["+86 138-0013-8000", "望舒", "祁望舒"])
    assert later == ["[PHONE_1.2]", "[PER_1.2]", "[PER_1]"]


_PARTS = [
    *("王芳", "北京", "13800138000", "PER", "per", "_1", "\\_1", ".2", "TEXT_1", "[PER_1]"),
    *("姓名：", "Tom", "\\u738b", "&#33459;", *"[]【】\\_ 1\n\r。\u200b\ud800𠮷"),
]  # fmt: skip


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(_PARTS) | st.text(max_size=2), max_size=14), max_size=3))
def test_restoring_is_exact(ready, parts):
    redactor, texts = Redactor(ready), ["".join(each) for each in parts]
    safe = [redactor.redact(text) for text in texts]
    assert [redactor.restore(text) for text in safe] == texts


@pytest.mark.parametrize(
    "written",
    ["【PER_1】", "［ＰＥＲ＿１］", "[per_1]", r"\[PER\_1\]", r"[PER\_1]", "[ PER 1 ]", "PER_1"],
)
def test_placeholders_as_models_return_them(ready, written):
    redactor = Redactor(ready)
    redactor.redact("姓名：王芳")
    assert redactor.restore(f"**{written}**您好") == "**王芳**您好"


def test_an_unknown_placeholder_stays_with_a_warning(ready, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("hanner"), "propagate", True)
    assert Redactor(ready).restore("[PER_7]见a[row_1]") == "[PER_7]见a[row_1]"
    assert caplog.messages[-1].endswith(": [PER_7]")


def test_labels_a_dictionary_and_a_mask():
    text = "王芳2026年3月1日在北京谈青鸟计划，青鸟\n计划"
    terms = {"青鸟计划": "PROJECT", "北京": "O"}
    assert (
        Redactor(dictionary=terms, mask=True).redact(text) == "**2026年3月1日在北京谈****，**\n**"
    )
    assert Redactor(labels=["DATE"]).redact(text[:14]) == "王芳[DATE_1]在北京"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"labels": ["PERSON"]}, "unknown label"),
        ({"labels": []}, "nothing would be hidden"),
        ({"threshold": 0}, "threshold"),
        ({"key": {}, "mask": True}, "takes no key"),
        ({"key": {"王芳": 1}}, "not a key"),
        ({"key": {"format": "hanner-key", "version": 2}}, "upgrade"),
        ({"key": {"format": "hanner-key", "version": 1, "placeholders": {"王芳": ""}}}, "damaged"),
    ],
)
def test_refusals(ready, options, cause):
    with pytest.raises(HannerError, match=cause) as raised:
        Redactor(ready, **options)
    assert "王芳" not in str(raised.value)


def test_a_key_of_version_1_opens(ready):
    key = {"format": "hanner-key", "version": 1, "placeholders": {"PER_3": "方圆"}, "numbers": []}
    redactor = Redactor(ready, key=key)
    assert redactor.redact("方圆和王芳在一起") == "[PER_3]和[PER_4]在一起"
