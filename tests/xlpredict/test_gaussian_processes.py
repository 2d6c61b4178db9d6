"""xlpredict's Gaussian processes against SciPy, scikit-learn and dense solves."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.stats import multivariate_normal
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, DotProduct
from sklearn.metrics.pairwise import rbf_kernel

import xlbench
from xlbench_builtin.xlpredict import XLPredict, affinity, effects, kernels
from xlbench_builtin.xlpredict.model import TransferModel


def test_weights_approach_the_posterior_mode():
    rng = np.random.default_rng(0)
    x, other = rng.normal(size=(2, 40, 1))
    values = np.sin(2 * x[:, 0]) + 0.5 * other[:, 0] + 0.4 * rng.normal(size=40)
    tables = np.array([0.2 * rbf_kernel(x, gamma=0.5), 0.1 * other @ other.T, 0.3 * np.eye(40)])

    def loss(logs):
        covariance = np.tensordot(np.exp(logs), tables, 1) + kernels.CONSTANT_VARIANCE
        return logs @ logs / 2 - multivariate_normal(cov=covariance).logpdf(values)

    terms = [kernels.rbf(x, 0.2), kernels.linear(other, 0.1), kernels.white(40, 0.3)]
    weights = kernels.fit_weights(terms, np.arange(40), values[:, None], np.zeros(40), 1)
    np.testing.assert_allclose(np.log(weights / [0.2, 0.1, 0.3]), minimize(loss, np.zeros(3)).x, atol=0.05)


def test_regression_and_leave_one_out_agree_with_scikit_learn():
    rng = np.random.default_rng(1)
    x, y, noise = rng.normal(size=(12, 2)), rng.normal(size=12), rng.uniform(0.05, 0.5, 12)
    seen = np.array([0, 2, 3, 5, 6, 7, 9, 11])
    terms = [kernels.rbf(x, 1), kernels.linear(x, 1)]
    k, diagonal = kernels.covariance(terms, np.array([0.7, 0.2]), np.arange(12), seen)
    mean, variance = effects.regress(k, diagonal, seen, y[seen], kernels.inverse(k[seen], noise[seen]))
    kernel, noise = (
        0.7 * RBF() + 0.2 * DotProduct(0, "fixed") + kernels.CONSTANT_VARIANCE,
        noise + kernels.JITTER,
    )
    for i in range(12):
        rest = seen[seen != i]
        dense = GaussianProcessRegressor(kernel, alpha=noise[rest], optimizer=None).fit(x[rest], y[rest])
        [expected], [deviation] = dense.predict(x[[i]], return_std=True)
        assert (mean[i], variance[i]) == pytest.approx((expected, deviation**2 + noise[i] * (i in seen)))


LABELS = ["eng", "deu", "nld", "fra", "spa", "ita", "rus", "ukr", "hin", "mar", "fin", "est", "tur", "jpn"]
N = len(LABELS)
SOURCE, TARGET = np.divmod(np.arange(N * N), N)
FULL = (SOURCE < 5) & (TARGET >= 5) & (TARGET < 12)
SQUARE = (SOURCE < 11) & (TARGET < 11) & (SOURCE != TARGET)
SPARSE = SQUARE & (np.random.default_rng(0).random(N * N) < 0.4)


@pytest.fixture(scope="module")
def pairs():
    frame = pd.DataFrame(itertools.permutations(LABELS, 2), columns=["source", "target"])
    return xlbench.featurize(frame.assign(score=np.arange(len(frame))), XLPredict.features, jobs=0)


class DenseAffinity:
    """A fitted `Affinity`'s covariance, written out over all N x N pairs from the languages' kernel."""

    def __init__(self, pairs, known, monkeypatch, symmetry):
        calls = []
        monkeypatch.setattr(affinity, "covariance", lambda *a: calls.append(a) or kernels.covariance(*a))
        scores = np.random.default_rng(2).normal(size=known.sum())
        self.fitted = TransferModel(pairs.between(SOURCE[known], TARGET[known]), scores, [], {}).affinity
        k, _ = kernels.covariance(*calls[0][:2], np.arange(N), np.arange(N))
        ends = np.unique(SOURCE[known]), np.unique(TARGET[known])
        s, t = (np.eye(N) - np.isin(np.arange(N), end) / len(end) for end in ends)  # centring matrices
        unit = max(np.sqrt(np.diag(s @ k @ s.T)[ends[0]].mean() * np.diag(t @ k @ t.T)[ends[1]].mean()), 0.1)
        reverse = np.kron(s @ k @ t.T, t @ k @ s.T)[:, TARGET * N + SOURCE]
        self.k = (np.kron(s @ k @ s.T, t @ k @ t.T) + symmetry * reverse) / unit**2

    def solve(self, known, y):
        return np.linalg.solve(self.k[np.ix_(known, known)] + affinity.NOISE * np.eye(known.sum()), y)

    def variance(self, known):
        """Of each pair, given the other pairs known."""

        def given_others(cell):
            rest = known & (np.arange(N * N) != cell)
            return self.k[cell, cell] - self.k[cell, rest] @ self.solve(rest, self.k[rest, cell])

        return self.fitted.amplitude * (np.array(list(map(given_others, range(N * N)))) + affinity.NOISE)


@pytest.mark.parametrize("known", [FULL, SQUARE, SPARSE], ids=["full", "square", "sparse"])
def test_conjugate_gradients_give_the_dense_posterior_mean(pairs, known, monkeypatch):
    dense = DenseAffinity(pairs, known, monkeypatch, affinity.SYMMETRY)
    y = np.random.default_rng(3).normal(size=N * N) * known
    dense.fitted.alpha = dense.fitted._solve(y.reshape(N, N)[dense.fitted.grid.cells])
    expected = dense.k[:, known] @ dense.solve(known, y[known])
    np.testing.assert_allclose(dense.fitted.parts(SOURCE, TARGET)["similar languages"], expected, atol=1e-4)


def test_the_variance_is_the_dense_one_on_a_full_grid(pairs, monkeypatch):
    dense = DenseAffinity(pairs, FULL, monkeypatch, symmetry=0)
    np.testing.assert_allclose(dense.fitted.variance(SOURCE, TARGET), dense.variance(FULL), rtol=1e-8)


@pytest.mark.parametrize("known", [SQUARE, SPARSE], ids=["square", "sparse"])
def test_the_variance_is_near_the_dense_one_on_other_grids(pairs, known, monkeypatch):
    dense = DenseAffinity(pairs, known, monkeypatch, affinity.SYMMETRY)
    ratio = np.sqrt(dense.fitted.variance(SOURCE, TARGET) / dense.variance(known))[SOURCE != TARGET]
    assert abs(ratio.mean() - 1) < 0.05
    assert abs(ratio - 1).max() < 0.15


@pytest.mark.parametrize("sparse_below", [0, 1])
def test_the_rough_solution_for_many_languages_is_near_the_exact_one(pairs, monkeypatch, sparse_below):
    train, scores = (
        pairs.between(SOURCE[SPARSE], TARGET[SPARSE]),
        np.random.default_rng(4).normal(size=SPARSE.sum()),
    )
    exact = XLPredict().fit(train, scores).predict_interval(pairs)
    monkeypatch.setattr(affinity, "MANY_LANGUAGES", 0)
    monkeypatch.setattr(affinity, "SPARSE", sparse_below)
    np.testing.assert_allclose(XLPredict().fit(train, scores).predict_interval(pairs), exact, atol=0.05)
