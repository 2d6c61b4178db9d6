"""Bootstraps of pooled scores. Pairs that share a language are not independent, so languages are drawn."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Mask
from ..base.errors import InputError, unknown_name
from ..harness.session import Harness, MatrixLike, MethodLike, ProtocolLike
from ..scoring.bootstrap import ROUNDS, intervals, two_sided_p
from ..scoring.metrics import METRICS
from .trials import Metrics, Trial

Unit = Literal["source", "target", "language"]


def draw_counts(n: int, seed: int) -> Floats:
    """How often each of `n` things is drawn, a row per round. Row 0 is the data as it is."""
    return np.vstack([np.ones(n), np.random.default_rng(seed).multinomial(n, np.full(n, 1 / n), ROUNDS)])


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
    by: Unit = "language",
    among: ArrayLike | None = None,
    metrics: Metrics = None,
    seed: int = 0,
) -> pd.DataFrame:
    """`bootstrap` for predictions that are at hand, in the order of `trial.split.rows`."""
    trial.require_scores("A pooled score")
    if by not in ("source", "target", "language"):
        raise unknown_name("unit", by, ["source", "target", "language"])
    split, judge = trial.split, trial.judge(metrics)
    rows = np.flatnonzero(as_mask(among, len(trial.pairs))[split.rows])
    if not len(rows):
        raise InputError("No fold predicts a pair of this subset.")
    # Varieties of one language are drawn together.
    keys, key_of = np.unique([language.key for language in trial.pairs.languages], return_inverse=True)
    source, target, n = key_of[split.source[rows]], key_of[split.target[rows]], len(keys)
    units = np.unique({"source": source, "target": target, "language": np.append(source, target)}[by])
    drawn, ones = np.zeros((ROUNDS + 1, n)), np.ones((ROUNDS + 1, n))
    drawn[:, units] = draw_counts(len(units), seed)
    of_source, of_target = ones if by == "target" else drawn, ones if by == "source" else drawn

    def resampled(values: Floats) -> Mapping[str, Floats]:
        sums = {}
        for name, term in judge.pooled_terms(values).items():
            table = np.bincount(source * n + target, term[rows], n * n).reshape(n, n)
            sums[name] = ((of_source @ table) * of_target).sum(axis=1)
        return {name: METRICS[name](sums) for name in judge.metrics}

    own, other = resampled(predicted), None if rival is None else resampled(rival)
    table = []
    for name, values in own.items():
        draws = values if other is None else values - other[name]
        low, high = intervals(draws[None, 1:])[0]
        row = {"metric": name, "value": draws[0], "low": low, "high": high}
        table.append(row if other is None else row | {"p": two_sided_p(draws[1:])})
    return pd.DataFrame(table)


def bootstrap(
    matrix: MatrixLike,
    method: MethodLike,
    protocol: ProtocolLike | None = None,
    *,
    rival: MethodLike | None = None,
    by: Unit = "language",
    among: ArrayLike | None = None,
    metrics: Metrics = None,
    seed: int = 0,
    harness: Harness | None = None,
) -> pd.DataFrame:
    """A method's scores, with intervals from resampling.

    Columns: metric, value, low, high. With a `rival`, of the paired difference from it, and its p.

    by: "source" or "target" draws those, each with its pairs; "language" draws both ends at once.
    among: a mask of the matrix's pairs to score.
    """
    trial = Trial.of(matrix, method, protocol, seed, harness)
    other = None if rival is None else Trial.of(trial.matrix, rival, protocol, seed, trial.harness)
    if other:
        other.require_scores("A pooled score")
    theirs = other.predict() if other else None
    return bootstrap_predictions(
        trial, trial.predict(), theirs, by=by, among=among, metrics=metrics, seed=seed
    )
