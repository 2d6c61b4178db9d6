import os
from pathlib import Path

import pytest

import xlbench
from xlbench.authoring.faults import ADVICE
from xlbench_builtin.predictors.scikit import ScikitLearn

FAULTY = Path(__file__).with_name("faulty.py")


def test_each_faulty_plugin_gets_its_own_fault_and_no_other():
    table = xlbench.check(FAULTY, jobs=1)
    assert list(table.loc[table["status"] == "ok", "name"]) == ["faulty.py", "sound"]
    failed = table[table["status"] == "failed"]
    assert [(r.kind, r.name, r.fault) for r in failed.itertuples() if r.fault != r.name.split(",")[0]] == []
    assert set(failed["fault"]) == set(ADVICE) - {"does not load"}
    assert failed["kind"].value_counts().to_dict() == {
        "method": 18,
        "features": 6,
        "protocol": 2,
        "matrix": 2,
    }
    assert "MEMO" in failed.set_index("name").loc["keeps state between folds, from the first", "detail"]


def test_every_built_in_passes_with_no_network_and_no_mirror(no_mirror, monkeypatch):
    monkeypatch.setenv("XLBENCH_OFFLINE", "0")
    monkeypatch.setattr("requests.Session.request", lambda *_, **__: pytest.fail("check tried to download"))
    table = xlbench.check()
    assert table[table["status"] == "failed"].to_dict("records") == []
    assert set(table.query("kind == 'method' and name != 'nn-rank'")["status"]) == {"ok"}
    assert table.set_index("name").loc["xpos", "status"] == "unavailable"
    assert os.environ["XLBENCH_OFFLINE"] == "0"


def test_the_command_explains_a_fault(cli):
    ran = cli("check", "fails on unseen languages", "--plugin", FAULTY)
    assert ran.status == 1
    assert "KeyError" in ran.stdout and ", line " in ran.stdout and "Give them a default" in ran.stdout


def test_a_plugin_that_does_not_load_fails(cli, tmp_path):
    (tmp_path / "broken.py").write_text("import not_installed\n")
    ran = cli("check", tmp_path / "broken.py", "--format", "json")
    assert ran.status == 1
    assert [(row["fault"], "not_installed" in row["detail"]) for row in ran.json] == [("does not load", True)]


def test_a_hook_that_forgets_to_return_fails(cli, tmp_path):
    (tmp_path / "idle.py").write_text("import xlbench\n@xlbench.hookimpl\ndef xlbench_predictors(): ...\n")
    ran = cli("check", tmp_path / "idle.py")
    assert ran.status == 1 and "Its hooks return nothing" in ran.stdout


def test_bad_names_and_folders_are_explained(cli, tmp_path):
    ran = cli("check", "rigde")
    assert ran.status == 2 and "Did you mean ridge" in ran.stderr
    (tmp_path / "pyproject.toml").write_text('[project]\nname = "other"\n')
    ran = cli("check", tmp_path)
    assert ran.status == 2 and "entry-points.xlbench" in ran.stderr


def test_from_pytest_a_class_passes_or_raises():
    class Short(xlbench.TwoWayMeans):
        def predict(self, pairs):
            return super().predict(pairs)[1:]

    xlbench.assert_passes(xlbench.TwoWayMeans)
    with pytest.raises(AssertionError, match="wrong shape"):
        xlbench.assert_passes(Short)


def test_a_slow_predictor_is_fitted_whole_once_and_then_scaled_down(capfd):
    class Slow(xlbench.TwoWayMeans):
        def __init__(self, epochs=1000, diverges_after=1000):
            self.epochs, self.diverges_after = epochs, diverges_after

        def scaled_down(self):
            return xlbench.clone(self, epochs=2)

        def predict(self, pairs):
            print(f"ran {self.epochs} epochs")
            return pairs.source * (float("nan") if self.epochs > self.diverges_after else 1)

        def fit(self, pairs, scores):
            return self

    xlbench.assert_passes(Slow, jobs=0)
    assert capfd.readouterr().err.count("ran 1000 epochs") == 1
    assert list(xlbench.check(Slow(diverges_after=10), jobs=0)["fault"]) == ["NaN"]


def test_a_scikit_learn_ensemble_is_scaled_down_in_a_copy():
    forest = ScikitLearn("sklearn.ensemble.RandomForestRegressor", {"max_depth": 3})
    assert forest.scaled_down().params == {"max_depth": 3, "n_estimators": 5}
    assert forest.params == {"max_depth": 3}
    assert ScikitLearn("sklearn.linear_model.Ridge").scaled_down().params is None
