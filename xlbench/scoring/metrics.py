"""Every metric, as a function of weighted sums. The sums may be arrays with an item for each resample."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats

NEGLIGIBLE = 1e-12  # a sum of squares this small, relative to the scores' own, is rounding


@dataclass(frozen=True)
class Metric:
    sums: tuple[str, ...]
    formula: Callable[..., Floats]
    better: int  # 1: higher; -1: lower; 0: it ranks nothing
    description: str

    def __call__(self, sums: Mapping[str, Floats]) -> Floats:
        with np.errstate(all="ignore"):
            values = np.asarray(self.formula(*(sums[name] for name in self.sums)))
        return np.where(np.isfinite(values), values, np.nan)


def _variation(weight: Floats, total: Floats, squares: Floats) -> Floats:
    variation = squares - total**2 / weight
    return np.where(variation > NEGLIGIBLE * squares, variation, np.nan)


def _pearson(weight: Floats, y: Floats, yy: Floats, p: Floats, pp: Floats, yp: Floats) -> Floats:
    correlation: Floats = (yp - y * p / weight) / np.sqrt(
        _variation(weight, y, yy) * _variation(weight, p, pp)
    )
    return correlation.clip(-1, 1)


def _r2(weight: Floats, y: Floats, yy: Floats, error: Floats) -> Floats:
    return 1 - error / _variation(weight, y, yy)


def _skill(error: Floats, control: Floats) -> Floats:
    return 1 - error / control


def _root_mean(total: Floats, weight: Floats) -> Floats:
    return np.sqrt(total / weight)


METRICS = {
    "skill": Metric(("se", "control_se"), _skill, 1, "1 - MSE / the MSE of two-way means"),
    "within-skill": Metric(
        ("within_se", "control_within_se"), _skill, 1, "skill once each target's level is removed"
    ),
    "pearson": Metric(("weight", "y", "yy", "p", "pp", "yp"), _pearson, 1, "correlation, pooled over pairs"),
    "r2": Metric(("weight", "y", "yy", "se"), _r2, 1, "share of variance explained"),
    "rmse": Metric(("se", "weight"), _root_mean, -1, "root mean squared error"),
    "mae": Metric(("ae", "weight"), np.divide, -1, "mean absolute error"),
    "coverage": Metric(("covered", "weight"), np.divide, 0, "share of scores inside the 90% interval"),
    "width": Metric(("width", "weight"), np.divide, 0, "mean width of the 90% interval"),
    "regret": Metric(("regret", "targets"), np.divide, -1, "loss from the chosen source: 0 best, 1 random"),
    "ndcg@3": Metric(("ndcg@3", "targets"), np.divide, 1, "quality of the top three sources"),
    "spearman": Metric(("spearman", "targets"), np.divide, 1, "rank correlation within a target"),
}
MACRO_METRICS = {"macro-pearson": "pearson", "macro-skill": "skill"}  # means over the held-out groups
RANKING_METRICS = ("regret", "ndcg@3", "spearman")
IN_UNITS = ("rmse", "mae", "width")  # of any size, unlike the other metrics
RANKING_VIEW = "new-target"
VIEWS = ("all", "new-source", "new-target", "both-new", "paper")


def better(metric: str) -> int:
    return METRICS[MACRO_METRICS.get(metric, metric)].better
