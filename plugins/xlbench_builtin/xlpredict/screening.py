"""Which added features bear on the languages' effects: a spike-and-slab prior, one candidate at a time.

A candidate kernel C enters with its slab's weight w times the probability that it matters. The odds of that
are the prior odds times the Bayes factor  N(y | 0, K_y + w C) / N(y | 0, K_y).
"""

from collections.abc import Sequence

import numpy as np

from xlbench import Floats, Ints

from .added import LEAST_SPREAD, Added
from .kernels import JITTER, Kernel, covariance, inverse, linear, precomputed, sample
from .moments import mean_towards, standardised

COLUMN_SLAB, LIKENESS_SLAB = 0.2, 0.3
UNLIKELY, MOST_CHOSEN = 0.02, 12


class Candidates:
    """Linear kernels on the columns and on the pair tables' means, and the likenesses."""

    def __init__(self, added: list[Added], end: int, seen: Ints, others: Ints) -> None:
        self.seen = seen
        self.columns: list[Floats] = []
        self.likenesses: list[Floats] = []
        column_odds, likeness_odds = [], []
        for each in added:
            means = [mean_towards(table.T if end else table, others) for table in each.tables]
            columns = np.column_stack([each.columns, *means])
            least = LEAST_SPREAD * np.sqrt(np.ma.masked_invalid(columns).var(axis=0).filled(0))
            self.columns += list(standardised(columns, seen, least).T)
            self.likenesses += each.kernels
            odds = each.odds / 2
            column_odds += [odds / columns.shape[1]] * columns.shape[1]
            likeness_odds += [odds / len(each.kernels) for _ in each.kernels]
        self.log_odds = np.log(column_odds + likeness_odds)

    def chosen(self, kernels: Sequence[Kernel], y: Floats, noise: Floats) -> list[Kernel]:
        """Those that may explain what `kernels`, at their prior weights, leave of `y`."""
        if not len(self.log_odds):
            return []
        kept = sample(len(y))
        seen, y = self.seen[kept], y[kept]
        k = covariance(kernels, np.array([kernel.prior for kernel in kernels]), seen, seen)
        k += np.diag(noise[kept] + JITTER)
        x = np.array(self.columns)[:, seen]
        precision = inverse(k)
        fit = y @ precision @ y
        # A linear kernel has rank one: Sherman and Morrison's formula.
        growth = 1 + COLUMN_SLAB * np.sum(x @ precision * x, axis=1)
        fits = [*(fit - COLUMN_SLAB * (x @ precision @ y) ** 2 / growth)]
        volumes, volume = [*np.log(growth)], np.linalg.slogdet(k)[1]
        for table in self.likenesses:
            wider = k + LIKENESS_SLAB * table[np.ix_(seen, seen)]
            fits.append(y @ np.linalg.solve(wider, y))
            volumes.append(np.linalg.slogdet(wider)[1] - volume)
        # The overall variance is integrated out, under an inverse-gamma(3/2, 2) prior.
        log_factors = (len(y) + 3) / 2 * np.log((fit + 4) / (np.array(fits) + 4)) - np.array(volumes) / 2
        chances = (1 + np.tanh((self.log_odds + log_factors) / 2)) / 2
        likeliest = np.argsort(-(self.log_odds + log_factors), kind="stable")[:MOST_CHOSEN]
        return [self._kernel(i, chances[i]) for i in likeliest if chances[i] > UNLIKELY]

    def _kernel(self, i: int, chance: float) -> Kernel:
        if i < len(self.columns):
            return linear(self.columns[i][:, None], chance * COLUMN_SLAB)
        return precomputed(self.likenesses[i - len(self.columns)], chance * LIKENESS_SLAB)
