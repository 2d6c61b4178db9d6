import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

import xlbench
from xlbench_builtin import predictors

LANGUAGES = xlbench.resolve_all(["eng", "deu", "fra", "fin", "rus", "ukr", "hin", "mar"])


def random_pairs(seed, provider="made-up"):
    rng = np.random.default_rng(seed)
    source, target = np.nonzero(~np.eye(8, dtype=bool) & (rng.random((8, 8)) < 0.8))
    gappy = np.where(rng.random((8, 8)) < 0.2, np.nan, rng.normal(5, 3, (8, 8)))
    table = pd.DataFrame({"size": rng.normal(size=8), "order": rng.choice(["SOV", "SVO"], 8)})
    features = xlbench.Features(table, {"gappy": gappy, "constant": np.full((8, 8), 0.1)})
    return xlbench.Pairs(LANGUAGES, source, target, {provider: features}), rng.normal(size=len(source))


@given(st.integers(0, 999), st.booleans())
def test_ridge_is_scikit_learns(seed, standardize):
    pairs, scores = random_pairs(seed)
    reference = make_pipeline(SimpleImputer(), StandardScaler(with_std=standardize), Ridge(2.0))
    expected = reference.fit(pairs[5:].frame, scores[5:]).predict(pairs[:5].frame)
    assert predictors.Ridge(2.0, standardize).fit(pairs[5:], scores[5:]).predict(pairs[:5]) == pytest.approx(
        expected
    )


def test_ridge_in_blocks_and_without_a_penalty_is_least_squares(monkeypatch):
    monkeypatch.setattr(predictors.ridge, "BLOCK_CELLS", 50)
    pairs, scores = random_pairs(0)  # the codes of `order` add up to 1, so the design is singular
    expected = (
        make_pipeline(SimpleImputer(), LinearRegression()).fit(pairs.frame, scores).predict(pairs.frame)
    )
    assert predictors.Ridge(0).fit(pairs, scores).predict(pairs) == pytest.approx(expected)


def test_ridge_takes_an_infinite_value_as_unknown():
    pairs, scores = random_pairs(0)
    gappy = pairs.features["made-up"].pairs["gappy"]
    with_gaps, with_logs_of_zero = (
        pairs.with_features({"made-up": xlbench.Features(pairs={"gappy": table})})
        for table in (gappy, np.where(np.isnan(gappy), -np.inf, gappy))
    )
    expected = predictors.Ridge().fit(with_gaps, scores).predict(with_gaps)
    assert predictors.Ridge().fit(with_logs_of_zero, scores).predict(with_logs_of_zero) == pytest.approx(
        expected
    )


def test_english_first_then_the_largest_wikipedia():
    pairs = xlbench.Pairs(LANGUAGES, [7, 1, 0, 3], [6] * 4)
    assert list(np.argsort(-predictors.EnglishFirst().predict(pairs))) == [2, 1, 3, 0]


def test_nearest_puts_unknown_distances_last():
    distances = np.zeros((8, 8))
    distances[:3, 7] = [np.nan, 9, 2]
    pairs = xlbench.Pairs(LANGUAGES, [0, 1, 2], [7] * 3, {"own": xlbench.Features(pairs={"d": distances})})
    assert list(np.argsort(-predictors.Nearest().predict(pairs))) == [2, 1, 0]


@pytest.mark.parametrize("kind", [predictors.LangRank, predictors.NLPerf])
def test_boosted_methods_learn_from_the_matrix_s_own_columns_alone(kind):
    pairs, _ = random_pairs(0, "matrix")
    pairs = pairs.with_features({**pairs.features, "ours": xlbench.Features(pairs={"d": np.ones((8, 8))})})
    scores = pairs.frame["matrix:size@source"].to_numpy()
    model = kind().fit(pairs, scores)
    assert model.columns(pairs).shape[1] == 4
    assert np.corrcoef(model.predict(pairs), scores)[0, 1] > 0.8


def test_a_scikit_learn_regressor_is_a_method_through_toml_alone(small_matrix, tmp_path):
    method = tmp_path / "svr.toml"
    method.write_text(
        'version = 1\npredictor = "sklearn"\nfeatures = ["metadata:geo_km"]\n'
        '[params]\nestimator = "sklearn.svm.SVR"\nparams = { C = 3 }\n'
    )
    ours = xlbench.evaluate(small_matrix, method, "lolo").predictions.query("fold == 'eng'")
    matrix = xlbench.load_matrix(small_matrix)
    x, y = xlbench.featurize(matrix, ["metadata:geo_km"]).frame, matrix.scores
    test = (matrix.to_frame()[["source", "target"]] == "eng").any(axis=1).to_numpy()
    centre, spread = y[~test].mean(), y[~test].std()
    reference = make_pipeline(StandardScaler(), SVR(C=3)).fit(x[~test], (y[~test] - centre) / spread)
    assert list(ours["predicted"]) == pytest.approx(reference.predict(x[test]) * spread + centre, rel=1e-3)


@pytest.mark.parametrize(
    ("method", "view", "published"),
    [
        ("two-way-means", "paper", 0.665),
        ("two-way-means", "all", 0.618),
        ("lang2vec-cosine", "paper", 0.148),
        ("uriel-ridge", "paper", 0.095),
        ("script-ridge", "paper", 0.139),
        ("wikipedia-ridge", "paper", 0.040),
        pytest.param("similarity-ridge", "paper", 0.037, marks=pytest.mark.mirror),
        pytest.param("glm-ridge", "paper", 0.162, marks=pytest.mark.mirror),
    ],
)
def test_the_paper_s_correlations(method, view, published):
    scores = xlbench.run("atlas-24-harmsen", method, "lolo")
    assert scores.query("view == @view and metric == 'pearson'")["value"].item() == pytest.approx(
        published, abs=0.001
    )


@pytest.mark.mirror
@pytest.mark.parametrize(
    ("method", "published"),
    [("tuned-forest", 0.705), ("tuned-forest-grambank", 0.780), ("default-forest", 0.615)],
)
def test_the_paper_s_forests_over_five_seeds(method, published):
    runs = pd.concat(xlbench.run("atlas-24-harmsen", method, "lolo", seed=seed) for seed in range(5))
    assert runs.query("view == 'paper' and metric == 'pearson'")["value"].mean() == pytest.approx(
        published, abs=0.025
    )
