"""Ridge regression, in closed form: a dozen baselines fit it in every fold."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from xlbench import Floats, InputError, Pairs, Predictor

BLOCK_CELLS = 2**21  # rows are read in blocks, so that a wide design is never all in floats


class Ridge(Predictor):
    """Ridge regression with a free intercept. An unknown value counts as the training mean.

    standardize: scale each column by its training standard deviation.
    similarity: reduce the categorical features to one column, the share on which two languages agree.
    """

    name = "ridge"
    default = False
    features = ("metadata:script_differs", "metadata:lineage_distance", "metadata:geo_km")

    def __init__(self, alpha: float = 1.0, standardize: bool = True, similarity: bool = False) -> None:
        self.alpha = alpha
        self.standardize = standardize
        self.similarity = similarity

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        if not (isinstance(self.alpha, int | float | np.number) and self.alpha >= 0):
            raise InputError(f"A ridge's alpha must be a number, 0 or more, not {self.alpha!r}.")
        totals = sum(
            np.array([np.nansum(x, axis=0), np.isfinite(x).sum(axis=0)]) for _, x in self._blocks(pairs)
        )
        total, known = np.asarray(totals)
        if not len(total):
            raise InputError("A ridge needs features. Name some in the method's `features`.")
        self.centre_ = total / np.maximum(known, 1)
        self.intercept_ = float(scores.mean())
        gram, moment = np.zeros((len(total), len(total))), np.zeros(len(total))
        for rows, x in self._blocks(pairs):
            centred = np.nan_to_num(x - self.centre_)
            gram += centred.T @ centred
            moment += centred.T @ (scores[rows] - self.intercept_)
        variance = np.diag(gram) / len(pairs)
        varies = variance > 1e-20 * self.centre_**2
        # Penalising by the variance is the same as standardising the column.
        penalty = self.alpha * (variance if self.standardize else np.ones(len(total)))
        self.weights_ = np.zeros(len(total))
        self.weights_[varies] = np.linalg.solve(
            (gram + np.diag(penalty))[np.ix_(varies, varies)], moment[varies]
        )
        return self

    def predict(self, pairs: Pairs) -> Floats:
        parts = [np.nan_to_num(x - self.centre_) @ self.weights_ for _, x in self._blocks(pairs)]
        return np.asarray(self.intercept_ + np.concatenate(parts))

    def _blocks(self, pairs: Pairs) -> Iterator[tuple[slice, Floats]]:
        width = pairs.derived(("ridge width", self.similarity), lambda: self._columns(pairs[:1]).shape[1])
        step = max(BLOCK_CELLS // max(width, 1), 1)
        for start in range(0, max(len(pairs), 1), step):
            rows = slice(start, start + step)
            yield rows, self._columns(pairs[rows])

    def _columns(self, pairs: Pairs) -> Floats:
        columns = list(pairs.numeric.values())
        if pairs.profiles.features and self.similarity:
            columns.append(pairs.derived("similarity", pairs.profiles.similarity)[pairs.source, pairs.target])
        elif pairs.profiles.features:
            columns.append(pairs.design)
        return np.column_stack([np.zeros((len(pairs), 0)), *columns])
