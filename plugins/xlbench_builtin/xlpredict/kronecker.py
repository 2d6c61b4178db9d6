"""Products with a covariance of pairs that is built from one kernel between languages, k = L L' + diag(d).

    cov(f(s, t), f(u, v)) = k(s, u) k(t, v) + SYMMETRY k(s, v) k(t, u)

On a full grid the first term is the Kronecker product K_s (x) K_t, which the eigenvectors of its two factors
diagonalise. No table of a long side by itself is ever formed, so the cost grows only as the grid.
"""

from collections.abc import Callable

import numpy as np

from xlbench import Floats, Ints

from .twoway import TwoWayTable, distinct

SYMMETRY = 0.2  # the correlation of a pair with its reverse
LEAST_UNIT = 0.1  # of k: languages that are all alike must not magnify their differences
Product = Callable[[Floats], Floats]


class End:
    """k at one end of the pairs, centred on the languages `seen` there, whose mean the effects have taken.

    They share the mean of their d, `own`. Their k therefore has that eigenvalue in all directions but
    `vectors`, which span L and the constant. With few languages, no other direction is left.
    """

    def __init__(self, factor: Floats, d: Floats, seen: Ints, precision: type[np.floating]) -> None:
        self.seen, self.own, self.precision = seen, float(d[seen].mean()), precision
        self.share = np.bincount(seen, minlength=len(d)) / len(seen)
        self.factor = factor - self.share @ factor
        own = np.where(self.share, self.own - self.own / len(seen), d + self.own / len(seen))
        self.variance = np.einsum("ij,ij->i", self.factor, self.factor) + own

        spanned = np.column_stack([np.ones(len(seen)), self.factor[seen]])
        self.complete = len(seen) <= spanned.shape[1]
        basis = np.eye(len(seen)) if self.complete else np.linalg.qr(spanned)[0]
        constant, inner = basis.sum(axis=0), basis.T @ self.factor[seen]
        values, vectors = np.linalg.eigh(
            inner @ inner.T - self.own * np.outer(constant, constant / len(seen))
        )
        self.values, self.vectors = values + self.own, (basis @ vectors).astype(precision)

    def block(self, rows: Ints, other: "End") -> Product:
        """Multiplies by k between these languages and those seen at `other`."""
        weight, seen = np.sqrt(self.own * other.own), other.seen
        # Two more columns centre the identity matrix that d multiplies.
        left = np.column_stack([self.factor[rows], other.share[rows], np.ones(len(rows))])
        centring = self.share @ other.share - self.share[seen]
        right = np.column_stack([other.factor[seen], np.full(len(seen), -weight), weight * centring])
        left, right = left.astype(self.precision), right.astype(self.precision)
        position, is_seen = np.searchsorted(seen, rows), other.share[rows] > 0
        if min(len(rows), len(seen)) <= 2 * left.shape[1]:
            table = left @ right.T
            table[is_seen, position[is_seen]] += weight
            return lambda x: table @ x
        weights = (weight * is_seen[:, None]).astype(self.precision)

        def times(x: Floats) -> Floats:
            product = x.take(position, axis=0, mode="clip")
            product *= weights
            product += left @ (right.T @ x)
            return product

        return times

    @property
    def spectrum(self) -> Floats:
        """The eigenvalue of each row that `rotate` gives."""
        return self.values if self.complete else np.append(self.values, np.full(len(self.seen), self.own))

    def rotate(self, x: Floats) -> Floats:
        """The coordinates of each column along `vectors`, and then what they leave of it."""
        along: Floats = self.vectors.T @ x
        if self.complete:
            return along
        both = np.vstack([along, x])
        both[len(along) :] -= self.vectors @ along
        return both

    def rotate_back(self, x: Floats) -> Floats:
        along: Floats = self.vectors @ x[: len(self.values)]
        return along if self.complete else along + x[len(self.values) :]

    def squared_loadings(self, rows: Ints) -> Floats:
        """The squares of k(row, seen) along each of `vectors`, and then their sum in all other directions."""
        inside, others = np.flatnonzero(self.share[rows]), np.zeros(len(rows))
        others[inside] = 1 - (self.vectors[np.searchsorted(self.seen, rows[inside])] ** 2).sum(axis=1)
        return np.column_stack([self.block(rows, self)(self.vectors) ** 2, self.own**2 * others])


def _transposed(table: Floats) -> Floats:
    """A copy, since sums of large tables in different memory orders are slow."""
    return np.ascontiguousarray(table.T)


def _both_sides(left: Product, table: Floats, right: Product) -> Floats:
    """left table right'. The longer side goes first, or a lopsided table could become a large square."""
    if len(table) >= table.shape[1]:
        return _transposed(right(_transposed(left(table))))
    return left(_transposed(right(_transposed(table))))


class PairCovariance:
    """Scaled so that the grid's cells have a mean variance of 1 under the Kronecker term."""

    def __init__(self, factor: Floats, d: Floats, grid: TwoWayTable) -> None:
        ends = grid.sources, grid.targets
        variances = [factor[seen].var(axis=0).sum() + d[seen].mean() * (1 - 1 / len(seen)) for seen in ends]
        unit = max(np.sqrt(np.prod(variances)), LEAST_UNIT)
        self.source, self.target = (
            End(factor / np.sqrt(unit), d / unit, seen, grid.precision) for seen in ends
        )
        self.eigenvalues = np.outer(self.source.spectrum, self.target.spectrum).astype(grid.precision)

    def times(self, sources: Ints, targets: Ints) -> Product:
        """Multiplies a table of the grid's shape by its covariance with sources x targets."""
        s, t = self.source, self.target
        k_su, k_tv = s.block(sources, s), t.block(targets, t)
        k_sv, k_tu = s.block(sources, t), t.block(targets, s)
        return lambda table: _both_sides(k_su, table, k_tv) + SYMMETRY * _both_sides(k_sv, table.T, k_tu)

    def rotate(self, table: Floats) -> Floats:
        """Into the eigenbasis of K_s (x) K_t, in the shape of `eigenvalues`."""
        return _both_sides(self.source.rotate, table, self.target.rotate)

    def rotate_back(self, table: Floats) -> Floats:
        return _both_sides(self.source.rotate_back, table, self.target.rotate_back)

    def posterior_variance(self, source: Ints, target: Ints, noise: float) -> Floats:
        """Of f at these pairs (2.26), under the Kronecker term and given a full grid."""
        s, t = self.source, self.target
        (sources, row), (targets, column) = distinct(source), distinct(target)
        eigenvalues = np.outer(np.append(s.values, s.own), np.append(t.values, t.own))
        explained = np.linalg.multi_dot(
            [s.squared_loadings(sources), 1 / (eigenvalues + noise), t.squared_loadings(targets).T]
        )
        return np.asarray(np.maximum(s.variance[source] * t.variance[target] - explained[row, column], 0))
