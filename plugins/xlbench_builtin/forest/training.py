"""Training rows in the form that the kernels read."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from xlbench import Floats, InputError, Ints, Pairs

from .growing import grow_forest
from .language_tables import columns_of, same_columns
from .settings import Growth
from .strips import lay_out
from .workspace import LEVELS, ROW, new_workspace


class Training:
    """Rows in an order of their own, with scores as whole levels from the lowest to the highest.

    Trees therefore depend neither on the order of rows or languages nor on the scores' unit and origin.
    """

    def __init__(self, pairs: Pairs, scores: ArrayLike, sample_weight: ArrayLike | None) -> None:
        self.columns = columns_of(pairs)
        self.n_columns = len(self.columns.merged)
        if not len(pairs):
            raise InputError("The forest needs at least one training pair, and got none.")
        values = _one_a_pair("scores", scores, len(pairs))
        weights = np.ones(len(pairs)) if sample_weight is None else _weights(sample_weight, len(pairs))
        rank = pairs.derived("forest language ranks", lambda: _language_ranks(pairs))
        order = np.lexsort((weights, values, rank[pairs.source] * len(rank) + rank[pairs.target]))
        self.lowest = values.min()
        self.span = values.max() - self.lowest
        levels = np.rint((values[order] - self.lowest) / (self.span or 1) * LEVELS)
        self.total_weight = float(weights.sum())
        self.cumulative_weight = np.cumsum(weights[order]) if np.ptp(weights) else np.empty(0)
        self.layout, self.rows = lay_out(pairs[order], self.columns.places), np.zeros(len(pairs), ROW)
        self.rows["level"] = levels[self.layout.order]

    def __len__(self) -> int:
        return len(self.rows)

    def predict(self, pairs: Pairs, growth: Growth, depths: Sequence[int]) -> Floats:
        """A row of predictions for each of the ascending depth limits."""
        columns = columns_of(pairs)
        if not same_columns(columns, self.columns):
            raise InputError(
                "The forest predicts pairs over the languages and features that it was fitted on. "
                "Make them with pairs.between(source, target)."
            )
        totals = np.zeros((len(depths), len(pairs)))
        if len(pairs):
            asked, limits = lay_out(pairs, columns.places), np.array(depths, np.int64)
            work = new_workspace(columns, self.layout, asked, growth.n_draws)
            rows = self.rows.copy()  # the kernel writes its draws into them
            grow_forest(
                columns, self.layout, rows, self.cumulative_weight, asked, growth, limits, work, totals
            )
        return np.asarray(self.lowest + totals / (growth.n_trees * LEVELS) * self.span)


def _language_ranks(pairs: Pairs) -> Ints:
    keys = [language.sort_key for language in pairs.languages]
    return np.argsort(sorted(range(len(keys)), key=keys.__getitem__))


def _one_a_pair(name: str, values: ArrayLike, n_pairs: int) -> Floats:
    try:
        numbers = np.asarray(values, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The forest's {name} must be numbers: {error}.") from None
    if numbers.shape != (n_pairs,):
        raise InputError(f"The forest got {n_pairs} pairs but {name} of shape {numbers.shape}.")
    if bad := np.count_nonzero(~np.isfinite(numbers)):
        raise InputError(f"The forest's {name} must be finite, and {bad} of {n_pairs} are not.")
    return numbers


def _weights(values: ArrayLike, n_pairs: int) -> Floats:
    weights = _one_a_pair("sample weights", values, n_pairs)
    if weights.min() < 0 or not weights.any():
        raise InputError(
            "The forest's sample weights must not be negative, and one at least must be positive."
        )
    return weights
