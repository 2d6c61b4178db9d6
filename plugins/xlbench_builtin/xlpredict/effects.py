"""From a number for each language seen to a number for every language: Gaussian process regression.

y = trend + f + noise        f ~ GP(0, K), with K as in kernels.py
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from xlbench import Floats, Ints

from .added import Added
from .facts import LEAST_SPREADS, Facts, mean_towards, standardised, towards
from .kernels import Kernel, covariance, fit_weights, inverse, linear, log_ratios, precomputed, shifted, white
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


@dataclass(frozen=True)
class Posterior:
    """`mean` and `variance` have an item for every language. `shifts` are the prior's, updated."""

    mean: Floats
    variance: Floats
    shifts: dict[str, float]


class EffectProcess:
    """The prior over the languages at one `end` of the pairs: 0 for sources, 1 for targets."""

    def __init__(self, facts: Facts, added: list[Added], end: int, seen: Ints, others: Ints) -> None:
        self.seen = seen
        self.everyone = np.arange(len(facts.traits["wikipedia"]))
        traits = facts.traits | {
            "central": mean_towards(facts.similarities["syntax"], others),
            "neighbour": np.fmax.reduce(towards(facts.similarities["trigrams"], others), axis=1),
            "aligned": mean_towards(facts.similarities["model"], others),
        }
        least = np.array([LEAST_SPREADS[name] for name in traits]) / VARIED
        self.traits = dict(
            zip(traits, standardised(np.array([*traits.values()]).T, seen, least).T, strict=True)
        )
        self.candidates = Candidates(added, end, seen, others)

        self.kernels: dict[str, Kernel] = {}
        for name, prior in SIMILARITY_PRIORS.items():
            table = facts.kernels[name]
            self.kernels[name] = precomputed(table, prior / max(1 - table[np.ix_(seen, seen)].mean(), 0.2))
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
        k, diagonal = covariance(kernels, weights, self.everyone, seen)
        precision = inverse(k[seen], noise)
        # What the other languages predict is no outlier, so a second pass compresses only the surprise.
        surprise = usual - compressed + precision @ compressed / precision.diagonal()
        compressed = usual - surprise + _compressed(surprise)
        mean, variance = regress(k, diagonal, seen, compressed, precision)
        steps = weights[: len(traits)] * (traits[:, seen] @ precision @ compressed)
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


def regress(k: Floats, diagonal: Floats, seen: Ints, y: Floats, precision: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of f at each new language, and of y at each one seen, given the others.

    `k` is the covariance of all languages with those seen, and `precision` is K_y^-1.
    """
    alpha = precision @ y
    mean, variance, new = k @ alpha, diagonal.copy(), np.setdiff1d(np.arange(len(k)), seen)  # (2.25)
    variance[new] -= np.einsum("ij,ij->i", k[new] @ precision, k[new])  # (2.26)
    variance[seen] = 1 / precision.diagonal()  # leave-one-out (5.12)
    mean[seen] = y - alpha * variance[seen]
    return mean, variance
