"""xlpredict's Gaussian processes against SciPy, scikit-learn and dense solves."""

import itertools
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.stats import multivariate_normal
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, DotProduct
from sklearn.metrics.pairwise import rbf_kernel

import xlbench
from xlbench_builtin.features import Metadata
from xlbench_builtin.xlpredict import XLPredict, affinity, effects, kernels, kronecker, moments, twoway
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
    regression = effects.Regression(terms, np.array([0.7, 0.2]), seen, noise[seen])
    mean, variance = regression.mean(y[seen]), regression.variance
    kernel, noise = (
        0.7 * RBF() + 0.2 * DotProduct(0, "fixed") + kernels.CONSTANT_VARIANCE,
        noise + kernels.JITTER,
    )
    for i in range(12):
        rest = seen[seen != i]
        dense = GaussianProcessRegressor(kernel, alpha=noise[rest], optimizer=None).fit(x[rest], y[rest])
        [expected], [deviation] = dense.predict(x[[i]], return_std=True)
        assert (mean[i], variance[i]) == pytest.approx((expected, deviation**2 + noise[i] * (i in seen)))


def test_the_factored_kernel_is_nystroms_with_the_true_diagonal():
    x, landmarks = np.random.default_rng(5).normal(size=(30, 2)), np.arange(0, 30, 4)
    x[4] = x[0]  # two treebanks of one language
    factor, d = kernels.factored([kernels.rbf(x, 1), kernels.white(30, 1)], np.array([0.7, 0.2]), landmarks)
    k = 0.7 * rbf_kernel(x, gamma=0.5) + kernels.CONSTANT_VARIANCE
    nystrom = k[:, landmarks] @ np.linalg.pinv(k[np.ix_(landmarks, landmarks)], 1e-12) @ k[landmarks]
    np.testing.assert_allclose(factor @ factor.T, nystrom, atol=1e-8)
    np.testing.assert_allclose(d, np.diag(k - nystrom) + 0.2, atol=1e-8)


@given(st.integers(0, 10_000))
@settings(max_examples=20, deadline=None, derandomize=True)
def test_an_indefinite_table_gives_a_covariance_with_its_diagonal(seed):
    table = np.triu(np.random.default_rng(seed).random((20, 20)), 1)
    table += table.T + np.eye(20)
    terms = [kernels.precomputed(table, 1), kernels.white(20, 1)]
    factor, d = kernels.factored(terms, np.array([1, 0.1]), np.arange(12))
    assert d.min() >= 0.1
    np.testing.assert_allclose((factor**2).sum(axis=1) + d, kernels.CONSTANT_VARIANCE + 1.1, atol=0.1)
    np.testing.assert_allclose(kernels.inverse(table) @ table, np.eye(20), atol=1e-8)


@pytest.mark.parametrize("gaps", [0, 0.2])
def test_means_towards_others_are_those_of_pandas(gaps):
    rng, others = np.random.default_rng(6), np.array([1, 2, 5, 8])
    table, less = np.where(rng.random((9, 9)) < gaps, np.nan, rng.random((9, 9))), rng.random(9)
    expected = pd.DataFrame(table - less).mask(np.eye(9, dtype=bool))[others].mean(axis=1)
    np.testing.assert_allclose(moments.mean_towards(table, others, less), expected)


@pytest.mark.parametrize("ends", [((0, 14), (3, 17)), ((2, 5), (0, 17)), ((0, 17), (15, 18))], ids=str)
def test_low_rank_products_and_variances_are_the_dense_ones(ends):
    rng, n, everyone = np.random.default_rng(7), 19, np.arange(19)
    factor, (sources, targets) = rng.normal(size=(n, 2)), (np.arange(*end) for end in ends)
    grid = SimpleNamespace(sources=sources, targets=targets, precision=np.float64)
    covariance = kronecker.PairCovariance(factor, np.full(n, 0.5), grid)
    k = factor @ factor.T + 0.5 * np.eye(n)
    s, t = (np.eye(n) - np.isin(everyone, end) / len(end) for end in (sources, targets))
    k /= np.sqrt(np.diag(s @ k @ s.T)[sources].mean() * np.diag(t @ k @ t.T)[targets].mean())
    (source, target), cells = np.divmod(np.arange(n * n), n), (sources[:, None] * n + targets).ravel()
    direct, reverse = (
        np.kron(s @ k @ s.T, t @ k @ t.T),
        np.kron(s @ k @ t.T, t @ k @ s.T)[:, target * n + source],
    )
    inverse = np.linalg.inv(direct[np.ix_(cells, cells)] + 0.3 * np.eye(len(cells)))

    y = rng.normal(size=(len(sources), len(targets)))
    product = (direct + kronecker.SYMMETRY * reverse)[:, cells] @ y.ravel()
    np.testing.assert_allclose(covariance.times(everyone, everyone)(y).ravel(), product, atol=1e-9)
    solved = covariance.rotate_back(covariance.rotate(y) / (covariance.eigenvalues + 0.3))
    np.testing.assert_allclose(solved.ravel(), inverse @ y.ravel(), atol=1e-9)
    variance = np.diag(direct - direct[:, cells] @ inverse @ direct[cells])
    np.testing.assert_allclose(covariance.posterior_variance(source, target, 0.3), variance, atol=1e-9)


