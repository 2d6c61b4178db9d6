"""Kernels over languages, and weighing them by marginal likelihood.

    K = CONSTANT_VARIANCE + sum_j w_j K_j        K_y = K + diag(noise)        alpha = K_y^-1 y

Equation numbers in this package are those of Rasmussen and Williams, Gaussian Processes for Machine
Learning (2006).
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from xlbench import Floats, Ints

STEPS = 8  # fixed, so that rounding cannot change where the search stops
WEIGHED_ON = 160  # languages: enough to weigh a few kernels, at a cost that grows with the cube
CONSTANT_VARIANCE = 10  # of the level that all languages share
JITTER = 1e-3


@dataclass(frozen=True)
class Kernel:
    """`between(rows, columns)` gives a block; `prior` is the median of the kernel's weight.

    shared: whether different languages covary.
    """

    between: Callable[[Ints, Ints], Floats]
    diagonal: Floats
    prior: float
    shared: bool = True


def precomputed(table: Floats, prior: float) -> Kernel:
    return Kernel(
        lambda rows, columns: table.take(rows[:, None] * len(table) + columns), table.diagonal(), prior
    )


def linear(points: Floats, prior: float) -> Kernel:
    """k(x, z) = x . z"""
    return Kernel(
        lambda rows, columns: np.dot(points[rows], points[columns].T), (points**2).sum(axis=1), prior
    )


def rbf(points: Floats, prior: float) -> Kernel:
    """k(x, z) = exp(-|x - z|^2 / 2)"""
    half = (points**2).sum(axis=1) / 2

    def between(rows: Ints, columns: Ints) -> Floats:
        return np.asarray(np.exp(np.dot(points[rows], points[columns].T) - half[rows, None] - half[columns]))

    return Kernel(between, np.ones(len(points)), prior)


def white(n_languages: int, prior: float) -> Kernel:
    """k(x, z) = 1 for a language with itself, else 0."""
    return Kernel(lambda rows, columns: (rows[:, None] == columns) * 1.0, np.ones(n_languages), prior, False)


def shifted(kernels: Mapping[str, Kernel], shifts: Mapping[str, float]) -> list[Kernel]:
    """With the logarithm of each prior weight moved by its shift."""
    return [replace(k, prior=k.prior * math.exp(shifts.get(name, 0))) for name, k in kernels.items()]


def log_ratios(kernels: Mapping[str, Kernel], weights: Floats) -> dict[str, float]:
    """The shifts that would give the kernels the first of `weights`."""
    return {name: math.log(w / k.prior) for (name, k), w in zip(kernels.items(), weights, strict=False)}


def inverse(k: Floats) -> Floats:
    """Of a covariance matrix."""
    from scipy.linalg import lapack  # commands that only list methods never load SciPy

    cholesky, indefinite = lapack.dpotrf(k)
    if indefinite:  # a provider's table may be
        return np.linalg.inv(k)
    half = lapack.dtrtri(cholesky)[0]
    return np.asarray(half @ half.T)


def covariance(kernels: Sequence[Kernel], weights: Floats, rows: Ints, columns: Ints) -> Floats:
    """A block of K."""
    block = np.full((len(rows), len(columns)), float(CONSTANT_VARIANCE))
    for kernel, weight in zip(kernels, weights, strict=True):
        block += weight * kernel.between(rows, columns)
    return block


def factored(kernels: Sequence[Kernel], weights: Floats, landmarks: Ints) -> tuple[Floats, Floats]:
    """L and d, with a row and an item for every language, such that K is about L L' + diag(d).

    L is Nystrom's factor of what languages share, and d restores the diagonal. So K is exact there,
    and in the rows and columns of the landmarks.
    """
    from scipy.linalg import lapack

    diagonals, shared = np.array([k.diagonal for k in kernels]), np.array([k.shared for k in kernels])
    diagonal, own = CONSTANT_VARIANCE + weights @ diagonals, weights[~shared] @ diagonals[~shared]
    columns = covariance(list(compress(kernels, shared)), weights[shared], np.arange(len(own)), landmarks)
    # Pivoting leaves out landmarks that add nothing, such as a second treebank of one language.
    cholesky, pivots, rank, _ = lapack.dpstrf(columns[landmarks], tol=1e-9)
    factor = columns[:, pivots[:rank] - 1] @ lapack.dtrtri(np.triu(cholesky[:rank, :rank]))[0]
    # An indefinite table would make L explain more than a language's whole variance.
    explained = np.cumsum(factor**2, axis=1)
    rank = np.count_nonzero((explained <= diagonal[:, None] + JITTER).all(axis=0))
    return factor[:, :rank], np.maximum(diagonal - explained[:, rank - 1], own)


def sample(n_languages: int, most: int = WEIGHED_ON) -> Ints:
    """Evenly spaced positions."""
    n = min(n_languages, most)
    return np.arange(n) * n_languages // max(n, 1)


def fit_weights(
    kernels: Sequence[Kernel], seen: Ints, samples: Floats, noise: Floats, tempering: float
) -> Floats:
    """The weights w_j = prior_j exp(theta_j) that maximise  tempering * log p(y | w) - |theta|^2 / 2.

    `samples` has a row for each language seen; log p, the log marginal likelihood (5.8), is averaged over its
    columns y. Its gradient in theta_j is  w_j (alpha' K_j alpha - tr(K_y^-1 K_j)) / 2  (5.9).
    """
    kept = sample(len(seen))
    n = len(kept)
    seen, samples, noise = seen[kept], samples[kept], noise[kept]
    flat = np.array([kernel.between(seen, seen).ravel() for kernel in kernels])
    priors = np.array([kernel.prior for kernel in kernels])
    fixed, theta = CONSTANT_VARIANCE + np.diag(noise + JITTER), np.zeros(len(kernels))
    for _ in range(STEPS):
        weights = priors * np.exp(theta)
        precision = inverse((weights @ flat).reshape(n, n) + fixed)
        alpha = precision @ samples
        data_fit = tempering * weights * (flat @ np.dot(alpha, alpha.T).ravel()) / samples.shape[1]
        complexity = tempering * weights * (flat @ precision.ravel())
        # The gradient over a generous curvature: steps are bounded and need no line search.
        theta += ((data_fit - complexity) / 2 - theta) / ((data_fit + complexity) / 4 + 1)
    return np.asarray(priors * np.exp(theta))
