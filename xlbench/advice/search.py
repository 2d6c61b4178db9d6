"""The search for one target's best source: what its scores so far imply, and which runs promise most.

    score = level + spread * z        z ~ N(mean, covariance)

The level has a flat prior and the spread a log-normal one, on a grid. For each spread the posterior of z is
a Gaussian process's (Rasmussen and Williams, Gaussian Processes for Machine Learning, 2006, section 2.7).
Runs are chosen by expected improvement (Jones, Schonlau and Welch, Efficient Global Optimization of Expensive
Black-Box Functions, 1998), on draws from that posterior, so that each counts the runs planned before it.
"""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints, Mask

DRAWS = 4000
ANY_LEVEL = 1e4  # the variance that stands for a flat prior
SPREAD_GRID = np.linspace(-6, 6, 97)  # logarithms of the spread, around the likeliest one
WORTH_A_RUN = 0.02  # the least regret that a run must be expected to remove


@dataclass(frozen=True, eq=False)
class Belief:
    """About a target's sources, before any of its scores.

    spread: the usual standard deviation of a target's scores; NaN if no other target tells.
    spread_doubt: the standard deviation of its logarithm.
    """

    mean: Floats
    covariance: Floats
    spread: float = np.nan
    spread_doubt: float = np.inf


@dataclass(frozen=True, eq=False)
class Runs:
    """Each run's figures are given that the runs before it are made too.

    chances: that it beats every source tried or planned before it.
    gains: the regret that it is expected to remove. The first run of all counts from a random choice.
    regret: that expected of the best source so far; 1 if none was tried.
    unit: the difference of scores that is a regret of 1; NaN if the scores do not tell yet.
    """

    sources: Ints
    chances: Floats
    gains: Floats
    regret: float
    unit: float

    @property
    def worthwhile(self) -> Mask:
        return np.logical_and.accumulate((self.gains >= WORTH_A_RUN) | (self.chances == 1))


def next_runs(
    belief: Belief, scores: Floats, wanted: Mask, count: int, seed: int, ceiling: float = np.inf
) -> Runs:
    """Up to `count` of the `wanted` sources whose score is NaN. No score can pass `ceiling`."""
    tried = ~np.isnan(scores)
    untried = np.flatnonzero(wanted & ~tried)
    seen, drawn, spreads = _posterior_draws(belief, scores, untried, np.random.default_rng(seed))
    if tried.any() and not np.isnan(spreads).any():
        drawn = np.minimum(drawn, seen.max(axis=0) + (ceiling - scores[tried].max()) / spreads)
    every = np.vstack([seen, drawn])
    top, average = every.max(axis=0), every.mean(axis=0)
    unit = max(float(np.mean(top - average)), 1e-12)
    best = seen.max(axis=0) if tried.any() else np.full(DRAWS, -np.inf)
    regret = shortfall = float(np.mean(top - best)) / unit if tried.any() else 1.0
    means, chosen, chances, gains = drawn.mean(axis=1), [], [], []
    left, hopeful = np.ones(len(untried), bool), np.arange(len(untried))
    for _ in range(min(count, len(untried))):
        if len(hopeful):
            run = hopeful[np.maximum(drawn[hopeful], best).mean(axis=1).argmax()]
        else:
            run = np.where(left, means, -np.inf).argmax()
        chosen.append(untried[run])
        chances.append(np.mean(drawn[run] > best))
        left[run], best = False, np.maximum(best, drawn[run])
        hopeful = hopeful[(drawn[hopeful] > best).any(axis=1)]
        before, shortfall = shortfall, float(np.mean(top - best)) / unit
        gains.append(max(before - shortfall, 0))
    in_scores = float(np.median(spreads * (top - average)))
    return Runs(np.array(chosen, int), np.array(chances), np.array(gains), regret, in_scores)


def _posterior_draws(
    belief: Belief, scores: Floats, untried: Ints, rng: np.random.Generator
) -> tuple[Floats, Floats, Floats]:
    """z for the tried sources and for the untried, with a column a draw, and each draw's spread."""
    tried = np.flatnonzero(~np.isnan(scores))
    mean, covariance = belief.mean[untried, None], belief.covariance[np.ix_(untried, untried)]
    seen, spreads = np.zeros((len(tried), DRAWS)), np.full(DRAWS, belief.spread)
    if len(tried):
        precision = np.linalg.inv(belief.covariance[np.ix_(tried, tried)] + ANY_LEVEL)
        between = belief.covariance[np.ix_(untried, tried)] + ANY_LEVEL
        centred = scores[tried] - scores[tried].mean()
        if np.ptp(centred) > 0:
            spreads = _spreads(belief, centred, belief.mean[tried], precision)
            seen = centred[:, None] / spreads
        weights = between @ precision
        mean = mean + weights @ (seen - belief.mean[tried, None])
        covariance = covariance + ANY_LEVEL - weights @ between.T
    # In opposite pairs, so that the draws' mean is exact.
    errors = np.linalg.cholesky(covariance) @ rng.standard_normal((len(untried), DRAWS // 2))
    return seen, mean + np.hstack([errors, -errors]), spreads


def _spreads(belief: Belief, centred: Floats, mean: Floats, precision: Floats) -> Floats:
    """Evenly spaced quantiles of the spread's posterior, once for each half of the draws."""
    spreads, prior = centred.std() * np.exp(SPREAD_GRID), 0.0
    if not np.isnan(belief.spread):
        spreads = np.union1d(spreads, belief.spread * np.exp(SPREAD_GRID))
        prior = np.log(np.gradient(np.log(spreads)))
        prior -= (np.log(spreads / belief.spread) / belief.spread_doubt) ** 2 / 2
    errors = centred / spreads[:, None] - mean
    log_weights = prior - ((errors @ precision) * errors).sum(axis=1) / 2 - (len(mean) - 1) * np.log(spreads)
    cumulative = np.cumsum(np.exp(log_weights - log_weights.max()))
    quantiles = (np.arange(DRAWS // 2) + 0.5) / (DRAWS // 2)
    return np.tile(spreads[np.searchsorted(cumulative, quantiles * cumulative[-1])], 2)
