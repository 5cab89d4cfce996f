"""The figures that both READMEs give, from the files in `metrics/`."""

import json
from collections.abc import Iterable
from statistics import mean
from typing import Any

from pipeline import paths, results
from pipeline.ledger import read_rows
from pipeline.pretraining.paths import FIGURES

PEERS = paths.METRICS / "peers.json"
"""A copy of `speed.json` from a run that had the peers, which `make run` does not install."""

_PEER_NAMES = {"lac": "LAC", "spacy": "spaCy", "bert": "BERT-base"}
_SEEN = ("uner-gsdsimp", "cmner", "msra")
_WHOLE = ("resume", "weibo", "msra", "cluener")
_PAPERS = ("resume", "weibo", "msra")

_ENGLISH = """\
- **Speed.** The ready model tags {speed:,} characters a second on one core ({processor}).{ratios} \
[Speed](docs/speed.md) has the method.
- **Accuracy.** On our own model-labelled test set, the ready model has an F1 of {own} over its \
eight labels. With `--labels PER,LOC,ORG`, it has a test F1 of {general} \
on GSDSimp, CMNER and MSRA, whose training parts it saw. Baidu's LAC did not see them, and has \
{lac}. On Resume, which neither saw and which follows another convention, the ready model has \
{general_unseen} and LAC has {lac_unseen} ([model card](src/hanner/shipped/MODEL_CARD.md)).
- **Few labels.** From 300 or 1,000 labelled sentences alone, `hanner train` \
[averages](docs/research/pretraining.md#what-a-few-labels-give) {pretrained} F1 on four corpora \
that are new to it. A tagger on a frozen BERT has {frozen-bert}, and spaCy has {spacy}.
- **Whole corpora.** The same preset has {whole} on Resume, \
Weibo, MSRA and CLUENER.
- **The papers.** Our CLGP has [{clgp}](docs/research/results.md) on Resume, Weibo and MSRA, \
where its paper prints {published}. Ours starts from static word vectors that BERT made, and the \
paper's from word2vec.
"""
_CHINESE = """\
- **速度**：现成模型在一个核心上（{processor}）每秒标注 {speed:,} 字。{ratios}\
测量方法见[速度](docs/speed.md)。
- **准确率**：在我们自己的测试集（由模型标注）上，现成模型八种标签的 F1 为 {own}。\
使用 `--labels PER,LOC,ORG` 时，现成模型在 GSDSimp、CMNER、MSRA 测试集上的 F1 为 \
{general}。它用过这三者的训练集；没用过的百度 LAC 为 {lac}。Resume 两者都没见过，\
标注规范也与我们不同，现成模型为 {general_unseen}，LAC 为 {lac_unseen}\
（见[模型卡](src/hanner/shipped/MODEL_CARD.md)）。
- **少量标注**：只用 300 或 1,000 句标注，`hanner train` 在四个新语料上的\
[平均 F1](docs/research/pretraining.md#what-a-few-labels-give) 为 {pretrained}。\
基于冻结 BERT 的标注器为 {frozen-bert}，spaCy 为 {spacy}。
- **完整语料**：同一预设在 Resume、Weibo、MSRA、CLUENER 上的 F1 为 {whole}。
- **论文复现**：我们的 CLGP 在 Resume、Weibo、MSRA 上为 [{clgp}](docs/research/results.md)，\
论文报告的是 {published}。我们用的是由 BERT 生成的静态词向量，论文用的是 word2vec。
"""


def _per_cent(scores: Iterable[float]) -> list[str]:
    return [f"{100 * f1:.1f}" for f1 in scores]


def _scores() -> dict[str, list[str]]:
    names = json.loads((FIGURES / "compare.json").read_bytes())["names"]
    few = read_rows(FIGURES / "few-labels.csv")
    published = {
        row["dataset"]: float(row["test_f1"]) / 100
        for row in read_rows(results.PUBLISHED)
        if (row["system"], row["overrides"]) == ("clgp", "")
    }
    own = json.loads((FIGURES / "scores/general.json").read_bytes())["test"]["all"]
    scores = {
        "own": [own["f1"]],
        "general": [names["general"][corpus] for corpus in _SEEN],
        "lac": [names["LAC"][corpus] for corpus in _SEEN],
        "general_unseen": [names["general"]["resume"]],
        "lac_unseen": [names["LAC"]["resume"]],
        "whole": [results.mean_test_f1(corpus, "bundled")["pretrained"] for corpus in _WHOLE],
        "clgp": [results.mean_test_f1(corpus, "rich")["clgp"] for corpus in _PAPERS],
        "published": [published[corpus] for corpus in _PAPERS],
    }
    for system in ("pretrained", "frozen-bert", "spacy"):
        scores[system] = [mean(float(row["test_f1"]) for row in few if row["system"] == system)]
    return {name: _per_cent(figures) for name, figures in scores.items()}


def _rounded(number: float) -> float:
    """Timings are good to two digits at best."""
    return float(f"{number:.2g}")


def _speed() -> tuple[dict[str, Any], dict[str, str]]:
    """The ready model's speed and processor, and how many times each peer's speed that is."""
    run = json.loads(PEERS.read_bytes())
    speeds = {name: s["characters_per_second"]["median"] for name, s in run["systems"].items()}
    processor = run["hardware"].removesuffix(", one core")
    own = {
        "speed": int(_rounded(speeds["general"])),
        "processor": f"{processor}, {run['kernel'].upper()}" if "kernel" in run else processor,
    }
    return own, {
        name: f"{_rounded(speeds['general'] / speeds[peer]):,g}"
        for peer, name in _PEER_NAMES.items()
        if peer in speeds
    }


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def english() -> str:
    own, ratios = _speed()
    times = [f"{ratio} times as fast as {name}" for name, ratio in ratios.items()]
    own["ratios"] = f" That is {_listed(times)}." if times else ""
    return _ENGLISH.format_map(own | {name: _listed(s) for name, s in _scores().items()})


def chinese() -> str:
    own, ratios = _speed()
    times = [f"{name} 的 {ratio} 倍" for name, ratio in ratios.items()]
    own["ratios"] = f"这是 {'、'.join(times)}。" if times else ""
    return _CHINESE.format_map(own | {name: "、".join(s) for name, s in _scores().items()})
