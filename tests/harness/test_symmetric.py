"""In a symmetric matrix a pair's reverse is its answer."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbench

CODES = "eng deu fra fin rus ukr hin mar tur kor arb heb".split()  # noqa: SIM905
HARNESS = xlbench.Harness(jobs=0, cache=False)


def matrix_of(table, measured=1.0, seed=0):
    source, target = np.array(list(itertools.permutations(range(len(table)), 2))).T
    values = np.where(
        np.random.default_rng(seed).random(len(source)) < measured, table[source, target], np.nan
    )
    return xlbench.Matrix.from_pairs("m", np.array(CODES)[source], np.array(CODES)[target], values)


def mirrored(seed=0, below=lambda values: values):
    upper = np.triu(np.random.default_rng(seed).normal(60, 8, (12, 12)), 1)
    return upper + below(upper.T)


class Reverse(xlbench.Predictor):
    def __init__(self, weight=1.0):
        self.weight = weight

    def fit(self, pairs, scores):
        self.mean_ = scores.mean()
        self.table_ = np.zeros((len(pairs.languages),) * 2)
        self.table_[pairs.target, pairs.source] = scores - self.mean_
        return self

    def predict(self, pairs):
        return self.mean_ + self.weight * self.table_[pairs.source, pairs.target]


@given(
    st.sampled_from(["new-target", "random-pairs", "lolo", "unseen"]),
    st.sampled_from([np.array, np.round]),
    st.sampled_from([1.0, 0.6]),
    st.integers(0, 99),
)
def test_no_fold_trains_on_the_reverse_of_a_test_pair(protocol, below, measured, seed):
    matrix = matrix_of(mirrored(seed, below), measured, seed)
    folds = HARNESS.split(matrix, protocol, seed).folds
    assert folds
    for fold in folds:
        train = fold.train(len(matrix))
        trained = set(zip(matrix.source[train], matrix.target[train], strict=True))
        assert not trained & set(zip(matrix.target[fold.test], matrix.source[fold.test], strict=True))


def test_random_pairs_still_trains_on_four_fifths():
    matrix = matrix_of(mirrored())
    assert {len(fold.excluded) for fold in HARNESS.split(matrix, "random-pairs").folds} == {26, 28}


@pytest.mark.parametrize("protocol", ["new-target", "random-pairs"])
def test_inner_folds_keep_the_two_together(protocol):
    tuned = xlbench.Method.of(Reverse()).with_tuning({"weight": [0.0, 1.0]}, HARNESS.protocol(protocol))
    matrix = matrix_of(mirrored())
    # Seeing the reverse, a weight of 1 would win. Without it the two tie, and the first is taken.
    assert tuned.predictor.fit(matrix.pairs[4:], matrix.scores[4:]).chosen_ == {"weight": 0.0}


def test_a_few_cells_that_differ_hide_nothing():
    table = mirrored()
    table[0, 1:4] += 30
    assert matrix_of(table).symmetric


@given(st.integers(0, 99))
def test_other_matrices_keep_their_reverse_pairs(seed):
    rng = np.random.default_rng(seed)
    noise = rng.normal(size=(12, 12))
    for table in (noise, mirrored(seed) + 4 * noise, np.maximum(noise - 0.8, 0), np.ones((12, 12))):
        assert not matrix_of(table).symmetric
