"""Scores on parts of a matrix, without refitting, and on held-out groups."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Mask
from ..base.errors import InputError
from ..harness.session import Harness, MatrixLike, MethodLike, ProtocolLike
from ..scoring.jackknife import estimate, without_each
from ..scoring.metrics import METRICS
from .resampling import Unit, as_mask, bootstrap_predictions, bootstrapped, draw_counts
from .trials import Metrics, Trial


def subset_scores(
    matrix: MatrixLike,
    method: MethodLike,
    protocol: ProtocolLike | None = None,
    *,
    subsets: Mapping[str, ArrayLike],
    metrics: Metrics = None,
    by: Unit | None = None,
    seed: int = 0,
    harness: Harness | None = None,
) -> pd.DataFrame:
    """A method's scores on subsets of the pairs, without refitting.

    Columns: subset, pairs, metric, value, low, high. `subsets` has masks of the matrix's pairs.

    by: as in `bootstrap`.
    """
    trial = Trial.of(matrix, method, protocol, seed, harness)
    masks = {name: as_mask(pairs, len(trial.pairs)) for name, pairs in subsets.items()}
    predicted, parts = trial.predict(), {}
    for name, mask in masks.items():
        parts[name, int(mask.sum())] = bootstrap_predictions(
            trial, predicted, by=by, among=mask, metrics=metrics, seed=seed
        )
    return pd.concat(parts, names=["subset", "pairs"]).reset_index(["subset", "pairs"]).reset_index(drop=True)


def group_scores(
    matrix: MatrixLike,
    method: MethodLike,
    protocol: ProtocolLike,
    reference: ProtocolLike | None = None,
    *,
    metric: str = "pearson",
    seed: int = 0,
    harness: Harness | None = None,
) -> pd.DataFrame:
    """A row for each group that `protocol` holds out: group, pairs, value and matched.

    `matched` scores the predictions of the `reference` protocol on the same pairs. The difference is
    what holding out the whole group costs, apart from how hard its pairs are.
    """
    trial = Trial.of(matrix, method, protocol, seed, harness)
    trial.require_scores("A pooled score")
    usual = Trial.of(trial.matrix, method, reference, seed, trial.harness)
    own = trial.judge(metric).pooled_terms(trial.predict(), weighted=False)
    matched = usual.judge(metric).pooled_terms(usual.predict())

    def score(terms: Mapping[str, Floats], rows: Mask) -> float:
        return float(METRICS[metric]({name: term[rows].sum() for name, term in terms.items()}))

    return pd.DataFrame(
        {"group": fold.name, "pairs": len(fold.test), "value": score(own, trial.split.fold == position)}
        | {"matched": score(matched, np.isin(usual.split.rows, fold.test))}
        for position, fold in enumerate(trial.split.folds)
    )


def macro_scores(groups: pd.DataFrame, seed: int = 0, *, bootstrap: bool = False) -> pd.DataFrame:
    """The plain and the pair-weighted mean of a table of `group_scores`.

    The interval leaves out each group in turn, or with `bootstrap` draws groups.
    """
    groups = groups.dropna(subset="value")
    if groups.empty:
        raise InputError("No group has a score to average: each has too few pairs, or equal scores.")
    counts, rows = draw_counts(len(groups), seed) if bootstrap else without_each(len(groups)), []
    for name, weights in (("macro", np.ones(len(groups))), ("weighted", groups["pairs"].to_numpy(float))):
        means = counts @ (groups[["value", "matched"]].to_numpy() * weights[:, None])
        with np.errstate(invalid="ignore"):
            means /= (counts @ weights)[:, None]
        _, low, high, _ = bootstrapped(means[:, 0]) if bootstrap else estimate(means[:, 0])
        rows.append({"group": name, "value": means[0, 0], "matched": means[0, 1], "low": low, "high": high})
    return pd.DataFrame(rows)
