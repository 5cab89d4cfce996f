"""Score the rules on a random sample of real sentences, which were read one by one."""

import json
from collections import Counter
from functools import cache
from pathlib import Path

from hanner.rules import LABELS, QUANTITIES
from hanner.tagging.tagger import Tagger
from pipeline.pages import fill, markdown
from pipeline.pretraining import paths
from pipeline.pretraining.sources import texts_of

SAMPLE = Path(__file__).with_name("rules_sample.jsonl")
_GENRES = {"crud-news": "News", "lawbench": "Rulings", "weibo-text": "Posts"}


def rules() -> None:
    """Score the rules on the model-labelled sample, and rewrite the model card's table."""
    tagger, texts = Tagger(labels=LABELS), cache(lambda source: list(texts_of(source)))
    counts = {genre: Counter[str]() for genre in (*_GENRES.values(), "All")}
    for record in map(json.loads, SAMPLE.read_bytes().splitlines()):
        # The whole text is tagged, since 同年 follows an earlier sentence.
        found = {
            (e.start, e.end, e.label, *((e.value, e.unit) if e.label in QUANTITIES else ()))
            for e in tagger.tag(texts(record["source"])[record["index"]])
            if record["start"] <= e.start < record["end"]
        }
        gold = set(map(tuple, record["entities"]))
        for genre in (_GENRES[record["source"]], "All"):
            counts[genre].update(gold=len(gold), found=len(found), right=len(found & gold))
    rows = [
        [genre, str(c["gold"]), *(f"{100 * c['right'] / c[of]:.1f}" for of in ("found", "gold"))]
        for genre, c in counts.items()
    ]
    table = markdown(["Rules", "Entities", "Precision", "Recall"], rows)
    fill(paths.CARD, "pipeline.pretraining rules", table)
    print(table)
