"""Results by content key. A damaged file is a miss, and a disk that cannot be written only costs time."""

import contextlib
import hashlib
import pickle
from pathlib import Path
from typing import Any

from ..base.notes import warn
from ..base.storage import cache_dir, write_atomically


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
