"""Whether a pair's reverse gives its score away."""

import numpy as np

from ..base.arrays import Floats, Ints

ROUNDING = 0.02  # the most of the scores' variance that may lie between the two directions
FEWEST_NEAR = 3  # fewer pairs than this can agree closely by chance


def reverse_rows(source: Ints, target: Ints, n_languages: int) -> Ints:
    """For each pair, the position of its reverse; -1 if that is not among them."""
    position = np.full((n_languages, n_languages), -1, np.int32)
    position[source, target] = np.arange(len(source))
    return position[target, source]


def is_symmetric(scores: Floats, reverse: Ints) -> bool:
    """The pairs measured both ways agree but for rounding, or more than half are exact copies."""
    first = np.flatnonzero(reverse > np.arange(len(reverse)))
    if not len(first) or scores.min() == scores.max():
        return False
    forth, back = scores[first], scores[reverse[first]]
    if len(first) >= FEWEST_NEAR and np.mean((forth - back) ** 2) / 2 <= ROUNDING * np.var([forth, back]):
        return True
    if (copied := np.mean(forth == back)) <= 0.5:
        return False
    # Coarse scores, or many zeros, are often equal by chance.
    chance = np.sum((np.unique(scores, return_counts=True)[1] / len(scores)) ** 2)
    return bool(copied > (1 + chance) / 2)
