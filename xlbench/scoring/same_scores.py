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
    known = np.isfinite(table)
    covered = np.asarray(known.any(axis=0) | known.any(axis=1))
    rows = np.flatnonzero(covered[matrix.source] & covered[matrix.target])
    source, target, scores = matrix.source[rows], matrix.target[rows], matrix.scores[rows]
    return any(_same(scores, each[source, target], source, target) for each in (table, table.T))


def _same(ours: Floats, theirs: Floats, source: Ints, target: Ints) -> bool:
    common = np.isfinite(theirs)
    if common.sum() < FEWEST_EXACT:
        return False
    one, other, source, target = ours[common], theirs[common], source[common], target[common]
    for exact in (np.isclose(abs(one), abs(other), rtol=1e-6, atol=0), _on_one_line(one, other)):
        if exact.mean() >= 0.5 and len(np.unique(other[exact])) >= FEWEST_EXACT:
            return True
    # Two models may agree this well on which targets are hard, but not on what is left.
    if len(one) - len(np.unique(target)) >= FEWEST_ALIKE and _correlation(one, other, target) > ALIKE:
        return True
    return any(follows(other, one, group, FEWEST_STEPS[scope]) for scope, group in groupings(source, target))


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
