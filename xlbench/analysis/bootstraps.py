"""The percentile bootstrap of Harmsen et al. It runs only where it is asked for by name."""

import numpy as np

from ..base.arrays import Floats
from ..scoring.jackknife import Estimate

ROUNDS = 2000


def draw_counts(n: int, seed: int) -> Floats:
    """How often each of `n` things is drawn, a row a round. Row 0 is the data as it is."""
    return np.vstack([np.ones(n), np.random.default_rng(seed).multinomial(n, np.full(n, 1 / n), ROUNDS)])


def middle(draws: Floats) -> Floats:
    """The 2.5th and 97.5th percentiles of each row, ignoring NaN: shape (rows, 2)."""
    ordered = np.sort(draws, axis=1)  # NaN goes last; np.nanquantile would warn of an empty row
    place = np.maximum(np.isfinite(draws).sum(axis=1, keepdims=True) - 1, 0) * np.array([0.025, 0.975])
    below = np.take_along_axis(ordered, np.floor(place).astype(int), axis=1)
    above = np.take_along_axis(ordered, np.ceil(place).astype(int), axis=1)
    bounds: Floats = below + (above - below) * (place % 1)
    return bounds


def bootstrapped(draws: Floats) -> Estimate:
    """From a value for each row of `draw_counts`."""
    valid = draws[1:][np.isfinite(draws[1:])]
    rarer = int(min((valid <= 0).sum(), (valid >= 0).sum()))
    low, high = middle(draws[None, 1:])[0]
    return Estimate(draws[0], low, high, min(1.0, 2 * (1 + rarer) / (len(valid) + 1)))
