"""The user's settings of providers and methods, from `--set` and `--corpus`."""

import inspect
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from ..base.errors import InputError, unknown_name
from ..base.options import Sweep, option
from ..catalog.methods import Method
from ..catalog.names import Catalog

MOST_ROWS = 1000
_SCALARS = re.compile(r"(<class '|'>|pathlib[.\w]*|Path|int|float|str|bool|None|[ |])+")


class Settings:
    """`of_providers` and `of_methods` have single values, by name and option. `sweeps` has the others."""

    def __init__(self, catalog: Catalog, given: Mapping[str, Any], corpus: str | None) -> None:
        self.of_providers: dict[str, dict[str, Any]] = {
            name: {"corpus": corpus}
            for name, provider in catalog.providers.items()
            if corpus and "corpus" in provider.get_params()
        }
        self.of_methods: dict[str, dict[str, Any]] = {}
        self.sweeps = Sweeps()
        for setting, value in given.items():
            self._add(catalog, setting, value)

    def __bool__(self) -> bool:
        return bool(self.of_providers or self.of_methods or self.sweeps.values)

    def _add(self, catalog: Catalog, setting: str, value: Any) -> None:
        name, _, key = setting.rpartition(".")
        if not (name and key):
            raise InputError(f"{option('settings')} has {setting!r}, which is not of the form NAME.OPTION.")
        providers, methods = catalog.providers, catalog.methods
        if name not in providers and name not in methods:
            raise unknown_name("provider or method", name, {*providers, *methods}, "methods")
        of_provider = providers[name].get_params() if name in providers else {}
        of_method = methods[name].predictor.get_params() if name in methods else {}
        if key not in {*of_provider, *of_method}:
            raise unknown_name(f"option of {name}", key, {*of_provider, *of_method})
        settings = self.of_providers if key in of_provider else self.of_methods
        if _is_sweep(providers[name] if key in of_provider else methods[name].base_predictor, key, value):
            self.sweeps.add(name, key, key in of_provider, value)
            settings.get(name, {}).pop(key, None)
        else:
            settings.setdefault(name, {})[key] = value


def _is_sweep(component: object, key: str, value: object) -> bool:
    """A list, range or array is a sweep too, where the setting's type says that it cannot be one value."""
    parameter = inspect.signature(type(component).__init__).parameters.get(key)
    scalar = parameter is not None and _SCALARS.fullmatch(str(parameter.annotation))
    return isinstance(value, Sweep) or (isinstance(value, list | tuple | range | np.ndarray) and bool(scalar))


class Sweeps:
    """The settings that were given several values."""

    def __init__(self) -> None:
        self.values: dict[tuple[str, str, bool], Sequence[Any]] = {}  # by name, option and "is a provider"
        self.used: set[tuple[str, str, bool]] = set()

    def add(self, name: str, key: str, of_provider: bool, values: Sequence[Any]) -> None:
        values = np.ravel(values).tolist() if isinstance(values, np.ndarray) else values
        if not values:
            raise InputError(f"{option('settings')} has no value for {name}.{key}.")
        self.values[name, key, of_provider] = list({ascii(value): value for value in values}.values())

    @property
    def methods(self) -> list[str]:
        return [name for name, _, of_provider in self.values if not of_provider]

    def expand(self, method: Method, registered: bool) -> list[Method]:
        """A method for each combination. Like any setting, a method's own reach only registered ones."""
        swept = [
            (name, key, of_provider)
            for name, key, of_provider in self.values
            if (name in method.providers if of_provider else registered and name == method.name)
        ]
        self.used.update(swept)
        variants = []
        for values in product(*(self.values[each] for each in swept)):
            variant = method
            for (name, key, of_provider), value in zip(swept, values, strict=True):
                options = {**variant.options, name: {**variant.options.get(name, {}), key: value}}
                variant = (
                    replace(variant, options=options) if of_provider else variant.with_params(**{key: value})
                )
            variants.append(variant)
            if len(variants) > MOST_ROWS:
                raise InputError(f"{option('settings')} makes over {MOST_ROWS:,} rows of {method.name}.")
        return variants

    def refuse(self, providers: Iterable[str]) -> None:
        for name, key, of_provider in self.values:
            if of_provider and name in providers:
                raise InputError(f"{name}.{key} has several values, which only run and compare take.")

    def require_used(self) -> None:
        for name, key, _ in self.values.keys() - self.used:
            raise InputError(f"No method of this run uses {name}, so its values of {key} would give no rows.")
