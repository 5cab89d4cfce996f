"""What each corpus's labels say about ours: the tags that each character may still have."""

import re
from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

import numpy as np

from hanner.corpus.nesting import apart
from hanner.document import Document, Span
from hanner.scheme import BEGIN, END, IMPOSSIBLE, INSIDE, SINGLE, tag_count, tag_ids
from pipeline.pretraining.labels.documents import LABELS
from pipeline.pretraining.tuning.corpora import OWN

NONE = "O"
_PREFIXES = (BEGIN, INSIDE, END, SINGLE)
_SHORT_TITLE = 3
_OVERLOOKED, _SWALLOWED = -0.1, -1.5
"""For each character of an entity that a corpus leaves unmarked, and for each of a marked name
inside it. If those were free, one WORK over the whole sentence would agree with any labels."""


class Reading(NamedTuple):
    """A mention has one of `labels`. `edges` says which of its ends are also ours."""

    labels: tuple[str, ...]
    edges: Literal["both", "last", "neither"] = "both"


def one(*labels: str) -> Reading:
    return Reading(labels)


def some(*labels: str) -> Reading:
    """Any number of entities, which cover the mention unless `NONE` is among the labels."""
    return Reading(labels, "neither")


UNKNOWN = some(NONE, *LABELS)
PER, LOC, ORG, WORK = one("PER"), one("LOC"), one("ORG"), one("WORK")
# Other corpora begin a title at its department, as in 审计部主任.
TITLE = Reading(("TITLE",), "last")


class Convention(NamedTuple):
    readings: Mapping[str, Reading]
    complete: Collection[str] = ()
    """Our labels whose every mention is marked. Any other may lie in the unmarked text."""


def _each(labels: str, reading: Reading) -> dict[str, Reading]:
    return dict.fromkeys(labels.split(), reading)


_NAMES = {"PER": PER, "LOC": LOC, "ORG": ORG}
_LEVELS = "country prov city district town community devZone road subRoad roadno subroadno"
CONVENTIONS = {
    OWN: Convention({label: one(label) for label in LABELS}, LABELS),
    "msra": Convention(_NAMES, _NAMES),
    "uner-gsdsimp": Convention(_NAMES, _NAMES),
    "cmner": Convention(_NAMES | {"MISC": one("EVENT", "PRODUCT", "WORK", "LAW", NONE)}, _NAMES),
    "weibo": Convention(
        {"PER.NAM": PER, "GPE.NAM": LOC, "LOC.NAM": LOC, "ORG.NAM": one("ORG", "WORK")}, ["LOC"]
    ),
    # This copy has lost its organisations of more than one word.
    "pku98": Convention(_NAMES, ["PER"]),
    "chinese-nested": Convention(
        {"Person": PER, "Location": LOC, "Organization": ORG, "Time": one(NONE)}
        | {"Work": one("WORK", "LAW", "PRODUCT", "ORG"), "Event": one("EVENT", NONE)}
        | {"Product": some("PRODUCT", "ORG", "LOC", NONE)},
        [*_NAMES, "WORK", "EVENT", "LAW"],
    ),
    "cluener": Convention(
        {"name": PER, "company": ORG, "government": ORG, "position": TITLE, "scene": LOC}
        | {"organization": one("ORG", "EVENT", "LOC"), "address": some("LOC", "ORG", NONE)}
        | {"game": WORK, "movie": WORK, "book": one("WORK", "ORG", "LAW")}
    ),
    "video-music-book": Convention(_each("video music book", WORK)),
    "address": Convention(
        _each(f"{_LEVELS} houseno cellno floorno roomno", LOC)
        | _each("poi subpoi", some("LOC", "ORG"))
        | {"assist": one(NONE)}
    ),
    "fewfc": Convention(
        _each("sub-org obj-org target-company institution", ORG)
        | _each("sub-per obj-per", PER)
        | _each("sub obj", one("ORG", "PER"))
        | _each("date money amount number proportion", one(NONE))
    ),
    "duie": Convention(
        _each("人物 娱乐人物 历史人物", PER)
        | _each("影视作品 歌曲 图书作品 电视综艺 音乐专辑 文学作品 作品", WORK)
        | _each("机构 企业 学校 企业/品牌", ORG)
        | _each("国家 地点 行政区 城市 景点", LOC)
        | _each("Date Number", one(NONE))
    ),
}

