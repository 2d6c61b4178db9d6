"""How many features a method needs."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..base.errors import InputError, unknown_name
from ..harness.session import Harness, MatrixLike, MethodLike, ProtocolLike
from ..scoring.fits import feature_names, predict_selected
from .feature_ranking import Ranker, rank_by_fit, rank_in_fold
from .trials import Metrics, Trial

Ranking = Ranker | Mapping[str, Sequence[str]] | Sequence[str]


def fold_rankings(trial: Trial, ranker: Ranker) -> dict[str, Sequence[str]]:
    """Each fold's ranking of the features, from its training pairs alone, by the fold's name."""
    folds, common = trial.split.folds, (ranker, trial.pairs, trial.scores)
    rankings = trial.harness.engine.map(rank_in_fold, folds, *common, label="ranking features")
    return {fold.name: ranking for fold, ranking in zip(folds, rankings, strict=True)}


def top_k(
    matrix: MatrixLike,
    method: MethodLike,
    protocol: ProtocolLike | None = None,
    *,
    ks: Sequence[int] = (1, 5, 10, 25, 50, 100, 200),
    ranking: Ranking = rank_by_fit,
    metrics: Metrics = None,
    seed: int = 0,
    harness: Harness | None = None,
) -> pd.DataFrame:
    """Scores with only the best k features. Columns: k, then the metrics.

    `ranking` is a function of (pairs, scores) that names features, best first; it runs inside each fold.
    It may also be one list, or a list for each fold's name. Those leak if they came from these scores.
    """
    trial = Trial.of(matrix, method, protocol, seed, harness)
    judge, folds, known = trial.judge(metrics), trial.split.folds, set(feature_names(trial.pairs))
    if not known or min(ks, default=0) < 1:
        raise InputError(f"Choosing the top k needs a k of at least 1, and features for {trial.name}.")
    if callable(ranking):
        ranking = fold_rankings(trial, ranking)
    if isinstance(ranking, Mapping):
        parts = [(ranking[fold.name], [fold]) for fold in folds]
    else:
        parts = [(ranking, list(batch)) for batch in trial.batches]
    for name in sorted({name for names, _ in parts for name in names} - known):
        raise unknown_name("feature", name, known)
    sizes = list(dict.fromkeys(min(k, len(known)) for k in ks))
    items = [(list(names[:k]), batch) for k in sizes for names, batch in parts]
    values = iter(trial.map(predict_selected, items, label="top k features"))
    return pd.DataFrame({"k": k} | judge(np.concatenate([next(values) for _ in parts])) for k in sizes)
