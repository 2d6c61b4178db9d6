"""Intervals for a method's scores, and for its difference from another's.

The percentile bootstrap of Harmsen et al. runs only where it is asked for by name.
"""

from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Mask
from ..base.errors import InputError, unknown_name
from ..harness.session import Harness, MatrixLike, MethodLike, ProtocolLike
from ..scoring.jackknife import Estimate, differences, intervals
from ..scoring.judging import Judge, metrics_for
from ..scoring.metrics import METRICS
from .trials import Metrics, Trial

ROUNDS = 2000
MIDDLE = [0.025, 0.975]
Unit = Literal["source", "target", "language"]


def draw_counts(n: int, seed: int) -> Floats:
    """How often each of `n` things is drawn, a row a round. Row 0 is the data as it is."""
    return np.vstack([np.ones(n), np.random.default_rng(seed).multinomial(n, np.full(n, 1 / n), ROUNDS)])


def bootstrapped(draws: Floats) -> Estimate:
    """From a value for each row of `draw_counts`."""
    valid = draws[1:][np.isfinite(draws[1:])]
    rarer = int(min((valid <= 0).sum(), (valid >= 0).sum()))
    low, high = pd.Series(valid).quantile(MIDDLE)
    return Estimate(draws[0], low, high, min(1.0, 2 * (1 + rarer) / (len(valid) + 1)))


def as_mask(pairs: ArrayLike | None, n_pairs: int) -> Mask:
    mask = np.ones(n_pairs, bool) if pairs is None else np.asarray(pairs)
    if mask.dtype != bool or mask.shape != (n_pairs,):
        raise InputError(f"A subset needs True or False for each of the matrix's {n_pairs} pairs.")
    return mask


def bootstrap_predictions(
    trial: Trial,
    predicted: Floats,
    rival: Floats | None = None,
    *,
    by: Unit | None = None,
    among: ArrayLike | None = None,
    metrics: Metrics = None,
    seed: int = 0,
) -> pd.DataFrame:
    """`bootstrap` for predictions that are at hand, in the order of `trial.split.rows`."""
    if by not in (None, "source", "target", "language"):
        raise unknown_name("unit", by, ["source", "target", "language"])
    judge, counted = trial.judge(metrics), as_mask(among, len(trial.pairs))[trial.split.rows]
    if not counted.any():
        raise InputError("No fold predicts a pair of this subset.")
    if by or among is not None:
        trial.require_scores("A pooled score")
        judge.pooled_terms(predicted)  # raises unless every metric is pooled
    judge.scorer.weights = {"all": trial.split.weights() * counted}
    own, *other = (
        _resampled(judge, each, by, counted, seed) if by else judge.jackknifed(each)
        for each in ([predicted] if rival is None else [predicted, rival])
    )
    rows: list[list[object]] = []
    for name, values in own.items():
        if by:
            rows.append([name, *bootstrapped(values - other[0][name] if other else values)])
        elif other:
            rows.append([name, *differences(values, other[0][name], name)[0]])
        else:
            rows.append([name, *intervals(values[None], name)[0], np.nan])
    table = pd.DataFrame(rows, columns=["metric", "value", "low", "high", "p"])
    return table if other else table.drop(columns="p")


def _resampled(judge: Judge, predicted: Floats, by: Unit, rows: Mask, seed: int) -> dict[str, Floats]:
    scorer = judge.scorer  # varieties of one language are drawn together
    source, target, n = scorer.source_key[rows], scorer.target_key[rows], scorer.n_keys
    units = np.unique({"source": source, "target": target, "language": np.append(source, target)}[by])
    drawn, ones = np.zeros((ROUNDS + 1, n)), np.ones((ROUNDS + 1, n))
    drawn[:, units] = draw_counts(len(units), seed)
    of_source, of_target = ones if by == "target" else drawn, ones if by == "source" else drawn
    sums = {}
    for name, term in judge.pooled_terms(predicted).items():
        table = np.bincount(source * n + target, term[rows], n * n).reshape(n, n)
        sums[name] = ((of_source @ table) * of_target).sum(axis=1)
    return {name: METRICS[name](sums) for name in judge.metrics}


def bootstrap(
    matrix: MatrixLike,
    method: MethodLike,
    protocol: ProtocolLike | None = None,
    *,
    rival: MethodLike | None = None,
    by: Unit | None = None,
    among: ArrayLike | None = None,
    metrics: Metrics = None,
    seed: int = 0,
    harness: Harness | None = None,
) -> pd.DataFrame:
    """A method's scores, with the intervals of `run` and `compare`.

    Columns: metric, value, low, high. With a `rival`, of the paired difference from it, and its p.

    by: asks for a percentile bootstrap instead, as in Harmsen et al. "source" or "target" draws those,
    each with its pairs; "language" draws both ends at once.
    among: a mask of the matrix's pairs to score.
    """
    trial = Trial.of(matrix, method, protocol, seed, harness)
    other = None if rival is None else Trial.of(trial.matrix, rival, protocol, seed, trial.harness)
    if other and other.ranks_only:
        metrics = metrics_for(True, metrics)
    theirs = other.predict() if other else None
    return bootstrap_predictions(
        trial, trial.predict(), theirs, by=by, among=among, metrics=metrics, seed=seed
    )
