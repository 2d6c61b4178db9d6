"""From a number for each language seen to a number for every language: Gaussian process regression.

y = trend + f + noise        f ~ GP(0, K), with K as in kernels.py
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from xlbench import Floats, Ints

from .added import Added
from .kernels import (
    JITTER,
    Kernel,
    factored,
    fit_weights,
    inverse,
    linear,
    log_ratios,
    precomputed,
    sample,
    shifted,
    white,
)
from .known_features import LEAST_SPREADS, KnownFeatures
from .moments import mean_towards, standardised, towards
from .outliers import winsorised
from .screening import Candidates

# Prior shares of an effect's variance.
SIMILARITY_PRIORS = {"script": 0.1, "lineage": 0.075, "syntax": 0.1, "trigrams": 0.05, "model": 0.05}
VARIED = 0.6  # traits are in units of at least a varied set of languages, so that learnt slopes carry over
TRAIT_PRIOR, UNEXPLAINED_PRIOR = 0.06, 0.35
# Prior slopes, in standard deviations: well-resourced, central languages with a close neighbour do better.
TRENDS = {"wikipedia": 0.12, "central": 0.15, "neighbour": 0.1}
TEMPERING = 0.15  # the likelihood's exponent: effects are not Gaussian, and are few
DOUBT = 4.5  # added to the squared leave-one-out residuals, so that few languages give wide intervals
OUTLYING = 0.75  # standard deviations beyond which a language's influence on others grows only as a logarithm
MOST_LANDMARKS = 320  # with more languages seen, K is approximated


@dataclass(frozen=True)
class Posterior:
    """`mean` and `variance` have an item for every language. `shifts` are the prior's, updated."""

    mean: Floats
    variance: Floats
    shifts: dict[str, float]

    def variance_among(self, languages: Ints) -> float:
        """The expected variance of their true effects."""
        return float(self.mean[languages].var() + self.variance[languages].mean())


class EffectProcess:
    """The prior over the languages at one `end` of the pairs: 0 for sources, 1 for targets."""

    def __init__(self, known: KnownFeatures, added: list[Added], end: int, seen: Ints, others: Ints) -> None:
        self.seen = seen
        self.everyone = np.arange(len(known.traits["wikipedia"]))
        traits = known.traits | {
            "central": mean_towards(known.similarities["syntax"], others),
            "neighbour": np.fmax.reduce(towards(known.similarities["trigrams"], others), axis=1),
            "aligned": mean_towards(known.similarities["model"], others),
        }
        least = np.array([LEAST_SPREADS[name] for name in traits]) / VARIED
        self.traits = dict(
            zip(traits, standardised(np.array([*traits.values()]).T, seen, least).T, strict=True)
        )
        self.candidates = Candidates(added, end, seen, others)

        self.kernels: dict[str, Kernel] = {}
        is_seen = np.bincount(seen, minlength=len(self.everyone))
        for name, prior in SIMILARITY_PRIORS.items():
            table = known.kernels[name]
            mean = float((table @ is_seen.astype(table.dtype))[seen].mean()) / len(seen)
            self.kernels[name] = precomputed(table, prior / max(1 - mean, 0.2))
        self.kernels["unexplained"] = white(len(self.everyone), UNEXPLAINED_PRIOR)

    def posterior(
        self,
        values: Floats,
        noise: Floats,
        guess: float,
        trends: Mapping[str, float],
        shifts: Mapping[str, float],
    ) -> Posterior:
        """`values` has an item a language seen, with error variance `noise` and prior variance `guess`."""
        seen, n = self.seen, len(self.seen)
        usual = winsorised(values, guess)
        centre, unit = usual.mean(), np.sqrt(usual.var() + guess / n)
        traits = np.array([*self.traits.values()])
        slopes = np.array([trends.get(name, 0) + shifts.get(name, 0) for name in self.traits])
        # A trend scales with the spread that is not noise, which few languages tell poorly.
        expected = slopes @ traits * np.sqrt(max(usual.var() - noise.mean(), 0)) / unit * n / (n + 2)
        measured, usual = (np.array([values, usual]) - centre) / unit - expected[seen]
        noise = noise / unit**2
        compressed = _compressed(usual)
        kernels = [linear(trait[:, None], TRAIT_PRIOR) for trait in traits] + shifted(self.kernels, shifts)
        kernels += self.candidates.chosen(kernels, compressed, noise)
        weights = fit_weights(kernels, seen, compressed[:, None], noise, TEMPERING)
        regression = Regression(kernels, weights, seen, noise)
        # What the other languages predict is no outlier, so a second pass compresses only the surprise.
        surprise = usual - regression.mean(compressed)[seen]
        compressed = usual - surprise + _compressed(surprise)
        mean, variance = regression.mean(compressed), regression.variance.copy()
        steps = weights[: len(traits)] * (traits[:, seen] @ regression.alpha(compressed))
        updated = {name: shifts.get(name, 0) + step for name, step in zip(self.traits, steps, strict=True)}
        updated |= log_ratios(self.kernels, weights[len(traits) :])

        # What the other languages say of each one seen shows how far the variances can be trusted.
        loo_residual, loo_variance = measured - mean[seen], variance[seen]
        variance[seen] -= noise
        variance = np.maximum(variance, 1e-6) * (np.sum(loo_residual**2 / loo_variance) + DOUBT) / (n + 1)
        # Each language seen is then conditioned on its own value, uncompressed.
        reliability = variance[seen] / (variance[seen] + noise)
        mean[seen] += reliability * loo_residual
        variance[seen] *= 1 - reliability
        return Posterior(centre + unit * (mean + expected), unit**2 * variance, updated)


def _compressed(values: Floats) -> Floats:
    return np.asarray(OUTLYING * np.arcsinh(values / OUTLYING))


class Regression:
    """The mean and variance of f at each new language, and of y at each one seen, given the others.

    With K_y = L L' + D, f is linear in weights w ~ N(0, I), whose posterior covariance is
    Sigma = (I + L' D^-1 L)^-1. So the cost grows only as the number of languages.
    """

    def __init__(self, kernels: Sequence[Kernel], weights: Floats, seen: Ints, noise: Floats) -> None:
        self.seen = seen
        self.factor, own = factored(kernels, weights, seen[sample(len(seen), MOST_LANDMARKS)])
        self.d = own[seen] + noise + JITTER
        scaled = self.factor[seen] / np.sqrt(self.d)[:, None]
        self.factor_sigma = self.factor @ inverse(np.eye(scaled.shape[1]) + scaled.T @ scaled)
        shared = np.einsum("ij,ij->i", self.factor_sigma, self.factor)
        self.variance: Floats = shared + own
        self.variance[seen] = self.d**2 / (self.d - shared[seen])  # 1 / [K_y^-1]_ii (5.12)

    def _fitted(self, y: Floats) -> Floats:
        """L w, at the posterior mean of w."""
        return np.asarray(self.factor_sigma @ (y / self.d @ self.factor[self.seen]))

    def alpha(self, y: Floats) -> Floats:
        """K_y^-1 y"""
        return (y - self._fitted(y)[self.seen]) / self.d

    def mean(self, y: Floats) -> Floats:
        mean = self._fitted(y)
        mean[self.seen] = y - self.alpha(y) * self.variance[self.seen]  # (5.12)
        return mean
