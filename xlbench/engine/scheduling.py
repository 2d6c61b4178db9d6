"""The engine: answers jobs from the cache, and chooses where the rest run."""

import contextlib
import functools
import sys
import weakref
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ..base.errors import InputError
from ..base.hashing import digest_with_plugins
from ..base.notes import note
from ..base.options import option
from ..base.reads import Read
from ..base.wording import listed
from .backends import Backend, Cluster, InProcess, Local
from .cache import Cache, installation
from .dispatch import Dispatch
from .jobs import Digests, Done, Job, KeyedJob, keyed
from .replies import attempt

Value = TypeVar("Value")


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
            raise done.error.at(label) if label else done.error
        return done.values

    def run(self, jobs: Sequence[Job], here: bool = False, advice: str = "") -> list[Done]:
        """One job's failure stops no other.

        `here` keeps the work on this machine, and xlbench's own in this process.
        `advice` is shown if it will take long.
        """
        results = []
        unfinished: dict[str, KeyedJob] = {}
        digests: Digests = {}
        reused = []
        for job in jobs:
            with contextlib.redirect_stdout(sys.stderr):
                reply = attempt(functools.partial(keyed, job, digests))
            run: KeyedJob = reply.value
            if reply.error:
                results.append(Done(error=reply.error))
            elif run.key in unfinished:
                results.append(unfinished[run.key].done)
            elif not job.items:
                results.append(Done())
            elif done := self.cache.result(run.key):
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
        if not self.cache.readable:
            return compute()
        key, plugins = digest_with_plugins(installation(), what)
        if plugins is not None:  # only a job knows which files a plugin reads
            return compute()
        if (value := self.cache.get(key)) is None:
            self.cache.put(key, value := compute())
        return value  # type: ignore[no-any-return]

    def close(self) -> None:
        """Stop the workers. They start again when needed."""
        _close(self._backends)
        self._workers_read.clear()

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

    def _execute_all(self, runs: list[KeyedJob], here: bool, advice: str) -> None:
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

    def _execute(self, runs: list[KeyedJob], backend: Backend, advice: str) -> None:
        dispatch = Dispatch(runs, backend, self.cache, self.timeout)
        self._workers_read |= dispatch.run(self.progress, advice)


def _cores() -> int:
    import joblib

    return int(joblib.cpu_count())


def _close(backends: dict[bool, Backend]) -> None:
    while backends:
        backends.popitem()[1].close()
