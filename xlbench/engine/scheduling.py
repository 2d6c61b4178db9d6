"""Jobs: a function over items, run in parallel, cached as a whole and resumed item by item."""

import contextlib
import functools
import os
import sys
import time
import weakref
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from ..base.errors import InputError, MethodFailed, Unavailable, describe
from ..base.hashing import digest, digest_with_plugins
from ..base.notes import note, progress_bar
from ..base.options import Style, current_style, option
from ..base.reads import Read, reads, with_neighbours
from ..base.sourcecode import installation_key
from ..base.wording import listed
from .backends import RECOUNT_SECONDS, Backend, Cluster, InProcess, Local, Payload
from .cache import Cache
from .forecast import Forecast
from .replies import Reply, Sources, attempt

Value = TypeVar("Value")
Digests = dict[int, tuple[str, set[str] | None]]
WORTH_SAVING_SECONDS = 0.03  # quicker items are saved only with their whole job


@dataclass(frozen=True, eq=False)
class Job:
    """`function(*common, item)` for each item. The function must depend on its arguments and files alone."""

    function: Callable[..., Any]
    items: Sequence[Any]
    common: tuple[Any, ...] = ()
    label: str = ""
    subject: str = "fits"  # what to call it when it comes from the cache
    identify: Callable[[Any], Hashable] | None = None  # jobs with one `common` share items that it equates


@dataclass
class Done:
    """A job's values in the order of its items, or the error that stopped it and the item that raised it."""

    values: list[Any] = field(default_factory=list)
    seconds: float = 0.0
    error: InputError | Unavailable | MethodFailed | None = None
    failed_item: Any = None
    style: Style | None = None
    reads: frozenset[Read] = frozenset()


@dataclass(eq=False)
class _Running:
    job: Job
    key: str
    sources: Sources
    done: Done = field(default_factory=Done)
    replies: dict[int, Reply] = field(default_factory=dict)
    saved: list[str] = field(default_factory=list)

    @property
    def kind(self) -> object:
        """Jobs that share their function and arguments take about equally long an item."""
        return self.job.function, id(self.job.common)

    def identity(self, index: int) -> Hashable:
        """Calls with one identity have one result."""
        identify = self.job.identify
        return (self.kind, identify(self.job.items[index])) if identify else (self.key, index)


