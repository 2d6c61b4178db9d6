"""The rows of a board: a method for each value of a sweep, and a name of its own for each method."""

import inspect
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from ..base.errors import InputError
from ..base.options import Sweep, option
from ..base.provenance import public
from ..catalog.methods import Method

MOST_ROWS = 1000
_SCALARS = re.compile(r"(<class '|'>|pathlib[.\w]*|Path|int|float|str|bool|None|[ |])+")


class Lineup(list[Method]):
    """Methods that are already swept and named."""


def is_sweep(component: object, key: str, value: object) -> bool:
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


def distinctly_named(methods: Iterable[Method]) -> Lineup:
    """Namesakes are told apart by the settings in which they differ, or else by a number."""
    named = Lineup(methods)
    namesakes = defaultdict(list)
    for position, method in enumerate(named):
        namesakes[method.name].append(position)
    for name, positions in namesakes.items():
        if len(positions) > 1:
            labels = _differences([_settings(named[position]) for position in positions])
            for number, (position, label) in enumerate(zip(positions, labels, strict=True), 1):
                label = label if labels.count(label) == 1 else f"{label}, #{number}".removeprefix(", ")
                named[position] = replace(named[position], name=f"{name}({label})" if label else name)
    return named


def _settings(method: Method) -> dict[str, str]:
    """As text, with those of providers and of an estimator's steps."""
    found = {**method.predictor.get_params(), "features": method.features}
    for value in list(found.values()):
        if hasattr(value, "get_params") and not isinstance(value, type):
            found |= value.get_params(deep=True)
    found |= {f"{name}.{key}": v for name, options in method.options.items() for key, v in options.items()}
    return {key: text for key, value in found.items() if (text := _text(value))}


def _text(value: object) -> str:
    """Empty for a step of a Pipeline or the like, whose settings are listed too."""
    if isinstance(value, list | tuple):
        parts = [_text(item) for item in value]
        return "+".join(parts) if all(parts) else ""
    shown = public(value)
    if isinstance(value, str) and shown != value:  # a path, of which results keep only the end
        return str(public(re.split(r"[/\\]", value.rstrip("/\\"))[-1]))
    return "" if hasattr(value, "get_params") else str(shown)


def _differences(settings: Sequence[Mapping[str, str]]) -> list[str]:
    """For each, the settings that tell it from the others. One that adds nothing is left out."""
    keys: list[str] = []

    def kinds(among: list[str]) -> int:
        return len({tuple(each.get(key) for key in among) for each in settings})

    for key in dict.fromkeys(key for each in settings for key in each):
        if kinds([*keys, key]) > kinds(keys):
            keys.append(key)
    short = [re.split(r"__|\.", key)[-1] for key in keys]
    shown = dict(zip(keys, short if len(set(short)) == len(short) else keys, strict=True))
    return [", ".join(f"{shown[key]}={each[key]}" for key in keys if key in each) for each in settings]
