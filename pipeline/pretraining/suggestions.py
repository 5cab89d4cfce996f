"""Simulate labelling what `hanner suggest` picks, beside random picks of as many characters."""

import random
from itertools import accumulate, product
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from hanner.corpus.read import read_corpus
from hanner.document import Document
from hanner.evaluation.scores import predict, score
from hanner.files.writing import replacing
from hanner.runtime.machine import processor
from hanner.runtime.shipped import BACKBONE
from hanner.tagging.suggestion import suggest
from hanner.tagging.tagger import Tagger
from hanner.training.presets import resolve
from hanner.training.storage import eager_engine, load_model
from hanner.training.train import train
from pipeline.ledger import put_row, read_rows
from pipeline.pages import fill, markdown
from pipeline.pretraining import paths

TABLE, PLOT = paths.FIGURES / "suggestions.csv", paths.FIGURES / "suggestions.png"
PAGE = Path("docs/research/teaching.md")
CORPORA, SEEDS, PICKS = ("cluener", "video-music-book"), (1, 2, 3), ("suggest", "random")
_FIRST, _ROUND, _ROUNDS, _POOL = 200, 100, 3, 5000


def _trained(documents: list[Document], seed: int) -> Tagger:
    with TemporaryDirectory() as scratch:
        out, settings = Path(scratch, "model"), resolve("pretrained")
        train(
            documents,
            [],
            out,
            settings=settings,
            parent=load_model(BACKBONE),
            seed=seed,
            export=False,
        )
        model = load_model(out)
        return Tagger(eager_engine(model.network, model.featuriser()), agree=False)


def _characters(documents: list[Document]) -> int:
    return sum(len(document.text) for document in documents)


def _simulate(corpus: str, seed: int) -> None:
    drawn = random.Random(seed).sample(read_corpus(paths.split(corpus, "train")), _FIRST + _POOL)
    first, pool, test = drawn[:_FIRST], drawn[_FIRST:], read_corpus(paths.split(corpus, "test"))

    def record(picks: str, number: int, added: list[Document], tagger: Tagger) -> None:
        f1 = round(score(test, predict(tagger, test))["f1"], 4)
        size = {"new_texts": len(added), "new_characters": _characters(added)}
        key = {"corpus": corpus, "seed": seed, "picks": picks, "round": number}
        put_row(TABLE, key, size | {"test_f1": f1, "hardware": processor()})

    tagger, added = _trained(first, seed), list[Document]()
    record("both", 0, added, tagger)
    for number in range(1, _ROUNDS + 1):
        labelled = [document.text for document in first + added]
        added += [pool[i] for i in suggest(tagger.engine, [d.text for d in pool], _ROUND, labelled)]
        tagger = _trained(first + added, seed)
        record("suggest", number, added, tagger)
        before, budget = accumulate((len(d.text) for d in pool), initial=0), _characters(added)
        by_chance = [d for d, spent in zip(pool, before, strict=False) if spent < budget]
        record("random", number, by_chance, _trained(first + by_chance, seed))


def _publish() -> None:
    from matplotlib.figure import Figure

    def curve(corpus: str, picks: str, column: str) -> list[float]:
        rows = [
            r for r in read_rows(TABLE) if r["corpus"] == corpus and r["picks"] in (picks, "both")
        ]
        return [
            mean(float(r[column]) for r in rows if r["round"] == str(n)) for n in range(_ROUNDS + 1)
        ]

    figure, cells = Figure(figsize=(8, 3), layout="constrained"), []
    for axes, corpus in zip(figure.subplots(1, len(CORPORA)), CORPORA, strict=True):
        for picks in PICKS:
            f1 = [100 * value for value in curve(corpus, picks, "test_f1")]
            axes.plot(curve(corpus, picks, "new_characters"), f1, "o-", label=picks)
            cells.append([corpus, picks, *(f"{value:.1f}" for value in f1)])
        axes.set(
            title=corpus, xlabel="characters labelled after the first 200 texts", ylabel="test F1"
        )
        axes.grid(alpha=0.3)
        axes.legend()
    with replacing(PLOT) as draft:
        figure.savefig(draft, format="png", dpi=110)
    header = ["Corpus", "Picks", "At the start", *(f"Round {n + 1}" for n in range(_ROUNDS))]
    fill(PAGE, "pipeline.pretraining suggestions", markdown(header, cells))


def suggestions() -> None:
    """Label three rounds of 100 texts after a first 200, on two corpora. It can be stopped."""
    for seed, corpus in product(SEEDS, CORPORA):
        last = {"corpus": corpus, "seed": str(seed), "picks": "random", "round": str(_ROUNDS)}
        if not any(row.items() >= last.items() for row in read_rows(TABLE)):
            _simulate(corpus, seed)
    _publish()
