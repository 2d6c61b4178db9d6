"""Our trees and scikit-learn's come from one distribution. A forest is the mean of independent trees."""

import numpy as np
import pytest
import sklearn
from packaging.version import Version
from scipy import stats
from sklearn.ensemble import RandomForestRegressor

import xlbench
from xlbench_builtin.forest import Forest

ALPHA = 1e-3  # for each comparison, after Bonferroni's correction over its pairs
same_bootstrap = pytest.mark.skipif(
    Version(sklearn.__version__) < Version("1.9"), reason="an older scikit-learn draws its rows another way"
)


def their_trees(train, scores, test, n_trees, weights=None, **settings):
    forest = RandomForestRegressor(n_trees, random_state=0, **settings).fit(train.design, scores, weights)
    design = test.design.astype(np.float32)
    return np.array([tree.predict(design, check_input=False) for tree in forest.estimators_])


def our_trees(train, scores, test, n_trees, weights=None, **settings):
    if weights is None:
        seeds = [{"random_state": seed} for seed in range(n_trees)]
        return Forest(1, **settings).predict_grid(train, scores, test, seeds)
    forests = (Forest(1, random_state=seed, **settings) for seed in range(n_trees))
    return np.array([forest.fit(train, scores, weights).predict(test) for forest in forests])


def p_value(ours, theirs):
    """The corrected least p over each pair's mean and distribution, and the trees' overall roughness."""
    ours, theirs = ours.round(6), theirs.round(6)
    ours, theirs = (np.column_stack([trees, trees.std(axis=1)]) for trees in (ours, theirs))
    means = stats.ttest_ind(ours, theirs, equal_var=False).pvalue
    shapes = stats.ks_2samp(ours, theirs, method="asymp").pvalue
    return min(means.min(), shapes.min()) * 2 * ours.shape[1]


def held_out(pairs, scores):
    """Train without language 0; test on its pairs and on some training pairs."""
    touching = (pairs.source == 0) | (pairs.target == 0)
    test = np.r_[np.flatnonzero(touching)[:: len(pairs.languages) // 8], np.flatnonzero(~touching)[:40:5]]
    return pairs[~touching], scores[~touching], pairs[test]


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"max_features": 0.5},
        {"max_features": 0.25},
        {"max_features": "sqrt"},
        {"max_features": "log2"},
        {"max_features": 1},
        {"max_depth": 1},
        {"max_depth": 3, "max_features": 0.3},
        {"min_samples_leaf": 2},
        {"min_samples_leaf": 5, "max_features": 0.25},
        {"min_samples_leaf": 4, "max_features": 2},
        {"min_samples_leaf": 0.1},
        {"max_samples": 0.4},
        pytest.param({"max_samples": 150, "min_samples_leaf": 3}, marks=same_bootstrap),
        pytest.param({"max_samples": 3000, "max_features": 0.3, "min_samples_leaf": 2}, marks=same_bootstrap),
    ],
    ids=str,
)
def test_each_setting(random_problem, settings):
    problem = held_out(*random_problem())
    assert p_value(our_trees(*problem, 3000, **settings), their_trees(*problem, 600, **settings)) > ALPHA


@same_bootstrap
@pytest.mark.parametrize("settings", [{}, {"max_samples": 0.3, "min_samples_leaf": 2}], ids=str)
def test_weights_are_bootstrap_probabilities(random_problem, settings):
    problem = held_out(*random_problem())
    weights = np.resize([0, 0.5, 1, 8], len(problem[0]))
    ours = our_trees(*problem, 1500, weights, **settings)
    assert p_value(ours, their_trees(*problem, 600, weights, **settings)) > ALPHA


@pytest.mark.parametrize("max_features", [1, 12, 30])
def test_mostly_constant_columns(all_pairs, max_features):
    """Constant columns use up draws, and a subset of nothing else is extended."""
    table = {"f": list("aabbccabc"), "g": list("abababbba")} | {f"same{i}": ["a"] * 9 for i in range(20)}
    pairs = all_pairs(table)
    problem = held_out(pairs, np.random.default_rng(0).normal(size=len(pairs)) + pairs.source)
    settings = {"max_features": max_features, "min_samples_leaf": 3}
    assert p_value(our_trees(*problem, 3000, **settings), their_trees(*problem, 600, **settings)) > ALPHA


def test_many_rows_and_columns(random_problem):
    problem = held_out(*random_problem(n_languages=36, n_features=40))
    settings = {"max_features": 0.3}
    assert p_value(our_trees(*problem, 1000, **settings), their_trees(*problem, 200, **settings)) > ALPHA


def test_an_outlier_does_not_blur_the_other_scores(random_problem):
    train, scores, test = held_out(*random_problem())
    scores[-1] = 1e5
    ours, theirs = our_trees(train, scores, test, 3000), their_trees(train, scores, test, 600)
    assert p_value(ours.clip(max=5).round(2), theirs.clip(max=5).round(2)) > ALPHA


@pytest.mark.parametrize(
    "wrong",
    [{"max_features": 0.25}, {"max_depth": 4}, {"min_samples_leaf": 2}, {"max_samples": 0.7}],
    ids=str,
)
def test_the_comparison_notices_a_wrong_setting(random_problem, wrong):
    problem = held_out(*random_problem())
    assert p_value(our_trees(*problem, 3000, **wrong), their_trees(*problem, 600)) < ALPHA


@pytest.mark.mirror
@pytest.mark.parametrize(
    ("features", "max_features", "published"),
    [(["grambank", "wals"], 0.5, 0.705), (["grambank"], 0.5, 0.780), (["grambank", "wals"], 1.0, 0.615)],
)
def test_the_papers_correlations(features, max_features, published):
    matrix = xlbench.load_matrix("atlas-24-harmsen")
    pairs = xlbench.featurize(matrix, features)
    seeds = [{"random_state": seed} for seed in range(5)]
    predicted = np.zeros((len(seeds), len(pairs)))
    for language in np.argsort([language.glottocode for language in pairs.languages]):
        test = (pairs.source == language) | (pairs.target == language)
        forest = Forest(max_features=max_features)
        predicted[:, test] = forest.predict_grid(pairs[~test], matrix.scores[~test], pairs[test], seeds)
    pearson = np.mean([stats.pearsonr(row, matrix.scores).statistic for row in predicted])
    assert pearson == pytest.approx(published, abs=0.025)
