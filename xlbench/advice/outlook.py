"""What is believed about one target's sources, and the decisions that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from statistics import NormalDist

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints
from ..scoring.fitting import INTERVAL_LEVEL

DRAWS = 4000
NEAR_BEST = 0.2  # the most regret that a near-best source has
REACH = NormalDist().inv_cdf((1 + INTERVAL_LEVEL) / 2)  # of an interval, in standard deviations


@dataclass(frozen=True, eq=False)
class Outlook:
    """A normal distribution of the scores of `sources` for `target`, on the scale of `Matrix.scores`.

    values: rows of predictions, lower and upper bounds in the matrix's units; NaN where there are none.
    covariance: of the errors of `mean`. None if the method gives only an order.
    parts: what the predictor's `explain` gave, if it has one.
    """

    target: int
    sources: Ints
    order: Ints  # best first, as places in `sources`
    mean: Floats
    covariance: Floats | None
    values: Floats
    parts: pd.DataFrame | None


@dataclass(frozen=True, eq=False)
class Choice:
    """The choice among some of an outlook's sources. `among` has their places there, best first."""

    outlook: Outlook
    among: Ints
    seed: int

    @cached_property
    def covariance(self) -> Floats:
        known = self.outlook.covariance
        return (
            np.full((len(self.among),) * 2, np.nan)
            if known is None
            else known[np.ix_(self.among, self.among)]
        )

    def regrets(self) -> Floats:
        """A row for each way that the scores may turn out: 0 for the best source, 1 for an average one."""
        mean, doubtful = self.outlook.mean[self.among], np.flatnonzero(self.covariance.diagonal() > 0)
        scores = np.tile((mean - mean.mean()).astype(np.float32), (DRAWS, 1))
        if len(doubtful):
            covariance = self.covariance[np.ix_(doubtful, doubtful)]
            root = np.linalg.cholesky(covariance + 1e-9 * np.diag(covariance.diagonal())).astype(np.float32)
            errors = _normals(self.seed, len(doubtful)) @ root.T
            scores[:, doubtful if len(doubtful) < len(mean) else slice(None)] += errors
        shortfall = scores.max(axis=1, keepdims=True) - scores
        return np.asarray(shortfall / np.maximum(shortfall.mean(axis=1, keepdims=True), 1e-30))

    @cached_property
    def chances(self) -> tuple[Floats, Floats]:
        """That each is the best, and that it or one before it is near-best. Equal scores share a chance."""
        if self.outlook.covariance is None:
            return np.full(len(self.among), np.nan), np.full(len(self.among), np.nan)
        regrets = self.regrets()
        draw, best = np.nonzero(regrets == 0)
        first_near = np.bincount((regrets <= NEAR_BEST).argmax(axis=1), minlength=len(self.among))
        wins = np.bincount(best, 1 / np.bincount(draw)[draw], len(self.among))
        return wins / DRAWS, np.cumsum(first_near) / DRAWS

    @property
    def shortlist(self) -> int | None:
        """How many to try, in order, to hold a near-best one with the chance `INTERVAL_LEVEL`."""
        return (
            None if self.outlook.covariance is None else int(np.argmax(self.chances[1] >= INTERVAL_LEVEL)) + 1
        )

    @property
    def gaps(self) -> Floats:
        """How far each is behind the first: rows of the expected gap and of its interval's ends."""
        mean, covariance = self.outlook.mean[self.among], self.covariance
        deviation = np.sqrt(np.maximum(covariance[0, 0] + covariance.diagonal() - 2 * covariance[0], 0))
        return np.asarray(mean[0] - mean + np.outer([0, -REACH, REACH], deviation))


@cache
def _normals(seed: int, count: int) -> Floats:
    return np.random.default_rng(abs(seed)).standard_normal((DRAWS, count), np.float32)


def pick_together(choices: Sequence[Choice], count: int) -> tuple[list[int], Floats]:
    """The `count` sources with which the targets' best ones have the least regret, and each target's regret.

    Sources are added one by one, then exchanged while that helps: the first, a compromise, may not be needed.
    """
    sources = np.unique(np.concatenate([each.outlook.sources[each.among] for each in choices]))
    draws = int(np.clip(2e7 // (len(choices) * len(sources)), 50, DRAWS))
    regrets = np.empty((len(sources), len(choices), draws), np.float32)
    for target, choice in enumerate(choices):
        drawn = choice.regrets()[:draws]
        # A source that is no candidate for a target does nothing for it.
        regrets[:, target] = drawn.max(axis=1)
        regrets[np.searchsorted(sources, choice.outlook.sources[choice.among]), target] = drawn.T

    def best_beside(kept: list[int]) -> int:
        left = np.minimum(regrets, regrets[kept].min(axis=0, initial=np.inf)).mean(axis=(1, 2))
        left[kept] = np.inf
        return int(left.argmin())

    picked: list[int] = []
    for _ in range(min(count, len(sources))):
        picked.append(best_beside(picked))
    for place in 2 * list(range(len(picked))):
        picked[place] = best_beside(picked[:place] + picked[place + 1 :])
    return sources[picked].tolist(), regrets[picked].min(axis=0).mean(axis=1).astype(float)
