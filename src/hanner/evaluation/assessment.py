"""Score a tagger on a user's labelled texts."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TextIO

from hanner.corpus.nesting import flattened
from hanner.corpus.relabelling import relabel
from hanner.corpus.splits import report_shared
from hanner.corpus.unmarked import LEAST_EXPECTED
from hanner.document import Document, labels_of, with_labels
from hanner.errors import unknown
from hanner.evaluation import scores
from hanner.evaluation.mistakes import grouped, mistakes
from hanner.files.output.pages import render
from hanner.tagging.tagger import Tagger

logger = logging.getLogger(__name__)


class Assessment(NamedTuple):
    scores: dict[str, Any]
    gold: list[Document]
    predicted: list[Document]

    def write_report(self, stream: TextIO) -> None:
        found = mistakes(self.gold, self.predicted)
        stream.writelines(
            render("report.html", scores=self.scores, mistakes=found, groups=grouped(found))
        )


def _unmarked(gold: list[Document], predicted: list[Document], ruled: list[str]) -> list[str]:
    """The labels that `gold` never has, if rules find them or they are too many for mistakes."""
    marked, found = labels_of(gold), Counter(s.label for d in predicted for s in d.spans)
    frequent = [label for label, count in found.items() if marked and count >= LEAST_EXPECTED]
    return sorted({*ruled, *frequent} - {"O", *marked})


def assess(
    tagger: Tagger,
    gold: list[Document],
    *,
    nested: bool,
    names: Mapping[str, str],
    wanted: Sequence[str] | None,
    seen: list[Document] | None,
) -> Assessment:
    """`names` renames the model's labels as the gold ones were. `seen` is what it trained on."""
    flattens = tagger.engine.is_nested and not nested
    if flattens:
        logger.warning("only the model's outermost entities are scored; --nested scores all")
    known = {names.get(label, label) for label in tagger.known_labels}
    if mistyped := [label for label in wanted or () if label not in known]:
        raise unknown("label", mistyped[0], sorted(known))

    def predict(labels: set[str]) -> list[Document]:
        kept = (label for label in tagger.known_labels if names.get(label, label) in labels)
        narrowed = tagger.keeping(kept) if tagger.finds_inner_names else tagger
        found = [relabel(document, names) for document in scores.predict(narrowed, gold)]
        return list(map(flattened, found)) if flattens else found

    scored = set(wanted or known)
    predicted = predict(scored)
    if wanted:
        gold = with_labels(gold, wanted)
    elif unscored := _unmarked(gold, predicted, [names.get(n, n) for n in tagger.engine.rules]):
        logger.info("the gold texts have no %s, so those are not scored", ", ".join(unscored))
        scored -= set(unscored)
        # Names inside the unscored entities now count, and the rules' values hold none.
        learned = {names.get(label, label) for label in tagger.engine.labels}
        if tagger.finds_inner_names and learned.intersection(unscored):
            predicted = predict(scored)
    predicted = with_labels(predicted, scored)
    if strange := [label for label in labels_of(gold) if label not in known]:
        logger.warning("the model was not trained on the labels %s", ", ".join(strange))
    scores.warn_of_unpredicted(with_labels(gold, known), predicted)
    result = scores.score(gold, predicted) | scores.named_and_nominal(gold, predicted)
    result["f1_interval"] = scores.f1_interval(gold, predicted)
    if seen:
        report_shared(seen, gold, "test")
        result["unseen"] = scores.unseen_recall(seen, gold, predicted)
    return Assessment(result, gold, predicted)
