"""Do distances between languages go with poor transfer? Mantel tests, and regression on distance matrices."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints
from ..base.errors import InputError
from ..harness.session import Harness, MatrixLike

Factors = Sequence[str] | Mapping[str, Floats]


def _symmetric(table: Floats) -> Floats:
    """The mean of the two directions, or the one that is known."""
    return np.where(np.isnan(table), table.T, np.where(np.isnan(table.T), table, (table + table.T) / 2))


def _tables(
    matrix: MatrixLike, factors: Factors, harness: Harness | None
) -> tuple[Floats, dict[str, Floats]]:
    """The response, from 0 for the best transfer to 1 for the worst, and the factors."""
    harness = harness or Harness()
    loaded = harness.matrix(matrix)
    n = len(loaded.languages)
    if not isinstance(factors, Mapping):
        tables = harness.pairs(loaded, factors).features.items()
        factors = {f"{provider}:{name}": each for provider, t in tables for name, each in t.pairs.items()}
    if not factors or any(np.shape(table) != (n, n) for table in factors.values()):
        raise InputError(f"Factors must be pair tables, of {n} by {n} languages.")
    loss = np.full((n, n), np.nan)
    loss[loaded.source, loaded.target] = -loaded.scores
    loss = _symmetric(loss)
    loss -= np.nanmin(loss)
    if not np.nanmax(loss):
        raise InputError(f"{loaded.name} does not vary once its two directions are averaged.")
    return loss / np.nanmax(loss), {name: _symmetric(np.array(t, float)) for name, t in factors.items()}


def _orders(n: int, permutations: int, seed: int) -> list[Ints]:
    """The languages as they are, then shuffled."""
    rng = np.random.default_rng(seed)
    return [np.arange(n), *(rng.permutation(n) for _ in range(permutations))]


def _p(statistics: Floats) -> Floats:
    """The share of rows that reach the first, itself included."""
    return np.where(np.isnan(statistics[0]), np.nan, np.mean(statistics >= statistics[0] - 1e-12, axis=0))


def _correlation(one: Floats, other: Floats) -> float:
    known = np.isfinite(one + other)
    one, other = one[known], other[known]
    return float(np.corrcoef(one, other)[0, 1]) if known.any() and np.ptp(one) and np.ptp(other) else np.nan


def mantel(
    matrix: MatrixLike,
    factors: Factors,
    *,
    permutations: int = 999,
    seed: int = 0,
    harness: Harness | None = None,
) -> pd.DataFrame:
    """Mantel tests of whether transfer is worse between more distant languages.

    Columns: factor, r, p. `r` is with the loss of transfer over unordered pairs; `p` is for r above 0.

    `factors` names pair tables of distances, or maps names to square arrays over the matrix's languages.
    """
    loss, tables = _tables(matrix, factors, harness)
    i, j = np.nonzero(np.triu(np.isfinite(loss), 1))
    orders, response = _orders(len(loss), permutations, seed), loss[i, j]
    r = np.array([[_correlation(response, t[o[i], o[j]]) for t in tables.values()] for o in orders])
    return pd.DataFrame({"factor": list(tables), "r": r[0], "p": _p(r)})


def mrm(
    matrix: MatrixLike,
    factors: Factors,
    *,
    permutations: int = 999,
    seed: int = 0,
    harness: Harness | None = None,
) -> pd.DataFrame:
    """Least squares on all `factors` at once, each divided by its largest value: factor, coefficient, p."""
    loss, tables = _tables(matrix, factors, harness)
    i, j = np.triu_indices(len(loss), 1)
    design = np.column_stack([np.ones(len(i)), *(table[i, j] for table in tables.values())])
    complete = np.isfinite(design).all(axis=1)
    i, j, design = i[complete], j[complete], design[complete]
    if np.isfinite(loss[i, j]).sum() <= design.shape[1]:
        raise InputError("Too few measured pairs have all of these factors.")
    design /= np.where(design.any(axis=0), np.abs(design).max(axis=0), 1)

    def coefficients(response: Floats) -> Floats:
        known = np.isfinite(response)
        return np.linalg.lstsq(design[known], response[known])[0][1:]

    fits = np.array([coefficients(loss[o[i], o[j]]) for o in _orders(len(loss), permutations, seed)])
    return pd.DataFrame({"factor": list(tables), "coefficient": fits[0], "p": _p(np.abs(fits))})
