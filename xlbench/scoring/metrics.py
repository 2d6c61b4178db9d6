"""Every metric, as a function of weighted sums. The sums may be arrays with an item for each language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats

SCORING = 3  # the version of the control, the metrics and the intervals; entries of another are stale
SAME = 1e-9  # scores this close are equal
NEGLIGIBLE = 1e-12  # a sum of squares this small, relative to the scores' own, is rounding


@dataclass(frozen=True)
class Metric:
    sums: tuple[str, ...]
    formula: Callable[..., Floats]
    better: int  # 1: higher; -1: lower; 0: it ranks nothing
    bounds: tuple[float, float]
    testable: bool = True  # a difference between two methods has an honest interval
    chance: float | None = None  # the score of a random order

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


UP_TO_ONE, POSITIVE = (-np.inf, 1), (0, np.inf)
METRICS = {
    "skill": Metric(("se", "control_se"), _skill, 1, UP_TO_ONE),
    "within-skill": Metric(("within_se", "control_within_se"), _skill, 1, UP_TO_ONE),
    # Holding out high scores lowers a fit's mean. That biases a pooled correlation, by more for some methods.
    "pearson": Metric(("weight", "y", "yy", "p", "pp", "yp"), _pearson, 1, (-1, 1), testable=False),
    "r2": Metric(("weight", "y", "yy", "se"), _r2, 1, UP_TO_ONE),
    "rmse": Metric(("se", "weight"), _root_mean, -1, POSITIVE),
    "mae": Metric(("ae", "weight"), np.divide, -1, POSITIVE),
    "coverage": Metric(("covered", "weight"), np.divide, 0, (0, 1)),
    "width": Metric(("width", "weight"), np.divide, 0, POSITIVE),
    "regret": Metric(("regret", "targets"), np.divide, -1, POSITIVE),
    "ndcg@3": Metric(("ndcg@3", "targets"), np.divide, 1, (0, 1)),
    "spearman": Metric(("spearman", "targets"), np.divide, 1, (-1, 1), chance=0),
}
MACRO_METRICS = {"macro-pearson": "pearson", "macro-skill": "skill"}  # means over the held-out groups
RANKING_METRICS = ("regret", "ndcg@3", "spearman")
IN_UNITS = ("rmse", "mae", "width")  # of any size, unlike the other metrics
RANKING_VIEW = "new-target"
VIEWS = ("all", "new-source", "new-target", "both-new", "paper")


def metric_named(metric: str) -> Metric:
    return METRICS[MACRO_METRICS.get(metric, metric)]


def better(metric: str) -> int:
    return metric_named(metric).better


def tolerance(metric: str, *scores: Floats | float) -> Floats | float:
    """How far these scores may differ by rounding alone."""
    return SAME * sum(map(np.abs, scores)) if metric in IN_UNITS else SAME
