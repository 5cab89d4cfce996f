"""Count what dictionaries win and lose by the rule against terms that straddle two words."""

from pathlib import Path
from tempfile import TemporaryDirectory

from hanner.corpus.bundles import copy_files
from hanner.corpus.datasets import read_public
from hanner.corpus.splits import Splits
from hanner.features.variants import build_folding
from hanner.tagging.ordinary_words import straddles
from hanner.tagging.phrases import Phrases
from pipeline.pages import fill, markdown

_CORPORA = ("cmeee", "cmner", "msra")


def public_splits(name: str) -> Splits:
    with TemporaryDirectory() as scratch:
        copy_files(name, Path(scratch))
        return read_public(name, Path(scratch))


def straddling() -> None:
    """Match the entities of each corpus's training part in its dev part, for the docs' table."""
    folding, rows = build_folding(), []
    for name in _CORPORA:
        train, dev, _ = public_splits(name)
        mentions = {d.text[start:end] for d in train for start, end, _ in d.spans}
        phrases = Phrases(folding.texts(mentions, digits=False))
        right = wins = losses = 0
        for document, text in zip(
            dev, folding.texts((d.text for d in dev), digits=False), strict=True
        ):
            gold = {span[:2] for span in document.spans}
            for span in phrases.find(text):
                right += span in gold
                if straddles(text, *span):
                    wins, losses = wins + (span not in gold), losses + (span in gold)
        rows.append([name, *(f"{count:,}" for count in (wins, losses, right))])
    headings = ["Corpus", "Wrong matches removed", "Right matches lost", "All right matches"]
    fill(Path("docs/dictionaries.md"), "pipeline.pretraining straddling", markdown(headings, rows))
