"""Cross-validation."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory

from hanner.corpus.splits import folds
from hanner.corpus.unmarked import judged
from hanner.document import Document, labels_of, with_labels
from hanner.evaluation.scores import Scores, f1_interval, predict, score, warn_of_unpredicted
from hanner.tagging.tagger import Tagger
from hanner.training import coverage
from hanner.training.recipe import Recipe
from hanner.training.storage import eager_engine, load_model

logger = logging.getLogger(__name__)


def cross_validated(recipe: Recipe, documents: list[Document], count: int) -> Scores:
    """The scores over all texts, each tagged by the model that did not train on it."""
    gold: list[Document] = []
    predicted: list[Document] = []
    coverage.logger.disabled = True  # each fold would repeat its warnings
    try:
        for number, (rest, test) in enumerate(folds(documents, count), 1):
            logger.info("fold %d of %d", number, count)
            with TemporaryDirectory() as scratch:
                recipe.train(rest, [], Path(scratch, "model"), test=test)
                model = load_model(Path(scratch, "model"))
                predicted += predict(Tagger(eager_engine(model.network, model.featuriser())), test)
            gold += test
    finally:
        coverage.logger.disabled = False
    predicted = with_labels(judged(gold, predicted, recipe.unmarked), labels_of(gold))
    warn_of_unpredicted(gold, predicted)
    return score(gold, predicted) | {"f1_interval": f1_interval(gold, predicted)}
