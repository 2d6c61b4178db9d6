"""The Gaussian model that `plan` designs for.

    score = mean + source effect + target effect + similarity + what kindred pairs share + the pair's own part

Effects are correlated among kindred languages. All but the last term are linear in a few weights a language,
so the model's size does not grow with the number of cells. This is the weight-space view of a Gaussian
process (Rasmussen and Williams, Gaussian Processes for Machine Learning, 2006, section 2.1.1):

    y = X w + noise        w ~ N(0, P)        noise ~ N(0, D), with D diagonal
    Sigma = (X' D^-1 X + P^-1)^-1             w | y ~ N(Sigma X' D^-1 y, Sigma)
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from ..base.arrays import Floats, Ints
from ..languages.kinship import NEARBY_KM, Kinship

Cells = tuple[Ints, Ints]

# Prior variances, for scores of variance 1.
MEAN, EFFECT, SLOPE, SHARED, OWN = 10.0, 0.4, 0.3, 0.1, 0.07
AXES = 10  # principal axes of kinship at each end; their products are what kindred pairs share
PRIOR_RUNS = 3  # how many runs it takes to believe that a language is noisier than others
CHUNK = 50_000  # cells at a time


@dataclass(frozen=True, eq=False)
class DesignMatrix:
    """X. Each row has a 1 at the source's weight, a 1 at the target's, and `dense` at the end."""

    source: Ints
    target: Ints
    dense: Floats
    width: int

    def __getitem__(self, cell: int) -> Floats:
        row = np.zeros(self.width)
        row[[self.source[cell], self.target[cell]]] = 1
        row[self._tail] = self.dense[cell]
        return row

    @property
    def _tail(self) -> slice:
        return slice(self.width - self.dense.shape[1], None)

    def times(self, weights: Floats) -> Floats:
        """X weights."""
        return weights[self.source] + weights[self.target] + self.dense @ weights[self._tail]

    def transposed_times(self, values: Floats) -> Floats:
        """X' values."""
        sums = sum(np.bincount(end, values, self.width) for end in (self.source, self.target)) + np.zeros(
            self.width
        )
        sums[self._tail] = values @ self.dense
        return sums

    def gram(self, weights: Floats) -> Floats:
        """X' diag(weights) X."""
        gram = np.zeros((self.width, self.width))
        for one in (self.source, self.target):
            for other in (self.source, self.target):
                np.add.at(gram, (one, other), weights)
        gram[self._tail] = [self.transposed_times(weights * column) for column in self.dense.T]
        gram[:, self._tail] = gram[self._tail].T
        return gram

    def quadratic(self, square: Floats) -> Floats:
        """x' square x for each row x; `square` is symmetric."""
        s, t, side = self.source, self.target, square[:, self._tail]
        mixed = 2 * (side[s] + side[t]) + self.dense @ side[self._tail]
        return np.asarray(square[s, s] + square[t, t] + 2 * square[s, t] + (mixed * self.dense).sum(axis=1))


class BayesianLinearModel:
    """`covariance` is Sigma, that of the weights given the measured cells.

    `noise_factors` has a row for sources and one for targets: each one's residual variance over the usual.
    """

    def __init__(self, kin: Kinship, ends: Cells, measured: Cells, scores: Floats) -> None:
        nearness = np.exp(-kin.km / NEARBY_KM)
        self.similarities = [kin.same_script, kin.descent, kin.descent**3, nearness]
        self.kernel = (kin.same_script + 2 * kin.descent + nearness) / 4
        self.ends, self.measured = ends, measured
        kernels = [self.kernel[np.ix_(members, members)] for members in ends]
        self.axes = [_principal_axes(kernel) for kernel in kernels]
        variances = [MEAN, *[SLOPE] * len(self.similarities)]
        variances += [SHARED] * (self.axes[0].shape[1] * self.axes[1].shape[1])
        effects = [linalg.inv(EFFECT * (k + np.eye(len(k))) / 2) for k in kernels]
        self.prior_precision = linalg.block_diag(*effects, np.diag(1 / np.array(variances)))

        self.noise_level, self.noise_factors = 1.0, np.ones((2, len(self.kernel)))
        self.covariance = self._posterior(measured)
        if len(scores) and np.ptp(scores) > 0:
            self._learn_noise(measured, (scores - scores.mean()) / scores.std())
            self.covariance = self._posterior(measured)

    def rows(self, cells: Cells) -> DesignMatrix:
        source, target = (
            np.searchsorted(members, end) for members, end in zip(self.ends, cells, strict=True)
        )
        shared = self.axes[0][source, :, None] * self.axes[1][target, None, :]
        columns = [np.ones(len(source)), *(table[cells] for table in self.similarities)]
        dense = np.column_stack([*columns, shared.reshape(len(source), -1)])
        return DesignMatrix(source, len(self.ends[0]) + target, dense, len(self.prior_precision))

    def noise(self, cells: Cells) -> Floats:
        """The variance of each pair's own part, which only measuring that pair removes."""
        # The root, because some of what looks like noise here is a pattern that a richer predictor learns.
        return np.asarray(
            OWN
            * self.noise_level
            * np.sqrt(self.noise_factors[0][cells[0]] * self.noise_factors[1][cells[1]])
        )

    def _chunks(self, cells: Cells) -> Iterator[tuple[slice, DesignMatrix]]:
        for start in range(0, len(cells[0]), CHUNK):
            part = slice(start, start + CHUNK)
            yield part, self.rows((cells[0][part], cells[1][part]))

    def _posterior(self, measured: Cells) -> Floats:
        noise = self.noise(measured)
        grams = (rows.gram(1 / noise[part]) for part, rows in self._chunks(measured))
        return np.asarray(linalg.inv(sum(grams, self.prior_precision)))

    def _learn_noise(self, measured: Cells, scores: Floats) -> None:
        """Scale the noise of each source and target to its residuals, shrunk towards that of all."""
        noise = self.noise(measured)
        moments = [rows.transposed_times((scores / noise)[part]) for part, rows in self._chunks(measured)]
        weights = self.covariance @ np.sum(moments, axis=0)
        fits = [(rows.times(weights), rows.quadratic(self.covariance)) for _, rows in self._chunks(measured)]
        fitted, variance = np.hstack(fits)
        squares, freedom = (scores - fitted) ** 2 / noise, 1 - variance / noise
        # A cell's degrees of freedom are 1 minus its leverage.
        self.noise_level = (squares.sum() + PRIOR_RUNS) / (freedom.sum() + PRIOR_RUNS)
        n = len(self.kernel)
        for end in (0, 1) * 3:
            expected = self.noise_level * self.noise_factors[1 - end][measured[1 - end]]
            seen = np.bincount(measured[end], squares / expected, n)
            self.noise_factors[end] = (seen + PRIOR_RUNS) / (
                np.bincount(measured[end], freedom, n) + PRIOR_RUNS
            )


def _principal_axes(kernel: Floats) -> Floats:
    centred = kernel - kernel.mean(axis=0) - kernel.mean(axis=1, keepdims=True) + kernel.mean()
    values, vectors = linalg.eigh(centred, subset_by_index=(max(len(kernel) - AXES, 0), len(kernel) - 1))
    return np.asarray(vectors * np.sqrt(np.maximum(values, 0)))
