"""Tag small requests together, and large ones by turns on threads of their own."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date

from hanner.document import Entity
from hanner.tagging.tagger import Tagger
from hanner.tagging.work import Job, Text

ROUND_CHARACTERS = 3000
"""A small request has no more, and a large one gets so many in each turn."""
_TEXT_COST = 4
"""An empty text takes about as long as so many characters."""

Dated = tuple[str, date | None]
Finish = Callable[[int, list[Entity]], str]


@dataclass
class _Request:
    work: Iterator[Job | Text]
    tagger: Tagger
    finish: Finish
    size: int
    future: Future[list[str]] = field(default_factory=Future)
    results: list[str] = field(default_factory=list)
    done: list[Text] = field(default_factory=list)
    has_ended: bool = False

    def turn(self) -> Iterator[Job]:
        taken = 0
        for item in self.work:
            if isinstance(item, Text):
                self.done.append(item)
                taken += _TEXT_COST
            else:
                yield item
                taken += len(item.text)
            if taken > ROUND_CHARACTERS:
                return
        self.has_ended = True


@contextmanager
def _failing(requests: list[_Request]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        for request in requests:
            with suppress(InvalidStateError):
                request.future.set_exception(error)


class Scheduler:
    """Some steps take a whole text at once, however long. So that those cannot hold up a small
    request, the two sizes never share a thread.

    A request whose future is cancelled gets no further turn.
    """

    def __init__(self, tagger: Tagger, threads: int, on_round: Callable[[int], None]) -> None:
        self._tagger, self._on_round = tagger, on_round
        self._for_small, self._for_large = ThreadPoolExecutor(threads), ThreadPoolExecutor(threads)
        self._small: deque[_Request] = deque()
        self._lock = threading.Lock()

    def submit(
        self, texts: list[Dated], finish: Finish, labels: list[str] | None = None
    ) -> Future[list[str]]:
        """`finish` turns the place and entities of each text into its result."""
        size = sum(len(text) + _TEXT_COST for text, _ in texts)
        tagger = self._tagger if labels is None else self._tagger.keeping(labels)
        request = _Request(self._work(texts), tagger, finish, size)
        if size <= ROUND_CHARACTERS:
            self._small.append(request)
            self._for_small.submit(self._run_small)
        else:
            self._for_large.submit(self._run, [request])
        return request.future

    def whole(self, work: Callable[[], bytes], *, is_small: bool) -> Future[bytes]:
        """Run work that cannot take turns, on the threads for its size."""
        return (self._for_small if is_small else self._for_large).submit(work)

    def _work(self, texts: Iterable[Dated]) -> Iterator[Job | Text]:
        for given, today in texts:
            owner = self._tagger.steps.begin(given, today)
            yield from self._tagger.steps.jobs(owner)
            yield owner

    def _run_small(self) -> None:
        """Take those that wait. There are none if an earlier round had room for them."""
        requests, size = [], 0
        with self._lock:
            while self._small and size < ROUND_CHARACTERS:
                requests.append(self._small.popleft())
                size += requests[-1].size
        self._run(requests)

    def _run(self, requests: list[_Request]) -> None:
        """Give each a turn. One with work left goes to the back of the large ones' queue."""
        if not (requests := [request for request in requests if not request.future.cancelled()]):
            return
        with _failing(requests):
            jobs = [job for request in requests for job in request.turn()]
            for batch in self._tagger.steps.batches(jobs):
                self._tagger.steps.run(batch)
            self._on_round(sum(len(job.text) for job in jobs))
            for request in requests:
                with _failing([request]):
                    self._gather(request)

    def _gather(self, request: _Request) -> None:
        for owner in request.done:
            entities = request.tagger.finish(owner)
            request.results.append(request.finish(len(request.results), entities))
        request.done.clear()
        if request.has_ended:
            request.future.set_result(request.results)
        else:
            self._for_large.submit(self._run, [request])
