"""The forest's settings, checked and turned into counts by scikit-learn's rules."""

import math
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeGuard

from xlbench import InputError

LARGEST = 2**24  # float32 holds every count up to here exactly


class Growth(NamedTuple):
    """All that decides how trees grow, apart from the depth at which they are read."""

    n_trees: int
    n_candidates: int
    min_leaf: int
    n_draws: int
    seed: int


def resolve(
    settings: Mapping[str, Any], n_columns: int, n_rows: int, total_weight: float, spare_seed: int
) -> tuple[Growth, int]:
    """The growth and the depth limit. `spare_seed` stands in for a `random_state` of None."""
    depth = settings["max_depth"]
    growth = Growth(
        _count("n_estimators", settings["n_estimators"]),
        _candidates(settings["max_features"], n_columns),
        _min_leaf(settings["min_samples_leaf"], n_rows),
        _draws(settings["max_samples"], n_rows, total_weight),
        _seed(settings["random_state"], spare_seed),
    )
    return growth, LARGEST if depth is None else _count("max_depth", depth, ", or None")


def _is_whole(value: object) -> TypeGuard[int]:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _is_fraction(value: object) -> TypeGuard[float]:
    return isinstance(value, Real) and not isinstance(value, Integral) and 0 < float(value) <= 1


def _count(name: str, value: object, alternatives: str = "") -> int:
    if _is_whole(value) and 1 <= value <= LARGEST:
        return int(value)
    raise InputError(
        f"The forest's {name} must be a whole number from 1 to {LARGEST:,}{alternatives}; got {value!r}."
    )


def _candidates(value: object, n_columns: int) -> int:
    if value is None:
        return n_columns
    if _is_fraction(value):
        return max(1, int(value * n_columns))
    if isinstance(value, str) and value in ("sqrt", "log2"):
        return max(1, int(math.sqrt(n_columns) if value == "sqrt" else math.log2(n_columns)))
    return min(n_columns, _count("max_features", value, ", a fraction in (0, 1], 'sqrt' or 'log2'"))


def _min_leaf(value: object, n_rows: int) -> int:
    if _is_fraction(value) and value < 1:
        return math.ceil(value * n_rows)
    return _count("min_samples_leaf", value, ", or a fraction in (0, 1)")


def _draws(value: object, n_rows: int, total_weight: float) -> int:
    if value is None:
        return n_rows
    if not _is_fraction(value):
        return _count("max_samples", value, ", a fraction in (0, 1], or None")
    if value * total_weight > LARGEST:
        raise InputError(
            f"max_samples={value} of sample weights that sum to {total_weight:g} is over {LARGEST:,} "
            "draws a tree. Scale the weights down, or give max_samples as a whole number."
        )
    return max(1, int(value * total_weight))


def _seed(value: object, spare_seed: int) -> int:
    if value is None:
        return spare_seed
    if _is_whole(value) and value >= 0:
        return int(value) % 2**63
    raise InputError(f"The forest's random_state must be a whole number from 0 up, or None; got {value!r}.")
