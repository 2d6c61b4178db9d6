"""Chances, shortlists and gaps, where the answer is known."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

import xlbench
from xlbench.advice.outlook import Choice, Outlook, pick_together
from xlbench.languages.facts import all_languages


def choice(mean, covariance):
    mean = np.array(mean, float)
    order = np.argsort(-mean, kind="stable")
    return Choice(
        Outlook(0, np.arange(len(mean)), order, mean, np.array(covariance, float), mean, None), order, 0
    )


def test_two_sources_follow_the_normal_distribution():
    two = choice([1, 0], [[2, 1.5], [1.5, 2]])  # their difference has variance 1
    assert two.chances[0] == pytest.approx([norm.cdf(1), norm.sf(1)], abs=0.02)
    assert two.gaps[:, 1] == pytest.approx([1, *norm.interval(0.9, 1)])
    assert two.shortlist == 2 and choice([2, 0], [[2, 1.5], [1.5, 2]]).shortlist == 1


def test_equal_measurements_share_the_chance():
    assert list(choice([3, 3, 1], np.zeros((3, 3))).chances[0]) == [0.5, 0.5, 0]


@given(st.lists(st.tuples(st.floats(-50, 50), st.sampled_from([0, 0.01, 9])), min_size=1, max_size=8))
def test_chances_add_up(sources):
    mean, variances = zip(*sources, strict=True)
    found = choice(mean, np.diag(variances))
    assert found.chances[0].sum() == pytest.approx(1) and 1 <= found.shortlist <= len(mean)


def test_a_compromise_is_dropped_once_each_target_has_its_own_source():
    targets = [choice(mean, np.zeros((3, 3))) for mean in ([10, 0, 8], [0, 10, 8])]
    assert pick_together(targets, 1)[0] == [2]
    picked, regrets = pick_together(targets, 2)
    assert set(picked) == {0, 1} and list(regrets) == [0, 0]


def test_chances_and_shortlists_hold_on_made_up_studies(no_mirror, tmp_path):
    """Each study has the same source effects, its own ones, and noise. The last is the user's."""
    rng = np.random.default_rng(0)
    spoken = sorted((x for x in all_languages() if x.iso639_3 and x.speakers), key=lambda x: -x.speakers)
    codes = list({x.key: x.iso639_3 for x in spoken[:100]}.values())
    sources, targets, effects = codes[:12], codes[12:72], rng.normal(0, 1, (12, 1))

    def scores():
        return 50 + effects + rng.normal(0, 0.3, (12, 1)) + rng.normal(0, 1, (12, 60))

    for number in range(8):
        cells = pd.DataFrame(itertools.product(sources, targets), columns=["source", "target"])
        cells.assign(score=scores().ravel()).to_csv(tmp_path / f"s{number}.csv", index=False)
        (tmp_path / f"s{number}.toml").write_text(f'version = 1\ntask = "qa"\nfile = "s{number}.csv"\n')
    by_task = xlbench.recommend(targets, task="qa", candidates=sources, registry=[tmp_path])
    kept = pd.read_csv(tmp_path / "s0.csv").loc[lambda table: table.target.isin(targets[:30])]
    by_matrix = xlbench.recommend(targets[30:], kept, top=12, method="two-way-means")
    for table in (by_task, by_matrix):
        wins, holds = np.zeros(len(table)), []
        for _ in range(20):
            truth = pd.DataFrame(scores(), sources, targets).stack()
            drawn = table.assign(truth=truth[list(zip(table.source, table.target, strict=True))].to_numpy())
            best, mean = (drawn.groupby("target").truth.transform(how) for how in ("max", "mean"))
            wins += drawn.truth == best
            near = (best - drawn.truth <= 0.2 * (best - mean)) & (drawn["rank"] <= drawn.shortlist)
            holds.append(near.groupby(drawn.target).any().mean())
        assert 0.85 < np.mean(holds) < 0.97
        thirds = pd.qcut(table.chance_best.rank(method="first"), 3)
        found = table.assign(wins=wins / 20).groupby(thirds, observed=True)[["chance_best", "wins"]].mean()
        assert list(found.wins) == pytest.approx(list(found.chance_best), abs=0.04)
