"""Cases to check by hand, and what must not change a prediction."""

import itertools
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from xlbench_builtin.forest import Forest

SETTINGS = st.fixed_dictionaries(
    {
        "n_estimators": st.just(8),
        "max_features": st.sampled_from([1, "log2", 0.3, 1.0]),
        "max_depth": st.sampled_from([None, 2, 5]),
        "min_samples_leaf": st.sampled_from([1, 3]),
        "max_samples": st.sampled_from([None, 0.6, 2000]),
        "random_state": st.integers(0, 2**70),
    }
)


@pytest.fixture(scope="module")
def problem(random_problem):
    pairs, scores = random_problem()
    return pairs, scores.round(1)  # as in published matrices, scores tie


@pytest.mark.parametrize("block", ["source", "target", "differs"])
def test_one_split_recovers_a_rule_on_any_block(all_pairs, block):
    kind = np.array(list("aaaabbbb"))
    pairs = all_pairs({"kind": kind})
    source, target = kind[pairs.source], kind[pairs.target]
    scores = np.where(
        {"source": source == "a", "target": target == "a", "differs": source != target}[block], 7, 3
    )
    test = (pairs.source == 0) | (pairs.target == 0)
    forest = Forest(20, max_depth=1, random_state=0).fit(pairs[~test], scores[~test])
    assert_allclose(forest.predict(pairs[test]), scores[test])


def test_each_level_of_depth_takes_the_largest_effect_left(all_pairs):
    pairs = all_pairs({"big": list("aabb"), "small": list("abab")})
    scores = np.array([0, 1, 100, 101.0])[pairs.source]
    forest = Forest(20, max_samples=100_000, random_state=0)
    one, two = forest.predict_grid(pairs, scores, pairs, [{"max_depth": 1}, {"max_depth": 2}])
    assert_allclose(one, np.array([0.5, 0.5, 100.5, 100.5])[pairs.source], atol=0.005)
    assert_allclose(two, scores, atol=1e-6)


def test_a_tree_that_draws_every_row_fits_them_all(all_pairs):
    pairs = all_pairs({"identity": [str(position) for position in range(40)]})
    scores = np.random.default_rng(0).lognormal(sigma=2, size=len(pairs))
    forest = Forest(2, max_features=0.5, max_samples=40 * len(pairs), random_state=0).fit(pairs, scores)
    assert_allclose(forest.predict(pairs), scores, atol=1e-9 * scores.max())


@pytest.mark.parametrize("n_sources, n_targets", [(70, 70), (3, 100), (100, 3)])
@pytest.mark.parametrize("share", [0.05, 3])
def test_sparse_lopsided_and_repeated_pairs_each_reach_their_own_leaf(all_pairs, n_sources, n_targets, share):
    rng = np.random.default_rng(0)
    everyone = all_pairs({"identity": list(map(str, range(100))), "kind": rng.choice(list("abc"), 100)})
    n_pairs = int(share * n_sources * n_targets)
    pairs = everyone.between(rng.integers(n_sources, size=n_pairs), rng.integers(n_targets, size=n_pairs))
    scores = rng.normal(size=(100, 100))[pairs.source, pairs.target]
    forest = Forest(1, max_features=0.5, max_samples=40 * n_pairs, random_state=0).fit(pairs, scores)
    assert_allclose(forest.predict(pairs), scores, atol=1e-8)


def test_tied_columns_are_chosen_in_proportion_to_their_number(all_pairs):
    # Between the training pairs 0 -> 3 and 1 -> 3, each feature gives two columns of M_s and no delta.
    # Language 2 sides with language 1 on one feature out of four.
    pairs = all_pairs({"f": list("abbz"), "g": list("abaz"), "h": list("abaz"), "i": list("abaz")})
    forest = Forest(20_000, max_samples=60, random_state=0).fit(pairs.between([0, 1], [3, 3]), [0, 1])
    assert forest.predict(pairs.between([2], [3]))[0] == pytest.approx(1 / 4, abs=0.01)


def test_leaf_size_counts_distinct_rows_not_draws(all_pairs):
    train = all_pairs({"f": list("abc")}).between([0, 1], [2, 2])
    forest = Forest(50, min_samples_leaf=2, max_samples=10_000, random_state=0).fit(train, [0, 1])
    assert_allclose(forest.predict(train), 0.5, atol=0.005)


def test_without_a_varying_column_the_prediction_is_the_weighted_mean(all_pairs):
    pairs = all_pairs({"f": list("aaa")})[:3]
    forest = Forest(50, max_samples=10_000, random_state=0).fit(pairs, [1000, 0, 4], sample_weight=[0, 1, 3])
    assert_allclose(forest.predict(pairs), 3, atol=0.01)


