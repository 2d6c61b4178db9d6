"""Results by content key. A damaged file is a miss, and a disk that cannot be written only costs time."""

import contextlib
import functools
import hashlib
import pickle
from pathlib import Path
from typing import Any

from ..base.hashing import digest
from ..base.notes import warn
from ..base.options import current_style
from ..base.reads import Read
from ..base.sourcecode import installation_key
from ..base.storage import cache_dir, write_atomically


@functools.cache
def installation() -> str:
    """A part of every key."""
    return digest(installation_key())


class Cache:
    def __init__(self, enabled: bool) -> None:
        self.folder = cache_dir() / "results"
        self.readable = self.writable = enabled

    def _path(self, key: str) -> Path:
        return self.folder / key[:2] / key[2:]

    def get(self, key: str) -> Any:
        """The stored value, or None."""
        if not self.readable:
            return None
        try:
            stored = self._path(key).read_bytes()
            return pickle.loads(stored[32:]) if stored[:32] == hashlib.sha256(stored[32:]).digest() else None
        except Exception:  # unreadable, or written with libraries that have changed since
            return None

    def result(self, key: str) -> Any:
        """A stored `Reply` or `Done`, unless a file that it read has changed, or it misspells an option."""
        found = self.get(key)
        usable = found and found.style in (None, current_style()) and all(map(Read.holds, found.reads))
        return found if usable else None

    def put(self, key: str, value: object) -> None:
        if not self.writable:
            return
        content = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        try:
            write_atomically(self._path(key), hashlib.sha256(content).digest() + content)
        except OSError as error:
            self.writable = False
            warn(f"Not caching: {self.folder}: {error.strerror}. Set XLBENCH_CACHE to a writable folder.")

    def discard(self, key: str) -> None:
        if self.writable:
            with contextlib.suppress(OSError):
                self._path(key).unlink()