class Engine:
    def __init__(
        self,
        jobs: int | None = None,
        cache: bool = True,
        timeout: float | None = None,
        scheduler: str | None = None,
        progress: bool = False,
    ) -> None:
        if jobs == 0 and timeout:
            raise InputError(f"{option('timeout')} needs worker processes: use {option('jobs', 1)} or more.")
        self.jobs, self.timeout, self.scheduler, self.progress = jobs, timeout, scheduler, progress
        self.cache = Cache(cache)
        self._backends: dict[bool, Backend] = {}
        self._told: set[str] = set()  # the keys of jobs that were computed or reported as cached
        self._workers_read: set[Read] = set()
        weakref.finalize(self, _close, self._backends)

    def map(
        self, function: Callable[..., Value], items: Sequence[Any], *common: Any, label: str = ""
    ) -> list[Value]:
        """`[function(*common, item) for item in items]`. Raises what stopped it."""
        [done] = self.run([Job(function, items, common, label)])
        if done.error:
            raise type(done.error)(f"{label}: {done.error}" if label else str(done.error))
        return done.values

    def run(self, jobs: Sequence[Job], here: bool = False, advice: str = "") -> list[Done]:
        """One job's failure stops no other.

        `here` keeps the work on this machine, and xlbench's own in this process.
        `advice` is shown if it will take long.
        """
        results = []
        unfinished: dict[str, _Running] = {}
        digests: Digests = {}
        reused = []
        for job in jobs:
            with contextlib.redirect_stdout(sys.stderr):
                keyed = attempt(functools.partial(_keyed, job, digests))
            run: _Running = keyed.value
            if keyed.error:
                results.append(Done(error=keyed.error))
            elif run.key in unfinished:
                results.append(unfinished[run.key].done)
            elif not job.items:
                results.append(Done())
            elif done := self._cached(run.key):
                results.append(done)
                reused.append(run)
            else:
                results.append(unfinished.setdefault(run.key, run).done)
        if not here and (subjects := {run.job.subject: None for run in reused if run.key not in self._told}):
            note(f"From the cache: {listed(list(subjects))}. {option('cache', False)} computes all anew.")
        self._told.update(unfinished, (run.key for run in reused))
        if unfinished:
            try:
                self._execute_all(list(unfinished.values()), here, advice)
            except BaseException as error:
                self.close()
                if isinstance(error, KeyboardInterrupt) and self.cache.writable:
                    error.add_note("Finished work is cached: the same command goes on from here.")
                raise
        return results

    def remembered(self, what: object, compute: Callable[[], Value]) -> Value:
        """`compute()` in this process, or from the cache. It must depend on `what` alone."""
        key, plugins = digest_with_plugins(_installation(), what)
        if plugins is not None:  # only a job knows which files a plugin reads
            return compute()
        if (value := self.cache.get(key)) is None:
            self.cache.put(key, value := compute())
        return value  # type: ignore[no-any-return]

    def close(self) -> None:
        """Stop the workers. They start again when needed."""
        _close(self._backends)
        self._workers_read.clear()

    def _cached(self, key: str) -> Any:
        found = self.cache.get(key)
        usable = found and found.style in (None, current_style()) and all(map(Read.holds, found.reads))
        return found if usable else None

    def _backend(self, here: bool) -> Backend:
        remote = bool(self.scheduler) and not here
        if remote not in self._backends:
            if remote:
                self._backends[remote] = Cluster(str(self.scheduler))
            elif self.jobs == 0:
                self._backends[remote] = InProcess()
            else:
                self._backends[remote] = Local(self.jobs if self.jobs and self.jobs > 0 else _cores())
        return self._backends[remote]

    def _execute_all(self, runs: list[_Running], here: bool, advice: str) -> None:
        from threadpoolctl import threadpool_limits

        # Starting workers takes longer than our own features, or than it could save on a call or two.
        few = self.jobs is None and not self.scheduler and sum(len(run.job.items) for run in runs) <= 2
        if own := [run for run in runs if (here or few) and run.sources is None and not self.timeout]:
            with threadpool_limits(1):
                self._execute(own, InProcess(), advice)
        if others := [run for run in runs if run not in own]:
            if not all(map(Read.holds, self._workers_read)):
                self.close()  # they may hold old modules or data
            self._execute(others, self._backend(here), advice)

    def _execute(self, runs: list[_Running], backend: Backend, advice: str) -> None:
        # Plugins that go to workers by value were imported here.
        read_here = frozenset() if isinstance(backend, InProcess) else reads()
        pending: dict[Future[Reply], tuple[_Running, int, float]] = {}
        answered: dict[Hashable, Reply] = {}
        kinds = (run.kind for run in runs for _ in range(len(run.job.items)))
        forecast = Forecast(kinds, self.progress and not sys.stderr.isatty(), advice)
        with progress_bar(forecast.total, self.progress) as advance:

            def record(run: _Running, index: int, sent: float | None, reply: Reply) -> None:
                """A reply that was not `sent` for is from the cache."""
                if not run.done.error:
                    steps = len(run.job.items) - len(run.replies) if reply.error else 1
                    seconds = None if sent is None or reply.error else time.monotonic() - sent
                    left = forecast.finished(run.kind, steps, seconds, backend.width)
                    advance(f"{left}  {run.job.label}".strip(), steps)
                    if run.sources is not None:
                        self._workers_read |= reply.reads
                        reply = replace(reply, reads=reply.reads | read_here)
                    self._record(run, index, reply, resumed=sent is None)

            def collect() -> None:
                for future in wait(pending, RECOUNT_SECONDS, FIRST_COMPLETED).done:
                    (run, index, sent), reply = pending.pop(future), _reply_of(future)
                    if not reply.error:
                        answered[run.identity(index)] = reply
                    record(run, index, sent, reply)

            for run, index, payload in _calls(_in_order(runs, forecast, backend)):
                if reply := answered.get(run.identity(index)) or self._cached(f"{run.key}-{index}"):
                    record(run, index, None, reply)
                    continue
                sent = time.monotonic()
                try:
                    future = backend.submit(payload, run.job.items[index], self.timeout)
                except Exception as error:
                    failure = MethodFailed(f"cannot be pickled: {describe(error)}")
                    record(run, index, sent, Reply(error=failure))
                    continue
                pending[future] = (run, index, sent)
                while len(pending) >= backend.width:
                    collect()
            while pending:
                collect()

    def _record(self, run: _Running, index: int, reply: Reply, resumed: bool) -> None:
        if reply.error:
            run.done.error, run.done.failed_item = reply.error, run.job.items[index]
            return
        run.replies[index] = reply
        if resumed:
            run.saved.append(f"{run.key}-{index}")
        if len(run.replies) == len(run.job.items):
            replies = [run.replies.pop(index) for index in range(len(run.job.items))]
            run.done.values = [reply.value for reply in replies]
            run.done.seconds = sum(reply.seconds for reply in replies)
            run.done.style = next((reply.style for reply in replies if reply.style), None)
            run.done.reads = frozenset().union(*(reply.reads for reply in replies))
            self.cache.put(run.key, run.done)
            for key in run.saved:
                self.cache.discard(key)
        elif not resumed and reply.seconds >= WORTH_SAVING_SECONDS:
            run.saved.append(f"{run.key}-{index}")
            self.cache.put(run.saved[-1], reply)


