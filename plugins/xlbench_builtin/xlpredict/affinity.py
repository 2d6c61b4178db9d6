"""What is particular to a pair: a regression on its similarities, and what similar pairs scored.

    y(s, t) = x(s, t) . beta + f(s, t) + noise        f ~ GP(0, K), with K as in kronecker.py

All variances are relative to `Affinity.amplitude`.
"""

from collections.abc import Mapping

import numpy as np

from xlbench import Floats, Ints

from .effects import EffectProcess
from .kernels import factored, fit_weights, log_ratios, precomputed, rbf, sample, shifted, white
from .known_features import KnownFeatures
from .kronecker import PairCovariance
from .similarity import Similarity
from .twoway import RANK, TwoWayTable, distinct

KERNELS = ("script", "lineage", "close lineage", "near", "close syntax", "trigrams", "model")
KERNEL_PRIOR, LIKENESS_PRIOR, UNEXPLAINED_PRIOR = 0.12, 0.03, 0.4
TEMPERING = 6  # the rows of a matrix are far from independent: they count as this many draws
NOISE = 0.3  # the variance of one cell, relative to that which pairs share
MOST_LANDMARKS = 1024
# The solver stops at this root mean square residual, or after this many steps.
# Large grids take the rough values.
EXACT, ROUGH = (1e-6, 200), (1e-3, 30)


class Affinity:
    """`values` is what the effects leave of the grid, with a variance of about 1."""

    def __init__(
        self,
        grid: TwoWayTable,
        values: Floats,
        similarity: Similarity,
        known: KnownFeatures,
        effects: tuple[EffectProcess, EffectProcess],
        shifts: Mapping[str, float],
    ) -> None:
        self.grid, self.similarity, n = grid, similarity, grid.by_source.sum()
        self.density = float(n / grid.measured.size)
        left = values - similarity.fitted(similarity.slopes(values))
        size = (np.vdot(left, left) + 1) / (n + 1)
        self.k = self._fit_covariance(left / np.sqrt(size), known, effects, shifts)

        # Generalised least squares, which allows for errors that related languages share.
        deviations = np.sqrt(self.k.eigenvalues + NOISE)
        self.slopes = similarity.slopes(values, size, lambda table: self.k.rotate(table) / deviations)
        left = values - similarity.fitted(self.slopes)
        self.alpha = self.solve(left)
        # With few cells the effects absorb most of `values`, so what is left understates new errors.
        absorbed = max(1 - np.vdot(values, values) / n, 0)
        self.amplitude = (np.vdot(left, self.alpha) + 1) / (n + 1) + absorbed / (1 + NOISE)

    def _fit_covariance(
        self,
        left: Floats,
        known: KnownFeatures,
        effects: tuple[EffectProcess, EffectProcess],
        shifts: Mapping[str, float],
    ) -> PairCovariance:
        named = {name: precomputed(known.kernels[name], KERNEL_PRIOR) for name in KERNELS}
        named["size"] = rbf(effects[0].traits["wikipedia"][:, None] / np.sqrt(2), KERNEL_PRIOR)
        named["unexplained"] = white(len(effects[0].everyone), UNEXPLAINED_PRIOR)
        kernels = shifted(named, shifts)
        kernels += [precomputed(t, LIKENESS_PRIOR) for t in effects[0].candidates.likenesses]
        weights = np.mean(
            [
                fit_weights(kernels, effect.seen, samples, np.zeros(len(samples)), TEMPERING * self.density)
                for effect, samples in zip(effects, (left, left.T), strict=True)
            ],
            axis=0,
        )
        self.shifts = log_ratios(named, weights)
        factor, d = factored(kernels, weights, _landmarks(self.grid))
        if factor.shape[1] > RANK:  # its principal axes keep far more than RANK landmarks would
            axes = np.linalg.eigh(factor.T @ factor)[1]
            factor, d = factor @ axes[:, -RANK:], d + ((factor @ axes[:, :-RANK]) ** 2).sum(axis=1)
        return PairCovariance(factor, d, self.grid)

    def solve(self, y: Floats) -> Floats:
        """alpha = (K + NOISE I)^-1 y over the measured cells, and 0 in the others.

        With M the mask of measured cells, that is (M K + NOISE I) alpha = M y on the whole grid. Taking M as
        its mean and K as its Kronecker term gives a near inverse, after which GMRES needs few steps.
        """
        from scipy.sparse.linalg import LinearOperator, gmres

        grid, k = self.grid, self.k
        times, measured = k.times(grid.sources, grid.targets), grid.measured.astype(grid.precision)
        eigenvalues = self.density * k.eigenvalues + NOISE

        def near_inverse(cells: Floats) -> Floats:
            return k.rotate_back(k.rotate(cells.reshape(y.shape)) / eigenvalues)

        def system(cells: Floats) -> Floats:
            alpha = near_inverse(cells)
            return (measured * times(alpha) + NOISE * alpha).ravel()

        tolerance, steps = ROUGH if grid.large else EXACT
        solved, _ = gmres(
            LinearOperator(shape=(y.size, y.size), matvec=system, dtype=grid.precision),
            y.astype(grid.precision).ravel(),
            rtol=0,
            atol=tolerance * np.sqrt(grid.by_source.sum()),
            restart=steps,
            maxiter=1,
        )
        return near_inverse(solved)

    def parts(self, source: Ints, target: Ints) -> dict[str, Floats]:
        (sources, row), (targets, column) = distinct(source), distinct(target)
        mean = self.k.times(sources, targets)(self.alpha)  # (2.25)
        return self.similarity.parts(self.slopes, source, target) | {"similar languages": mean[row, column]}

    def variance(self, source: Ints, target: Ints) -> Floats:
        """The predictive variance under the Kronecker term, plus the noise.

        Exact on a full grid. On any other, every cell counts as measured, with noise raised to match.
        """
        noise = NOISE / self.density
        shared = self.k.posterior_variance(source, target, noise)
        # A cell inside the grid has just been counted as evidence about itself: take that back (5.12).
        inside = np.isin(source, self.grid.sources) & np.isin(target, self.grid.targets)
        shared[inside] /= np.maximum(1 - shared[inside] / noise, 0.1)
        return np.asarray(self.amplitude * (shared + NOISE))


def _landmarks(grid: TwoWayTable) -> Ints:
    """As many languages as a grid of this size can afford. A short side's are in most pairs, so they lead."""
    short, long = sorted((grid.sources, grid.targets), key=len)
    count = min(max(len(short), RANK), MOST_LANDMARKS)
    first = short[sample(len(short), count // 2)]
    rest = np.setdiff1d(np.union1d(short, long), first)
    return np.append(first, rest[sample(len(rest), count - len(first))])