def test_constant_scores_one_row_and_no_rows(problem):
    pairs, _ = problem
    assert_array_equal(Forest(3).fit(pairs, np.full(len(pairs), 0.1)).predict(pairs), 0.1)
    assert_array_equal(Forest(3).fit(pairs[:1], [0.3]).predict(pairs), 0.3)
    assert Forest(3).fit(pairs[:1], [0.3]).predict(pairs[:0]).shape == (0,)


@given(settings=SETTINGS, weighted=st.booleans(), seed=st.integers(0, 99))
def test_order_of_training_rows_changes_nothing(problem, settings, weighted, seed):
    pairs, scores = problem
    rng = np.random.default_rng(seed)
    rows = rng.integers(len(pairs), size=90)  # some pairs repeat, with other scores
    values = scores[rows] + rng.integers(2, size=90)
    weights = rng.integers(4, size=90) if weighted else np.ones(90)
    first, second = (
        Forest(**settings).fit(pairs[rows[order]], values[order], weights[order]).predict(pairs)
        for order in (np.arange(90), rng.permutation(90))
    )
    assert_array_equal(first, second)


@given(settings=SETTINGS, order=st.permutations(range(9)))
def test_order_of_languages_changes_nothing(all_pairs, problem, settings, order):
    pairs, scores = problem
    table = pairs.features["toy"].languages.iloc[order].reset_index(drop=True)
    position = np.argsort(order)
    moved = all_pairs(table, [pairs.languages[i].label for i in order])
    moved = moved.between(position[pairs.source], position[pairs.target])
    first, second = (Forest(**settings).fit(p[20:], scores[20:]).predict(p) for p in (pairs, moved))
    assert_array_equal(first, second)


@given(settings=SETTINGS, asked=st.lists(st.integers(0, 71), min_size=1))
def test_other_pairs_asked_for_change_nothing(problem, settings, asked):
    pairs, scores = problem
    forest = Forest(**settings).fit(pairs[20:], scores[20:])
    assert_array_equal(forest.predict(pairs[np.array(asked)]), forest.predict(pairs)[asked])


@given(settings=SETTINGS, scale=st.sampled_from([1, 100, 1e-12]), shift=st.sampled_from([0, -3.7, 50]))
def test_unit_and_origin_of_scores_change_no_tree(problem, settings, scale, shift):
    pairs, scores = problem
    plain = Forest(**settings).fit(pairs[20:], scores[20:]).predict(pairs)
    moved = Forest(**settings).fit(pairs[20:], (scores[20:] + shift) * scale).predict(pairs)
    assert_allclose(moved / scale - shift, plain, rtol=0, atol=1e-11)


def test_equal_weights_are_no_weights(problem):
    pairs, scores = problem
    forest = Forest(8, random_state=0)
    weighted = forest.fit(pairs, scores, np.full(len(pairs), 0.2)).predict(pairs)
    assert_array_equal(weighted, forest.fit(pairs, scores).predict(pairs))


def test_seeds(problem):
    pairs, scores = problem
    one, two, fresh, other = (Forest(8, random_state=seed).fit(pairs, scores) for seed in (1, 2, None, None))
    assert not np.allclose(one.predict(pairs), two.predict(pairs))
    assert not np.allclose(fresh.predict(pairs), other.predict(pairs))
    assert_array_equal(fresh.predict(pairs), fresh.predict(pairs))


def test_a_fitted_forest_survives_pickling(problem):
    pairs, scores = problem
    forest = Forest(8).fit(pairs, scores)
    assert_array_equal(pickle.loads(pickle.dumps(forest)).predict(pairs), forest.predict(pairs))


def test_grid_equals_separate_fits(problem):
    pairs, scores = problem
    axes = {
        "max_features": [0.2, 1.0, "sqrt"],
        "max_depth": [None, 4, 1, 16],
        "min_samples_leaf": [1, 5],
        "max_samples": [0.6, 1.0],
    }
    grid = [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]
    grid += [{}, grid[3], {"n_estimators": 3}, {"random_state": 6, "max_depth": 2}]
    base = {"n_estimators": 10, "max_features": 0.5, "random_state": 5}
    forest = Forest(**base)
    separate = [Forest(**base | point).fit(pairs[20:], scores[20:]).predict(pairs[:30]) for point in grid]
    assert_array_equal(forest.predict_grid(pairs[20:], scores[20:], pairs[:30], grid), separate)
    assert vars(forest) == vars(Forest(**base))
