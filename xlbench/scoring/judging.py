"""The board's metrics for any predictions of one split."""

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Floats
from ..base.errors import InputError, unknown_name
from ..base.options import as_list
from ..core.interfaces import Protocol
from .control import TwoWayMeans
from .fits import predict_folds
from .jackknife import Values
from .metrics import METRICS, RANKING_METRICS, RANKING_VIEW
from .splits import Split
from .tally import Key, Scorer

USUAL_METRICS = ("skill", "pearson", "r2", "mae")


def metric_key(metric: str) -> Key:
    return RANKING_VIEW if metric in RANKING_METRICS else "all", metric


def metrics_for(ranks_only: bool, metrics: str | Sequence[str] | None) -> tuple[str, ...]:
    """The metrics asked for, checked; by default the usual ones that apply."""
    if metrics is None:
        return ("ndcg@3", "regret", "spearman") if ranks_only else USUAL_METRICS
    names = tuple(as_list(metrics))
    known = [name for name, metric in METRICS.items() if metric.better]
    for name in names:
        if name not in known:
            raise unknown_name("metric", name, known)
        if ranks_only and name not in RANKING_METRICS:
            raise InputError(f"Ranks have no {name}. Use one of {', '.join(RANKING_METRICS)}.")
    return names


def require_metrics(protocol: Protocol, metrics: Sequence[str]) -> None:
    if set(metrics) & set(RANKING_METRICS) and not protocol.ranking_metrics:
        raise InputError(f"The protocol {protocol.name} has no ranking metrics.")


class Judge:
    """Scores predictions in view `all`, where each pair weighs 1 however many folds predict it."""

    def __init__(self, split: Split, scores: Floats, metrics: Sequence[str]) -> None:
        self.metrics = tuple(metrics)
        require_metrics(split.protocol, metrics)
        # Only skill reads the control, and fitting it can cost more than the method does.
        control = (
            predict_folds(split.pairs, (TwoWayMeans(), scores, split.folds))
            if any("skill" in name for name in metrics)
            else scores[split.rows]
        )
        self.scorer, self.control_error = Scorer(split, scores, control), control - scores[split.rows]
        self.scorer.weights = {"all": split.weights()}

    def jackknifed(self, predicted: Floats) -> dict[str, Values]:
        """Each metric, then its value without each unit."""
        values, unknown = self.scorer.tally(predicted).values, np.full(1 + len(self.scorer.units), np.nan)
        return {name: values.get(metric_key(name), unknown) for name in self.metrics}

    def pooled_terms(self, predicted: Floats, weighted: bool = True) -> dict[str, Floats]:
        """What each prediction adds to the sums behind the metrics."""
        terms = self.scorer.terms(predicted[None], self.control_error)
        for name in self.metrics:
            if not terms.keys() >= set(METRICS[name].sums):
                raise InputError(f"{name} is not pooled over pairs. Use skill, pearson, r2, rmse or mae.")
        needed = {term for name in self.metrics for term in METRICS[name].sums}
        return {name: terms[name] * (self.scorer.weights["all"] if weighted else 1) for name in needed}

    def __call__(self, predicted: Floats) -> dict[str, float]:
        scores = self.scorer.scores(predicted)
        return {name: scores.get(metric_key(name), np.nan) for name in self.metrics}
