"""What other studies, and a matrix's other targets, say about a target's sources before its first run."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.sealing import scores_sealed
from ..catalog.methods import Method
from ..core.matrix import Matrix
from ..harness.session import Harness
from ..scoring.fitting import predict
from .estimates import FEWEST_CELLS, estimate
from .other_studies import ranker_for
from .own_facts import own_pairs, with_usual_corpus
from .search import Belief

STUDIES_SHARE = 0.1  # of the mean, however many scores the matrix has
STUDIES_RUNS = 0.5  # the other studies say as much about the sources as this many runs from each
PATTERN_RUNS = 3  # runs from a source until its own ups and downs count as much as those of its kin
STRETCH = 0.1  # the variance of the strength with which a target follows the predicted pattern
SPREAD_DOUBT = 0.5  # of the logarithm of a target's spread, when that of all others is known


def belief_about(
    harness: Harness, ranker: Method, advisor: Method, matrix: Matrix, target: int, sources: Ints, seed: int
) -> Belief:
    """No score on `target` is used."""
    kept = matrix.target != target
    others = replace(
        matrix, source=matrix.source[kept], target=matrix.target[kept], values=matrix.values[kept]
    )
    cells = sources, np.full(len(sources), target)
    mean, covariance = _from_studies(harness, ranker, matrix, cells)
    table = np.full((len(matrix.languages),) * 2, np.nan)
    table[others.source, others.target] = others.scores
    table = table[:, np.isfinite(table).sum(axis=0) >= 2]  # a lone score says only how hard its target is
    table -= np.nanmean(table, axis=0)
    freedom = int(np.isfinite(table).sum()) - table.shape[1]
    if len(others) < FEWEST_CELLS or not freedom or np.nanmax(abs(table)) <= 1e-12 * abs(others.scores).max():
        return Belief(mean, covariance)
    spread = float(np.sqrt(np.nansum(table**2) / freedom))
    table = table[sources] / spread
    runs = np.isfinite(table).sum(axis=1)
    predicted = estimate(harness, others, advisor, cells, seed, alone=False).values[0] / spread
    usual_runs = freedom / len(np.unique(others.source))
    share = (1 - STUDIES_SHARE) * usual_runs / (usual_runs + STUDIES_RUNS)
    mean = share * (predicted - predicted.mean()) + (1 - share) * mean
    covariance = _with_other_targets(covariance, table, runs) + share * STRETCH * np.outer(mean, mean)
    return Belief(mean, covariance, spread, np.sqrt(SPREAD_DOUBT**2 + 1 / freedom))


def _from_studies(
    harness: Harness, method: Method, matrix: Matrix, cells: tuple[Ints, Ints]
) -> tuple[Floats, Floats]:
    usual = with_usual_corpus(harness)
    method = usual.at_hand(method, matrix)
    fitted: Any = ranker_for(usual, method, matrix.info.task, [matrix, *matrix.sides])
    asked = own_pairs(harness, usual, matrix, method).between(*cells)
    mean = predict(fitted, asked)[0]
    with scores_sealed():
        return mean - mean.mean(), fitted.covariance(asked, mean)


def _with_other_targets(covariance: Floats, table: Floats, runs: Ints) -> Floats:
    """As far as sources were measured, half of their doubt follows how they rose and fell together there."""
    strays = np.nan_to_num(table - (np.nansum(table, axis=1) / np.maximum(runs, 1))[:, None])
    freedom = np.maximum(runs - 1, 0)
    variance = (np.sum(strays**2) + PATTERN_RUNS) / (freedom.sum() + PATTERN_RUNS)
    strays /= np.sqrt(freedom + PATTERN_RUNS)[:, None]
    known = freedom / (freedom + PATTERN_RUNS)
    rest = np.sqrt(known * variance / 2 + 1 - known)
    return np.asarray(strays @ strays.T / 2 + covariance * np.outer(rest, rest))
