"""Finding all that a plugin's code can keep outside the copy that a fold fits."""

import contextlib
import dis
import functools
import importlib
import importlib.util
import re
import sys
from collections import UserDict, deque
from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from ..base.packing import MEMOISED
from ..core.interfaces import Component
from .stores import Store

# Every fold pays for the search, so it takes larger things for constant data.
MOST_ITEMS_SEARCHED = 5_000
MOST_CELLS = 2**22
_PLAIN = frozenset({str, bytes, int, float, bool, type(None)})
_WRAPPERS = (MethodType, staticmethod, classmethod, property, functools.cached_property, functools.partial)
_WRAPPED = ("__func__", "__self__", "fget", "func", "args", "keywords")
_CLASS_PATH = re.compile(r"([\w.]+)[.:][A-Z]\w*")


class PluginState:
    """The class attributes, globals, closures and caches within reach of `code`, and `pairs.derived`.

    It is empty for libraries, and for a package that sets `__stateless__`, as the built-ins do.
    """

    def __init__(self, code: object, derived: dict[Hashable, Any], always: bool = False) -> None:
        self.stores: list[Store] = []
        self.derived, self.has_plugin_code = derived, always
        self._packages: set[str] = set()  # installed, yet no library: they define the plugin
        self._seen: dict[int, object] = {}
        self._read: set[str] = set()
        self._named: set[str] = set()
        self._namespaces: set[int] = set()
        if isinstance(code, FunctionType):
            self._packages.add(_package(code.__module__))
        self._search("", code)
        if self.has_plugin_code:
            self._search("pairs.derived", derived)

    def changes(self) -> dict[Store, dict[Any, Any]]:
        return {store: changed for store in self.stores if (changed := store.changed())}

    def restore(self) -> None:
        for store, changed in self.changes().items():
            store.restore(changed)

    def name_of(self, store: Store, key: object) -> str:
        if store.holder is self.derived:
            return f"pairs.derived({key!r})"
        return ".".join(filter(None, [store.name, str(key)])) if store.is_namespace else store.name

    def _search(self, name: str, root: object) -> None:
        waiting = deque([(name, root)])
        lists: list[tuple[str, object]] = []
        while waiting:
            name, value = waiting.popleft()
            if type(value) is list:
                lists.append((name, value))
            else:
                waiting += self._visit(name, value)
            if not waiting:  # only now is it known which lists the code reads
                waiting += [p for each in lists if not self._is_log(each[0]) for p in self._visit(*each)]
                lists = [each for each in lists if self._is_log(each[0])]

    def _visit(self, name: str, value: object) -> Iterable[tuple[str, object]]:
        if type(value) in _PLAIN or id(value) in self._seen:
            return ()
        self._seen[id(value)] = value
        return self._parts(name, value)

    def _is_log(self, name: str) -> bool:
        """A list that the plugin only appends to tells it nothing, and its author may want to read it."""
        variable = name.rpartition(".")[2]
        return variable in self._named and variable not in self._read

    def _watch(self, name: str, holder: Any, is_namespace: bool = False) -> dict[Any, Any]:
        if is_namespace and id(holder) in self._namespaces:
            return {}
        self._namespaces.add(id(holder))
        self.stores.append(Store(name, holder, is_namespace))
        return self.stores[-1].saved

    def _parts(self, name: str, value: Any) -> Iterable[tuple[str, object]]:
        """Watches `value` if it can change, and gives what it leads to."""
        inside: Iterable[object] = ()
        if isinstance(value, type):
            if issubclass(value, Component):
                self._packages.add(_package(value.__module__))
            if not self._is_plugin(value.__module__):
                return []
            self._watch(value.__name__, value, True)
            bases = [("", base) for base in value.__bases__]
            return [*bases, *((f"{value.__name__}.{key}", each) for key, each in vars(value).items())]
        if isinstance(value, FunctionType):
            return self._function_parts(value)
        if isinstance(value, ModuleType):
            if not self._is_plugin(value.__name__):
                return []
            self._watch("", vars(value), True)
            return [(key, each) for key, each in vars(value).items() if not key.startswith("__")]
        if isinstance(value, MEMOISED):
            if self._is_plugin(getattr(value, "__module__", None)):
                name = f"the cache of {getattr(value, '__name__', name)}"
                inside = [value.__wrapped__, *self._watch(name, value).values()]
        elif isinstance(value, _WRAPPERS):
            inside = [getattr(value, attribute, None) for attribute in _WRAPPED]
        elif isinstance(value, dict | list | set | deque):
            inside = list(self._watch(name, value).values())
        elif isinstance(value, tuple):
            inside = value
        elif isinstance(value, np.ndarray | pd.DataFrame | pd.Series):
            if value.size <= MOST_CELLS and getattr(value.flags, "writeable", True):
                self._watch(name, value)
        else:
            return self._object_parts(name, value)
        return [(name, each) for each in inside] if len(list(inside)) <= MOST_ITEMS_SEARCHED else []

    def _object_parts(self, name: str, value: Any) -> Iterator[tuple[str, object]]:
        kind = type(value)
        yield "", kind
        holds_state = isinstance(value, Component | SimpleNamespace | UserDict) or hasattr(kind, "fit")
        if (holds_state or self._is_plugin(kind.__module__)) and hasattr(value, "__dict__"):
            for key, each in self._watch(name, vars(value), True).items():
                yield ".".join(filter(None, [name, key])), each
                # A setting such as `estimator` names a class by its path.
                if isinstance(each, str) and (path := _CLASS_PATH.fullmatch(each)):
                    yield "", self._imported(path[1])

    def _function_parts(self, function: FunctionType) -> Iterator[tuple[str, object]]:
        name, variables = function.__name__, function.__globals__
        yield name, getattr(function, "__wrapped__", None)
        if not self._is_plugin(variables.get("__name__", function.__module__)):
            return
        self._watch("", variables, True)
        names, imports, read = _used_by(function.__code__)
        self._read |= read
        self._named.update(names, function.__code__.co_freevars)
        yield from ((each, variables[each]) for each in names if each in variables and each[:2] != "__")
        yield from (("", self._imported(each, variables.get("__package__"))) for each in imports)
        yield f"a default argument of {name}", (function.__defaults__, function.__kwdefaults__)
        yield from ((f"{name}.{key}", v) for key, v in self._watch(name, vars(function), True).items())
        for variable, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            yield from ((variable, each) for each in self._watch(variable, cell).values())

    def _imported(self, name: str, package: str | None = None) -> ModuleType | None:
        """A module that the plugin imports only while fitting must be watched from before that."""
        with contextlib.suppress(Exception):  # the plugin will meet the same error
            name = importlib.util.resolve_name(name, package)
            return importlib.import_module(name) if self._is_plugin(name, importable=True) else None
        return None

    def _is_plugin(self, module: str | None, importable: bool = False) -> bool:
        package = _package(module)
        loaded = sys.modules.get(package)
        if package == "xlbench" or package in sys.stdlib_module_names or hasattr(loaded, "__stateless__"):
            return False
        if package != "__main__" and package not in self._packages:
            # Code that came to a worker by value has no module there.
            spec = importlib.util.find_spec(package) if importable and not loaded else None
            place = str(spec or getattr(loaded, "__file__", None) or getattr(loaded, "__path__", ""))
            if "site-packages" in place or "dist-packages" in place or (importable and not place):
                return False
        self.has_plugin_code = True
        return True


def _package(module: str | None) -> str:
    return str(module or "builtins").split(".")[0]


@functools.lru_cache(4096)
def _used_by(code: CodeType) -> tuple[list[str], list[str], set[str]]:
    """In `code` and its inner functions: the names, the imports, and the names not just appended to."""
    names, imports = list(code.co_names), []
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    read = {s.argval for s, then in pairwise(steps) if isinstance(s.argval, str) and not _appends(s, then)}
    for level, members, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            module, dot = "." * level.argval + step.argval, "." * bool(step.argval)
            imports += [module, *(module + dot + each for each in members.argval or ())]
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            names += _used_by(inner)[0]
            imports += _used_by(inner)[1]
            read |= _used_by(inner)[2]
    return names, imports, read


def _appends(step: dis.Instruction, then: dis.Instruction) -> bool:
    return step.opname.startswith("LOAD") and then.opname.startswith("LOAD") and then.argval == "append"
