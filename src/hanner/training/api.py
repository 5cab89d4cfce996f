"""`hanner.train` and `hanner.evaluate`, which the commands of those names call."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from hanner.corpus.options import CorpusOptions
from hanner.corpus.read import Corpus
from hanner.corpus.relabelling import report_unused
from hanner.corpus.sources import PathLike, Source, open_corpora, read_texts
from hanner.corpus.splits import report_shared, with_dev
from hanner.document import Document
from hanner.errors import HannerError, needs
from hanner.files.writing import text_file
from hanner.runtime.manifest import Manifest
from hanner.runtime.shipped import locate
from hanner.tagging.dictionary import DictionaryLike
from hanner.tagging.tagger import Tagger
from hanner.training.destination import Destination

logger = logging.getLogger(__name__)


def _documents(corpora: Iterable[Corpus]) -> list[Document]:
    return [document for corpus in corpora for document in corpus.documents]


def _texts(paths: PathLike | Iterable[PathLike], options: CorpusOptions) -> list[str]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    texts = (read_texts(Path(p), encoding=options.encoding, column=options.column) for p in listed)
    return list(chain.from_iterable(texts))


def train(
    corpus: Source,
    out: PathLike | None = None,
    *,
    dev: Source | None = None,
    model: str | None = None,
    resources: str | None = None,
    init: PathLike | None = None,
    epochs: int | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int = 1,
    device: str = "auto",
    folds: int | None = None,
    teacher: PathLike | None = None,
    unlabelled: PathLike | Iterable[PathLike] = (),
    exclude: PathLike | Iterable[PathLike] = (),
    copies: int | None = None,
    **reading: Any,
) -> dict[str, Any]:
    """Train a model into the folder `out`, as `hanner train` does; `settings` is its `--set`.

    `corpus` and `dev` are each a path, several paths, or records. `reading` takes `relabel` (a
    mapping), `tag_names` (a list), `nested`, `skip_unlabelled`, `offsets`, `column`, `sheet`,
    `header`, `format` and `encoding`. The result has `epochs`, and with `folds`, scores as
    `evaluate` gives them.
    """
    if out is None and folds is None:
        raise HannerError("name the model's folder with --out")
    if init and (model or resources):
        raise HannerError(
            "--init brings its own network and resources; drop --model and --resources"
        )
    teacher = teacher or ("bert" if unlabelled else None)
    if not teacher and (exclude or copies is not None):
        raise HannerError("--exclude and --copies need --unlabelled or --teacher")
    if (
        teacher
        and out
        and Path(teacher).is_dir()
        and Path(teacher).resolve() == Path(out).resolve()
    ):
        raise HannerError("the student would replace its teacher; choose another --out")
    if folds and int(os.environ.get("WORLD_SIZE", "1")) > 1:
        raise HannerError("--folds does not run under torchrun")
    destination = None if out is None else Destination(Path(out))
    overrides = {**(settings or {}), **({} if epochs is None else {"epochs": epochs})}
    inherited = init and Manifest.read(locate(Path(init))).settings["nested"]
    if reading.get("nested") or inherited or str(overrides.get("nested")).lower() == "true":
        reading["nested"] = overrides["nested"] = True
    options = CorpusOptions(**reading)
    corpora, given = open_corpora(corpus, options), open_corpora(dev, options) if dev else []
    texts, excluded = _texts(unlabelled, options), _texts(exclude, options)
    with needs("train"):
        from hanner.corpus.unmarked import unmarked_labels
        from hanner.training import recipe
        from hanner.training.coverage import warn_of_rare
        from hanner.training.devices import choose_device
        from hanner.training.distillation.lesson import Teaching
        from hanner.training.folds import cross_validated
        from hanner.training.presets import presets
        from hanner.training.train import checked_labels

    start = recipe.start_of(
        model, resources, Path(init) if init else None, overrides, is_taught=bool(teacher)
    )
    documents = _documents(corpora)
    if device != "auto":
        choose_device(device)
    teaching = None
    if teacher:
        usual = presets()["unlabelled"]["with_file" if unlabelled else "without_file"]["copies"]
        teaching = Teaching(Path(teacher), texts, excluded, usual if copies is None else copies)
        teaching.check(nested=start.settings.network.nested)
    chosen = recipe.Recipe(
        start=start, teaching=teaching, relabel=options.relabel, seed=seed, device=device
    )
    checked_labels(documents, start.settings, chosen.parent)
    for read in (*corpora, *given):
        logger.info("%s", read.summary)
    inherited_labels = [*start.parent.labels, *start.parent.rules] if start.parent else []
    report_unused(options.relabel, chain(inherited_labels, *(read.labels for read in corpora)))
    warn_of_rare(documents)
    chosen = replace(
        chosen, unmarked=unmarked_labels({read.name: read.documents for read in corpora})
    )
    if kept := chosen.kept_labels(documents):
        logger.info(
            "keeping %s, which these texts never mark: %s fills them in. --relabel %s=O drops one",
            *(", ".join(kept), init, kept[0]),
        )
    if teaching and teaching.is_new:
        runs = (folds or 0) + bool(destination)
        logger.info("%s", teaching.forecast(documents, start.settings.training.epochs, runs))

    result = dict[str, Any]()
    if folds is not None:
        result |= cross_validated(chosen, documents, folds)
    if destination:
        documents, held_out = (documents, _documents(given)) if given else with_dev(documents)
        report_shared(documents, held_out, "dev")
        result["epochs"] = [
            epoch._asdict() for epoch in chosen.train(documents, held_out, destination)
        ]
        logger.info("wrote %s", out)
    return result


def evaluate(
    model: PathLike | Tagger,
    gold: Source,
    *,
    train: Source | None = None,
    report: PathLike | None = None,
    labels: Sequence[str] | None = None,
    dictionary: DictionaryLike | None = None,
    min_score: float = 0.0,
    agree: bool = True,
    **reading: Any,
) -> dict[str, Any]:
    """Score a model on `gold`, and return what `hanner evaluate --json` prints.

    `gold`, `train` and `reading` are as in `hanner.train`. `relabel` renames predictions too.
    """
    with needs("evaluate"):
        from hanner.evaluation.assessment import assess

    if not isinstance(model, Tagger):
        model = Tagger(model, dictionary=dictionary, min_score=min_score, agree=agree)
    elif dictionary is not None or min_score or not agree:
        raise HannerError("give dictionary, min_score and agree to hanner.load, or give a path")
    options = CorpusOptions(**reading)
    corpora = open_corpora(gold, options)
    report_unused(options.relabel, chain(model.labels, *(read.labels for read in corpora)))
    assessment = assess(
        model,
        _documents(corpora),
        nested=options.nested,
        names=options.relabel,
        wanted=[labels] if isinstance(labels, str) else labels,
        seen=_documents(open_corpora(train, options)) if train else None,
    )
    if report is not None:
        with text_file(Path(report)) as stream:
            assessment.write_report(stream)
    return assessment.scores
