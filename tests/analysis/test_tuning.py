import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV

import xlbench
from xlbench import analysis

ALPHAS = [0.01, 3, 30, 3000]


def test_nested_tuning_agrees_with_grid_search(planted, planted_ridge, planted_harness):
    method = analysis.tuned(planted_ridge, {"alpha": ALPHAS}, "lolo", harness=planted_harness)
    table = analysis.nested_tuning(planted, method, harness=planted_harness)
    design = planted_harness.pairs(planted, method).design.astype(float)
    for held, label in list(enumerate(planted.labels))[::4]:
        test = (planted.source == held) | (planted.target == held)
        ends = planted.source[~test], planted.target[~test]
        inner = [(ends[0] == other) | (ends[1] == other) for other in np.unique(ends)]
        folds = [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in inner]
        search = GridSearchCV(Ridge(), {"alpha": ALPHAS}, scoring="neg_mean_squared_error", cv=folds)
        search.fit(design[~test], planted.scores[~test])
        ours = table[table["fold"] == label]
        assert set(ours["alpha"]) == {search.best_params_["alpha"]}
        assert ours["predicted"].to_numpy() == pytest.approx(search.predict(design[test]))


@pytest.mark.parametrize("inner", ["lolo", "groups-3"])
def test_sharing_inner_fits_changes_nothing(planted, planted_harness, inner):
    forest = planted_harness.method("forest").with_features(["planted"]).with_params(n_estimators=3)
    method = analysis.tuned(forest, {"max_depth": [1, 2, None]}, inner, harness=planted_harness)
    trial = analysis.Trial.of(planted, method, harness=planted_harness)
    assert (analysis.predict_nested(trial)[1] == trial.predict()).all()


def test_each_pair_of_languages_is_held_out_once(planted, planted_harness):
    class Counting(xlbench.TwoWayMeans):
        sizes = []  # noqa: RUF012

        def __init__(self, unused=0):
            self.unused = unused

        def fit(self, pairs, scores):
            Counting.sizes.append(len(pairs))
            return super().fit(pairs, scores)

    method = analysis.tuned(Counting, {"unused": [0]}, "lolo", harness=planted_harness)
    analysis.nested_tuning(planted, method, harness=planted_harness)
    assert Counting.sizes == [10 * 9] * 66 + [11 * 10] * 12


def test_held_out_scores_change_no_choice(planted, planted_ridge, planted_harness):
    method = analysis.tuned(planted_ridge, {"alpha": ALPHAS}, "lolo", harness=planted_harness)
    spoilt = replace(
        planted, values=np.where((planted.source == 0) | (planted.target == 0), 99, planted.values)
    )
    one, other = (analysis.nested_tuning(each, method, harness=planted_harness) for each in (planted, spoilt))
    own = one["fold"] == planted.labels[0]
    assert one[own][["alpha", "predicted"]].equals(other[own][["alpha", "predicted"]])
    assert not one[~own]["predicted"].equals(other[~own]["predicted"])


def test_a_sweep_equals_separate_runs(small_matrix):
    table = analysis.sweep(small_matrix, "ridge", grid={"alpha": [1, 100], "standardize": [True, False]})
    assert table[["alpha", "standardize"]].to_numpy().tolist()[:2] == [[1, True], [1, False]]
    board = xlbench.run(small_matrix, ["ridge"], ["lolo"], settings={"ridge.alpha": 100})
    board = board[(board["view"] == "all") & (board["method"] == "ridge")].set_index("metric")["value"]
    for metric in ("skill", "pearson", "r2", "mae"):
        assert table[metric][2] == pytest.approx(board[metric])


def rmse(cli, matrix, method):
    ran = cli("run", matrix, "-m", method, "-p", "lolo", "--format", "json")
    rows = [
        row for row in ran.json if (row["method"], row["view"], row["metric"]) == (method.stem, "all", "rmse")
    ]
    return rows[0]["value"]


