"""Values as bytes, with the code of plugin files and notebooks, which another process cannot import."""

import functools
import io
import pickle
import sys
from collections.abc import Callable
from typing import Any

MEMOISED = type(functools.cache(len))


def pack(value: object) -> bytes:
    with io.BytesIO() as file:
        _packer()(file, pickle.HIGHEST_PROTOCOL).dump(value)
        return file.getvalue()


@functools.cache
def _packer() -> type[pickle.Pickler]:
    import cloudpickle

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, obj: Any) -> Any:
            # cloudpickle sends a memoised function by its name, whichever module it is in.
            if type(obj) is MEMOISED and _travels_by_value(obj, cloudpickle.list_registry_pickle_by_value()):
                return _memoised, (obj.__wrapped__, obj.cache_parameters())
            return super().reducer_override(obj)

    return Packer


def _travels_by_value(function: Any, registered: set[str]) -> bool:
    module, name = function.__module__, getattr(function, "__qualname__", "<")
    return "<" in name or module in {"__main__", *registered} or module not in sys.modules


def _memoised(function: Callable[..., Any], parameters: dict[str, Any]) -> Callable[..., Any]:
    memoised: Callable[..., Any] = functools.lru_cache(**parameters)(function)
    return memoised
