"""The error that comes from where the gaps are.

The effects are fitted before the pair's terms, as means over each language's measured partners. So they take
in whatever those partners have in common, and carry it to pairs that do not share it. This is nothing on a
full grid, little where gaps are random, and most of the error where they follow families.
"""

import numpy as np

from xlbench import Floats, Ints

from .affinity import Affinity
from .kronecker import End
from .twoway import backfit, distinct

PATTERNS = 32  # leading eigenvectors of the languages' kernel


class Confounding:
    """Variances in the units of `Affinity`'s values.

    left: what the raw effects leave of the grid.
    removed: the slopes whose terms were taken from the scores before the effects were fitted.
    variances: of the sources' effects and of the targets'.
    """

    def __init__(self, affinity: Affinity, left: Floats, removed: Floats, variances: Floats) -> None:
        self.affinity, self.grid = affinity, affinity.grid
        self._fit_slopes(left, removed, variances)
        self._fit_levels(variances)
        k, measured = affinity.k, self.grid.measured
        self.atypical = _atypical(k.source, measured, k.target), _atypical(k.target, measured.T, k.source)

    def _effects_of(self, rows: Floats, columns: Floats, shrinkage: Floats) -> tuple[Floats, Floats]:
        """What sources and targets would take of the tables with these sums; a row for every language.

        The targets go first, as in `levels`, and so take what could belong to either.
        """
        grid = self.grid
        mean = rows.sum(axis=0) / grid.by_source.sum()
        rows, columns = rows - np.outer(grid.by_source, mean), columns - np.outer(grid.by_target, mean)
        source, target = np.zeros((2, len(self.affinity.k.source.variance), len(mean)))
        target[grid.targets], source[grid.sources] = backfit(grid.measured.T, columns, rows, shrinkage[::-1])
        return source, target + mean

    def _fit_slopes(self, left: Floats, removed: Floats, variances: Floats) -> None:
        """Once the effects are fitted with them, only Z = X - effects informs the slopes."""
        grid, similarity = self.grid, self.affinity.similarity
        design = similarity.design
        rows, columns = design.sum(axis=2, dtype=float).T, design.sum(axis=1, dtype=float).T
        self.taken = self._effects_of(rows, columns, 1 / variances)
        x, a, b = (
            design.reshape(len(design), -1),
            self.taken[0][grid.sources].T,
            self.taken[1][grid.targets].T,
        )
        gram = x @ x.T - a @ rows - b @ columns  # Z'X
        moments = x @ left.astype(x.dtype).ravel() - a @ left.sum(axis=1) - b @ left.sum(axis=0)
        slopes, covariance = similarity.posterior(gram, moments - gram @ similarity.prior_mean)
        self.slope_error = (covariance + np.outer(slopes - removed, slopes - removed)).astype(x.dtype)

    def _fit_levels(self, variances: Floats) -> None:
        """What the fit would get wrong at each end, if the sources' effects were each of the patterns."""
        grid, end = self.grid, self.affinity.k.source
        shares = np.maximum(end.values[-PATTERNS:], 0) / max(end.variance[end.seen].mean(), 1e-9)
        patterns = end.vectors[:, -PATTERNS:] * np.sqrt(shares)
        # Without shrinkage, whose error the effects' own variances hold.
        sums = patterns * grid.by_source[:, None], grid.measured.T @ patterns
        source, target = self._effects_of(*sums, np.zeros(2))
        source[grid.sources] -= patterns
        # The fitted sources lack the share of their variance that went to the targets.
        kept = 1 - (source[grid.sources] ** 2).sum(axis=1).mean()
        deviation = np.sqrt(variances[0] / max(kept, variances[0] / variances.sum()))
        self.misplaced = deviation * source, deviation * target

    def variance(self, source: Ints, target: Ints) -> Floats:
        return (
            self.of_slopes(source, target) + self.of_levels(source, target) + self.of_partners(source, target)
        )

    def of_slopes(self, source: Ints, target: Ints) -> Floats:
        """z' E[(beta - removed) (beta - removed)'] z, with z the similarities that no effect holds."""
        z = self.affinity.similarity.at(source, target)
        for term, by_source, by_target in zip(z, self.taken[0].T, self.taken[1].T, strict=True):
            term -= by_source[source] + by_target[target]
        return np.asarray(np.maximum(np.einsum("ij,ij->j", self.slope_error @ z, z), 0))

    def of_levels(self, source: Ints, target: Ints) -> Floats:
        """In a group measured only among itself, good sources cannot be told from easy targets."""
        (sources, row), (targets, column) = distinct(source), distinct(target)
        a, b = self.misplaced[0][sources], self.misplaced[1][targets]
        squares = (a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) + 2 * a @ b.T
        return np.asarray(np.maximum(squares[row, column], 0))

    def of_partners(self, source: Ints, target: Ints) -> Floats:
        """Partners that are alike count as fewer."""
        return np.asarray(self.affinity.amplitude * (self.atypical[0][source] + self.atypical[1][target]))


def _atypical(end: End, measured: Floats, other: End) -> Floats:
    """The variance of f's mean over each language's partners, beyond that over as many random ones."""
    counts = measured.sum(axis=1)
    weights = (measured / counts[:, None]).T.astype(other.precision)
    actual = np.einsum("ij,ij->j", weights, other.block(other.seen, other)(weights))
    random = (1 / counts - 1 / len(other.seen)) * other.variance[other.seen].mean()
    excess = np.zeros(len(end.variance))
    excess[end.seen] = end.variance[end.seen] * np.maximum(actual - random, 0)
    return excess
