"""How many features a method needs."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.errors import InputError, unknown_name
from ..base.wording import listed
from ..core.pairs import Pairs
from ..harness.session import Harness, MatrixLike, MethodLike, ProtocolLike
from ..scoring.fits import feature_names, keep_features, predict_selected
from ..scoring.fitting import in_fold
from ..scoring.splits import SplitFold
from .trials import Metrics, Trial

Ranker = Callable[[Pairs, Floats], Sequence[str]]
Ranking = Ranker | Mapping[str, Sequence[str]] | Sequence[str]


def rank_by_fit(pairs: Pairs, scores: Floats) -> list[str]:
    """Features, best first, by the adjusted R2 of least squares on each one's own columns."""
    names, errors, centred = feature_names(pairs), [], scores - scores.mean()
    for name in names:
        alone = pairs.derived(("alone", name), lambda name=name: keep_features(pairs, [name]))  # type: ignore[misc]
        frame = alone.between(pairs.source, pairs.target).frame
        columns = np.nan_to_num((frame - frame.mean()).to_numpy(float))
        weights, _, rank, _ = np.linalg.lstsq(columns, centred)
        errors.append(np.sum((centred - columns @ weights) ** 2) / max(len(pairs) - rank - 1, 1))
    return [names[position] for position in np.argsort(errors, kind="stable")]


def rank_in_fold(ranker: Ranker, pairs: Pairs, scores: Floats, fold: SplitFold) -> Sequence[str]:
    return in_fold(ranker, pairs, scores, fold, lambda train, known, _: list(ranker(train, known)))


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
        if lacking := [fold.name for fold in folds if fold.name not in ranking]:
            raise InputError(f"The ranking has no list for the folds {listed(lacking)}.")
        parts = [(ranking[fold.name], [fold]) for fold in folds]
    else:
        parts = [(ranking, list(batch)) for batch in trial.batches]
    for name in sorted({name for names, _ in parts for name in names} - known):
        raise unknown_name("feature", name, known)
    sizes = list(dict.fromkeys(min(k, len(known)) for k in ks))
    items = [(list(names[:k]), batch) for k in sizes for names, batch in parts]
    values = iter(trial.map(predict_selected, items, label="top k features"))
    return pd.DataFrame({"k": k} | judge(np.concatenate([next(values) for _ in parts])) for k in sizes)
