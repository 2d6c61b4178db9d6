"""Estimators, dicts and sweeps as methods, and the rival of a lone method."""

import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import xlbench
from xlbench import Estimator, Sweep

PLUGIN = """
import numpy as np, pandas as pd, xlbench

class Constant(xlbench.FeatureProvider):
    name = "constant"
    def __init__(self, value=0):
        self.value = value
    def compute(self, languages):
        return xlbench.Features(pd.DataFrame({"x": [float(self.value)] * len(languages)}))

class Adder(xlbench.Predictor):
    name, features, default = "adder", ["constant"], False
    def __init__(self, terms=(), word=""):
        self.terms, self.word = terms, word
    def fit(self, pairs, scores):
        return self
    def predict(self, pairs):
        return pairs.numeric["constant:x@source"] + sum(self.terms) + len(self.word)

@xlbench.hookimpl
def xlbench_features():
    return [Constant]

@xlbench.hookimpl
def xlbench_predictors():
    return [Adder]
"""


def skills(scores):
    return scores.query("metric == 'skill' and view == 'all'").set_index("method")["value"].to_dict()


def predicted(*arguments, **options):
    return xlbench.evaluate(*arguments, **options).predictions["predicted"].to_numpy()


@pytest.mark.parametrize("own_imputer", [False, True])
def test_a_pipeline_is_fitted_and_imputed_inside_each_fold(own_imputer, small_matrix):
    table = pd.read_csv(small_matrix)
    table["x"] = np.where(np.arange(len(table)) % 5, np.random.default_rng(0).gamma(1, size=len(table)), None)
    matrix = xlbench.read_matrix(table, feature=["x"])
    imputer = SimpleImputer(strategy="median" if own_imputer else "mean")
    by_hand = make_pipeline(imputer, StandardScaler(), Ridge())
    given = Estimator(by_hand if own_imputer else by_hand[1:], "matrix")
    found = xlbench.evaluate(matrix, given, "lolo").predictions.query("fold == 'eng'")
    test = found.merge(table, on=["source", "target"])
    train = table.query("source != 'eng' and target != 'eng'")
    expected = by_hand.fit(train[["x"]].astype(float), train["score"]).predict(test[["x"]].astype(float))
    assert test["predicted"].to_numpy() == pytest.approx(expected)


def test_default_features_beat_the_control_and_have_names(small_matrix):
    columns = ["metadata:script_differs", "effect@source", "effect@target"]
    model = make_pipeline(make_column_transformer(("passthrough", columns)), Ridge())
    assert skills(xlbench.run(small_matrix, model, "lolo"))["Ridge"] > 0.05


def test_steps_are_seeded_and_the_users_object_is_left_alone(small_matrix):
    model = make_pipeline(StandardScaler(), RandomForestRegressor(2))
    first, same, other = (predicted(small_matrix, model, "loso", seed=s, cache=False) for s in (0, 0, 1))
    assert (first == same).all() and (first != other).any()
    assert model[-1].random_state is None and not hasattr(model[-1], "estimators_")


def test_the_cache_sees_settings_and_the_code_of_steps(small_matrix, tmp_path, monkeypatch):
    model = make_pipeline(StandardScaler(), Ridge())
    before = predicted(small_matrix, model, "loso")
    assert (before != predicted(small_matrix, model.set_params(ridge__alpha=99), "loso")).all()
    monkeypatch.syspath_prepend(tmp_path)
    runs = []
    for body in ("x * 0", "x * 0 + x"):
        (tmp_path / "own_step.py").write_text(f"def step(x):\n    return {body}\n")
        model = make_pipeline(FunctionTransformer(__import__("own_step").step), Ridge())
        runs.append(predicted(small_matrix, model, "loso"))
        del sys.modules["own_step"]
    assert (runs[0] != runs[1]).all()


def test_names(small_matrix):
    def names(methods):
        return [method.name for method in xlbench.Harness().methods(methods)]

    assert names([Ridge(1), Ridge(10), "mean", "mean"]) == ["Ridge(alpha=1)", "Ridge(alpha=10)", "mean"]
    assert names([make_pipeline(Ridge(a)) for a in (1, 2)]) == ["Ridge(alpha=1)", "Ridge(alpha=2)"]
    assert names([xlbench.TwoWayMeans(), xlbench.TwoWayMeans()]) == ["two-way-means(#1)", "two-way-means(#2)"]
    scores = skills(xlbench.run(small_matrix, {"a": Ridge(), "b": "two-way-means"}, "loso"))
    assert scores.keys() == {"a", "b"} and scores["b"] == 0


