"""How far matrices of the same languages agree with each other."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from ..core.matrix import Matrix

FEWEST_SOURCES = 3  # to rank for a target
COLUMNS = ["matrix", "other", "pairs", "spearman", "targets", "target_spearman", "same_best"]


def agreement(matrices: Sequence[Matrix]) -> pd.DataFrame:
    """How far each two matrices agree, on the pairs of labels that both measured.

    `spearman` is over all those pairs. Over the `targets` that have three or more sources, `target_spearman`
    is the mean correlation of their sources' ranks, and `same_best` the share that have a best source in
    common. Scores are turned so that higher is better.
    """
    scores = [m.to_frame().assign(score=m.scores).set_index(["target", "source"])["score"] for m in matrices]
    table = pd.concat(scores, axis=1, keys=range(len(scores)))
    rows = []
    for one, other in combinations(range(len(matrices)), 2):
        both = table[[one, other]].dropna()
        ranks = both[both.groupby("target")[one].transform("size") >= FEWEST_SOURCES].groupby("target").rank()
        best = (ranks == ranks.groupby("target").transform("max")).all(axis=1).groupby("target").any()
        within = _correlations(ranks, ranks.index.get_level_values("target")).dropna()
        overall = _correlations(both.rank(), pd.Index(np.zeros(len(both))))
        names = matrices[one].name, matrices[other].name
        rows.append(
            [*names, len(both), overall.mean(), len(within), within.mean(), best[within.index].mean()]
        )
    return pd.DataFrame(rows, columns=COLUMNS)


def _correlations(two: pd.DataFrame, groups: "pd.Index[float]") -> "pd.Series[float]":
    """Of the two columns, in each group; NaN where one is constant."""
    x, y = (column for _, column in (two - two.groupby(groups).transform("mean")).items())
    xy, xx, yy = (product.groupby(groups).sum() for product in (x * y, x * x, y * y))
    return xy / (xx * yy) ** 0.5
