"""No method sees a held-out score, and nothing but the data moves a score."""

import os
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import xlbench

# nn-rank needs torch, and is tested with the models package.
METHODS = [method for name, method in xlbench.Harness().catalog.methods.items() if name != "nn-rank"]
DOWNLOADED = ("grambank", "wals", "asjp", "mplm-sim")


def needs_mirror(method):
    return any(feature.split(":")[0] in DOWNLOADED for feature in method.features)


def quick(method):
    """The same method with few trees."""
    params = method.predictor.get_params()
    if method.name == "langrank-studies":  # it needs its features for every study
        method = method.with_features(["metadata:geo_km"])
    if "n_estimators" in (params.get("params") or {}):
        return method.with_params(params=params["params"] | {"n_estimators": 5})
    return method.with_params(n_estimators=10) if "n_estimators" in params else method


def available():
    return [quick(m) for m in METHODS if os.environ.get("XLBENCH_MIRROR") or not needs_mirror(m)]


def by_key(scores):
    return scores.set_index(["method", "protocol", "view", "metric"]).sort_index()[["value", "low", "high"]]


@pytest.mark.parametrize(
    "method",
    [pytest.param(m, id=m.name, marks=[pytest.mark.mirror] * needs_mirror(m)) for m in METHODS],
)
def test_changing_held_out_scores_moves_no_prediction(method, small_matrix):
    matrix = xlbench.load_matrix(small_matrix)
    russian = matrix.labels.index("rus")
    touching = (matrix.source == russian) | (matrix.target == russian)
    changed = replace(matrix, values=np.where(touching, 500 - 7 * matrix.values, matrix.values))
    before, after = (xlbench.evaluate(m, quick(method), "lolo").predictions for m in (matrix, changed))
    fold = before["fold"] == "rus"
    assert fold.sum() == 14
    assert list(before["predicted"][fold]) == list(after["predicted"][fold])
    if method.predictor.needs_scores:
        assert list(before["predicted"][~fold]) != list(after["predicted"][~fold])


def test_order_of_languages_and_methods_and_the_number_of_jobs_change_no_score(small_matrix, tmp_path):
    table = pd.read_csv(small_matrix).sample(frac=1, random_state=0)
    wide = table.pivot(index="target", columns="source", values="score").iloc[::-1, [3, 1, 7, 0, 2, 6, 5, 4]]
    wide.rename_axis("target\\source").to_csv(tmp_path / "wide.csv")
    options = {"protocols": ["lolo", "loso", "leave-2"], "repeats": 1, "cache": False}
    first = xlbench.run(small_matrix, available(), jobs=1, **options)
    second = xlbench.run(tmp_path / "wide.csv", available()[::-1], jobs=2, **options)
    assert len(first) > 1000
    pd.testing.assert_frame_equal(by_key(first), by_key(second), check_exact=True)


def test_the_unit_and_sign_of_scores_change_no_skill_correlation_or_ranking(small_matrix):
    table = pd.read_csv(small_matrix)

    def scores(factor, **reading):
        frame = xlbench.run(table.assign(score=table["score"] * factor), available(), "lolo", reading=reading)
        return by_key(frame.query("metric not in ['rmse', 'mae', 'width']"))

    pd.testing.assert_frame_equal(scores(1), scores(-1, lower_is_better=True), check_exact=True)
    # In scikit-learn's forest, rounding decides between equally good splits, as a new seed would.
    one, hundred = (scores(factor).drop("tuned-forest-sklearn", errors="ignore") for factor in (1, 100))
    pd.testing.assert_frame_equal(one, hundred, atol=1e-4)