@pytest.mark.parametrize(
    ("predictor", "fixed", "grid"),
    [
        ("ridge", "[params]\nalpha = 1e9", "[tune]\nalpha = [1e9, 0.1]"),
        ("sklearn", "[params.params]\nalpha = 1e9", "[tune.params]\nalpha = [1e9, 0.1]"),
    ],
)
def test_a_toml_asks_for_tuning(cli, planted, tmp_path, predictor, fixed, grid):
    cells = planted.to_frame()[["source", "target", "score"]]
    script = {language.label: language.script for language in planted.languages}
    cells["score"] += 5.0 * (cells["source"].map(script) == cells["target"].map(script))
    cells.to_csv(tmp_path / "m.csv", index=False)
    head = f'version = 1\npredictor = "{predictor}"\nfeatures = ["metadata:script_differs"]\n'
    (tmp_path / "fixed.toml").write_text(head + fixed)
    (tmp_path / "tuned.toml").write_text(head + 'tune_protocol = "lofo"\n' + grid)
    errors = [rmse(cli, tmp_path / "m.csv", tmp_path / name) for name in ("fixed.toml", "tuned.toml")]
    assert errors[1] < 0.6 < 2 < errors[0]


def test_none_in_a_toml_grid(tmp_path):
    path = tmp_path / "method.toml"
    path.write_text('version = 1\npredictor = "forest"\nfeatures = ["wals"]\n[tune]\nmax_depth = ["none", 3]')
    method = xlbench.Harness().method(path)
    assert analysis.candidates_of(method.predictor.grid) == [{"max_depth": None}, {"max_depth": 3}]
    assert (method.features, method.predictor.protocols[0].name) == (("wals",), "groups-5")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[tune]\nalfa = [1]", "Did you mean alpha"),
        ("[tune]\nalpha = []", "needs a list of values for alpha"),
        ("[tune]\nalpha = 1", "alpha"),
        ("[tune]", "grid is empty"),
        ('tune_metric = "r2"', "need a [tune] table"),
        ('tune_metric = "f1"\n[tune]\nalpha = [1]', "Unknown metric 'f1'"),
        ('tune_protocol = "lol"\n[tune]\nalpha = [1]', "Unknown protocol"),
        ('tune_protocol = "unseen"\ntune_metric = "regret"\n[tune]\nalpha = [1]', "no ranking metrics"),
        (f"[tune]\nalpha = {json.dumps([1] * 101)}\nstandardize = {json.dumps([True] * 100)}", "10,100"),
    ],
    ids=range(9),
)
def test_a_bad_grid_is_refused_before_any_work(cli, small_matrix, tmp_path, text, message):
    path = tmp_path / "method.toml"
    path.write_text(f'version = 1\npredictor = "ridge"\n{text}')
    ran = cli("run", small_matrix, "-m", path, "-p", "lolo")
    assert ran.status == 2
    assert message in ran.stderr


def test_a_ranker_is_tuned_by_ranks_and_intervals_pass_through(planted, planted_harness):
    class Guess(xlbench.Predictor):
        features, ranks_only = ("planted:signal",), True

        def __init__(self, sign=1):
            self.sign = sign

        def fit(self, pairs, scores):
            return self

        def predict(self, pairs):
            return self.sign * 100.0 * pairs.frame["planted:signal@differs"].to_numpy()

        def predict_interval(self, pairs, level):
            return self.predict(pairs) - 1, self.predict(pairs) + 1

    method = analysis.tuned(Guess, {"sign": [1, -1]}, harness=planted_harness)
    [outcome] = planted_harness.predict(planted, [method], [planted_harness.split(planted, "loso")])
    assert method.ranks_only
    assert set(outcome.predicted) == {-100, 0}
    assert (outcome.values[2] - outcome.values[1] == 2).all()


def test_a_tuned_method_takes_settings_and_records_what_it_wraps(cli, small_matrix, tmp_path):
    (tmp_path / "methods").mkdir()
    (tmp_path / "methods" / "mine.toml").write_text(
        'version = 1\npredictor = "ridge"\n[tune]\nalpha = [1, 9]'
    )
    command = [
        "run",
        small_matrix,
        "--registry",
        tmp_path,
        "-m",
        "mine",
        "-m",
        "ridge",
        "-p",
        "lolo",
        "--set",
    ]
    assert cli(*command, "mine.standardize=false", "--out", tmp_path / "out").status == 0
    methods = json.loads((tmp_path / "out" / "provenance.json").read_text())["methods"]
    assert methods["mine"]["params"]["predictor"]["Ridge"]["standardize"] is False
    assert methods["mine"]["code_sha256"] == methods["ridge"]["code_sha256"]
    assert cli(*command, "mine.alpha=2").status == 2  # the grid would override it
