import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata, spearmanr
from sklearn.metrics import ndcg_score

from xlbench.scoring.ranking import Rankings

lists = st.lists(st.tuples(st.integers(0, 20), st.integers(0, 4)), min_size=3, max_size=15).filter(
    lambda rows: len({truth for truth, _ in rows}) > 1
)


def score(truth, predicted):
    rankings = Rankings(np.zeros(len(truth), int), np.array(truth, float))
    return {name: values[0] for name, values in rankings.score(np.array(predicted, float)).items()}


def test_oracle_is_perfect_and_a_constant_is_random():
    truth = [3, 9, 1, 4, 7]
    assert score(truth, truth) == pytest.approx({"regret": 0, "ndcg@3": 1, "spearman": 1})
    assert score(truth, [2] * 5)["regret"] == pytest.approx(1)
    assert score(truth, [2] * 5)["spearman"] == 0


def test_regret_by_hand():
    assert score([10, 6, 2], [0, 1, 0])["regret"] == pytest.approx((10 - 6) / (10 - 6))
    assert score([10, 6, 2], [1, 1, 0])["regret"] == pytest.approx((10 - 8) / (10 - 6))


def test_rounding_does_not_break_a_tie():
    assert score([10, 6, 2], [0.3, 0.1 + 0.2, 0]) == score([10, 6, 2], [0.3, 0.3, 0])


@given(lists)
def test_agrees_with_scikit_learn_and_scipy(rows):
    truth, predicted = map(np.array, zip(*rows, strict=True))
    gains = 2.0 ** np.maximum(11 - rankdata(-truth, method="min"), 0) - 1
    ours = score(truth, predicted)
    assert ours["ndcg@3"] == pytest.approx(ndcg_score([gains], [predicted], k=3))
    expected = spearmanr(truth, predicted).statistic if np.ptp(predicted) else 0
    assert ours["spearman"] == pytest.approx(expected, abs=1e-12)


@given(st.lists(lists, min_size=2, max_size=4), st.randoms())
def test_lists_are_scored_apart_in_any_row_order(several, random):
    rows = [(group, *row) for group, rows in enumerate(several) for row in rows]
    random.shuffle(rows)
    group, truth, predicted = np.array(rows).T
    together = Rankings(group, truth.astype(float)).score(predicted.astype(float))
    for (position, rows), name in itertools.product(enumerate(several), together):
        assert together[name][position] == pytest.approx(score(*zip(*rows, strict=True))[name])


def test_short_and_constant_lists_are_skipped():
    rankings = Rankings(np.array([0, 0, 1, 1, 1, 2, 2, 2]), np.array([1.0, 2, 5, 5, 5, 1, 2, 3]))
    assert (list(rankings.groups), list(rankings.skipped)) == ([2], [0, 1])
