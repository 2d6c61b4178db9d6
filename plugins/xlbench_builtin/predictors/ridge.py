"""Ridge regression, in closed form: a dozen baselines fit it in every fold."""

import functools
from typing import Self

import numpy as np

from xlbench import Floats, InputError, Mask, Pairs, Predictor

BLOCK_CELLS = 2**21  # pairs are read in blocks, so that a wide design is never all in floats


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
        blocks = self._blocks(pairs)
        read = functools.lru_cache(1)(lambda start: self._columns(pairs[start : start + blocks.step]))
        total, known = np.sum([(x.sum(axis=1), ok.sum(axis=1)) for x, ok in map(read, blocks)], axis=0)
        if not len(total):
            raise InputError("A ridge needs features. Name some in the method's `features`.")
        self.centre_ = total / np.maximum(known, 1)
        self.intercept_ = float(scores.mean())
        gram, moment = np.zeros((len(total), len(total))), np.zeros(len(total))
        for start in reversed(blocks):  # the last is still at hand, and usually the only one
            centred = self._centred(*read(start))
            gram += centred @ centred.T
            moment += centred @ (scores[start : start + blocks.step] - self.intercept_)
        variance = np.diag(gram) / len(pairs)
        varies = variance > 1e-20 * self.centre_**2
        # Penalising by the variance is the same as standardising the column.
        penalty = self.alpha * (variance if self.standardize else np.ones(len(total)))
        system = (gram + np.diag(penalty))[np.ix_(varies, varies)], moment[varies]
        self.weights_ = np.zeros(len(total))
        # Without a penalty, columns that repeat one another leave it singular.
        self.weights_[varies] = np.linalg.solve(*system) if self.alpha else np.linalg.lstsq(*system)[0]
        return self

    def predict(self, pairs: Pairs) -> Floats:
        blocks = self._blocks(pairs)
        parts = (self._centred(*self._columns(pairs[start : start + blocks.step])) for start in blocks)
        return np.asarray(self.intercept_ + np.concatenate([self.weights_ @ part for part in parts]))

    def _blocks(self, pairs: Pairs) -> range:
        """The first pair of each block."""
        width = pairs.derived(("ridge width", self.similarity), lambda: len(self._columns(pairs[:1])[0]))
        return range(0, max(len(pairs), 1), max(BLOCK_CELLS // max(width, 1), 1))

    def _columns(self, pairs: Pairs) -> tuple[Floats, Mask]:
        """The design with 0 for unknown, and where it is known. Transposed, which is quicker to sum."""
        columns = list(pairs.numeric.values())
        if pairs.profiles.features and self.similarity:
            columns.append(pairs.derived("similarity", pairs.profiles.similarity)[pairs.source, pairs.target])
        elif pairs.profiles.features:
            columns.append(pairs.design.T)
        x = np.vstack([np.zeros((0, len(pairs))), *columns])
        known = np.isfinite(x)
        x[~known] = 0
        return x, known

    def _centred(self, x: Floats, known: Mask) -> Floats:
        """In place."""
        x -= self.centre_[:, None]
        x *= known
        return x
