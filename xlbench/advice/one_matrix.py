"""Advice from one matrix alone, whose measured scores stand as they are."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints, Mask
from ..catalog.methods import Method
from ..core.matrix import Matrix
from ..languages.kinship import Kinship
from .estimates import Estimates
from .outlook import REACH, Outlook
from .question import Question
from .wanted_pairs import measured_scores, measured_values

SHARED_BY_KIN = 0.5  # of a source's error, as far as another source has the same descent


def outlooks_from_matrix(
    method: Method, question: Question, estimates: Estimates, kin: Kinship, error: float | None
) -> list[Outlook]:
    """`error` is the variance of held-out errors within a target, if the matrix is large enough to tell."""
    matrix, targets, outlooks = question.matrix, question.cells[1], []
    if error is None:
        within = pd.Series(matrix.scores).groupby(matrix.target).var().mean()
        error = float(within if within > 0 else matrix.scores.var())
    for target, sources in question.pools.items():
        rows, parts = targets == target, estimates.parts
        own = replace(
            estimates, values=estimates.values[:, rows], parts=None if parts is None else parts[rows]
        )
        outlooks.append(_outlook(matrix, method, own, kin, target, sources, error))
    return outlooks


def _outlook(
    matrix: Matrix,
    method: Method,
    estimates: Estimates,
    kin: Kinship,
    target: int,
    sources: Ints,
    error: float,
) -> Outlook:
    cells = sources, np.full(len(sources), target)
    measured = measured_values(matrix, *cells)
    unknown, scores = np.isnan(measured), estimates.values[0]
    values = np.full((3, len(sources)), np.nan) if method.ranks_only else estimates.in_units(matrix)
    values = np.where(unknown, values, measured)
    mean = np.where(unknown, scores, measured_scores(matrix, *cells))
    if method.ranks_only:
        # Its numbers cannot be set against scores, so measured sources only trade places among themselves.
        order = np.argsort(-scores, kind="stable")
        places = np.flatnonzero(~unknown[order])
        order[places] = order[places][np.argsort(-mean[order[places]], kind="stable")]
    else:
        order = np.lexsort((-scores, -mean))
    covariance = _covariance(estimates, unknown, kin.descent[np.ix_(sources, sources)], error)
    orders_only = method.ranks_only and unknown.any()
    return Outlook(target, sources, order, mean, None if orders_only else covariance, values, estimates.parts)


def _covariance(estimates: Estimates, unknown: Mask, descent: Floats, error: float) -> Floats:
    """What the method's intervals hold beyond `error` is doubt about the target's level, which all share."""
    total = np.full(len(unknown), 2 * error)
    if len(estimates.values) == 3:
        total = (np.ptp(estimates.values[1:], axis=0) / (2 * REACH)) ** 2
    level = max(total[unknown].min() - error, 0) if unknown.any() else 0
    own = np.sqrt(np.maximum(total - level, 0))
    correlation = SHARED_BY_KIN * descent + (1 - SHARED_BY_KIN) * np.eye(len(own))
    return np.asarray((level + correlation * np.outer(own, own)) * np.outer(unknown, unknown))
