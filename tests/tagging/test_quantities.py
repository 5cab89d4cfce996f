import re

import pytest

from hanner.features.variants import build_folding
from hanner.rules.quantities import quantities

_MARKED = re.compile(r"\[(.+?) ([A-Z]+)\]")


@pytest.mark.parametrize(
    "marked",
    [
        "本合同于[2025年3月17日 DATE][下午3点半 TIME]签订，自[二〇二六年一月 DATE]起生效",
        "有效期[2026-02-01 DATE]至[2027/1/31 DATE]，[2024.5.6 DATE] [09:30 TIME]登记",
        "[２０１９年１２月３日 DATE][１４：３０ TIME]开庭",
        "价款[人民币38,500.50元 MONEY]（大写：[壹万元整 MONEY]），违约金[百分之五 PERCENT]",
        "[人民幣參萬捌仟伍佰元伍角 MONEY]，利率[萬分之五 PERCENT]",
        "营收[3.5亿美元 MONEY]，增长[12.3% PERCENT]，回落[0.5个百分点 PERCENT]至[-2% PERCENT]",
        "花了[20多万元 MONEY]、[¥200 MONEY]、[US$5,000 MONEY]和[500万元人民币 MONEY]",
        "一斤[五块钱 MONEY]，打车[30块 MONEY]，罚款[3至5万元 MONEY]",
        "[去年12月 DATE]、[本月5日 DATE]、[下周三 DATE]、[昨天 DATE][晚上8点 TIME]",
        "[2024年第三季度 DATE]好于[2023年上半年 DATE]，[3月底 DATE]或[年底 DATE]",
        "[20世纪90年代 DATE]，[农历正月初一 DATE]，[公元前221年 DATE]",
        "[3月1日 DATE]至[5日 DATE]，[9:00 TIME]-[17:00 TIME]，[5% PERCENT]-[8% PERCENT]",
        "[2016年3月28日 DATE][20时 TIME]许，[凌晨2时15分 TIME]，[八点半 TIME]",
        "他参加元旦晚会，中国大陆人民币存款，统一人民币汇率，美元10年期国债，2024马克龙",
        "人民币[2023年 DATE]贬值，共[12 345.67元 MONEY]，[周五 DATE][周六 DATE]休息",
        "时间：[14:30 TIME]，比分：21:19，[2025.03.17 DATE]-[2026.03.16 DATE]",
        "请早一点来，晚一点再说，不差一点半点，[晚一点半 TIME]见",
        "十分高兴，一点也不累，有一点十分重要",
        "三年内，30日内，5个月，两小时，每年，一时糊涂，五千年历史",
        "一块石头，三块蛋糕，一元二次方程，多元化，我们一块去，300万人",
        "第3条，电话13800138000，版本2.10.3，比分3:2，三分之一，提出3点建议",
    ],
)
def test_rules(marked):
    text = _MARKED.sub(r"\1", marked)
    (folded,) = build_folding().texts([text], digits=False)
    found = [(text[start:end], label) for start, end, label in quantities(folded)]
    assert found == _MARKED.findall(marked)
