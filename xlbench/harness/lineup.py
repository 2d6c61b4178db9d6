"""The rows of a board: a method of whatever was given, each under a name of its own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ..base.errors import InputError
from ..base.provenance import public
from ..catalog.methods import Method
from ..core.interfaces import Predictor
from ..scoring.estimator import Estimator, is_estimator


class Lineup(list[Method]):
    """Methods that are already swept and named."""


def as_method(method: object, usual_features: list[str]) -> Method:
    """Of a predictor or a scikit-learn regressor, or its class. A regressor may leave its features open."""
    given = method() if isinstance(method, type) else method
    given = Estimator(given) if is_estimator(given) else given
    if not isinstance(given, Method | Predictor):
        raise InputError(
            f"{type(given).__name__} is not a method: subclass xlbench.Predictor, "
            "or give a scikit-learn regressor."
        )
    found = given if isinstance(given, Method) else Method.of(given)
    unset = isinstance(found.base_predictor, Estimator) and found.predictor.features is None
    return found.with_features(usual_features) if unset else found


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
