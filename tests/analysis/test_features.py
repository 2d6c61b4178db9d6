import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbench
from xlbench import analysis


def test_importance_finds_the_planted_feature(planted, planted_ridge, planted_harness):
    table = analysis.feature_importance(planted, planted_ridge, harness=planted_harness)
    assert table["feature"][0] == "planted:signal"
    assert table["low"][0] > 0.5 > table["high"][1]
    assert "planted:constant" not in set(table["feature"])
    by_language = analysis.importance_by_language(planted, planted_ridge, harness=planted_harness)
    assert set(by_language.idxmax()) == {"planted:signal"}
    stability = analysis.importance_stability(by_language, top=1).iloc[0]
    assert (stability["jaccard"], stability["chance"]) == pytest.approx((1, 1 / 6))


def test_importance_of_groups_and_of_no_features(planted, planted_ridge, planted_harness):
    options = {"harness": planted_harness}
    blocks = analysis.feature_importance(planted, planted_ridge, groups=2, **options)
    assert list(blocks["feature"]) == ["planted:noise3..sparse", "planted:noise0..noise2"]
    assert analysis.feature_importance(planted, "two-way-means", **options).empty
    with pytest.raises(xlbench.InputError, match="Did you mean planted:signal"):
        analysis.feature_importance(planted, planted_ridge, groups={"x": ["planted:signl"]}, **options)


def test_overlaps_by_hand():
    importance = pd.DataFrame({"a": [4, 3, 2, 1], "b": [4, 1, 3, 2], "c": [1, 2, 3, 4]})
    assert analysis.top_overlaps(importance, 2) == pytest.approx([1 / 3, 0, 1 / 3])


def test_languages_that_tell_no_features_apart_do_not_count_as_agreeing():
    with pytest.raises(xlbench.InputError, match="tell them apart"):
        analysis.importance_stability(pd.DataFrame(np.zeros((8, 5))))


@given(st.integers(0, 2**31))
def test_a_shuffle_moves_whole_profiles_and_nothing_else(seed):
    pairs = xlbench.Matrix.from_pairs("m", ["eng", "deu", "fra"], ["fin"] * 3, [1, 2, 3]).pairs
    table = pd.DataFrame({"a": list("wxyz"), "b": [0.0, 1, 2, 3], "kept": list("pqrs")})
    features = xlbench.Features(table, {"gap": np.subtract.outer(*[np.arange(4.0)] * 2)})
    moved = analysis.shuffle_features(pairs.with_features({"p": features}), ["p:a", "p:b", "p:gap"], seed)
    after = moved.features["p"]
    assert sorted(zip(after.languages["a"], after.languages["b"], strict=True)) == list(
        zip("wxyz", range(4), strict=True)
    )
    assert (after.pairs["gap"] == np.subtract.outer(*[after.languages["b"].to_numpy()] * 2)).all()
    assert list(after.languages["kept"]) == list("pqrs")
    assert list(table["a"]) == list("wxyz")


def test_top_k_equals_a_run_on_the_chosen_feature(planted, planted_ridge, planted_harness):
    table = analysis.top_k(planted, planted_ridge, ks=[1, 50, 100], harness=planted_harness)
    assert list(table["k"]) == [1, 7]
    methods = [planted_ridge.with_features(["planted:signal"]), planted_ridge]
    split = planted_harness.split(planted, "lolo")
    for outcome, mae in zip(planted_harness.predict(planted, methods, [split]), table["mae"], strict=True):
        assert mae == pytest.approx(np.abs(outcome.predicted - planted.scores[split.rows]).mean())


def name_a_feature_if_nothing_held_out_is_seen(pairs, scores):
    assert len(np.union1d(pairs.source, pairs.target)) == 11
    assert len(scores) == 110
    return ["planted:noise0"]


def test_a_ranker_sees_only_training_pairs(planted, planted_ridge, planted_harness):
    ranking = name_a_feature_if_nothing_held_out_is_seen
    table = analysis.top_k(planted, planted_ridge, ks=[1], ranking=ranking, harness=planted_harness)
    assert table["r2"][0] < 0.1


def test_scrambling_and_ablation(planted, planted_ridge, planted_harness):
    options = {"harness": planted_harness, "metrics": "r2"}
    noise, signal = (
        analysis.scramble_features(planted, planted_ridge, features=[name], replicates=3, **options)["r2"]
        for name in ("planted:noise*", "planted:signal")
    )
    assert noise.min() > 0.7 > signal.max()
    assert signal.nunique() == 3
    table = analysis.feature_ablation(
        planted, planted_ridge, groups={"signal": ["planted:signal"]}, **options
    )
    assert table[["use", "features"]].to_numpy().tolist() == [["alone", 1], ["without", 6]]
    assert table["r2"][0] > 0.8 > 0.3 > table["r2"][1]


def test_coverage_floors_drop_thin_languages(planted, planted_ridge, planted_harness):
    kept = analysis.well_covered(planted, "planted", 0.9, harness=planted_harness)
    assert sorted(kept.labels) == ["deu", "eng", "fra"]
    options = {"provider": "planted", "harness": planted_harness}
    assert list(analysis.coverage_floors(planted, planted_ridge, floors=[0.8], **options)["languages"]) == [
        12
    ]
    with pytest.raises(xlbench.InputError, match="too small for lolo"):
        analysis.coverage_floors(planted, planted_ridge, floors=[0.9], **options)


def test_noise_is_trained_on_and_not_scored_against(planted, planted_ridge, planted_harness):
    options = {"harness": planted_harness, "metrics": "mae", "replicates": 2}
    clean, noisy = (analysis.add_noise(planted, planted_ridge, width=w, **options)["mae"] for w in (0, 2))
    assert clean[0] == clean[1]
    assert clean[0] < noisy.min() <= noisy.max() < 0.8  # the noise's own mean size is 1


def test_with_a_timeout_each_fold_is_timed_alone(planted):
    together, timed = (
        analysis.Trial.of(planted, "mean", harness=xlbench.Harness(jobs=1, timeout=timeout)).batches
        for timeout in (None, 5)
    )
    assert [len(batch) for batch in together] == [12]
    assert [len(batch) for batch in timed] == [1] * 12


def test_rankings_by_fold_must_cover_every_fold(planted):
    with pytest.raises(xlbench.InputError, match="no list for the folds"):
        analysis.top_k(planted, "ridge", ranking={"eng": ["metadata:geo_km"]})
