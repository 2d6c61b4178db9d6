"""xlpredict's intervals when the gaps are not random."""

import itertools

import numpy as np
import pandas as pd
import pytest

import xlbench
from xlbench_builtin.xlpredict import XLPredict
from xlbench_builtin.xlpredict.confounding import Confounding
from xlbench_builtin.xlpredict.model import TransferModel
from xlbench_builtin.xlpredict.twoway import backfit

FAMILIES = [
    ["eng", "deu", "nld", "swe", "dan", "isl"],
    ["fin", "est", "hun", "sme", "krl", "myv"],
    ["tur", "azj", "kaz", "kir", "tat", "uig"],
    ["ind", "jav", "tgl", "ceb", "smo", "mri"],
    ["swh", "zul", "xho", "lug", "kin", "sna"],
]
LABELS = list(itertools.chain(*FAMILIES))
N = len(LABELS)


@pytest.fixture(scope="module")
def pairs():
    frame = pd.DataFrame(itertools.permutations(LABELS, 2), columns=["source", "target"])
    return xlbench.featurize(frame.assign(score=np.arange(len(frame))), XLPredict.features, jobs=0)


@pytest.fixture(scope="module")
def family(pairs):
    return np.array([LABELS.index(each.label) // 6 for each in pairs.languages])


def coverage(pairs, draw):
    """Over matrices from `draw`, which gives the scores and the mask of those measured."""
    rng, covered = np.random.default_rng(0), []
    for _ in range(30):
        scores, known = draw(rng)
        low, high = XLPredict().fit(pairs[known], scores[known]).predict_interval(pairs[~known])
        covered.append(np.mean((low < scores[~known]) & (scores[~known] < high)))
    return np.mean(covered)


def additive(pairs, rng):
    source, target = rng.normal(size=(2, N))
    return 50 + 6 * source[pairs.source] + 6 * target[pairs.target] + rng.normal(0, 2, len(pairs))


@pytest.mark.parametrize("design", ["random", "blocks", "families"])
def test_intervals_cover_when_groups_are_measured_only_among_themselves(pairs, family, design):
    def draw(rng):
        group = family if design == "families" else rng.permutation(family)
        inside = group[pairs.source] == group[pairs.target]
        source, target = rng.normal(0, 6, (2, len(FAMILIES)))[:, family]
        scores = additive(pairs, rng) + source[pairs.source] + target[pairs.target]
        return scores, rng.permutation(inside) if design == "random" else inside

    assert 0.85 < coverage(pairs, draw) < 0.96


def test_a_slope_that_the_effects_take_in_widens_the_intervals(pairs, monkeypatch):
    km = pairs.features["metadata"].pairs["geo_km"]
    nearest = (km.argsort(axis=0).argsort(axis=0) <= 8)[pairs.source, pairs.target]
    bonus = 6 * np.exp(-km[pairs.source, pairs.target] / 3000)

    def draw(rng):
        return additive(pairs, rng) + bonus, nearest

    covered = coverage(pairs, draw)
    monkeypatch.setattr(Confounding, "of_slopes", lambda *_: 0)
    assert coverage(pairs, draw) + 0.03 < covered < 0.95


def confounding(pairs, known):
    scores = additive(pairs, np.random.default_rng(1))
    return TransferModel(pairs[known], scores[known], [], {}).confounding


def test_partners_of_one_family_count_as_fewer_than_mixed_ones(pairs, family):
    mixed = np.array([LABELS.index(each.label) % 6 for each in pairs.languages])
    alike, varied = (
        confounding(pairs, group[pairs.source] == group[pairs.target]).of_partners(pairs.source, pairs.target)
        for group in (family, mixed)
    )
    assert alike.min() > varied.max()


def test_a_full_grid_confounds_neither_levels_nor_partners(pairs):
    fitted = confounding(pairs, (pairs.source < 12) & (pairs.target >= 12))
    for variance in (fitted.of_levels, fitted.of_partners):
        np.testing.assert_allclose(variance(pairs.source, pairs.target), 0, atol=1e-9)


def test_levels_are_in_doubt_only_between_groups_that_no_pair_joins(pairs, family):
    inside = family[pairs.source] == family[pairs.target]
    variance = confounding(pairs, inside).of_levels(pairs.source, pairs.target)
    assert variance[inside].max() < 1e-9
    assert variance[~inside].min() > 0.5


def test_backfitting_solves_the_ridge_regression():
    rng = np.random.default_rng(2)
    measured = (rng.random((6, 9)) < 0.6) * 1.0
    tables, (row, column) = rng.normal(size=(6, 9, 2)) * measured[..., None], np.nonzero(measured)
    x = np.hstack([np.eye(6)[row], np.eye(9)[column]])
    expected = np.linalg.solve(x.T @ x + np.diag([2] * 6 + [3] * 9), x.T @ tables[row, column])
    effects = backfit(measured, tables.sum(axis=1), tables.sum(axis=0), np.array([2, 3]))
    np.testing.assert_allclose(np.vstack(effects), expected, atol=1e-4)


def test_the_slopes_posterior_is_the_textbook_one(pairs, monkeypatch):
    monkeypatch.setattr("xlbench_builtin.xlpredict.similarity.REWEIGHTINGS", 1)
    similarity = confounding(pairs, pairs.source < 4).affinity.similarity
    x, prior = similarity.design.reshape(len(similarity.terms), -1), similarity.common
    prior, y = prior + np.diag(similarity.spreads**2), np.random.default_rng(3).normal(size=x.shape[1])
    expected = np.linalg.inv(x @ x.T / 2 + np.linalg.inv(prior))
    mean, covariance = similarity.posterior(x @ x.T, x @ (y - similarity.prior_mean @ x), 2)
    np.testing.assert_allclose(covariance, expected, atol=1e-12)
    np.testing.assert_allclose(mean, expected @ (x @ y / 2 + np.linalg.solve(prior, similarity.prior_mean)))
