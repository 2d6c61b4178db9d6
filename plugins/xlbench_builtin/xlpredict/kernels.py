"""Kernels over languages, and weighing them by marginal likelihood.

    K = CONSTANT_VARIANCE + sum_j w_j K_j        K_y = K + diag(noise)        alpha = K_y^-1 y

Equation numbers in this package are those of Rasmussen and Williams, Gaussian Processes for Machine
Learning (2006).
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from xlbench import Floats, Ints

STEPS = 8  # fixed, so that rounding cannot change where the search stops
MOST_LANGUAGES = 160  # enough to weigh a few kernels; the complexity grows with the cube
CONSTANT_VARIANCE = 10  # of the level that all languages share
JITTER = 1e-3


@dataclass(frozen=True)
class Kernel:
    """`between(rows, columns)` gives a block; `prior` is the median of the kernel's weight."""

    between: Callable[[Ints, Ints], Floats]
    diagonal: Floats
    prior: float


def precomputed(table: Floats, prior: float) -> Kernel:
    return Kernel(lambda rows, columns: table[rows][:, columns], table.diagonal(), prior)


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
    return Kernel(lambda rows, columns: (rows[:, None] == columns) * 1.0, np.ones(n_languages), prior)


def shifted(kernels: Mapping[str, Kernel], shifts: Mapping[str, float]) -> list[Kernel]:
    """With the logarithm of each prior weight moved by its shift."""
    return [replace(k, prior=k.prior * math.exp(shifts.get(name, 0))) for name, k in kernels.items()]


def log_ratios(kernels: Mapping[str, Kernel], weights: Floats) -> dict[str, float]:
    """The shifts that would give the kernels the first of `weights`."""
    return {name: math.log(w / k.prior) for (name, k), w in zip(kernels.items(), weights, strict=False)}


def inverse(k: Floats, noise: Floats) -> Floats:
    """K_y^-1"""
    return np.linalg.inv(k + np.diag(noise + JITTER))


def covariance(
    kernels: Sequence[Kernel], weights: Floats, rows: Ints, columns: Ints
) -> tuple[Floats, Floats]:
    """A block of K, and its whole diagonal."""
    block = np.full((len(rows), len(columns)), float(CONSTANT_VARIANCE))
    for kernel, weight in zip(kernels, weights, strict=True):
        block += weight * kernel.between(rows, columns)
    return block, CONSTANT_VARIANCE + weights @ np.array([kernel.diagonal for kernel in kernels])


def sample(n_languages: int) -> Ints:
    """Evenly spaced positions, enough to weigh kernels on."""
    n = min(n_languages, MOST_LANGUAGES)
    return np.arange(n) * n_languages // n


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
    theta = np.zeros(len(kernels))
    for _ in range(STEPS):
        weights = priors * np.exp(theta)
        precision = inverse((weights @ flat).reshape(n, n) + CONSTANT_VARIANCE, noise)
        alpha = precision @ samples
        data_fit = tempering * weights * (flat @ np.dot(alpha, alpha.T).ravel()) / samples.shape[1]
        complexity = tempering * weights * (flat @ precision.ravel())
        # The gradient over a generous curvature: steps are bounded and need no line search.
        theta += ((data_fit - complexity) / 2 - theta) / ((data_fit + complexity) / 4 + 1)
    return np.asarray(priors * np.exp(theta))
