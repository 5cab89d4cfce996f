"""From texts of any length to scored entities."""

import logging
import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from hanner.errors import HannerError, unknown
from hanner.rules.today import Day, as_day
from hanner.runtime.engine import Engine
from hanner.runtime.shipped import GENERAL, SHIPPED, locate
from hanner.tagging.dictionary import DictionaryLike, Matcher, as_dictionary
from hanner.tagging.inner_names import InnerNames
from hanner.tagging.names.whole_text import WholeText
from hanner.tagging.results import Entities, as_frame, cells_of
from hanner.tagging.ruling import Ruling, rule_labels
from hanner.tagging.terms import FORBIDDEN
from hanner.tagging.work import Job, Steps, Text

if TYPE_CHECKING:
    import pandas as pd

logger = logging.getLogger(__name__)

_Dated = tuple[str, Day | None]

READ_AHEAD = 65_536
"""Characters gathered before tagging, so that sentences of like length share a batch."""


class Tagger:
    """Tags text with a trained model. Threads may share one, and it pickles as its folder's path.

    `dictionary` is a file or a mapping from terms to labels, where `O` or None forbids a term.
    Entities that score below `min_score` are left out. `threads` run batches side by side.
    `labels` keeps only those labels, and the ready model then finds the names inside the others.
    `join_lines` reads hard-wrapped text across its line breaks.
    `agree=False` tags each sentence alone, and links no short form to its full name.
    `today` is the day from which 明天 and 去年 are counted. `rules` adds rules to the model's own:
    labels such as DATE and PHONE, or "all".
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | Engine = GENERAL,
        *,
        dictionary: DictionaryLike | None = None,
        min_score: float = 0.0,
        threads: int = 1,
        labels: Iterable[str] | None = None,
        join_lines: bool = False,
        agree: bool = True,
        today: Day | None = None,
        rules: Iterable[str] | None = None,
    ) -> None:
        if not 0 <= min_score <= 1:
            raise HannerError(f"min_score must be between 0 and 1, not {min_score}")
        if threads < 1:
            raise HannerError(f"threads must be at least 1, not {threads}")
        self._model = model if isinstance(model, Engine) else locate(model).absolute()
        self._engine = model if isinstance(model, Engine) else Engine.open(locate(model))
        self._join_lines = join_lines
        self._min_score, self._threads = min_score, threads
        terms = as_dictionary(dictionary)
        self._dictionary = terms.for_model(self._engine.labels) if terms else None
        self._today, self._rules = as_day(today), rule_labels(rules)
        is_general = self._model == (SHIPPED / GENERAL).absolute()
        self._ruling = Ruling(self._engine, self._rules, drops_non_names=is_general)
        matcher = None
        self._wanted: list[str] | None = None
        self._wanted = None if labels is None else self._checked(labels)
        if self._dictionary:
            if swapped := self._dictionary.terms.keys() & set(self.labels):
                logger.warning(
                    "the dictionary has the label %s as a term; terms go first", min(swapped)
                )
            matcher = Matcher(self._dictionary, self._engine.featuriser.characters.folding)
        whole_text = WholeText.of(self._engine) if agree else None
        self.steps = Steps(self._engine, matcher, join_lines, self._ruling, self._today, whole_text)
        self._inner_names = InnerNames(self.steps) if is_general else None

    def _checked(self, labels: Iterable[str]) -> list[str]:
        wanted = [labels] if isinstance(labels, str) else list(labels)
        known = self.known_labels
        for label in wanted:
            if label not in known:
                raise unknown("label", label, known)
        return wanted

    def _is_wanted(self, label: str) -> bool:
        return self._wanted is None or label in self._wanted

    def keeping(self, labels: Iterable[str]) -> "Tagger":
        """This tagger, as if it had been given only these of its labels."""
        narrower = object.__new__(type(self))
        vars(narrower).update(vars(self), _wanted=self._checked(labels))
        return narrower

    def __reduce__(self) -> tuple[Any, ...]:
        reopen = partial(
            type(self),
            dictionary=self._dictionary,
            min_score=self._min_score,
            threads=self._threads,
            labels=self._wanted,
            join_lines=self._join_lines,
            agree=self.steps.whole_text is not None,
            today=self._today,
            rules=self._rules,
        )
        return reopen, (self._model,)

    @property
    def engine(self) -> Engine:
        return self._engine

    @property
    def finds_inner_names(self) -> bool:
        return self._inner_names is not None

    @property
    def terms(self) -> dict[str, str]:
        """The dictionary's, with their labels."""
        return self._dictionary.terms if self._dictionary else {}

    @property
    def known_labels(self) -> list[str]:
        """With the dictionary's."""
        listed = self._dictionary.terms.values() if self._dictionary else ()
        known = dict.fromkeys([*self._engine.labels, *self._ruling.labels, *listed])
        return [label for label in known if label != FORBIDDEN and self._is_wanted(label)]

    @property
    def labels(self) -> list[str]:
        """The labels that the model and its rules can give."""
        known = dict.fromkeys([*self._engine.labels, *self._ruling.labels])
        return list(filter(self._is_wanted, known))

    def tag(self, text: str, *, today: Day | None = None) -> Entities:
        """The entities of a text, in order. Each one's `text` is `text[start:end]`."""
        is_short = not isinstance(text, str) or len(text) < READ_AHEAD // 8
        texts = [(text, today)]
        return next(self._stream(texts) if is_short else self.tag_many(texts))

    def tag_many(
        self, texts: Iterable[str | _Dated], *, today: Day | None = None
    ) -> Iterator[Entities]:
        """The entities of each text, lazily and in order. A text may come as `(text, today)`."""
        if isinstance(texts, str):
            raise TypeError("tag_many takes an iterable of texts; for one text, call tag")
        if hasattr(texts, "columns"):
            raise TypeError('tag_many would tag column names; call tag_column(frame["text"])')
        day = as_day(today)
        dated = ((t[0], as_day(t[1]) or day) if isinstance(t, tuple) else (t, day) for t in texts)
        return self._stream(dated) if self._threads == 1 else self._stream_on_threads(dated)

    def tag_column(
        self, column: "pd.Series[Any]", *, today: "Day | pd.Series[Any] | None" = None
    ) -> "pd.DataFrame":
        """A frame with a row for each entity of a pandas column, under the index of its text.

        `today` may be another column of the same frame.
        """
        if not hasattr(column, "isna") or column.ndim != 1:
            raise TypeError('tag_column takes one column of a DataFrame, such as frame["text"]')
        if not (isinstance(today, Day | None) or today.index.equals(column.index)):
            today = today.loc[column.index]  # one of the two was filtered or sorted
        days = [today] * len(column) if isinstance(today, Day | None) else cells_of(today)
        dated = zip((text or "" for text in cells_of(column)), days, strict=True)
        return as_frame(column.index, self.tag_many(dated))

    def finish(self, owner: Text) -> Entities:
        """The entities of a text whose jobs have all run."""
        found = self.steps.finish(owner)
        if (wanted := self._wanted) is not None:
            inner = [*self._inner_names.of(owner.given, found, wanted)] if self._inner_names else []
            found = [entity for entity in found if entity.label in wanted]
            found = sorted(found + inner, key=attrgetter("start")) if inner else found
        if self._min_score:
            found = [entity for entity in found if entity.score >= self._min_score]
        return Entities(found, owner.given)

    def _rounds(self, texts: Iterable[_Dated]) -> Iterator[tuple[list[Job], list[Text]]]:
        """Jobs to run, and the texts that are done once they and all earlier ones have."""
        jobs, waiting, size = list[Job](), list[Text](), 0
        for given, today in texts:
            owner = self.steps.begin(given, today)
            for job in self.steps.jobs(owner):
                jobs.append(job)
                if (size := size + len(job.text)) >= 2 * READ_AHEAD:
                    yield jobs, waiting
                    jobs, waiting, size = [], [], 0
            waiting.append(owner)
            if size + 16 * len(waiting) >= READ_AHEAD:
                yield jobs, waiting
                jobs, waiting, size = [], [], 0
        yield jobs, waiting

    def _stream(self, texts: Iterable[_Dated]) -> Iterator[Entities]:
        for jobs, done in self._rounds(texts):
            for batch in self.steps.batches(jobs):
                self.steps.run(batch)
            yield from map(self.finish, done)

    def _stream_on_threads(self, texts: Iterable[_Dated]) -> Iterator[Entities]:
        """One round runs while the caller takes the last one's results and the next is read."""
        running: deque[tuple[list[Future[None]], list[Text]]] = deque()

        def oldest() -> Iterator[Entities]:
            futures, done = running.popleft()
            for future in futures:
                future.result()
            return map(self.finish, done)

        with ThreadPoolExecutor(self._threads) as pool:
            for jobs, done in self._rounds(texts):
                batches = self.steps.batches(jobs)
                running.append(([pool.submit(self.steps.run, batch) for batch in batches], done))
                if len(running) > 1:
                    yield from oldest()
            yield from oldest()
