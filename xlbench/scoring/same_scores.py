"""Telling whether two matrices hold the same measurements."""

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..core.matrix import Matrix
from .score_features import FEWEST_STEPS, follows, groupings

FEWEST_EXACT = 4  # distinct values that no two studies share, or put on one line, by chance
FEWEST_ALIKE = 20
ALIKE = 0.995


def holds_same_scores(matrix: Matrix, table: Floats) -> bool:
    """Whether `table`, by [source, target], has the matrix's scores, even transposed or rescaled."""
    return any(_same(matrix, each[matrix.source, matrix.target]) for each in (table, table.T))


def _same(matrix: Matrix, theirs: Floats) -> bool:
    common, scores = np.isfinite(theirs), matrix.scores
    if common.sum() < FEWEST_EXACT:
        return False
    one, other = scores[common], theirs[common]
    for exact in (np.isclose(abs(one), abs(other), rtol=1e-6, atol=0), _on_one_line(one, other)):
        if exact.mean() >= 0.5 and len(np.unique(other[exact])) >= FEWEST_EXACT:
            return True
    # Two models may agree this well on which targets are hard, but not on what is left.
    target = matrix.target[common]
    if len(one) - len(np.unique(target)) >= FEWEST_ALIKE and _correlation(one, other, target) > ALIKE:
        return True
    return any(follows(theirs, scores, group, FEWEST_STEPS[scope]) for scope, group in groupings(matrix))


def _on_one_line(one: Floats, other: Floats) -> Mask:
    """The cells on the line through most of them, which a few changed cells do not tilt."""
    order, half = np.argsort(one), len(one) // 2
    run, rise = (values[order[-half:]] - values[order[:half]] for values in (one, other))
    off = other - one * (np.median(rise[run > 0] / run[run > 0]) if run.any() else 0)
    return np.asarray(abs(off - np.median(off)) <= 1e-6 * np.std(other))


def _correlation(one: Floats, other: Floats, group: Ints) -> float:
    """Within groups, without its sign."""
    sizes = np.maximum(np.bincount(group), 1)
    x, y = (values - (np.bincount(group, values) / sizes)[group] for values in (one, other))
    return float(abs(x @ y) / (np.linalg.norm(x) * np.linalg.norm(y) or np.inf))
