"""Tag many requests together, and give each its turn however large the others are."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field

from hanner.document import Entity
from hanner.tagging.tagger import Tagger
from hanner.tagging.work import Job, Text

ROUND_CHARACTERS = 3000
"""A request waits for about two rounds at most."""
_LEAST_TURN = 100
_TEXT_COST = 4
"""An empty text takes about as long as so many characters."""

Finish = Callable[[int, list[Entity]], str]


@dataclass
class _Request:
    work: Iterator[Job | Text]
    finish: Finish
    future: Future[list[str]] = field(default_factory=Future)
    results: list[str] = field(default_factory=list)
    done: list[Text] = field(default_factory=list)
    left: int = 0


class Scheduler:
    """Each round takes an equal share from the waiting requests, and runs it as one set of batches.

    A request whose future is cancelled gets no further turn.
    """

    def __init__(self, tagger: Tagger, threads: int, on_round: Callable[[int], None]) -> None:
        self._tagger, self._threads, self._on_round = tagger, threads, on_round
        self._waiting: deque[_Request] = deque()
        self._lock = threading.Lock()
        self._wake = threading.Semaphore(0)
        self._started = self._busy = self._backlog = 0

    def submit(self, texts: list[str], finish: Finish) -> Future[list[str]]:
        """`finish` turns the place and entities of each text into its result."""
        size = sum(map(len, texts)) + _TEXT_COST * len(texts)
        request = _Request(self._work(texts), finish, left=size)
        self._queue([request])
        return request.future

    def _work(self, texts: Iterable[str]) -> Iterator[Job | Text]:
        for given in texts:
            owner = self._tagger.steps.begin(given)
            yield from self._tagger.steps.jobs(owner)
            yield owner

    def _queue(self, requests: list[_Request]) -> None:
        with self._lock:
            self._waiting += requests
            self._backlog += sum(request.left for request in requests)
            if self._is_needed(self._busy) and self._busy < self._threads:
                self._busy += 1
                if self._started < self._busy:
                    self._started += 1
                    threading.Thread(target=self._serve, daemon=True).start()
                self._wake.release()

    def _is_needed(self, others: int) -> bool:
        """A second thread would only split small requests into smaller batches."""
        return bool(self._waiting) and (not others or self._backlog >= ROUND_CHARACTERS)

    def _serve(self) -> None:
        while self._wake.acquire():
            while requests := self._next_round():
                try:
                    self._queue(self._run(requests))
                except Exception as error:  # the thread must outlive any request
                    for request in requests:
                        with suppress(InvalidStateError):
                            request.future.set_exception(error)

    def _next_round(self) -> list[_Request]:
        with self._lock:
            if not self._is_needed(self._busy - 1):
                self._busy -= 1
                return []
            requests, size, large = [], 0, 0
            fair = -(-sum(r.left > ROUND_CHARACTERS for r in self._waiting) // self._busy)
            passed: list[_Request] = []
            while self._waiting and size < ROUND_CHARACTERS:
                request = self._waiting.popleft()
                large += request.left > ROUND_CHARACTERS
                if request.left > ROUND_CHARACTERS and large > fair:
                    passed.append(request)  # for another thread
                else:
                    requests.append(request)
                    size += min(request.left, _LEAST_TURN)
            self._waiting.extendleft(reversed(passed))
            self._backlog -= sum(request.left for request in requests)
            return requests

    def _run(self, requests: list[_Request]) -> list[_Request]:
        """Run a turn of each, and return those with work left."""
        requests = sorted((r for r in requests if not r.future.cancelled()), key=lambda r: r.left)
        jobs, unfinished, room = list[Job](), set[int](), ROUND_CHARACTERS
        for index, request in enumerate(requests):
            turn, taken = max(room // (len(requests) - index), _LEAST_TURN), 0
            for item in request.work:
                if isinstance(item, Text):
                    request.done.append(item)
                    taken += _TEXT_COST
                else:
                    jobs.append(item)
                    taken += len(item.text)
                if taken >= turn and request.left != taken + _TEXT_COST:
                    unfinished.add(index)
                    break
            room, request.left = room - taken, max(request.left - taken, 0)
        for batch in self._tagger.steps.batches(jobs):
            self._tagger.steps.run(batch)
        self._on_round(sum(len(job.text) for job in jobs))
        for index, request in enumerate(requests):
            for owner in request.done:
                entities = self._tagger.finish(owner)
                request.results.append(request.finish(len(request.results), entities))
            request.done.clear()
            if index not in unfinished:
                with suppress(InvalidStateError):  # cancelled meanwhile
                    request.future.set_result(request.results)
        return [request for index, request in enumerate(requests) if index in unfinished]
