"""Resamples of languages, the same for every method, and what follows from them."""

import functools

import numpy as np

from ..base.arrays import Floats
from ..base.hashing import seed_from

ROUNDS = 2000


@functools.lru_cache(16)
def resamples(languages: tuple[str, ...]) -> Floats:
    """How often each language is drawn, a row a round. Row 0 is the data as it is."""
    n = len(languages)
    drawn = np.random.default_rng(seed_from("languages", languages)).integers(0, n, (ROUNDS, n))
    counts = np.bincount((drawn + n * np.arange(ROUNDS)[:, None]).ravel(), minlength=ROUNDS * n)
    return np.vstack([np.ones(n), counts.reshape(ROUNDS, n)])


def intervals(draws: Floats) -> Floats:
    """The 2.5th and 97.5th percentiles of each row, ignoring NaN: shape (rows, 2)."""
    ordered = np.sort(draws, axis=1)  # NaN goes last; np.nanquantile would loop over the rows in Python
    place = np.maximum(np.isfinite(draws).sum(axis=1, keepdims=True) - 1, 0) * np.array([0.025, 0.975])
    below = np.take_along_axis(ordered, np.floor(place).astype(int), axis=1)
    above = np.take_along_axis(ordered, np.ceil(place).astype(int), axis=1)
    bounds: Floats = below + (above - below) * (place % 1)
    return bounds


def two_sided_p(differences: Floats) -> float:
    """The bootstrap p for a difference of 0."""
    valid = differences[np.isfinite(differences)]
    return min(1.0, 2 * (1 + int(min((valid <= 0).sum(), (valid >= 0).sum()))) / (len(valid) + 1))
