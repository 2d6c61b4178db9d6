"""The search for a best source, on made-up beliefs whose answers are known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from xlbench.advice.search import WORTH_A_RUN, Belief, next_runs

NAN = np.nan


def runs_for(belief, scores, count=1, **options):
    scores = np.array(scores, float)
    return next_runs(belief, scores, np.ones(len(scores), bool), count, 0, **options)


def until_it_stops(belief, truth):
    seen = np.full(len(truth), NAN)
    while len((runs := runs_for(belief, seen)).sources) and runs.worthwhile[0]:
        seen[runs.sources[0]] = truth[runs.sources[0]]
    return seen, runs


def test_the_chance_and_gain_of_a_second_run_are_the_textbook_ones():
    runs = runs_for(Belief(np.array([1.0, 0.0]), np.eye(2), 3.0, 0.01), [70, NAN])
    deviation = np.sqrt(2)  # of the difference, since one score says nothing of the level
    improvement = deviation * norm.pdf(1 / deviation) - norm.cdf(-1 / deviation)
    assert runs.chances[0] == pytest.approx(norm.cdf(-1 / deviation), abs=0.02)
    assert runs.gains[0] == pytest.approx(improvement / (improvement + 0.5), abs=0.02)
    assert runs.regret == pytest.approx(runs.gains[0])


def test_a_batch_passes_over_the_twin_of_its_first_run():
    covariance = np.eye(3)
    covariance[0, 1] = covariance[1, 0] = 0.99
    runs = runs_for(Belief(np.array([1.0, 0.9, 0.5]), covariance), [NAN] * 3, 3)
    assert runs.sources.tolist() == [0, 2, 1]


@pytest.mark.parametrize(("scores", "kin"), [((80, 60), 2), ((60, 80), 3)])
def test_it_follows_the_group_that_scored_well(scores, kin):
    covariance = 0.2 * np.eye(4) + 0.8 * np.tile(np.eye(2), (2, 2))
    assert runs_for(Belief(np.zeros(4), covariance), [*scores, NAN, NAN]).sources[0] == kin


def test_it_stops_at_a_score_far_above_the_rest_and_at_a_perfect_one():
    belief = Belief(np.zeros(12), np.eye(12), 1.0, 0.3)
    assert not runs_for(belief, [50, 51, 49, 50, 60, *[NAN] * 7]).worthwhile[0]
    close = [100, 99.5, 99, *[NAN] * 9]
    assert runs_for(belief, close).worthwhile[0]
    assert runs_for(belief, close, ceiling=100).gains[0] == 0


@pytest.mark.parametrize("signal", [0, 1.5], ids=["noise", "signal"])
def test_the_regret_that_it_expects_when_it_stops_is_the_true_one(signal):
    rng, found = np.random.default_rng(0), []
    belief = Belief(signal * np.linspace(1, -1, 15), np.eye(15), 2.0, 0.5)
    for _ in range(80):
        truth = 50 + 2 * np.exp(rng.normal(0, 0.5)) * (belief.mean + rng.normal(size=15))
        seen, runs = until_it_stops(belief, truth)
        regret = (truth.max() - np.nanmax(seen)) / (truth.max() - truth.mean())
        found.append([runs.regret, regret, np.isfinite(seen).sum()])
    expected, true, made = np.mean(found, axis=0)
    assert expected == pytest.approx(true, abs=0.035)
    assert true < 4 * WORTH_A_RUN
    assert made < 8 if signal else made > 8  # nothing short of trying finds the best of pure noise


@given(st.lists(st.sampled_from([NAN, NAN, 0.0, 1.0, 2.5, -7.0]), min_size=1, max_size=7), st.integers(1, 9))
def test_runs_are_new_and_do_not_depend_on_the_unit(scores, count):
    scores, size = np.array(scores), len(scores)
    belief = Belief(np.sin(np.arange(size)), 0.5 * np.eye(size) + 0.1)
    runs, scaled = (runs_for(belief, each, count) for each in (scores, scores / 1024 + 4))
    assert len(set(runs.sources)) == len(runs.sources) == min(count, np.isnan(scores).sum())
    assert np.isnan(scores[runs.sources]).all()
    assert np.isfinite([*runs.gains, *runs.chances, runs.regret]).all()
    assert runs.gains == pytest.approx(scaled.gains, abs=1e-3)
