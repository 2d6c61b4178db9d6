"""Ranking features on a fold's training pairs."""

from collections.abc import Callable, Sequence

import numpy as np

from ..base.arrays import Floats
from ..core.pairs import Pairs
from ..scoring.fits import feature_names, keep_features
from ..scoring.fitting import in_fold
from ..scoring.splits import SplitFold

Ranker = Callable[[Pairs, Floats], Sequence[str]]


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
