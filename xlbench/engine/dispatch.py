"""Keeping one backend busy with the calls of some jobs, and passing each reply to its job."""

import sys
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from typing import NamedTuple

from ..base.errors import MethodFailed, describe
from ..base.notes import progress_bar
from ..base.reads import Read, reads
from .backends import RECOUNT_SECONDS, Backend, InProcess, Payload
from .cache import Cache
from .forecast import Forecast
from .jobs import KeyedJob
from .replies import Reply


class Call(NamedTuple):
    run: KeyedJob
    position: int  # of its item
    identity: Hashable


class Dispatch:
    def __init__(
        self, runs: Sequence[KeyedJob], backend: Backend, cache: Cache, timeout: float | None
    ) -> None:
        self.runs, self.backend, self.cache, self.timeout = runs, backend, cache, timeout
        self.pending: dict[Future[Reply], Call] = {}
        self.answered: dict[Hashable, Reply] = {}
        self.payload: Payload | None = None

    def run(self, progress: bool, advice: str) -> set[Read]:
        """Returns what plugin code read in the workers."""
        # Plugins that go to workers by value were imported here.
        read_here = frozenset() if isinstance(self.backend, InProcess) else reads()
        read_there: set[Read] = set()
        kinds = (run.kind for run in self.runs for _ in range(len(run.job.items)))
        forecast = Forecast(kinds, progress and not sys.stderr.isatty(), advice)
        with progress_bar(forecast.total, progress) as advance:
            for (run, position, _), reply, reused in self._replies(forecast):
                if run.done.error:
                    continue
                steps = len(run.job.items) - len(run.replies) if reply.error else 1
                seconds = None if reused or reply.error else reply.elapsed
                left = forecast.finished(run.kind, steps, seconds, self.backend.workers)
                advance(f"{left}  {run.job.label}".strip(), steps)
                if run.sources is not None:
                    read_there |= reply.reads
                    reply = replace(reply, reads=reply.reads | read_here)
                run.record(position, reply, reused, self.cache)
        return read_there

    def _replies(self, forecast: Forecast) -> Iterator[tuple[Call, Reply, bool]]:
        """As they come, and whether each is reused: from the cache, or from a call with its identity."""
        for run, position in self._in_order(forecast):
            if run.done.error:
                continue
            call = Call(run, position, run.identity(position))
            if reply := self.answered.get(call.identity) or self.cache.result(run.item_key(position)):
                yield call, reply, True
                continue
            try:
                future = self.backend.submit(self._payload_of(run), run.job.items[position], self.timeout)
            except Exception as error:
                yield call, Reply(error=MethodFailed(f"cannot be pickled: {describe(error)}")), False
                continue
            self.pending[future] = call
            while len(self.pending) >= self.backend.width:
                yield from self._collect()
        while self.pending:
            yield from self._collect()

    def _collect(self) -> Iterator[tuple[Call, Reply, bool]]:
        for future in wait(self.pending, RECOUNT_SECONDS, FIRST_COMPLETED).done:
            call, reply = self.pending.pop(future), _reply_of(future)
            if not reply.error:
                self.answered[call.identity] = reply
            yield call, reply, False

    def _in_order(self, forecast: Forecast) -> Iterator[tuple[KeyedJob, int]]:
        """Job by job. Once that proves slow, a few items of each kind go first, to be timed."""
        calls = ((run, position) for run in self.runs for position in range(len(run.job.items)))
        for call in calls:
            yield call
            if forecast.slow:
                break
        later, sampled = [], Counter[Hashable]()
        for run, position in calls:
            sampled[run.kind] += 1
            if sampled[run.kind] <= self.backend.workers + 1:
                yield run, position
            else:
                later.append((run, position))
        yield from later

    def _payload_of(self, run: KeyedJob) -> Payload:
        """The last one if it serves, since workers keep only that."""
        job, last = run.job, self.payload
        shared = last and last.function is job.function and last.common is job.common
        if not (last and shared and last.sources == run.sources):
            self.payload = last = Payload(job.function, job.common, run.sources)
        return last


def _reply_of(future: Future[Reply]) -> Reply:
    if future.cancelled():
        return Reply(error=MethodFailed("the cluster cancelled it, or its scheduler was lost"))
    error = future.exception()
    return Reply(error=MethodFailed(describe(error))) if error else future.result()
