"""Keeping one wild value, such as a failed run or a misplaced decimal point, from deciding a whole fit."""

import numpy as np

from xlbench import Floats

MARGIN = 3  # standard deviations of the other values
TRIMMED = 0.05  # the share of the values, farthest from the median, that this deviation ignores
FEW = 4  # widens the margin when few values estimate that deviation


def winsorised(values: Floats, variance: float = 0) -> Floats:
    """`values`, with none more than a margin past the runner-up of both its row and its column.

    So a whole row or column may stand out, but not a lone cell. NaN is a gap. `variance` is added to that of
    the values.
    """
    known = values[np.isfinite(values)]
    kept = int(len(known) * (1 - TRIMMED))
    if kept < 2 or min(values.shape) < 2:
        return values
    distance = abs(known - np.median(known))
    usual = known[distance <= np.partition(distance, kept - 1)[kept - 1] * (1 + 1e-9)]  # ties stay together
    if np.ptp(usual) == 0 and not variance:
        return values
    margin = MARGIN * np.sqrt(usual.var() + variance) * (1 + FEW / (kept - 1))
    # Close relatives give lone high scores that are real, so one that recurs anywhere is believed.
    high = np.maximum(_runner_up(values), np.partition(known, -2)[-2])
    return np.asarray(np.clip(values, -_runner_up(-values) - margin, high + margin))


def _runner_up(values: Floats) -> Floats:
    """The greater of the second highest values in each cell's row and column; infinite if either has none."""
    filled, bound = np.where(np.isnan(values), -np.inf, values), np.array(-np.inf)
    for axis in range(values.ndim):
        second = np.partition(filled, -2, axis).take([-2], axis)
        bound = np.maximum(bound, np.where(np.isinf(second), np.inf, second))
    return bound
