"""Where the cache lives, and how files are written."""

import os
import uuid
from pathlib import Path

import platformdirs


def cache_dir() -> Path:
    """The folder of cached results and downloads: XLBENCH_CACHE, or the user's cache folder."""
    return Path(os.environ.get("XLBENCH_CACHE") or platformdirs.user_cache_dir("xlbench")).expanduser()


def write_atomically(path: Path, content: bytes | str) -> None:
    """Write a file so that an interruption leaves the old one or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
