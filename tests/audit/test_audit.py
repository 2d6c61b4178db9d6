import itertools
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import xlbench
from xlbench.auditing import auditor, dependence
from xlbench.auditing.case import Effort
from xlbench.auditing.findings import Finding
from xlbench.auditing.shuffles import CLOSE_CALL
from xlbench.scoring import fits
from xlbench.scoring.least_squares import variance_shares

PLUGIN = '''
import numpy as np
import xlbench

class ScriptBonus(xlbench.Predictor):
    """Two-way means, and a bonus within a script."""
    name = "script-bonus"
    features = ("metadata:script_differs", "metadata:geo_km")

    def fit(self, pairs, scores):
        differs = pairs.numeric["metadata:script_differs"].astype(float)
        rest = differs - xlbench.TwoWayMeans().fit(pairs, differs).predict(pairs)
        self.weight_ = rest @ scores / max(rest @ rest, 1e-9)
        self.levels_ = xlbench.TwoWayMeans().fit(pairs, scores - self.weight_ * differs)
        return self

    def predict(self, pairs):
        return self.levels_.predict(pairs) + self.weight_ * pairs.numeric["metadata:script_differs"]

class Fussy(ScriptBonus):
    name = "fussy"

    def fit(self, pairs, scores):
        if (np.diff(pairs.source) < 0).any():
            raise ValueError("unsorted")
        return super().fit(pairs, scores)

class Broken(ScriptBonus):
    name = "broken"

    def fit(self, pairs, scores):
        raise ValueError("cannot fit")

@xlbench.hookimpl
def xlbench_predictors():
    return [ScriptBonus, Fussy, Broken]
'''
SCRIPTS = {"eng": 0, "deu": 0, "fin": 0, "rus": 1, "ukr": 1, "kaz": 1, "hin": 2, "mar": 2, "npi": 2}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A matrix in which a shared script is worth 20 points and Finnish is the best source."""
    folder, rng = tmp_path_factory.mktemp("audit"), np.random.default_rng(0)
    takes = {code: rng.normal(0, 3) for code in SCRIPTS}
    rows = [
        (s, t, 40 + takes[t] + 6 * (s == "fin") + 20 * (SCRIPTS[s] == SCRIPTS[t]) + rng.normal())
        for s, t in itertools.permutations(SCRIPTS, 2)
    ]
    pd.DataFrame(rows, columns=["source", "target", "score"]).to_csv(folder / "mine.csv", index=False)
    (folder / "plugin.py").write_text(PLUGIN)
    return folder


@pytest.fixture
def audit(cli, folder):
    def run(method, *more):
        plugin = ("--plugin", folder / "plugin.py")
        return cli("audit", folder / "mine.csv", "-m", method, *plugin, "--replicates", 19, *more)

    return run


def notes(ran):
    return {row["check"]: (row["status"], row["note"]) for row in ran.json if row["note"]}


def test_a_real_effect_passes_and_is_reported(audit, tmp_path):
    ran = audit("script-bonus", "--out", tmp_path)
    words = " ".join(ran.stdout.split())
    assert ran.status == 0 and max(map(len, ran.stdout.splitlines())) <= 100
    assert "under lolo)? Yes. It beats the best control. The true features do better" in words
    assert "hurts skill most for metadata:script_differs" in words
    assert "the best sources are Finnish (fin)" in words
    page = (tmp_path / "audit.html").read_text()
    assert page.count("<img") == len(list(tmp_path.glob("*.pdf"))) == 8
    assert pd.read_csv(tmp_path / "audit-features.csv").set_index("feature")["importance"].iloc[1] == 0
    announced = set(xlbench.auditing.outcome.FILES)
    assert set(json.loads((tmp_path / ".xlbench-files.json").read_text())["files"]) <= announced


def test_figures_agree_with_sums_over_the_predictions(audit, folder):
    table = pd.DataFrame(audit("script-bonus", "--format", "json").json)
    methods, plugins = ["script-bonus", "two-way-means"], [folder / "plugin.py"]
    rows = xlbench.evaluate(folder / "mine.csv", methods, "lolo", plugins=plugins).predictions

    def skill(rows):
        errors = ((rows["score"] - rows["predicted"]) ** 2).groupby(rows["method"]).sum()
        return pytest.approx(1 - errors["script-bonus"] / errors["two-way-means"])

    value = table[table["metric"] == "skill"].set_index(["item", "view"])["value"].sort_index()
    assert value["script-bonus", "new-target"].item() == skill(rows[rows["view"] == "new-target"])
    assert value["without fin", "all"].item() == skill(rows.query("source != 'fin' and target != 'fin'"))


def test_without_a_cache_no_shuffle_of_a_feature_is_fitted_twice(small_matrix, monkeypatch):
    shuffles, shuffle = [], fits.shuffle_features
    monkeypatch.setattr(fits, "shuffle_features", lambda *given: shuffles.append(given[2]) or shuffle(*given))
    monkeypatch.setattr(auditor, "CHECKS", {"features": auditor.CHECKS["features"]})
    xlbench.examine(small_matrix, "ridge", jobs=0, cache=False)
    assert len(shuffles) == len(set(shuffles)) == 3 * 4  # features, and shuffles of each


def test_three_languages_that_agree_do_not_make_a_ranking_stable():
    sentence, _ = dependence._stability(pd.DataFrame({code: [2, 1, 0] for code in ("eng", "deu", "fin")}))
    assert "not shown to be more stable than chance" in sentence


def test_a_control_is_told_what_does_not_apply(audit):
    found = notes(audit("two-way-means", "--format", "json"))
    assert {check for check, (status, _) in found.items() if status == "not-applicable"} == {
        "shuffled-languages",
        "languages",
        "features",
    }
    assert found["verdict"][1].endswith("Shuffling the languages cannot test it.")


def test_the_best_control_shows_no_gain_over_the_second_best(small_matrix):
    done = xlbench.examine(small_matrix, "two-way-means", replicates=19)
    assert (
        done.table.query("item == 'lead over mean' and view == 'all' and metric == 'skill'")["value"].item()
        > 0
    )
    assert "Not shown. It is tied with the best control." in done.verdict


def test_a_format_with_no_verdict_row_still_states_it(audit):
    assert "Is there a real gain" in audit("two-way-means", "--format", "markdown").stderr


@pytest.mark.parametrize(("standing", "flagged"), [(0, True), (-1, False)])
def test_a_close_call_is_flagged_where_it_could_change_the_verdict(folder, standing, flagged):
    done = xlbench.examine(folder / "mine.csv", "two-way-means", replicates=19)
    findings = {
        "controls": Finding([], evidence=standing),
        "shuffled-languages": Finding([], close_call=True),
    }
    assert (CLOSE_CALL in replace(done, findings=findings).verdict) == flagged


def test_a_ranker_is_audited_on_its_ranks(audit):
    ran = audit("nearest", "--format", "json")
    assert ran.status == 0 and ran.json[0]["metric"] == "spearman"
    assert not {"skill", "pearson"} & {row["metric"] for row in ran.json}


def test_a_matrix_of_ranks_has_no_variance_to_share(folder):
    cells = pd.read_csv(folder / "mine.csv")
    ranks = cells.groupby("target")["score"].rank(ascending=False)
    info = xlbench.MatrixInfo(higher_is_better=False, ranks_only=True)
    matrix = xlbench.Matrix.from_pairs("ranks", cells["source"], cells["target"], ranks, info)
    table = xlbench.audit(matrix, "script-ridge", replicates=19)
    assert table.loc[table["check"] == "variance", "status"].tolist() == ["not-applicable"]
    assert "The true features do better than shuffled ones." in table["note"][0]


def test_a_failure_under_one_shuffle_leaves_the_other_checks(audit):
    ran = audit("fussy", "--format", "json")
    assert ran.status == 1 and "Unknown" in notes(ran)["verdict"][1]
    assert [row["check"] for row in ran.json if row["status"] == "failed"] == ["shuffled-languages"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["broken"], 1, "cannot fit"),
        (["rigde"], 2, "Did you mean ridge"),
        (["ridge", "--metric", "skil"], 2, "Did you mean skill"),
        (["nearest", "--metric", "skill"], 2, "has no skill to test"),
        (["nearest", "-p", "unseen"], 2, "It has no score"),
        (["ridge", "--replicates", 5], 2, "at least 19"),
        (["ridge", "--blocks", 0], 2, "at least 1"),
    ],
)
def test_what_cannot_be_audited_says_why(audit, arguments, status, message):
    ran = audit(*arguments)
    assert (ran.status, ran.stdout) == (status, "") and message in ran.stderr


def test_a_users_file_in_the_folder_is_kept(audit, tmp_path):
    (tmp_path / "audit.html").write_text("mine")
    ran = audit("ridge", "--out", tmp_path)
    assert ran.status == 2 and "Refitting" not in ran.stderr
    assert (tmp_path / "audit.html").read_text() == "mine"


def test_variance_shares_of_a_balanced_table_are_its_sums_of_squares():
    # Sources at -1 and 1, targets at -2 and 2, and a rest of -1 or 1: variances 1, 4 and 1.
    sources, targets = ["eng", "eng", "deu", "deu"], ["fin", "hin", "fin", "hin"]
    matrix = xlbench.Matrix.from_pairs("m", sources, targets, [-2, 0, -2, 4])
    assert variance_shares(matrix.pairs, matrix.scores)["share"].tolist() == pytest.approx(
        [1 / 6, 4 / 6, 1 / 6]
    )


def test_larger_matrices_get_fewer_shuffles_but_enough_to_be_significant():
    efforts = [Effort.of(n, n * (n - 1), None, None) for n in range(4, 2001)]
    shuffles = [effort.language_shuffles for effort in efforts]
    assert shuffles == sorted(shuffles, reverse=True) and shuffles[0] > shuffles[-1]
    # A permutation test of n replicates cannot give a p below 1 / (n + 1).
    assert all(1 / (n + 1) <= 0.05 for each in efforts for n in (each.score_shuffles, each.language_shuffles))


def test_replicates_that_are_asked_for_all_run_even_when_the_answer_is_plain(folder):
    def replicates(**options):
        table = xlbench.audit(folder / "mine.csv", "random", **options)
        [item] = set(table.query("check == 'shuffled-scores'")["item"])
        return int(item.split()[2])

    assert replicates(replicates=45) == 45 > replicates()


def test_a_failed_check_of_the_controls_gives_no_standing(small_matrix, monkeypatch):
    def broken(case):
        raise xlbench.MethodFailed("no controls")

    monkeypatch.setattr(auditor, "CHECKS", auditor.CHECKS | {"controls": broken})
    verdict = xlbench.examine(small_matrix, "mean").verdict
    assert "Unknown: the check against the controls failed" in verdict and "tied" not in verdict


def test_a_difference_that_has_no_p_is_not_called_a_tie(small_matrix):
    assert "cannot be tested against" in xlbench.examine(small_matrix, "mean", metric="pearson").verdict


def test_inspect_and_audit_share_out_a_sparse_matrix_s_variance_alike(small_matrix):
    whole = xlbench.load_matrix(small_matrix)
    sparse = xlbench.analysis.with_scores(whole, whole.scores, np.arange(len(whole)) % 5 < 3)
    shares = xlbench.audit(sparse, "mean").query("check == 'variance'")["value"].tolist()
    seen = xlbench.overview(sparse)
    assert shares[:2] == pytest.approx([seen.source_variance, seen.target_variance])
    assert sum(shares) == pytest.approx(1)
