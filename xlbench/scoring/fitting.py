"""Fitting one predictor in one fold. Held-out scores are never an argument to plugin code."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from ..base.arrays import Floats
from ..base.errors import InputError, MethodFailed, NotFinite, WrongShape
from ..base.sealing import scores_sealed
from ..core.interfaces import Predictor, clone
from ..core.pairs import Pairs
from .isolation import Result, isolated
from .splits import SplitFold

INTERVAL_LEVEL = 0.9
AnyPredictor = TypeVar("AnyPredictor", bound=Predictor)

# glibc hands freed memory back to the system, which must then clear it again for the next fold: on a large
# matrix that takes longer than a quick fit. It keeps twice the largest block that was freed, if that is under
# 32 MiB (mallopt(3), on the dynamic mmap threshold). This one is never touched, so it costs nothing.
np.empty(30 * 2**20, np.uint8)


def seeded(predictor: AnyPredictor, seed: int) -> AnyPredictor:
    """A fresh copy, in which a `random_state` that is None becomes `seed`."""
    unseeded = predictor.get_params().get("random_state", 0) is None
    return clone(predictor, random_state=seed) if unseeded else clone(predictor)


@scores_sealed()
def fit(predictor: AnyPredictor, pairs: Pairs, scores: Floats, seed: int) -> AnyPredictor:
    fresh = seeded(predictor, seed)
    fitted = fresh.fit(pairs, scores)
    return fitted if isinstance(fitted, type(fresh)) else fresh


@scores_sealed()
def predict(fitted: Predictor, pairs: Pairs, level: float = INTERVAL_LEVEL) -> Floats:
    """One row of predictions, then rows of lower and upper bounds if the predictor gives intervals."""
    rows = [_checked(fitted.predict(pairs), len(pairs), "predict")]
    if interval := getattr(fitted, "predict_interval", None):
        low, high = (_checked(bound, len(pairs), "predict_interval") for bound in interval(pairs, level))
        if (low > high).any():
            raise MethodFailed("predict_interval returned a lower bound above the upper one")
        rows += [low, high]
    return np.array(rows)


def predict_fold(predictor: Predictor, pairs: Pairs, scores: Floats, fold: SplitFold) -> Floats:
    def work(train: Pairs, known: Floats, test: Pairs) -> Floats:
        return predict(fit(predictor, train, known, fold.seed), test)

    if predictor.needs_scores and len(fold.excluded) == len(pairs):
        raise InputError(f"{predictor.name} needs training scores, and this protocol gives none.")
    return in_fold(predictor, pairs, scores, fold, work)


def in_fold(
    code: object,
    pairs: Pairs,
    scores: Floats,
    fold: SplitFold,
    work: Callable[[Pairs, Floats, Pairs], Result],
) -> Result:
    """`work(training pairs, their scores, test pairs)`, which runs `code` and leaves it as it was."""
    rows, ends = fold.train(len(pairs)), (pairs.source[fold.test], pairs.target[fold.test])
    return isolated(code, pairs[rows], scores[rows], lambda train, y: work(train, y, train.between(*ends)))


def _checked(returned: Any, n_pairs: int, function: str) -> Floats:
    values = np.asarray(returned, float)
    if values.shape != (n_pairs,):
        raise WrongShape(
            f"{function} returned the shape {values.shape} for {n_pairs} pairs, not ({n_pairs},)"
        )
    if bad := int((~np.isfinite(values)).sum()):
        raise NotFinite(f"{function} returned NaN or infinity for {bad} of {n_pairs} pairs")
    return values
