"""Features of which the model knows nothing beforehand: a matrix's own columns, and any further provider."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from xlbench import Features, Floats, Mask, Pairs

from .known_features import KNOWN, filled
from .moments import spread

Column = TypeVar("Column")

# A provider must not take the name of a part that is no feature's.
GROUP_OF = {"matrix": "own columns"} | {name: f"provider {name}" for name in ("mean", "source", "target")}
ODDS, OWN_ODDS = 0.1, 3  # a matrix's own columns were chosen for it
FEW_COLUMNS = 8  # more than this, such as an embedding, make one likeness between them
LEAST_SPREAD = 0.3  # no unit is under this share of a feature's deviation over all its values


@dataclass(frozen=True, eq=False)
class Added:
    """One provider's features, with NaN where unknown. `group` is their name in `explain`.

    columns: a row a language. Each category is a column of 0 and 1.
    tables: by [source, target], of either sign.
    likenesses: tables made of the columns, from 0 to 1 and positive semi-definite.
    odds: beforehand, that they bear on the languages' effects.
    """

    group: str
    columns: Floats
    tables: list[Floats]
    likenesses: list[Floats]
    odds: float

    @cached_property
    def least_units(self) -> list[float]:
        """Of `tables`, then `likenesses`."""
        return [LEAST_SPREAD * spread(x[~np.eye(len(x), dtype=bool)]) for x in self.tables + self.likenesses]

    @cached_property
    def kernels(self) -> list[Floats]:
        """The likenesses, with 0 where unknown."""
        return [filled(table, 0) for table in self.likenesses]

    @cached_property
    def describes(self) -> tuple[Mask, Mask]:
        """The languages of which it says anything as sources, and as targets."""
        known = np.zeros((len(self.columns),) * 2, bool)
        for table in self.tables:
            known |= np.isfinite(table)
        np.fill_diagonal(known, np.isfinite(self.columns).any(axis=1))
        return np.asarray(known.any(axis=1)), np.asarray(known.any(axis=0))


def added_features(pairs: Pairs) -> list[Added]:
    added = []
    for provider, features in pairs.features.items():
        known = KNOWN.get(provider, ())
        languages = features.languages.drop(columns=list(known), errors="ignore")
        numeric = languages.select_dtypes(["number", "bool"]).to_numpy(float, na_value=np.nan)
        numbers = [column for column in map(unskewed, numeric.T) if np.isfinite(spread(column))]
        likenesses = [_closeness(np.array(some).T) for some in _apart_or_together(numbers)]
        codes = []
        for some in _apart_or_together([*languages.select_dtypes(exclude=["number", "bool"])]):
            profiles = pairs.with_features({provider: Features(languages[some])}).profiles
            ones = np.where(profiles.states[:, profiles.column_feature] > 0, profiles.onehot, np.nan)
            if shared := [code for code in ones.T if np.nansum(code) > 1 and np.nanmin(code) == 0]:
                codes += shared
                likenesses.append(_closeness(np.array(shared).T, standardise=False))
        tables = [unskewed(table) for name, table in features.pairs.items() if name not in known]
        if numbers or codes or tables:
            columns = np.reshape(numbers + codes, (-1, len(pairs.languages))).T
            odds = OWN_ODDS if provider == "matrix" else ODDS
            added.append(Added(GROUP_OF.get(provider, provider), columns, tables, likenesses, odds))
    return added


def _apart_or_together(columns: list[Column]) -> list[list[Column]]:
    return [columns] if len(columns) > FEW_COLUMNS else [[column] for column in columns]


def _closeness(columns: Floats, standardise: bool = True) -> Floats:
    """exp(-d^2 / 2), with d the distance between two languages, in units of the columns' joint deviation."""
    variances = np.nanvar(columns, axis=0)
    units = np.sqrt(variances * len(variances) if standardise else variances.sum())
    points = np.nan_to_num((columns - np.nanmean(columns, axis=0)) / units)
    products = points @ points.T
    half = np.where(np.isfinite(columns).any(axis=1), products.diagonal() / 2, np.nan)
    return np.asarray(np.exp(products - half[:, None] - half))


def unskewed(values: Floats) -> Floats:
    """Logarithms for sizes and ratios: when no value is negative and logs are less skewed."""
    values = np.where(np.isfinite(values), values, np.nan).astype(float)
    known = values[np.isfinite(values)]
    if len(np.unique(known)) < 4 or known.min() < 0:
        return values
    floor = known[known > 0].min() / 2
    if _skew(np.log(np.maximum(known, floor))) < _skew(known) - 0.5:
        return np.asarray(np.log(np.maximum(values, floor)))
    return values


def _skew(values: Floats) -> float:
    centred = values - values.mean()
    return float(abs(np.mean(centred * centred * centred)) / centred.std() ** 3)
