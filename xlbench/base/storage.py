"""Where the cache lives, and how files are written."""

import os
import uuid
from pathlib import Path

import platformdirs


def cache_dir() -> Path:
    return Path(os.environ.get("XLBENCH_CACHE") or platformdirs.user_cache_dir("xlbench")).expanduser()


def write_atomically(path: Path, content: bytes | str) -> None:
    """Leave the old file or the new one, never a part, whatever interrupts the writing."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
