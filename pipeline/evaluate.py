import csv

from hanner.corpus.read import read_corpus
from hanner.evaluation.mistakes import confusions
from hanner.files.output.sheets import as_cell
from hanner.files.writing import text_file, write_json
from hanner.tagging.tagger import Tagger
from pipeline import params, paths

_SHORT = 250
"""SoftLexicon and its followers drop MSRA's sentences of so many characters or more."""


def evaluate() -> None:
    """Score the exported model on dev and test, against all their spans."""
    from hanner.evaluation.scores import named_and_nominal, predict, score, unseen_recall

    given, tagger = params.load(), Tagger(paths.MODEL, agree=False)
    train = read_corpus(paths.split("train"), nested=True)
    scores, parts = {}, ["dev", "test"]
    if given.whole_train:
        train += read_corpus(paths.split(parts.pop(0)), nested=True)
    for name in parts:
        gold = read_corpus(paths.split(name), nested=True)
        predicted = predict(tagger, gold)
        scores[name] = score(gold, predicted) | named_and_nominal(gold, predicted)
        scores[name]["unseen"] = unseen_recall(train, gold, predicted)
    short = [pair for pair in zip(gold, predicted, strict=True) if len(pair[0].text) < _SHORT]
    if given.dataset == "msra":
        scores["test"]["short_f1"] = score(*zip(*short, strict=True))["f1"]
    write_json(paths.METRICS / "eval.json", scores)
    with text_file(paths.METRICS / "confusion.csv") as stream:
        rows = [("gold", "predicted"), *confusions(gold, predicted)]
        csv.writer(stream, lineterminator="\n").writerows(map(as_cell, row) for row in rows)