def _keyed(job: Job, digests: Digests) -> _Running:
    """Jobs often share their items or their arguments, which are then hashed once."""
    parts = (job.function, *job.common, job.items)
    for part in parts:
        if id(part) not in digests:
            digests[id(part)] = digest_with_plugins(part)
    keys, files = zip(*(digests[id(part)] for part in parts), strict=True)
    if all(each is None for each in files):
        return _Running(job, digest(_installation(), keys), None)
    # These decide which files a plugin's names lead to.
    key = digest(_installation(), keys, Path.cwd(), os.environ.get("PYTHONPATH"))
    return _Running(job, key, with_neighbours(set().union(*filter(None, files))))


@functools.cache
def _installation() -> str:
    return digest(installation_key())


def _reply_of(future: Future[Reply]) -> Reply:
    if future.cancelled():
        return Reply(error=MethodFailed("the cluster cancelled it, or its scheduler was lost"))
    error = future.exception()
    return Reply(error=MethodFailed(describe(error))) if error else future.result()


def _in_order(runs: list[_Running], forecast: Forecast, backend: Backend) -> Iterator[tuple[_Running, int]]:
    """Job by job. Once that proves slow, a few items of each kind go first, to be timed."""
    calls = ((run, index) for run in runs for index in range(len(run.job.items)))
    for call in calls:
        yield call
        if forecast.slow:
            break
    later, sampled = [], Counter[object]()
    for run, index in calls:
        sampled[run.kind] += 1
        if sampled[run.kind] <= backend.width + 1:
            yield run, index
        else:
            later.append((run, index))
    yield from later


def _calls(items: Iterator[tuple[_Running, int]]) -> Iterator[tuple[_Running, int, Payload]]:
    payload = None
    for run, index in items:
        job = run.job
        shared = payload and payload.function is job.function and payload.common is job.common
        if not (payload and shared and payload.sources == run.sources):
            payload = Payload(job.function, job.common, run.sources)
        if not run.done.error:
            yield run, index, payload


def _cores() -> int:
    import joblib

    return int(joblib.cpu_count())


def _close(backends: dict[bool, Backend]) -> None:
    while backends:
        backends.popitem()[1].close()
