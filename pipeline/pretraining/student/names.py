"""Names to put in the place of others: from typed word lists, from gold, and made from parts."""

from collections.abc import Iterable

from hanner.document import Document
from hanner.training.augmentation import Augmenter, Part, joined, listed
from pipeline.pretraining.student import word_lists

_RARE_SURNAMES = (
    "曾单解仇区朴查盖乐缪翟覃繁种折都华宁任燕员纪过万闻伍陆百千时年向来从和于方文高常成应"
)
_DOUBLE_SURNAMES = ["欧阳", "司马", "上官", "诸葛", "东方", "皇甫", "尉迟", "令狐", "慕容", "司徒"]
_NUMERALS = "一二三四五六七八九十百千万"
_MASKS = ["某", "某某", "某甲", "某乙", "某1", "某2", "XX", "××"]
_TRADES = [
    "科技",
    "信息技术",
    "网络科技",
    "贸易",
    "商贸",
    "实业",
    "建设工程",
    "置业",
    "物业管理",
    "投资管理",
    "文化传媒",
    "生物医药",
    "电子",
    "食品",
    "物流",
    "新能源",
]
_COMPANIES = [
    "有限公司",
    "有限公司",
    "股份有限公司",
    "有限责任公司",
    "集团",
    "集团有限公司",
    "公司",
]
_BODIES = [
    "人民法院",
    "中级人民法院",
    "人民检察院",
    "公安局",
    "人民政府",
    "人民医院",
    "第一中学",
    "实验小学",
    "市场监督管理局",
    "教育局",
]
_ONSETS = [*"bcdfghjklmnprstvw", "br", "ch", "sh", "st", "th"]
_RHYMES = [*"aeioy", "an", "ar", "el", "en", "er", "ia", "ick", "in", "is", "on", "or", "son"]
_SEPARATORS = ["", "", " ", " ", " ", "  ", "\u3000", "\t", "、", "，", "/"]
_TITLES = ["先生", "女士", "小姐", "老师", "医生", "经理", "总", "教授", "师傅", "阿姨", "律师"]
_ROLLS = [
    ("出席：", ""),
    ("参会人员 ", ""),
    ("获奖名单：", ""),
    ("责任编辑：", ""),
    ("本报记者 ", " 报道"),
    ("（", " 摄）"),
    ("实习生 ", ""),
    ("审判员 ", ""),
    ("作者：", ""),
    ("参加座谈的还有", "等。"),
    ("", ""),
]


class Names(Augmenter):
    def __init__(self, labelled: Iterable[Document], seed: int) -> None:
        super().__init__(labelled, seed)
        self._gold = {label: [m for m in ms if len(m) > 1] for label, ms in self.mentions.items()}
        people, words = map(word_lists.read_list, (word_lists.PEOPLE, word_lists.JIEBA))
        self._chinese = [
            w for w, e in people.items() if e.part_of_speech == "nr" and len(w) in (2, 3)
        ]
        self._foreign = [w for w, e in people.items() if e.part_of_speech == "nrf" and len(w) > 1]
        places = [word for word, entry in words.items() if entry.part_of_speech == "ns"]
        self._towns = [place for place in places if len(place) > 2 and place[-1] in "市县区"]
        villages = word_lists.read_list(word_lists.PLACES)
        self._villages = [place for place in villages if len(place) < 6 and place[-1] in "镇乡村"]
        self._organisations = list(word_lists.read_list(word_lists.ORGANISATIONS))
        self._brands = [word for word in word_lists.read_list(word_lists.BRANDS) if len(word) < 5]

    def _latin(self) -> str:
        pick = self.chance.choice
        return "".join(pick(_ONSETS) + pick(_RHYMES) for _ in range(pick((1, 2, 2, 3)))).title()

    def surname(self) -> str:
        pick = self.chance.choice
        return pick(
            [pick(self._chinese)[0]] * 12 + [pick(_RARE_SURNAMES)] * 3 + [pick(_DOUBLE_SURNAMES)]
        )

    def chinese(self) -> str:
        pick = self.chance.choice
        given = pick(self._chinese)[1:]
        return self.surname() + pick([given] * 9 + [pick(_NUMERALS) + given[-1]])

    def of(self, label: str) -> str:
        pick = self.chance.choice
        if label == "PER":
            special = [self.surname() + pick(_MASKS), f"{self._latin()} {self._latin()}"]
            return pick([self.chinese()] * 6 + [pick(self._foreign)] * 2 + special)
        town, gold = pick(self._towns), pick(self._gold[label])
        if label == "LOC":
            return pick([town, town[:-1], gold, pick(self._villages)])
        brand = pick(["", town, town[:-1]]) + pick(self._brands)
        made = [brand + pick(_TRADES) + pick(_COMPANIES), town + pick(_BODIES)]
        return pick([gold] * 4 + [pick(self._organisations)] * 2 + made)

    def _people(self, most: int) -> list[Part]:
        people = [self.chinese() for _ in range(self.chance.randint(1, most))]
        return listed(people, "PER", self.chance.choice(_SEPARATORS))

    def swapped(self, mention: str, label: str) -> list[Part]:
        draw = self.chance.random()
        # A single character is a surname or an abbreviation, which a whole name cannot stand for.
        if len(mention) == 1 or draw < (0.6 if label == "LOC" else 0.15):
            return [(mention, label)]
        if label == "PER" and draw < 0.23:
            return [(self.surname(), label), (self.chance.choice(_TITLES), None)]
        if label == "PER" and draw < 0.3:
            return self._people(4)
        margin: list[Part] = [(" ", None)] if self.chance.random() < 0.05 else []
        return [*margin, (self.of(label), label), *margin]

    def copy(self, document: Document) -> Document:
        """A third of the copies have no punctuation, as transcripts and forms have none."""
        return self.varied(document, punctuation=self.chance.choice([None] * 4 + ["", " "]))

    def roll(self) -> Document:
        """A byline, or a list of those present."""
        opening, closing = self.chance.choice(_ROLLS)
        people = self._people(self.chance.choice((3, 12)))
        return joined([(opening, None), *people, (closing, None)])
