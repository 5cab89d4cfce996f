"""`nlp.add_pipe("hanner", config={"model": …})`, which spaCy finds through an entry point."""

import warnings
from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans, minibatch

from hanner.document import Entity, to_record
from hanner.errors import unknown
from hanner.runtime.shipped import GENERAL
from hanner.tagging.tagger import Tagger

_OUTCOMES = {
    "expand": "widened to whole tokens",
    "contract": "narrowed to whole tokens",
    "strict": "left out",
}


class Recogniser:
    """Fills `doc.ents`, and `doc._.hanner` with the exact character spans and their scores.

    A nested model also fills `doc.spans[spans_key]`, since `doc.ents` holds only the outermost.
    """

    def __init__(
        self, tagger: Tagger, *, alignment: str, overwrite: bool, spans_key: str = "sc"
    ) -> None:
        if alignment not in _OUTCOMES:
            raise unknown("alignment", alignment, _OUTCOMES)
        self.tagger, self.alignment, self.overwrite = tagger, alignment, overwrite
        self.spans_key, self._has_warned = spans_key, False

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.tagger.labels)

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self.tagger.tag(doc.text, today=doc._.hanner_today))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            yield from map(
                self._annotate,
                batch,
                self.tagger.tag_many((doc.text, doc._.hanner_today) for doc in batch),
            )

    def _annotate(self, doc: Doc, entities: list[Entity]) -> Doc:
        kept = [] if self.overwrite else list(doc.ents)
        taken = {token.i for span in kept for token in span}
        spans = []
        for entity in entities:
            span = doc.char_span(*entity.span, alignment_mode=self.alignment)
            if span is None or (span.start_char, span.end_char) != (entity.start, entity.end):
                self._warn(entity)
            if span:
                span._.hanner_value, span._.hanner_unit = entity.value, entity.unit
                spans.append(span)
        doc.ents = filter_spans(
            kept + [s for s in spans if taken.isdisjoint(range(s.start, s.end))]
        )
        if self.tagger.engine.is_nested:
            doc.spans[self.spans_key] = [
                *(() if self.overwrite else doc.spans.get(self.spans_key, ())),
                *spans,
            ]
        doc._.hanner = to_record(doc.text, entities)["entities"]
        return doc

    def _warn(self, entity: Entity) -> None:
        if not self._has_warned:
            self._has_warned = True
            warnings.warn(
                f"the entity {entity.text!r} cuts through a token. In doc.ents, such entities are "
                f"{_OUTCOMES[self.alignment]}; doc._.hanner has the exact spans",
                stacklevel=2,
            )


Doc.set_extension("hanner", default=None, force=True)
Doc.set_extension("hanner_today", default=None, force=True)
Span.set_extension("hanner_value", default=None, force=True)
Span.set_extension("hanner_unit", default=None, force=True)


@Language.factory(
    "hanner",
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    default_config={
        "model": GENERAL,
        "labels": None,
        "join_lines": False,
        "dictionary": None,
        "min_score": 0.0,
        "today": None,
        "rules": None,
        "agree": True,
        "alignment": "expand",
        "overwrite": False,
        "spans_key": "sc",
    },
)
def make_recogniser(
    nlp: Language,
    name: str,
    model: str,
    dictionary: str | list[str] | None,
    min_score: float,
    alignment: str,
    overwrite: bool,
    labels: list[str] | None = None,
    join_lines: bool = False,
    spans_key: str = "sc",
    today: str | None = None,
    rules: str | list[str] | None = None,
    agree: bool = True,
) -> Recogniser:
    tagger = Tagger(
        model,
        dictionary=dictionary,
        min_score=min_score,
        labels=labels,
        join_lines=join_lines,
        today=today,
        rules=rules,
        agree=agree,
    )
    return Recogniser(tagger, alignment=alignment, overwrite=overwrite, spans_key=spans_key)
