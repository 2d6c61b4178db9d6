"""From a number for each language seen to a number for every language: Gaussian process regression.

y = trend + f + noise        f ~ GP(0, K), with K as in kernels.py
"""

from dataclasses import dataclass

import numpy as np

from xlbench import Floats, Ints

from .added import Added
from .evidence import LEAST_SPREADS, Evidence, mean_towards, standardised, towards
from .kernels import Kernel, covariance, fit_weights, inverse, linear, precomputed, rbf, white
from .outliers import winsorised
from .screening import Candidates

# Prior shares of an effect's variance.
SIMILARITY_PRIORS = {"script": 0.1, "lineage": 0.075, "syntax": 0.1, "trigrams": 0.05}
TRAIT_PRIOR, CURVE_PRIOR, UNEXPLAINED_PRIOR = 0.04, 0.05, 0.35
# Prior slopes, in standard deviations: well-resourced, central languages with a close neighbour do better.
TRENDS = {"wikipedia": 0.12, "central": 0.15, "neighbour": 0.1}
TEMPERING = 0.6  # the likelihood's exponent: effects are not Gaussian, and are few
OUTLYING = 2  # standard deviations beyond which a language's influence on others grows only as a logarithm


@dataclass(frozen=True)
class Posterior:
    """An item for every language."""

    mean: Floats
    variance: Floats


class EffectProcess:
    """The prior over the languages at one `end` of the pairs: 0 for sources, 1 for targets."""

    def __init__(self, evidence: Evidence, added: list[Added], end: int, seen: Ints, others: Ints) -> None:
        self.seen = seen
        self.everyone = np.arange(len(evidence.traits["wikipedia"]))
        traits = evidence.traits | {
            "central": mean_towards(evidence.similarities["syntax"], others),
            "neighbour": np.fmax.reduce(towards(evidence.similarities["trigrams"], others), axis=1),
        }
        least = np.array([LEAST_SPREADS[name] for name in traits])
        traits = dict(zip(traits, standardised(np.array([*traits.values()]).T, seen, least).T, strict=True))
        self.trend = np.sum([slope * traits[name] for name, slope in TRENDS.items()], axis=0)
        self.candidates = Candidates(added, end, seen, others)
        self.size = traits["wikipedia"][:, None]

        self.kernels: list[Kernel] = []
        for name, prior in SIMILARITY_PRIORS.items():
            table = evidence.kernels[name]
            self.kernels.append(precomputed(table, prior / max(1 - table[np.ix_(seen, seen)].mean(), 0.2)))
        self.kernels += [linear(values[:, None], TRAIT_PRIOR) for values in traits.values()]
        self.kernels.append(rbf(self.size, CURVE_PRIOR))
        self.kernels.append(white(len(self.everyone), UNEXPLAINED_PRIOR))

    def posterior(self, values: Floats, noise: Floats, guess: float, trend: bool = True) -> Posterior:
        """`values` has an item a language seen, with error variance `noise` and prior variance `guess`."""
        seen, n = self.seen, len(self.seen)
        usual = winsorised(values, guess)
        centre, unit = usual.mean(), np.sqrt(usual.var() + guess / n)
        expected = self.trend * trend
        measured, usual = (np.array([values, usual]) - centre) / unit - expected[seen]
        noise = noise / unit**2
        compressed = OUTLYING * np.arcsinh(usual / OUTLYING)
        kernels = self.kernels + self.candidates.chosen(self.kernels, compressed, noise)
        weights = fit_weights(kernels, seen, compressed[:, None], noise, TEMPERING)
        mean, variance = regress(*covariance(kernels, weights, self.everyone, seen), seen, compressed, noise)

        # What the other languages say of each one seen shows how far the variances can be trusted.
        loo_residual, loo_variance = measured - mean[seen], variance[seen]
        variance[seen] -= noise
        variance = np.maximum(variance, 1e-6) * (np.sum(loo_residual**2 / loo_variance) + 3) / (n + 1)
        # Each language seen is then conditioned on its own value, uncompressed.
        reliability = variance[seen] / (variance[seen] + noise)
        mean[seen] += reliability * loo_residual
        variance[seen] *= 1 - reliability
        return Posterior(centre + unit * (mean + expected), unit**2 * variance)


def regress(k: Floats, diagonal: Floats, seen: Ints, y: Floats, noise: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of f at each new language, and of y at each one seen, given the others.

    `k` is the covariance of all languages with those seen.
    """
    precision = inverse(k[seen], noise)
    alpha = precision @ y
    mean, variance, new = k @ alpha, diagonal.copy(), np.setdiff1d(np.arange(len(k)), seen)  # (2.25)
    variance[new] -= np.einsum("ij,ij->i", k[new] @ precision, k[new])  # (2.26)
    variance[seen] = 1 / precision.diagonal()  # leave-one-out (5.12)
    mean[seen] = y - alpha * variance[seen]
    return mean, variance
