"""A Gaussian process over languages, whose kernel is a weighted sum of given ones."""

import numpy as np

from xlbench import Floats


def kernel_weights(
    kernels: Floats, values: Floats, prior: Floats, noise: Floats, spread: float = 1.5, steps: int = 15
) -> Floats:
    n = len(values)
    flat = kernels.reshape(len(kernels), -1)
    centre = np.log(prior)
    logs = centre.copy()
    for _ in range(steps):
        weights = np.exp(logs)
        inverse = np.linalg.inv((weights @ flat).reshape(n, n) + np.diag(noise) + 10)
        solved = inverse @ values
        fit, cost = weights * (flat @ np.outer(solved, solved).ravel()), weights * (flat @ inverse.ravel())
        logs += ((fit - cost) / 2 - (logs - centre) / spread**2) / ((fit + cost) / 4 + 1 / spread**2)
    return np.exp(logs)
