"""Where calls run: in this process, in local workers, or in the same workers started by a Dask cluster."""

import contextlib
import pickle
import sys
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property, partial
from typing import Any, cast

from ..base.errors import InputError
from ..base.notes import note
from ..base.options import current_style, option
from ..base.packing import pack
from .replies import Reply, Sources, attempt, with_reads
from .slots import Slots

RECOUNT_SECONDS = 1.0


class Payload:
    """A function and the arguments that all its calls share. It is sent to each worker once."""

    def __init__(self, function: Callable[..., Any], common: tuple[Any, ...], sources: Sources) -> None:
        self.function, self.common, self.sources = function, common, sources
        self.token = uuid.uuid4().hex

    @cached_property
    def packed(self) -> bytes:
        return pickle.dumps((self.sources, pack((self.function, self.common, current_style()))))


class InProcess:
    """No isolation and no time limit, but a debugger works."""

    workers = width = 1

    def submit(self, payload: Payload, item: object, timeout: float | None) -> Future[Reply]:
        future: Future[Reply] = Future()
        with contextlib.redirect_stdout(sys.stderr):
            call = partial(payload.function, *payload.common, item)
            future.set_result(with_reads(lambda: attempt(call), payload.sources))
        return future

    def close(self) -> None:
        pass


class Local:
    def __init__(self, jobs: int) -> None:
        self.workers = self.width = jobs
        self.slots = Slots()
        self.threads = ThreadPoolExecutor(jobs)

    def submit(self, payload: Payload, item: object, timeout: float | None) -> Future[Reply]:
        return self.threads.submit(self.slots.call, payload.token, payload.packed, pack(item), timeout)

    def close(self) -> None:
        self.threads.shutdown(wait=False, cancel_futures=True)
        self.slots.close()


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise InputError(
                f"{option('scheduler')} needs Dask: install xlbench with its `cluster` extra."
            ) from error
        if address.startswith("tls://") and not distributed.Security().tls_ca_file:
            raise InputError(
                f"{address} needs a certificate. Name its files in DASK_DISTRIBUTED__COMM__TLS__CA_FILE "
                "and DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT."
            )
        try:
            self.client = distributed.Client(address, set_as_default=False)
        except (OSError, RuntimeError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
        self.executor = self.client.get_executor(pure=False)
        self.run = uuid.uuid4().hex
        self.sent: tuple[str, Any] = ("", None)
        self._count_threads()
        if not self.threads:
            note(f"Waiting for a worker to join {address}.")

    def _count_threads(self) -> None:
        self.threads, self.counted_at = sum(self.client.nthreads().values()), time.monotonic()

    @property
    def workers(self) -> int:
        return max(self.threads, 1)

    @property
    def width(self) -> int:
        """Calls to keep in the scheduler's hands: a few a thread, as workers join and leave."""
        if time.monotonic() > self.counted_at + RECOUNT_SECONDS:
            with contextlib.suppress(OSError, RuntimeError):  # the calls themselves report a lost scheduler
                self._count_threads()
        return max(64, 4 * self.threads)

    def submit(self, payload: Payload, item: object, timeout: float | None) -> Future[Reply]:
        if self.sent[0] != payload.token:
            # A task and not a scatter, so that Dask can make it again if its worker dies.
            self.sent = (payload.token, self.client.submit(bytes, payload.packed, key=payload.token))
        call = (self.run, payload.token, self.sent[1], pack(item), timeout)
        return cast(Future[Reply], self.executor.submit(call_on_cluster_worker, *call))

    def close(self) -> None:
        self.client.close()  # the scheduler drops the calls of a client that has left


_cluster_slots: dict[str, Slots] = {}


def call_on_cluster_worker(run: str, token: str, payload: bytes, item: bytes, timeout: float | None) -> Reply:
    """Each run gets fresh processes, so that it never meets an older version of a plugin."""
    for other, slots in list(_cluster_slots.items()):
        if other != run and not slots.busy:
            _cluster_slots.pop(other, None)
            slots.close()
    return _cluster_slots.setdefault(run, Slots()).call(token, payload, item, timeout)


Backend = InProcess | Local | Cluster
