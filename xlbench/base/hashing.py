"""Digests of content, the same in every process.

Every seed and the keys stored in entries come from `digest`, so the bytes that it feeds must not change.
"""

import dataclasses
import functools
import hashlib
from collections.abc import Mapping
from pathlib import PurePath
from types import FunctionType
from typing import Any

import numpy as np
import pandas as pd

from .packing import pack
from .sourcecode import code_key, plugin_files


class _Hasher:
    def __init__(self) -> None:
        self.sha256 = hashlib.sha256()
        self.update = self.sha256.update
        # Thousands of items may hold one class. Its files are read once a digest, so edits still show.
        self.code_key = functools.cache(self._code_key)
        self.plugin_files: set[str] | None = None

    def _code_key(self, code: Any) -> object:
        if files := plugin_files(code):
            self.meet_plugin(files)
        return code_key(code)

    def meet_plugin(self, files: list[str]) -> None:
        self.plugin_files = {*(self.plugin_files or ()), *files}


def digest(*values: object) -> str:
    """The sha256 of plain values, arrays, tables, dataclasses and code, by content.

    An object with a `content_key` method stands for what that returns.
    """
    return digest_with_plugins(*values)[0]


def digest_with_plugins(*values: object) -> tuple[str, set[str] | None]:
    """The digest, and the files of the plugin code in `values`: None if all its code is xlbench's."""
    hasher = _Hasher()
    _feed(hasher, values)
    return hasher.sha256.hexdigest(), hasher.plugin_files


def seed_from(*values: object) -> int:
    """A 31-bit seed that depends on `values` alone."""
    return int(digest(*values)[:8], 16) >> 1


def _feed(hasher: _Hasher, value: Any) -> None:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | int | float | PurePath):
        hasher.update(ascii(value).encode() + b";")
    elif isinstance(value, bytes):
        hasher.update(b"%d:%b" % (len(value), value))
    elif isinstance(value, np.ndarray) and value.dtype != object:
        hasher.update(f"{value.dtype.str}{value.shape}".encode())
        hasher.update(value.tobytes())
    elif isinstance(value, pd.DataFrame):
        _feed(
            hasher,
            [
                list(value.columns),
                ascii(np.where(value.isna(), np.array(None), value.to_numpy(object)).tolist()),
            ],
        )
    elif isinstance(value, Mapping):
        _feed(hasher, sorted(value.items(), key=lambda item: ascii(item[0])))
    elif isinstance(value, set | frozenset):
        _feed(hasher, sorted(map(digest, value)))
    elif isinstance(value, list | tuple | np.ndarray):
        hasher.update(b"[")
        for item in value:
            _feed(hasher, item)
        hasher.update(b"]")
    elif isinstance(value, type | FunctionType) and (code := hasher.code_key(value)):
        _feed(hasher, code)
    elif hasattr(type(value), "content_key"):
        _feed(hasher, value.content_key())
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        _feed(hasher, [getattr(value, field.name) for field in dataclasses.fields(value)])
    else:
        hasher.meet_plugin(plugin_files(type(value)))
        _feed(hasher, pack(value))
