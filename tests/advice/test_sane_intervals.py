"""What `recommend` and `fill` say at the ends of a metric's range, and on a pilot of two remote targets."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbench
from xlbench.advice.estimates import within


def pilot(scores):
    rows = [(s, t) for t in ("quy", "smo") for s in ("eng", "spa", "rus", "arb")]
    return pd.DataFrame(rows, columns=["source", "target"]).assign(f1=scores)


@pytest.mark.parametrize(
    ("mean", "shift", "reach", "expected"),
    [
        (80, 50, 5, (100, 70, 100)),
        (80, 22, 5, (100, 95, 100)),
        (20, -45, 5, (0, 0, 25)),
        (80, 18, 5, (98, 93, 100)),
    ],
)
def test_a_prediction_past_a_limit_keeps_its_doubt(advise, save, mean, shift, reach, expected):
    path = save(pilot([mean - 1] * 4 + [mean + 1] * 4))
    options = ["--set", f"means.shift={shift}", "--set", f"means.reach={reach}"]
    advised = advise("recommend", "som", "--matrix", path, *options).json
    filled = [
        row for row in advise("fill", path, "--add-targets", "som", *options).json if not row["measured"]
    ]
    assert {(row["predicted"], row["low"], row["high"]) for row in advised} == {expected}
    assert {(row["score"], row["low"], row["high"]) for row in filled} == {expected}


@given(st.integers(-300, 300), st.integers(-300, 300), st.integers(1, 300))
def test_no_interval_collapses_or_loses_a_possible_value(predicted, lower, width):
    kept, low, high = within((0, 100), np.array([[predicted], [lower], [lower + width]], float))[:, 0]
    assert 0 <= kept <= 100 and 0 <= low < high <= 100
    assert low <= np.clip(lower, 0, 100) and high >= np.clip(lower + width, 0, 100)


@pytest.mark.parametrize("score", [0, 100])
def test_equal_scores_give_no_interval(cli, save, score):
    ran = cli("recommend", "som", "--matrix", save(pilot(score)), "--format", "json")
    assert {(row["predicted"], row["low"], row["high"]) for row in ran.json} == {(score, None, None)}
    assert "are equal" in ran.stderr


def test_the_worst_source_of_a_pilot_stays_last_for_a_target_that_is_nearer_to_it():
    table = xlbench.recommend("som", pilot([64, 62, 57, 41, 73, 70, 69, 52]), jobs=0)
    assert table.source.iloc[-1] == "arb"
    assert table.predicted.between(40, 75).all()
    assert (table.high - table.low > 25).all()
