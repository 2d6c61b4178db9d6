"""What is particular to a pair: a regression on its similarities, and what similar pairs scored.

    y(s, t) = x(s, t) . beta + f(s, t) + noise
    cov(f(s, t), f(u, v)) = k(s, u) k(t, v) + SYMMETRY k(s, v) k(t, u)

On a full grid the first term is the Kronecker product K_s (x) K_t, which the eigenvectors of its two factors
diagonalise. All variances are relative to `Affinity.amplitude`.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from xlbench import Floats, Ints

from .added import Added
from .effects import EffectProcess
from .facts import FARTHEST, GROUPS, LEAST_SPREADS, Facts, mean_towards, spread
from .kernels import covariance, fit_weights, log_ratios, precomputed, rbf, shifted, white
from .twoway import TwoWayTable

# Slopes are in standard deviations. Those of the similarities have a common, positive part.
COMMON_SLOPE, COMMON_SPREAD, SLOPE_SPREAD, ADDED_SPREAD = 0.3, 0.3, 0.04, 0.06
MODEL_SPREAD = 0.12  # the encoder's similarity is nearly all in some studies, and nothing in others
TAIL, REWEIGHTINGS = 12, 10
KERNELS = ("script", "lineage", "close lineage", "near", "close syntax", "trigrams", "model")
KERNEL_PRIOR, LIKENESS_PRIOR, UNEXPLAINED_PRIOR = 0.12, 0.03, 0.4
TEMPERING = 6  # the rows of a matrix are far from independent: they count as this many draws
NOISE = 0.3  # the variance of one cell, relative to that which pairs share
SYMMETRY = 0.2  # the correlation of a pair with its reverse
TOLERANCE, MOST_STEPS = 1e-12, 100
# With more languages than this on a side, single precision and a rougher solution are several times quicker.
MANY_LANGUAGES, ROUGH_TOLERANCE = 300, 1e-3
SPARSE = 0.1  # with less of such a grid measured, it is quicker to work on those cells alone


class Similarity:
    """The pair tables, standardised and without the row and column means, which belong to the effects."""

    def __init__(self, grid: TwoWayTable, facts: Facts, added: list[Added]) -> None:
        self.tables = list(facts.similarities.values())
        self.units = [spread(grid.seen(x), LEAST_SPREADS[name]) for name, x in facts.similarities.items()]
        self.groups = [GROUPS[name] for name in facts.similarities]
        for each in added:
            for table, least in zip(each.tables + each.likenesses, each.least_units, strict=True):
                if np.isfinite(unit := spread(seen := grid.seen(table), least)):
                    # Similarities lie between 0 and 1, but nothing bounds these.
                    reach = np.nanmin(seen) - FARTHEST * unit, np.nanmax(seen) + FARTHEST * unit
                    self.tables.append(np.clip(table, *reach))
                    self.units.append(unit)
                    self.groups.append(each.group)
        self.by_target = [mean_towards(table.T, grid.sources) for table in self.tables]
        self.by_source = [
            mean_towards(table - means, grid.targets)
            for table, means in zip(self.tables, self.by_target, strict=True)
        ]
        common = (np.arange(len(self.tables)) < len(GROUPS)) / 6  # their sum has a deviation of about 6
        self.prior_mean = COMMON_SLOPE * common
        self.common = COMMON_SPREAD**2 * np.outer(common, common)
        self.spreads = np.where(common, SLOPE_SPREAD, ADDED_SPREAD)
        self.spreads[list(GROUPS).index("model")] = MODEL_SPREAD
        self.on_grid: Floats = self.design(*grid.cells)
        self.on_grid *= grid.measured

    def design(self, source: Ints, target: Ints) -> Floats:
        each = zip(self.tables, self.by_source, self.by_target, self.units, strict=True)
        design = np.empty((len(self.tables), *np.broadcast_shapes(source.shape, target.shape)))
        for i, (x, a, b, unit) in enumerate(each):
            design[i] = (x[source, target] - a[source] - b[target]) / unit
        design[np.isnan(design)] = 0
        return design

    def slopes(self, design: Floats, values: Floats, noise: float) -> Floats:
        """The posterior mean of beta ~ N(m, P):  m + P (X'X P + noise I)^-1 X'(y - X m)."""
        x = design.reshape(len(design), -1)
        moments = x @ (values.ravel() - self.prior_mean @ x)
        gram, variances = x @ x.T, self.spreads**2
        # Heavy-tailed priors, by reweighting: a table that clearly matters escapes the shrinkage.
        for _ in range(REWEIGHTINGS):
            prior = self.common + np.diag(variances)
            solved = np.linalg.solve(gram @ prior + noise * np.eye(len(x)), moments)
            variances = (TAIL * self.spreads**2 + (variances * solved) ** 2) / TAIL
        return np.asarray(self.prior_mean + prior @ solved)


class Affinity:
    """Two pairs covary by the product of one kernel between their sources and between their targets.

    `values` is what the effects leave of the grid, with a variance of about 1.
    """

    def __init__(
        self,
        grid: TwoWayTable,
        values: Floats,
        similarity: Similarity,
        facts: Facts,
        effects: tuple[EffectProcess, EffectProcess],
        shifts: Mapping[str, float],
    ) -> None:
        self.grid, self.similarity = grid, similarity
        large = max(grid.measured.shape) > MANY_LANGUAGES
        self.dtype: Any = np.float32 if large else np.float64
        self.tolerance = ROUGH_TOLERANCE if large else TOLERANCE
        measured, values = grid.measured.astype(self.dtype), values.astype(self.dtype)
        design: Floats = np.asarray(similarity.on_grid, self.dtype)
        left = values - np.tensordot(similarity.slopes(design, values, 1), design, 1)
        # With few cells the effects absorb most of `values`, so what is left understates new errors.
        absorbed = max(1 - np.vdot(values, values) / measured.sum(), 0)
        size = (np.vdot(left, left) + 1) / (measured.sum() + 1)
        self._fit_kernel(left / np.sqrt(size), facts, effects, shifts)

        of_sources, self.source_vectors = np.linalg.eigh(self.k_sources[grid.sources])
        of_targets, self.target_vectors = np.linalg.eigh(self.k_targets[grid.targets])
        self.eigenvalues = np.outer(of_sources, of_targets)
        # Generalised least squares, which allows for errors that related languages share.
        whiten = (self.eigenvalues + NOISE) ** -0.5
        self.slopes = similarity.slopes(self._rotate(design) * whiten, self._rotate(values) * whiten, size)
        left = values - np.tensordot(self.slopes, design, 1)
        self.alpha = self._solve_on_cells(left) if large and measured.mean() < SPARSE else self._solve(left)
        self.amplitude = (np.vdot(left, self.alpha) + 1) / (measured.sum() + 1) + absorbed / (1 + NOISE)

    def _fit_kernel(
        self,
        left: Floats,
        facts: Facts,
        effects: tuple[EffectProcess, EffectProcess],
        shifts: Mapping[str, float],
    ) -> None:
        grid, everyone = self.grid, effects[0].everyone
        named = {name: precomputed(facts.kernels[name], KERNEL_PRIOR) for name in KERNELS}
        named["size"] = rbf(effects[0].traits["wikipedia"][:, None] / np.sqrt(2), KERNEL_PRIOR)
        named["unexplained"] = white(len(everyone), UNEXPLAINED_PRIOR)
        kernels = shifted(named, shifts)
        kernels += [precomputed(t, LIKENESS_PRIOR) for t in effects[0].candidates.likenesses]
        tempering = TEMPERING * grid.measured.mean()
        weights = np.mean(
            [
                fit_weights(kernels, effect.seen, samples, np.zeros(len(samples)), tempering)
                for effect, samples in zip(effects, (left, left.T), strict=True)
            ],
            axis=0,
        )
        self.shifts = log_ratios(named, weights)
        to_sources, diagonal = covariance(kernels, weights, everyone, grid.sources)
        to_targets, _ = covariance(kernels, weights, everyone, grid.targets)
        # Centred on the training languages, since the effects have taken every row's and column's mean.
        variances = [
            diagonal - 2 * block.mean(axis=1) + block[seen].mean()
            for block, seen in ((to_sources, grid.sources), (to_targets, grid.targets))
        ]
        unit = max(np.sqrt(abs(variances[0][grid.sources].mean() * variances[1][grid.targets].mean())), 0.1)
        self.source_variance, self.target_variance = (variance / unit for variance in variances)

        def centred(block: Floats, rows: Ints) -> Floats:
            block = block - block[rows].mean(axis=0)
            return np.asarray((block - block.mean(axis=1, keepdims=True)) / unit, self.dtype)

        self.k_sources, self.k_targets = centred(to_sources, grid.sources), centred(to_targets, grid.targets)
        self.source_as_target = centred(to_targets, grid.sources)
        self.target_as_source = centred(to_sources, grid.targets)

    def _rotate(self, tables: Floats) -> Floats:
        """Into the eigenbasis of K_s (x) K_t."""
        return np.asarray(self.source_vectors.T @ tables @ self.target_vectors)

    def _covariance_times(self, alpha: Floats, sources: Ints, targets: Ints) -> Floats:
        """K_* alpha, where K_* is the covariance of sources x targets with the grid's cells (2.25)."""
        direct = np.linalg.multi_dot([self.k_sources[sources], alpha, self.k_targets[targets].T])
        reverse = np.linalg.multi_dot(
            [self.source_as_target[sources], alpha.T, self.target_as_source[targets].T]
        )
        return np.asarray(direct + SYMMETRY * reverse)

    def _solve(self, values: Floats) -> Floats:
        """alpha = (K + NOISE I)^-1 y over the measured cells, by preconditioned conjugate gradients.

        The preconditioner is the inverse of the Kronecker term on a full grid.
        """
        grid, values, measured = self.grid, values.astype(self.dtype), self.grid.measured.astype(self.dtype)
        preconditioner = 1 / (self.eigenvalues * measured.mean() + NOISE)
        alpha, direction, residual = np.zeros_like(values), np.zeros_like(values), values.copy()
        previous = 1.0
        for _ in range(MOST_STEPS):
            z = (
                self.source_vectors
                @ (self._rotate(residual) * preconditioner)
                @ self.target_vectors.T
                * measured
            )
            if (error := float(np.vdot(residual, z))) < self.tolerance * measured.sum():
                break
            direction, previous = z + error / previous * direction, error
            image = (
                self._covariance_times(direction, grid.sources, grid.targets) * measured + NOISE * direction
            )
            step = error / np.vdot(direction, image)
            alpha += step * direction
            residual -= step * image
        return alpha

    def _solve_on_cells(self, values: Floats) -> Floats:
        """As `_solve`, with sparse products. Its preconditioner would cost more here than it saves."""
        from scipy.sparse import csr_array, linalg

        grid, cells = self.grid, np.nonzero(self.grid.measured)
        by_row = np.split(cells[1], np.flatnonzero(np.diff(cells[0])) + 1)
        k_sources, k_targets = self.k_sources[grid.sources], self.k_targets[grid.targets]
        as_target, as_source = self.source_as_target[grid.sources], self.target_as_source[grid.targets]

        def at_cells(left: Floats, right: Floats) -> Floats:
            """The measured cells of left right'."""
            return np.concatenate([right[columns] @ row for row, columns in zip(left, by_row, strict=True)])

        def times(vector: Any) -> Floats:
            table: Any = csr_array((vector.astype(self.dtype), cells), values.shape)
            direct, reverse = at_cells(k_sources @ table, k_targets), at_cells(as_target @ table.T, as_source)
            return np.asarray(direct + SYMMETRY * reverse + NOISE * vector)

        n, alpha = len(cells[0]), np.zeros(values.shape, self.dtype)
        system = linalg.LinearOperator(shape=(n, n), matvec=times, dtype=float)
        enough = np.sqrt(self.tolerance * NOISE * n)
        alpha[cells] = linalg.cg(system, values[cells], atol=enough, maxiter=MOST_STEPS)[0]
        return alpha

    def parts(self, source: Ints, target: Ints) -> dict[str, Floats]:
        parts = {group: np.zeros(len(source)) for group in self.similarity.groups}
        design = self.similarity.design(source, target)
        for group, slope, values in zip(self.similarity.groups, self.slopes, design, strict=True):
            parts[group] += slope * values
        (sources, row), (targets, column) = (np.unique(end, return_inverse=True) for end in (source, target))
        return parts | {
            "similar languages": self._covariance_times(self.alpha, sources, targets)[row, column]
        }

    def variance(self, source: Ints, target: Ints) -> Floats:
        """The predictive variance (2.26) under the Kronecker term, plus the noise.

        Exact on a full grid. On any other, every cell counts as measured, with noise raised to match.
        """
        (sources, row), (targets, column) = (np.unique(end, return_inverse=True) for end in (source, target))
        grid, noise = self.grid, NOISE / self.grid.measured.mean()
        explained = np.linalg.multi_dot(
            [
                (self.k_sources[sources] @ self.source_vectors) ** 2,
                1 / (self.eigenvalues + noise),
                (self.k_targets[targets] @ self.target_vectors).T ** 2,
            ]
        )
        shared = self.source_variance[source] * self.target_variance[target] - explained[row, column]
        shared = np.maximum(shared, 0)
        # A cell inside the grid has just been counted as evidence about itself: take that back (5.12).
        inside = np.isin(source, grid.sources) & np.isin(target, grid.targets)
        shared[inside] /= np.maximum(1 - shared[inside] / noise, 0.1)
        return np.asarray(self.amplitude * (shared + NOISE))
