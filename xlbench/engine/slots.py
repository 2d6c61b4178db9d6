"""The parent's side of worker processes. Each runs one call at a time, so a crash or a hang has one cause."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from typing import IO, cast

from ..base.errors import MethodFailed
from .replies import Reply

# One thread each: folds are the unit of parallelism, and sums must not depend on the number of cores.
THREAD_LIMITS = ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")


class Slot:
    """One worker process, which keeps the last payload that it was sent."""

    def __init__(self) -> None:
        environment = os.environ | {f"{library}_NUM_THREADS": "1" for library in THREAD_LIMITS}
        environment["PYTHONPATH"] = os.pathsep.join(entry or "." for entry in sys.path)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "xlbench.engine.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,  # Ctrl-C is for the parent, which then stops its workers
        )
        self.requests = cast(IO[bytes], self.process.stdin)
        self.replies = cast(IO[bytes], self.process.stdout)
        self.token: str | None = None
        self.timed_out = False

    def call(self, token: str, payload: bytes, item: bytes, timeout: float | None) -> Reply:
        timer = threading.Timer(timeout, self._time_out) if timeout else None
        try:
            pickle.dump((None if token == self.token else payload, item), self.requests)
            self.requests.flush()
            if token != self.token:
                pickle.load(self.replies)
                self.token = token
            if timer:
                timer.start()
            return cast(Reply, pickle.loads(pickle.load(self.replies)))
        except (EOFError, OSError, pickle.UnpicklingError, ValueError):
            self.close()
            if self.timed_out:
                return Reply(error=MethodFailed(f"took more than the timeout of {timeout:g} s"))
            return Reply(error=MethodFailed(f"its process died (exit status {self.process.returncode})"))
        finally:
            if timer:
                timer.cancel()

    @property
    def usable(self) -> bool:
        return not self.timed_out and self.process.poll() is None

    def _time_out(self) -> None:
        self.timed_out = True
        self.process.kill()

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in (self.requests, self.replies):
            with contextlib.suppress(OSError):
                pipe.close()


class Slots:
    """As many workers as there are calls at once, started when first needed."""

    def __init__(self) -> None:
        self.idle: list[Slot] = []
        self.busy: set[Slot] = set()
        self.lock = threading.Lock()

    def call(self, token: str, payload: bytes, item: bytes, timeout: float | None) -> Reply:
        with self.lock:
            self.idle = sorted((slot for slot in self.idle if slot.usable), key=lambda s: s.token == token)
            slot = self.idle.pop() if self.idle else Slot()
            self.busy.add(slot)
        reply = slot.call(token, payload, item, timeout)
        with self.lock:
            self.busy.discard(slot)
            self.idle.append(slot)
        return reply

    def close(self) -> None:
        with self.lock:
            for slot in self.busy:
                slot.process.kill()
            for slot in self.idle:
                slot.close()
            self.idle = []