LABELS = ["eng", "deu", "nld", "fra", "spa", "ita", "rus", "ukr", "hin", "mar", "fin", "est", "tur", "jpn"]
N = len(LABELS)
SOURCE, TARGET = np.divmod(np.arange(N * N), N)
FULL = (SOURCE < 5) & (TARGET >= 5) & (TARGET < 12)
SQUARE = (SOURCE < 11) & (TARGET < 11) & (SOURCE != TARGET)
SPARSE = SQUARE & (np.random.default_rng(0).random(N * N) < 0.4)
CROSS = SQUARE & ((SOURCE < 2) | (TARGET < 1))


@pytest.fixture(scope="module")
def pairs():
    frame = pd.DataFrame(itertools.permutations(LABELS, 2), columns=["source", "target"])
    return xlbench.featurize(frame.assign(score=np.arange(len(frame))), XLPredict.features, jobs=0)


class DenseAffinity:
    """A fitted `Affinity`'s covariance, written out over all N x N pairs from the languages' kernel."""

    def __init__(self, pairs, known, monkeypatch, symmetry):
        calls = []
        monkeypatch.setattr(affinity, "factored", lambda *a: calls.append(a) or kernels.factored(*a))
        scores = np.random.default_rng(2).normal(size=known.sum())
        self.fitted = TransferModel(pairs.between(SOURCE[known], TARGET[known]), scores, [], {}).affinity
        k = kernels.covariance(*calls[0][:2], np.arange(N), np.arange(N))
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


@pytest.mark.parametrize("known", [FULL, SQUARE, SPARSE, CROSS], ids=["full", "square", "sparse", "cross"])
def test_the_solver_gives_the_dense_posterior_mean(pairs, known, monkeypatch):
    dense = DenseAffinity(pairs, known, monkeypatch, kronecker.SYMMETRY)
    y = np.random.default_rng(3).normal(size=N * N) * known
    dense.fitted.alpha = dense.fitted.solve(y.reshape(N, N)[dense.fitted.grid.cells])
    expected = dense.k[:, known] @ dense.solve(known, y[known])
    np.testing.assert_allclose(dense.fitted.parts(SOURCE, TARGET)["similar languages"], expected, atol=1e-4)


def test_the_variance_is_the_dense_one_on_a_full_grid(pairs, monkeypatch):
    dense = DenseAffinity(pairs, FULL, monkeypatch, symmetry=0)
    np.testing.assert_allclose(dense.fitted.variance(SOURCE, TARGET), dense.variance(FULL), rtol=1e-8)


@pytest.mark.parametrize("known", [SQUARE, SPARSE], ids=["square", "sparse"])
def test_the_variance_is_near_the_dense_one_on_other_grids(pairs, known, monkeypatch):
    dense = DenseAffinity(pairs, known, monkeypatch, kronecker.SYMMETRY)
    ratio = np.sqrt(dense.fitted.variance(SOURCE, TARGET) / dense.variance(known))[SOURCE != TARGET]
    assert abs(ratio.mean() - 1) < 0.05
    assert abs(ratio - 1).max() < 0.15


@pytest.fixture(scope="module")
def many():
    """All pairs of 400 languages, whose scores depend on kinship and on the two families."""
    rng, located = (
        np.random.default_rng(8),
        [x for x in xlbench.all_languages() if x.glottocode and x.latitude],
    )
    languages = [located[i] for i in rng.choice(len(located), 400, replace=False)]
    source, target = np.nonzero(~np.eye(400, dtype=bool))
    pairs = xlbench.Pairs(languages, source, target, {"metadata": Metadata().compute(languages)})
    family = np.unique([str(each.family) for each in languages], return_inverse=True)[1]
    levels = rng.normal(size=(2, 400)) + rng.normal(size=(2, 400))[:, family]
    scores = (
        levels[0, source] + levels[1, target] + rng.normal(size=(400, 400))[family[source], family[target]]
    )
    return pairs, scores - 4 * pairs.numeric["metadata:lineage_distance"] + rng.normal(size=len(pairs))


@pytest.mark.parametrize("n_sources", [20, 400])
def test_many_languages_are_predicted_nearly_as_well_as_by_the_exact_model(many, monkeypatch, n_sources):
    pairs, scores = many
    inside = pairs.source < n_sources
    known = inside & (pairs.target < 380) & (np.random.default_rng(9).random(len(pairs)) < 0.3)

    def error_and_coverage():
        fitted, asked, truth = (
            XLPredict().fit(pairs[known], scores[known]),
            pairs[inside & ~known],
            scores[inside & ~known],
        )
        low, high = fitted.predict_interval(asked)
        return np.linalg.norm(fitted.predict(asked) - truth), np.mean((low < truth) & (truth < high))

    error, coverage = error_and_coverage()
    monkeypatch.setattr(effects, "MOST_LANDMARKS", 400)
    for module in (affinity, twoway):
        monkeypatch.setattr(module, "RANK", 400)
    exact_error, exact_coverage = error_and_coverage()
    assert error != exact_error
    assert error < 1.02 * exact_error
    assert coverage == pytest.approx(exact_coverage, abs=0.02)
