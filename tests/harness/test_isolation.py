"""Nothing that a plugin learns or changes in one fold reaches another."""

import functools
import runpy
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import xlbench
from xlbench import analysis
from xlbench.scoring.fitting import fit, predict
from xlbench.scoring.plugin_state import PluginState

KEEPING = Path(__file__).with_name("keeping.py")
CAUSES = {kind.name: cause for kind, cause in runpy.run_path(str(KEEPING))["CAUSES"].items()}


@pytest.mark.parametrize("jobs", [0, 1])
def test_no_kind_of_shared_state_moves_a_prediction(small_matrix, jobs):
    first = xlbench.load_matrix(small_matrix)
    matrices = [first, replace(first, name="other", values=first.values[::-1].copy())]
    results = xlbench.evaluate(
        matrices, ["honest", *CAUSES], ["lolo", "new-target"], plugins=[KEEPING], jobs=jobs, cache=False
    )
    assert [(each.method, each.reason) for each in results.records if each.reason] == []
    predicted = results.predictions.groupby("method")["predicted"].apply(list)
    assert [name for name in CAUSES if predicted[name] != predicted["honest"]] == []


def test_analyses_and_advice_see_no_other_fold(small_matrix):
    harness = xlbench.Harness(plugins=[KEEPING], cache=False)

    def figures(name):
        trial = analysis.Trial.of(small_matrix, name, "lolo", harness=harness)
        advice = xlbench.recommend("tur", matrix=small_matrix, method=name, harness=harness)
        return list(trial.predict()), list(advice["predicted"]), str(advice.attrs).replace(name, "")

    assert figures("by-target") == figures("honest") == figures("derived")


@pytest.mark.parametrize("jobs", [0, 1])
def test_check_names_where_the_scores_are_kept(jobs):
    table = xlbench.check(KEEPING, jobs=jobs).set_index("name")
    assert table.loc["honest", "status"] == "ok"
    kept = table.loc[table["fault"] == "keeps state between folds", "detail"]
    assert {name: cause in kept.get(name, "") for name, cause in CAUSES.items()} == dict.fromkeys(
        CAUSES, True
    )


def test_state_in_a_module_imported_while_fitting_or_named_as_an_estimator(
    tmp_path, monkeypatch, small_matrix
):
    (tmp_path / "late_model.py").write_text(
        "from sklearn.dummy import DummyRegressor\n"
        "SEEN = []\n"
        "class Model(DummyRegressor):\n"
        "    def fit(self, X, y):\n"
        "        SEEN.append(y)\n"
        "        return super().fit(X, SEEN[0])\n"
    )
    monkeypatch.syspath_prepend(tmp_path)

    class Late(xlbench.TwoWayMeans):
        def fit(self, pairs, scores):
            from late_model import SEEN

            SEEN.append(scores)
            assert len(SEEN) == 1
            return super().fit(pairs, scores)

    named = xlbench.Harness().method("sklearn").with_params(estimator="late_model.Model", standardize=False)
    expected = xlbench.evaluate(small_matrix, "mean", "lolo").predictions["predicted"]
    assert np.allclose(xlbench.evaluate(small_matrix, named, "lolo").predictions["predicted"], expected)
    del sys.modules["late_model"]
    assert xlbench.evaluate(small_matrix, Late, "lolo").complete
    del sys.modules["late_model"]


@pytest.mark.parametrize("jobs", [0, 1])
def test_what_owes_nothing_to_scores_is_built_only_in_the_first_fold(small_matrix, tmp_path, jobs):
    log, table = tmp_path / "log", {}

    def build(name):
        with log.open("a") as file:
            print(name, file=file)
        return np.arange(50.0)

    @functools.cache
    def cached():
        return build("cache")

    class Memoises(xlbench.Predictor):
        def fit(self, pairs, scores):
            if not table:
                table["x"] = build("variable")
            self.x_ = cached() + table["x"] + pairs.derived("x", lambda: build("derived")) + scores.mean()
            return self

        def predict(self, pairs):
            return self.x_[pairs.source]

    assert xlbench.evaluate(small_matrix, Memoises, "lolo", jobs=jobs, cache=False).complete
    assert sorted(log.read_text().split()) == sorted(2 * ["cache", "derived", "variable"])
    xlbench.assert_passes(Memoises, jobs=0)


def test_one_fold_s_training_languages_are_not_kept_either(small_matrix):
    class Seen(xlbench.TwoWayMeans):
        def fit(self, pairs, scores):
            assert pairs.derived("seen", lambda: set(pairs.target)) == set(pairs.target)
            return super().fit(pairs, scores)

    assert xlbench.evaluate(small_matrix, Seen, "lolo").complete


def test_randomness_beside_a_memo_is_called_randomness():
    class Dice(xlbench.TwoWayMeans):
        def predict(self, pairs):
            return pairs.derived("one", lambda: 1) + np.random.default_rng().random(len(pairs))

    assert list(xlbench.check(Dice)["fault"]) == ["not deterministic"]


ON_WALS = [pytest.param(name, marks=pytest.mark.mirror) for name in ("metadata-ridge", "metadata-forest")]


@pytest.mark.parametrize("name", ["xlpredict", "nearest", "nlperf", *ON_WALS])
def test_built_ins_derive_nothing_from_scores(name, small_matrix):
    harness = xlbench.Harness()
    matrix, method = harness.matrix(small_matrix), harness.method(name)
    kept = []
    for rows, scores in ((slice(9, None), matrix.scores), (slice(-9), -(matrix.scores**2))):
        pairs = harness.pairs(matrix, method)
        assert not PluginState(method.predictor, pairs._derived).has_plugin_code
        predict(fit(method.predictor, pairs[rows], scores[rows], 0), pairs)
        kept.append(xlbench.base.hashing.digest(pairs._derived))
    assert kept[0] == kept[1]


@pytest.mark.parametrize(
    ("edit", "status"),
    [
        (lambda features, _: features.pairs["geo_km"].__ipow__(2), "failed"),
        (lambda features, _: features.pairs.update(geo_km=features.pairs["geo_km"] ** 2), "ok"),
        (lambda features, _: features.languages.iloc.__setitem__((0, 0), 99.0), "ok"),
        (lambda features, _: features.languages.insert(0, "new", 1.0), "ok"),
        (lambda _, scores: scores.fill(0), "ok"),
    ],
)
def test_editing_what_it_is_given_changes_nothing_for_others(small_matrix, edit, status):
    class Edits(xlbench.Predictor):
        features = ("metadata:geo_km", "metadata:log_wikipedia")

        def fit(self, pairs, scores):
            edit(pairs.features["metadata"], scores)
            return self

        def predict(self, pairs):
            return pairs.source

    harness = xlbench.Harness(cache=False)
    ridge = harness.method("ridge").with_features(Edits.features)
    edits, after = xlbench.evaluate(small_matrix, [Edits, ridge], "lolo", harness=harness).outcomes
    [alone] = xlbench.evaluate(small_matrix, ridge, "lolo", cache=False).outcomes
    assert edits.status == status
    assert status == "ok" or "read-only" in str(edits.error)
    assert list(after.predicted) == list(alone.predicted)
