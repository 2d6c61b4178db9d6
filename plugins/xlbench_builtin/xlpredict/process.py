"""Kernels over languages, and weighing them by marginal likelihood."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from xlbench import Floats, Ints

STEPS = 8  # fixed, so that rounding cannot change where the search stops
MOST_LANGUAGES = 160  # enough to weigh a few kernels; the cost grows with the cube
LEVEL_VARIANCE = 10  # of the level that all languages share
JITTER = 1e-3


@dataclass(frozen=True)
class Kernel:
    """`between(rows, columns)` gives a block; `prior` is the median of the kernel's weight."""

    between: Callable[[Ints, Ints], Floats]
    diagonal: Floats
    prior: float


def lookup(table: Floats, prior: float) -> Kernel:
    return Kernel(lambda rows, columns: table[rows][:, columns], table.diagonal(), prior)


def linear(points: Floats, prior: float) -> Kernel:
    return Kernel(
        lambda rows, columns: np.dot(points[rows], points[columns].T), (points**2).sum(axis=1), prior
    )


def bell(points: Floats, prior: float) -> Kernel:
    half = (points**2).sum(axis=1) / 2

    def between(rows: Ints, columns: Ints) -> Floats:
        return np.asarray(np.exp(np.dot(points[rows], points[columns].T) - half[rows, None] - half[columns]))

    return Kernel(between, np.ones(len(points)), prior)


def same(n_languages: int, prior: float) -> Kernel:
    return Kernel(lambda rows, columns: (rows[:, None] == columns) * 1.0, np.ones(n_languages), prior)


def inverse(covariance: Floats, noise: Floats) -> Floats:
    return np.linalg.inv(covariance + np.diag(noise + JITTER))


def mixture(kernels: Sequence[Kernel], weights: Floats, rows: Ints, columns: Ints) -> tuple[Floats, Floats]:
    """The weighted sum, plus the shared level: a block of it, and its whole diagonal."""
    block = np.full((len(rows), len(columns)), float(LEVEL_VARIANCE))
    for kernel, weight in zip(kernels, weights, strict=True):
        block += weight * kernel.between(rows, columns)
    return block, LEVEL_VARIANCE + weights @ np.array([kernel.diagonal for kernel in kernels])


def fit_weights(
    kernels: Sequence[Kernel], seen: Ints, samples: Floats, noise: Floats, worth: float
) -> Floats:
    """The most probable weights, under log-normal priors with a standard deviation of 1.

    `samples` has a row for each language seen. Together its columns count as `worth` independent draws.
    """
    n = min(len(seen), MOST_LANGUAGES)
    kept = np.arange(n) * len(seen) // n
    seen, samples, noise = seen[kept], samples[kept], noise[kept]
    flat = np.array([kernel.between(seen, seen).ravel() for kernel in kernels])
    priors = np.array([kernel.prior for kernel in kernels])
    logs = np.zeros(len(kernels))
    for _ in range(STEPS):
        weights = priors * np.exp(logs)
        precision = inverse((weights @ flat).reshape(n, n) + LEVEL_VARIANCE, noise)
        pull = precision @ samples
        gain = worth * weights * (flat @ np.dot(pull, pull.T).ravel()) / samples.shape[1]
        cost = worth * weights * (flat @ precision.ravel())
        # The gradient over a generous curvature: steps are bounded and need no line search.
        logs += ((gain - cost) / 2 - logs) / ((gain + cost) / 4 + 1)
    return np.asarray(priors * np.exp(logs))
