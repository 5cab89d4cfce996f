"""Words for a kind of body, such as 考察团 and 公司, which name no particular one."""

from hanner.rules.rule import Pattern

_TASKS = (
    "考察|代表|访问|参访|观摩|慰问|采访|旅[游行]|宣讲|调[查研]|检查|督[查察导]|巡[视察查]|审计|验收|考核|评[审估]|指导|工作|专[家案项]"
    "|项目|课题|研[究发]|筹备|清算|谈判|救援|搜救|抢险|医疗|施工|工程|勘探|考古|科考|探险|登山|突击|志愿|服务|执法|巡逻|摄制|节目|律师|顾问"
)
_GROUP = f"(?:联合|中?外方?|专门)?(?:{_TASKS}){{1,2}}(?:团队?|小?组|小?分?队|队伍)"
_KIND = (
    "(?:[该本我贵此]|[总分子母]|集团|有限|上市)?"
    "(?:公司|集团|企业|工厂|银行|医院|学校|大学|中学|小学|协会|基金会|俱乐部|球队|剧组|乐队|董事会|监事会|股东大?会|理事会)"
)
_BARE = Pattern(rf"(?:{_GROUP}|{_KIND})\Z")


def is_bare_noun(folded: str) -> bool:
    return _BARE.match(folded) is not None
