import numpy as np
import pandas as pd
import pytest

from xlbench import Features, InputError
from xlbench_builtin.forest import Forest


@pytest.fixture
def pairs(all_pairs):
    return all_pairs({"f": list("abc")})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("n_estimators", value) for value in (0, 2.5, "200", True, None, 10**12)],
        *[("max_features", value) for value in (0, 0.0, 1.5, "auto", float("nan"), [1])],
        *[("max_depth", value) for value in (0, -1, 2.0)],
        *[("min_samples_leaf", value) for value in (0, 1.0, None)],
        *[("max_samples", value) for value in (0, -0.5, "all")],
        *[("random_state", value) for value in (-1, 0.5, "seed")],
    ],
)
def test_bad_settings_are_named(pairs, name, value):
    with pytest.raises(InputError, match=f"{name} must be .*; got "):
        Forest(**{name: value}).fit(pairs, np.arange(6))


def test_unknown_setting_in_a_grid(pairs):
    with pytest.raises(InputError, match="Did you mean max_depth"):
        Forest().predict_grid(pairs, np.arange(6), pairs, [{"maxdepth": 2}])


@pytest.mark.parametrize(
    ("scores", "weights", "message"),
    [
        ([1, 2], None, "6 pairs but scores of shape"),
        ([1, 2, 3, 4, np.nan, np.inf], None, "finite, and 2 of 6"),
        (list("abcdef"), None, "must be numbers"),
        (range(6), [1], "6 pairs but sample weights of shape"),
        (range(6), [1, 1, 1, 1, 1, -1], "not be negative"),
        (range(6), [0] * 6, "must be positive"),
        (range(6), [1e12] * 6, "Scale the weights down"),
    ],
)
def test_bad_scores_and_weights(pairs, scores, weights, message):
    with pytest.raises(InputError, match=message):
        Forest(max_samples=0.5).fit(pairs, scores, weights)


@pytest.mark.parametrize(
    ("extra", "name"),
    [
        (Features(pd.DataFrame({"size": [1.0, 2, 3]})), "more:size"),
        (Features(pairs={"distance": np.ones((3, 3))}), "more:distance"),
    ],
)
def test_numeric_features_are_refused(pairs, extra, name):
    with pytest.raises(InputError, match=f"categorical features only.*{name}"):
        Forest().fit(pairs.with_features({**pairs.features, "more": extra}), np.arange(6))


def test_no_features_or_no_rows(pairs):
    with pytest.raises(InputError, match="needs categorical features"):
        Forest().fit(pairs.with_features({}), np.arange(6))
    with pytest.raises(InputError, match="at least one training pair"):
        Forest().fit(pairs[:0], [])


def test_predicting_needs_a_fit_on_the_same_features(all_pairs, pairs):
    with pytest.raises(InputError, match="not fitted"):
        Forest().predict(pairs)
    with pytest.raises(InputError, match="that it was fitted on"):
        Forest().fit(pairs, np.arange(6)).predict(all_pairs({"f": list("abb")}))
