"""The values that a metric can take, so that no prediction is impossible."""

import math

import numpy as np

from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.notes import note
from ..base.options import option
from ..core.matrix import Matrix
from ..reading.vocabulary import ERROR_METRICS, SHARES, is_perplexity, is_relative, is_unnamed, mentions

Limits = tuple[float, float]


def limits_of(matrix: Matrix, stated: Limits | None = None) -> Limits:
    """The range as stated, or as the metric's name implies if every measured value agrees."""
    metric = matrix.info.metric
    least, most = matrix.values.min(initial=math.inf), matrix.values.max(initial=-math.inf)
    if stated is not None:
        low, high = stated
        if not low < high:
            raise InputError(f"{option('limits', (low, high))} is empty. Give the lower end first.")
        if least < low or most > high:
            raise InputError(
                f"{option('limits')} is {low:g} to {high:g}, but scores run from {least:g} to {most:g}."
            )
        return low, high
    if least < 0 or is_relative(metric):
        return -math.inf, math.inf
    if matrix.info.ranks_only:
        return min(least, 1), max(most, len(np.unique(matrix.source)))
    unnamed = is_unnamed(metric)
    if mentions(metric, SHARES) or (unnamed and matrix.info.higher_is_better):
        return 0, next(top for top in (1, 100, math.inf) if most <= top)
    if is_perplexity(metric) and least >= 1:
        return 1, math.inf
    return (0 if unnamed or mentions(metric, ERROR_METRICS) else -math.inf), math.inf


def within(limits: Limits, values: Floats) -> Floats:
    low, high = limits
    if (values < low).any() or (values > high).any():
        note(
            f"Predictions and intervals are kept within {low:g} to {high:g}. "
            f"{option('limits')} sets other limits."
        )
    return np.clip(values, low, high)
