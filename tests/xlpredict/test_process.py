"""The kernel weights against SciPy's optimiser on the same posterior."""

import numpy as np
from scipy.optimize import minimize
from scipy.stats import multivariate_normal
from sklearn.metrics.pairwise import rbf_kernel

from xlbench_builtin.xlpredict import process


def test_weights_approach_the_posterior_mode():
    rng = np.random.default_rng(0)
    x, other = rng.normal(size=(2, 40, 1))
    values = np.sin(2 * x[:, 0]) + 0.5 * other[:, 0] + 0.4 * rng.normal(size=40)
    tables = np.array([0.2 * rbf_kernel(x, gamma=0.5), 0.1 * other @ other.T, 0.3 * np.eye(40)])

    def loss(logs):
        covariance = np.tensordot(np.exp(logs), tables, 1) + process.LEVEL_VARIANCE
        return logs @ logs / 2 - multivariate_normal(cov=covariance).logpdf(values)

    kernels = [process.bell(x, 0.2), process.linear(other, 0.1), process.same(40, 0.3)]
    weights = process.fit_weights(kernels, np.arange(40), values[:, None], np.zeros(40), 1)
    np.testing.assert_allclose(np.log(weights / [0.2, 0.1, 0.3]), minimize(loss, np.zeros(3)).x, atol=0.05)
