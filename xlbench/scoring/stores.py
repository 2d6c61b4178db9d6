"""One place in which a plugin can keep something: what it held, what changed, and putting it back."""

import contextlib
import gc
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..base.hashing import digest
from ..base.packing import MEMOISED


@dataclass(eq=False)
class Store:
    """Something that can change, and the entries that it had when it was found."""

    name: str
    holder: Any
    is_namespace: bool = False

    def __post_init__(self) -> None:
        self.saved = self.entries()
        if isinstance(self.holder, np.ndarray | pd.DataFrame | pd.Series):
            self.saved = {None: self.holder.copy()}

    @property
    def is_cache(self) -> bool:
        return isinstance(self.holder, MEMOISED)

    def entries(self) -> dict[Any, Any]:
        holder = self.holder
        if self.is_namespace:
            variables = holder if isinstance(holder, dict) else vars(holder)
            return {k: v for k, v in variables.items() if not (k.startswith("__") and k.endswith("__"))}
        if isinstance(holder, dict):
            return dict(holder)
        if isinstance(holder, set):
            return dict.fromkeys(holder)
        if isinstance(holder, list | deque):
            return dict(enumerate(holder))
        if isinstance(holder, MEMOISED):  # only the garbage collector is told what it holds
            own = (holder.__wrapped__, vars(holder))
            held = [each for each in gc.get_referents(holder) if not any(each is mine for mine in own)]
            table = held.pop(max(i for i, each in enumerate(held) if type(each) is dict))
            if not holder.cache_info().maxsize:  # a bounded one has listed its keys and results already
                held += [*table, *table.values()]
            return {
                id(each): each for each in held if type(each) is not object and not isinstance(each, type)
            }
        if isinstance(holder, np.ndarray | pd.DataFrame | pd.Series):
            return {None: holder}
        with contextlib.suppress(ValueError):  # a closure's cell may be empty
            return {None: holder.cell_contents}
        return {}

    def changed(self) -> dict[Any, Any]:
        """The entries that are new or different; None for those that are gone."""
        now, saved = self.entries(), self.saved
        if isinstance(self.holder, np.ndarray):
            return {} if self.holder.tobytes() == saved[None].tobytes() else now
        if isinstance(self.holder, pd.DataFrame | pd.Series):
            return {} if self.holder.equals(saved[None]) else now
        gone = dict.fromkeys(saved.keys() - now.keys())
        return gone | {
            key: value for key, value in now.items() if key not in saved or saved[key] is not value
        }

    def restore(self, keys: Iterable[Any]) -> None:
        holder, saved = self.holder, self.saved
        if isinstance(holder, dict):
            for key in list(keys):
                holder.update({key: saved[key]}) if key in saved else holder.pop(key)
        elif self.is_namespace:
            for key in keys:
                setattr(holder, key, saved[key]) if key in saved else delattr(holder, key)
        elif isinstance(holder, set | list | deque):
            holder.clear()
            holder.update(saved) if isinstance(holder, set) else holder.extend(saved.values())
        elif isinstance(holder, MEMOISED):
            holder.cache_clear()
            self.saved = self.entries()
        elif isinstance(holder, np.ndarray):
            holder[...] = saved[None]
        elif isinstance(holder, pd.DataFrame | pd.Series):
            holder.__init__(saved[None].copy())  # type: ignore[misc]
        elif saved:
            holder.cell_contents = saved[None]
        else:
            del holder.cell_contents

    def contents(self, changed: dict[Any, Any]) -> dict[Any, object]:
        """A digest of each changed entry. What has none equals nothing."""

        def of(value: object) -> object:
            try:
                return digest(value)
            except Exception:
                return object()

        if self.is_cache:  # all of it, since it can only be emptied whole
            return {each: each for each in map(of, self.entries().values())}
        return {key: of(value) for key, value in changed.items()}