def test_every_function_takes_an_estimator(small_matrix):
    forest = RandomForestRegressor(2)  # which has no truth value until it is fitted
    assert len(xlbench.fill(pd.read_csv(small_matrix)[2:], method=forest)) == 56
    assert len(xlbench.recommend("bel", matrix=small_matrix, method={"mine": forest}))
    assert xlbench.check({"mine": Ridge()})[["name", "status"]].to_numpy().tolist() == [["mine", "ok"]]
    assert xlbench.analysis.Trial.of(small_matrix, Ridge()).predict().shape == (112,)
    with pytest.raises(xlbench.InputError, match="one method, not 2: a, b"):
        xlbench.audit(small_matrix, {"a": Ridge(), "b": forest})
    with pytest.raises(xlbench.InputError, match="not a regressor"):
        xlbench.run(small_matrix, LogisticRegression())


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (["adder.terms=[1,2]"], {"adder": 3}),
        (["adder.terms=[1,2],[4]"], {"adder(terms=1+2)": 3, "adder(terms=4)": 4}),
        (["adder.word=a,bb"], {"adder(word=a)": 1, "adder(word=bb)": 2}),
        (['adder.word="a,bb"'], {"adder": 4}),
        (
            ["constant.value=1", "constant.value=5", "adder.word=a"],
            {"adder(value=1)": 2, "adder(value=5)": 6},
        ),
        (
            ["constant.value=1,5", "adder.word=a,bb"],
            {f"adder(word={w}, value={v})": len(w) + v for w in ("a", "bb") for v in (1, 5)},
        ),
    ],
)
def test_several_values_give_a_row_each(settings, expected, small_matrix, tmp_path, cli):
    (tmp_path / "adding.py").write_text(PLUGIN)
    options = ["--plugin", tmp_path / "adding.py", "--out", tmp_path / "out", "-m", "adder", "-p", "loso"]
    assert cli("run", small_matrix, *options, *(f"--set={each}" for each in settings)).status == 0
    saved = xlbench.load_results(tmp_path / "out")["predictions"]
    assert saved.groupby("method")["predicted"].mean().to_dict() == expected


def test_a_sweep_on_a_suite_equals_its_single_runs(small_matrix, tmp_path):
    suite = tmp_path / "two.toml"
    suite.write_text('version = 1\nmatrices = ["small.csv", "atlas-24"]\nprotocols = ["lolo"]\n')

    def run(alpha):
        scores = xlbench.run(methods="script-ridge", suite=str(suite), settings={"script-ridge.alpha": alpha})
        return scores.query("matrix == 'two' and metric == 'skill' and view == 'all'").set_index("method")

    swept, single = run([1, 500]).loc["script-ridge(alpha=500)"], run(500).loc["script-ridge"]
    assert swept[["value", "low", "high"]].tolist() == single[["value", "low", "high"]].tolist()
    assert swept["low"] < swept["value"] < swept["high"]


def test_a_sweep_is_never_dropped_in_silence(small_matrix):
    with pytest.raises(xlbench.InputError, match="No method of this run uses ridge"):
        xlbench.run(small_matrix, "mean", settings={"ridge.alpha": Sweep([1, 2])})
    with pytest.raises(xlbench.InputError, match="Only run and compare"):
        xlbench.audit(small_matrix, "ridge", settings={"ridge.alpha": Sweep([1, 2])})


def test_a_lone_method_meets_the_best_of_the_others(small_matrix, cli, no_mirror):
    others = skills(xlbench.run(small_matrix, protocols="loso").query("status == 'ok'"))
    best, second = sorted(others, key=others.get, reverse=True)[:2]
    for method, rival in [("mean", best), (best, second)]:
        rows = cli("compare", method, small_matrix, "-p", "loso", "--format", "json").json
        assert {(row["method"], row["rival"]) for row in rows} == {(method, rival)}
        assert rows[0]["difference"] == pytest.approx(others[method] - others[rival])


def test_compare_tells_methods_from_matrices(small_matrix, tmp_path, cli):
    (method := tmp_path / "plain.toml").write_text('version = 1\npredictor = "two-way-means"\n')
    row = cli("compare", "mean", method, small_matrix, "-p", "loso", "--format", "json").json[0]
    assert (row["method"], row["rival"], row["matrix"]) == ("mean", "plain", "small")
    assert "Did you mean ridge" in cli("compare", "mean", "rigde").stderr
    assert "Name a method" in cli("compare", small_matrix).stderr
    pair = xlbench.compare({"a": "mean", "b": Ridge()}, matrices=small_matrix, protocols="loso")
    assert set(zip(pair["method"], pair["rival"], strict=True)) == {("a", "b")}


def test_an_estimators_class_keeps_no_scores_between_folds(small_matrix):
    class Hoarder(BaseEstimator):
        means = {}  # noqa: RUF012

        def fit(self, features, scores):
            self.mean_ = Hoarder.means.setdefault("first", scores.mean())
            return self

        def predict(self, features):
            return np.full(len(features), self.mean_)

    hoarded = predicted(small_matrix, make_pipeline(StandardScaler(), Hoarder()), "lolo")
    assert hoarded == pytest.approx(predicted(small_matrix, "mean", "lolo"))


def test_under_new_study_the_rival_is_the_best_of_that_board(small_matrix, no_mirror):
    board = xlbench.run(small_matrix, protocols="new-study").query(
        "metric == 'regret' and method != 'random'"
    )
    row = xlbench.compare("random", matrices=small_matrix, protocols="new-study").query("metric == 'regret'")
    assert row["rival_value"].tolist() == [board["value"].min()]


@pytest.mark.parametrize("values", [range(1, 3), np.array([1, 2])])
def test_a_range_or_an_array_is_a_sweep(values):
    methods = xlbench.Harness(settings={"uriel-ridge.alpha": values}).methods("uriel-ridge")
    assert [method.name for method in methods] == ["uriel-ridge(alpha=1)", "uriel-ridge(alpha=2)"]
