"""The reweighted forest, which workers run."""

from typing import Any

from xlbench import Floats, Pairs, clone


def fit_weighted(forest: Any, pairs: Pairs, scores: Floats, weights: Floats) -> Floats:
    """Fitted to all pairs and evaluated on them."""
    fitted: Floats = clone(forest).fit(pairs, scores, weights).predict(pairs)
    return fitted
