"""Score the ready model with and without the pass over a whole text."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from hanner.document import Document, Entity, with_labels
from hanner.tagging.labels import NAME_LABELS
from hanner.tagging.tagger import Tagger
from pipeline.pages import fill, markdown
from pipeline.pretraining.conventions import AS_GENERAL, relabelled
from pipeline.pretraining.labels.documents import full_names, read_labelled
from pipeline.pretraining.straddling import public_splits

_ARTICLES = ("news", "finance")
_HEADINGS = ("Texts", "F1", "Errors on repeated names", "Of names right elsewhere", "Right links")
_SENTENCES = ("uner-gsdsimp", "cmner", "msra")


def _counts(document: Document, found: list[Entity], alone: list[Entity]) -> Counter[str]:
    """A name is repeated if it has two characters or more and is labelled twice in its text.

    Its errors are the mentions that were not tagged exactly, and its string tagged anywhere else.
    They are mendable if the name is right at least once when sentences are tagged `alone`.
    """
    text, gold, given = document.text, set(document.spans), {entity.span for entity in found}
    mentions = Counter(text[start:end] for start, end, _ in gold if end - start > 1)
    wrong = {(start, end) for start, end, _ in gold ^ given if mentions[text[start:end]] > 1}
    known = {text[start:end] for start, end, _ in gold & {entity.span for entity in alone}}
    full = full_names(document)
    links = [e for e in found if e.value and e.label != "LOC"]
    return Counter(
        right=len(gold & given),
        spans=len(gold) + len(given),
        errors=len(wrong),
        mendable=sum(text[start:end] in known for start, end in wrong),
        links=len(links),
        right_links=sum(full.get((e.start, e.end)) == e.value for e in links),
        gold_links=len(full),
    )


def _row(name: str, documents: Sequence[Document], taggers: Sequence[Tagger]) -> list[str]:
    texts = [document.text for document in documents]
    found = [
        [[e for e in entities if e.label in NAME_LABELS] for entities in tagger.tag_many(texts)]
        for tagger in taggers
    ]
    both = [sum(map(_counts, documents, each, found[0]), Counter[str]()) for each in found]
    links = "{right_links} of {links}, with {gold_links} labelled".format_map(both[1])
    return [
        name,
        " → ".join(f"{200 * counts['right'] / counts['spans']:.2f}" for counts in both),
        *(" → ".join(str(counts[key]) for counts in both) for key in ("errors", "mendable")),
        links if both[1]["gold_links"] else "",
    ]


def agreement(
    part: Annotated[Literal["dev", "test"], typer.Argument(help="Choose on dev only.")] = "dev",
) -> None:
    """Score the model-labelled whole texts, and corpora's dev sentences. Test goes in the docs."""
    taggers = [Tagger(agree=agree) for agree in (False, True)]
    groups: dict[str, list[Document]] = {"Articles": [], "Other whole texts": []}
    for document in read_labelled(part):
        if (fields := document.fields or {})["whole"]:
            (named,) = with_labels([document], NAME_LABELS)
            group = "Articles" if fields["genre"] in _ARTICLES else "Other whole texts"
            groups[group].append(Document(named.text, named.spans, fields))
    for name in _SENTENCES:
        groups[f"{name}, dev"] = [relabelled(d, AS_GENERAL[name]) for d in public_splits(name).dev]
    rows = [_row(name, documents, taggers) for name, documents in groups.items()]
    table = markdown(_HEADINGS, rows)
    print(table)
    if part == "test":
        fill(Path("docs/research/agreement.md"), "pipeline.pretraining agreement test", table)
