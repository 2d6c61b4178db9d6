"""The paper's grid of forest settings, and its rule for choosing from it."""

from collections.abc import Sequence

import pandas as pd

from xlbench import Floats, Split
from xlbench.analysis import Tuned, candidates_of

from .folds import pooled

MAX_FEATURES = [0.2, 0.3, 0.5, 0.7, 1.0, "sqrt", "log2"]
GRID = candidates_of(
    {
        "max_features": MAX_FEATURES,
        "max_depth": [None, 6, 10, 16],
        "min_samples_leaf": [1, 2, 5],
        "max_samples": [0.6, 1.0],
    }
)
FULL_TREES = {"max_depth": None, "min_samples_leaf": 1, "max_samples": 1.0}
# The two extras repeat points of the grid, and so shift the ranks of the others.
GRID_PLUS = {f"grid_{number}": settings for number, settings in enumerate(GRID)} | {
    "default": {"max_features": 1.0, **FULL_TREES},
    "current_tuned": {"max_features": 0.3, **FULL_TREES},
}


def by_rank_sum(scores: pd.DataFrame) -> pd.DataFrame:
    """Best first: the lowest sum of the ranks of `r2` and `unseen_r2`, then `pearson`, then `name`."""
    ranked = scores.assign(rank_sum=scores[["r2", "unseen_r2"]].rank(ascending=False).sum(axis=1))
    return ranked.sort_values(["rank_sum", "pearson", "name"], ascending=[True, False, True])


class RankSumTuned(Tuned):
    """Chooses from `GRID_PLUS`, given LOLO and Unseen as its two protocols."""

    def choose(self, splits: Sequence[Split], scores: Floats, predictions: Sequence[Floats]) -> int:
        lolo, unseen = (pooled(scores[s.rows], rows) for s, rows in zip(splits, predictions, strict=True))
        table = pd.DataFrame({"name": list(GRID_PLUS), **lolo, "unseen_r2": unseen["r2"]})
        return int(by_rank_sum(table).index[0])