_UNMARKED = re.compile(r"(?<=@)[\w-]+|(?<=《)[^《》]+(?=》)")
"""A user name or a title, which is one entity to us whatever a corpus marks in it."""
_DEPARTURES = [
    ("LOC", r".+[省市县区镇乡州]..+|(中国|美国|英国|山东|广东|浙江|江苏)..+", some("LOC")),
    ("ORG", r".*([一二三四五六七八九十]大|[全大]会|会议)", some("ORG", "EVENT", NONE)),
    (
        "ORG",
        r"[本该]?(公司|集团)|[省市县区](委|政府).*|.*(警方|部门|机关|国政府)|法[院庭]",
        UNKNOWN,
    ),
    ("PER", r"[老小].|.+(先生|女士|小姐|老师|同学|哥|姐|总)", some("PER", "TITLE", NONE)),
    ("TITLE", r".*(党员|[球队成人]员|工人|专家|学者|学生|负责人|选手|明星|高管|官员)", UNKNOWN),
    # Lists and stray brackets, which mark a mention that is cut wrongly.
    ("ORG", r".*[、，,；;等《》].*", UNKNOWN),
    ("PER", r".*[、，,；;等《》（(].*", UNKNOWN),
    ("WORK", r".*[《》（）].*", UNKNOWN),
]
"""Mentions that other corpora label otherwise than we do, by the first label of their reading."""


def _trimmed(text: str, span: Span) -> Span:
    is_quoted = span.end - span.start > 2 and text[span.start] + text[span.end - 1] in "《》“”"
    return Span(span.start + is_quoted, span.end - is_quoted, span.label)


def flat(document: Document, corpus: str) -> Document:
    """With the outermost spans that tell us something. One with no label is an unknown stretch."""
    if corpus == OWN:
        return document
    text, readings = document.text, CONVENTIONS[corpus].readings
    spans = [_trimmed(text, s) for s in document.spans if s.label in readings and s.start < s.end]
    spans += [Span(*match.span(), "") for match in _UNMARKED.finditer(text)]
    return Document(text, tuple(apart(spans)))


def _reading(mention: str, label: str, corpus: str) -> Reading:
    reading = CONVENTIONS[corpus].readings.get(label, UNKNOWN)
    if corpus == OWN or reading.edges == "neither":
        return reading
    for first, pattern, instead in _DEPARTURES:
        if reading.labels[0] == first and re.fullmatch(pattern, mention):
            return instead
    return one("TITLE") if reading == TITLE and len(mention) <= _SHORT_TITLE else reading


def departs(sentence: Document, corpus: str) -> bool:
    """Whether it has a mention that the corpus labels otherwise than we do."""
    return any(
        _reading(sentence.text[start:end], label, corpus) != CONVENTIONS[corpus].readings[label]
        for start, end, label in sentence.spans
    )


def _tags(labels: Collection[str], prefixes: Collection[int] = _PREFIXES) -> list[int]:
    named = [4 * LABELS.index(label) + p for label in labels if label != NONE for p in prefixes]
    return named + [0] * (NONE in labels)


def tag_penalties(sentence: Document, corpus: str) -> np.ndarray:
    """(characters, tags): 0 where a tag agrees with what the corpus says of a `flat` text."""
    unmarked = [label for label in LABELS if label not in CONVENTIONS[corpus].complete]
    # MSRA's 北京 in 北京奥运会 is the start of an event, though it cannot be all of one.
    longer = [label for label in unmarked if label not in ("PER", "LOC", "TITLE")]
    penalties = np.full((len(sentence.text), tag_count(len(LABELS))), IMPOSSIBLE, np.float32)
    penalties[:, 0], penalties[:, _tags(unmarked)] = 0, _OVERLOOKED
    for start, end, label in sentence.spans:
        rows = penalties[start:end]
        labels, edges = _reading(sentence.text[start:end], label, corpus)
        around = [name for name in longer if name not in labels]
        rows[:] = IMPOSSIBLE
        rows[:, _tags(around, [INSIDE])] = rows[0, _tags(around, [BEGIN])] = _SWALLOWED
        if edges == "both":
            for name in labels:
                spans = [] if name == NONE else [(0, len(rows), LABELS.index(name))]
                rows[np.arange(len(rows)), tag_ids(len(rows), spans)] = 0
        elif edges == "last":
            rows[:-1] = rows[-1, _tags(labels, [END])] = 0
        else:
            rows[:, _tags(labels)] = 0
    return penalties
