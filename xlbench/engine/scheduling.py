"""Jobs: a function over items, run in parallel, cached as a whole and resumed item by item."""

import weakref
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from ..base.errors import InputError, MethodFailed, Unavailable, describe
from ..base.hashing import digest
from ..base.notes import progress_bar
from ..base.options import Style, current_style, option
from .backends import Backend, Cluster, InProcess, Local, Payload
from .cache import Cache
from .replies import Reply, attempt

Value = TypeVar("Value")
WORTH_SAVING_SECONDS = 0.03  # quicker items are saved only with their whole job


@dataclass(frozen=True, eq=False)
class Job:
    """`function(*common, item)` for each item. The function must depend on nothing but its arguments."""

    function: Callable[..., Any]
    items: Sequence[Any]
    common: tuple[Any, ...] = ()
    label: str = ""


@dataclass
class Done:
    """A job's values in the order of its items, or the error that stopped it and the item that raised it."""

    values: list[Any] = field(default_factory=list)
    seconds: float = 0.0
    error: InputError | Unavailable | MethodFailed | None = None
    failed_item: Any = None
    style: Style | None = None


@dataclass(eq=False)
class _Running:
    job: Job
    key: str
    done: Done
    replies: dict[int, Reply] = field(default_factory=dict)
    saved: list[str] = field(default_factory=list)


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
        weakref.finalize(self, _close, self._backends)

    def map(
        self, function: Callable[..., Value], items: Sequence[Any], *common: Any, label: str = ""
    ) -> list[Value]:
        """`[function(*common, item) for item in items]`. Raises what stopped it."""
        [done] = self.run([Job(function, items, common, label)])
        if done.error:
            raise type(done.error)(f"{label}: {done.error}" if label else str(done.error))
        return done.values

    def run(self, jobs: Sequence[Job], here: bool = False) -> list[Done]:
        """One job's failure stops no other. `here` keeps the work on this machine, with no time limit."""
        results = []
        unfinished: dict[str, _Running] = {}
        digests: dict[int, str] = {}
        for job in jobs:
            keyed = attempt(partial(_key, job, digests))
            if keyed.error:
                results.append(Done(error=keyed.error))
            elif keyed.value in unfinished:
                results.append(unfinished[keyed.value].done)
            elif not job.items:
                results.append(Done())
            elif done := self._cached(keyed.value):
                results.append(done)
            else:
                unfinished[keyed.value] = _Running(job, keyed.value, Done())
                results.append(unfinished[keyed.value].done)
        if unfinished:
            try:
                self._execute(list(unfinished.values()), here)
            except BaseException:
                self.close()
                raise
        return results

    def close(self) -> None:
        """Stop the workers. They start again when needed."""
        _close(self._backends)

    def _cached(self, key: str) -> Any:
        found = self.cache.get(key)
        return found if found and found.style in (None, current_style()) else None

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

    def _execute(self, runs: list[_Running], here: bool) -> None:
        backend = self._backend(here)
        pending: dict[Future[Reply], tuple[_Running, int]] = {}
        with progress_bar(sum(len(run.job.items) for run in runs), self.progress) as advance:

            def record(run: _Running, index: int, reply: Reply, resumed: bool = False) -> None:
                if not run.done.error:
                    advance(run.job.label, len(run.job.items) - len(run.replies) if reply.error else 1)
                    self._record(run, index, reply, resumed)

            def collect() -> None:
                for future in wait(pending, return_when=FIRST_COMPLETED).done:
                    run, index = pending.pop(future)
                    error = future.exception()
                    record(
                        run, index, Reply(error=MethodFailed(describe(error))) if error else future.result()
                    )

            for run, index, payload in _calls(runs):
                if reply := self._cached(f"{run.key}-{index}"):
                    record(run, index, reply, resumed=True)
                    continue
                try:
                    future = backend.submit(payload, run.job.items[index], None if here else self.timeout)
                except Exception as error:
                    record(run, index, Reply(error=MethodFailed(f"cannot be pickled: {describe(error)}")))
                    continue
                pending[future] = (run, index)
                if len(pending) >= backend.width:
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
            self.cache.put(run.key, run.done)
            for key in run.saved:
                self.cache.discard(key)
        elif not resumed and reply.seconds >= WORTH_SAVING_SECONDS:
            run.saved.append(f"{run.key}-{index}")
            self.cache.put(run.saved[-1], reply)


def _key(job: Job, digests: dict[int, str]) -> str:
    """Jobs often share their items or their arguments, which are then hashed once."""
    parts = (job.function, *job.common, job.items)
    for part in parts:
        if id(part) not in digests:
            digests[id(part)] = digest(part)
    return digest([digests[id(part)] for part in parts])


def _calls(runs: list[_Running]) -> Iterator[tuple[_Running, int, Payload]]:
    payload = None
    for run in runs:
        job = run.job
        if not (payload and payload.function is job.function and payload.common is job.common):
            payload = Payload(job.function, job.common)
        for index in range(len(job.items)):
            if not run.done.error:
                yield run, index, payload


def _cores() -> int:
    import joblib

    return int(joblib.cpu_count())


def _close(backends: dict[bool, Backend]) -> None:
    while backends:
        backends.popitem()[1].close()
