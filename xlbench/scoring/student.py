"""Student's t. Importing SciPy for it would slow every command that answers from the cache."""

import functools

import numpy as np

from ..base.arrays import Floats

NODES, WEIGHTS = np.polynomial.legendre.leggauss(64)


def two_sided_p(t: Floats, freedom: Floats) -> Floats:
    """With t = sqrt(freedom) tan(angle), the density of the angle is proportional to cos^(freedom - 1)."""

    def beyond(angle: Floats) -> Floats:
        width = np.pi / 2 - angle
        area: Floats = np.sin(np.outer(width, (NODES + 1) / 2)) ** (freedom[:, None] - 1) @ WEIGHTS * width
        return area

    return np.minimum(beyond(np.arctan(abs(t) / np.sqrt(freedom))) / beyond(np.zeros(len(t))), 1)


def critical_t(level: float, freedom: Floats) -> Floats:
    """The t whose two-sided p is `level`."""
    return np.exp(np.interp(1 / freedom, *_log_critical_values(level)))


@functools.cache
def _log_critical_values(level: float) -> tuple[Floats, Floats]:
    inverse = np.linspace(1e-4, 1, 200)  # of the degrees of freedom; log t is nearly linear in it
    log_t = np.zeros(len(inverse))
    for step in 4 / 2 ** np.arange(25):
        log_t += step * np.sign(two_sided_p(np.exp(log_t), 1 / inverse) - level)
    return inverse, log_t
