"""The control behind `skill`: how well scores can be predicted with no features at all."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

from ..core.interfaces import Predictor

if TYPE_CHECKING:
    from ..base.arrays import Floats, Ints
    from ..core.pairs import Pairs

MOST_SWEEPS = 30
SETTLED = 1e-4  # a sweep that moves the fit by this share of the noise's variance is the last
FAINTEST = 0.01  # effects that look like noise still order the sources


class TwoWayMeans(Predictor):
    """The mean plus a source effect and a target effect, each shrunk by how reliable it is."""

    name = "two-way-means"
    control = True

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        source, target = (_Effects(end, len(pairs.languages)) for end in (pairs.source, pairs.target))
        centre = float(scores.mean())
        centred = scores - centre
        for _ in range(MOST_SWEEPS):
            target.refit(centred, source)
            source.refit(centred, target)
            if source.settled and target.settled:
                break
        self.mean_, self.source_, self.target_ = centre + source.mean, source.values, target.values
        return self

    def predict(self, pairs: Pairs) -> Floats:
        return self.mean_ + self.source_[pairs.source] + self.target_[pairs.target]


class _Effects:
    """The languages at one end of the pairs, as random effects. One that is in no pair has none."""

    def __init__(self, end: Ints, n_languages: int) -> None:
        import numpy as np

        self.end, self.counts = end, np.bincount(end, minlength=n_languages).astype(float)
        self.divisors, self.levels = np.maximum(self.counts, 1), np.count_nonzero(self.counts)
        self.values: Floats = np.zeros(n_languages)
        self.mean = self.freedom_used = 0.0
        self.settled = True

    def refit(self, scores: Floats, other: _Effects) -> None:
        """A one-way analysis of variance of what the other end's effects leave."""
        import numpy as np

        n, counts = len(scores), self.counts
        left = scores - other.values[other.end]
        raw = np.bincount(self.end, left, len(counts)) / self.divisors
        # Degrees of freedom. With two fewer, the noise is its posterior mean, which a handful of pairs lack.
        between, within = self.levels - 1, n - self.levels - other.freedom_used - 2
        signal, noise = 0.0, 1.0
        if between and within > 0:
            errors = left - raw[self.end]
            spread = counts @ (raw - counts @ raw / n) ** 2 / between
            noise = max(errors @ errors / within, 1e-30 * spread) or 1.0
            chance = 1 + (2 / between + 2 / within) ** 0.5  # F's mean in pure noise, plus its deviation
            signal = max(spread - chance * noise, FAINTEST * spread) * between / (n - counts @ counts / n)
        precision = counts / (counts * signal + noise)
        self.mean = float(precision @ raw / precision.sum())
        reliability = signal * precision
        values = reliability * (raw - self.mean)
        self.settled = bool(counts @ (values - self.values) ** 2 <= SETTLED * noise * n)
        self.values, self.freedom_used = values, float(reliability.sum()) * between / self.levels
