import json
import logging

import numpy as np
import pandas as pd
import pytest

import xlbench

CODES = ["deu", "eng", "fin", "fra", "hin", "jpn", "rus", "spa", "swh", "tur"]


def frame(seed, gives, codes=CODES):
    rng = np.random.default_rng(seed)
    rows = [(s, t, 50 + gives.get(s, 0) + rng.normal()) for s in codes for t in codes if s != t]
    return pd.DataFrame(rows, columns=["source", "target", "score"])


@pytest.fixture
def registry(tmp_path):
    """Finnish is the best source in the study `ours`, and Turkish in `theirs`."""
    made = {"ours-a": ("ours", "fin", CODES), "ours-b": ("ours", "fin", CODES)}
    for seed, (name, (study, best, codes)) in enumerate(
        (made | {"theirs": ("theirs", "tur", CODES[1:])}).items()
    ):
        frame(seed, {best: 30}, codes).to_csv(tmp_path / f"{name}.csv", index=False)
        (tmp_path / f"{name}.toml").write_text(
            f'version = 1\nfile = "{name}.csv"\nstudy = "{study}"\ntask = "rhyming"\n'
        )
    return tmp_path


def test_only_rankings_are_scored_and_regret_is_that_of_the_first_source():
    table = frame(0, {"fin": 3})
    scores = xlbench.run(table, "english-first", "new-study", jobs=0).set_index("metric")
    assert set(scores.index) == {"regret", "ndcg@3", "spearman"}
    regrets = []
    for target, column in table.set_index("source").groupby("target").score:
        first = "deu" if target == "eng" else "eng"  # the second largest Wikipedia here
        regrets.append((column.max() - column[first]) / (column.max() - column.mean()))
    assert scores.value["regret"] == pytest.approx(np.mean(regrets))
    assert scores.low["regret"] < scores.value["regret"] < scores.high["regret"]


def test_a_method_sees_no_score():
    class Blind(xlbench.Predictor):
        needs_scores = False

        def fit(self, pairs, scores):
            assert len(pairs) == len(scores) == 0
            return self

        def predict(self, pairs):
            return pairs.source * 1.0

    assert set(xlbench.run(frame(0, {}), Blind, "new-study", jobs=0).status) == {"ok"}


def test_a_method_that_needs_scores_is_left_out_and_does_not_fail(caplog):
    with caplog.at_level(logging.INFO, "xlbench"):
        results = xlbench.evaluate(frame(0, {}), ["mean", "random"], ["lolo", "new-study"], jobs=0)
    assert results.complete
    assert set(results.scores.query("protocol == 'new-study'").method) == {"random"}
    assert "does not apply to mean" in caplog.text
    with pytest.raises(xlbench.InputError, match="No method is left"):
        xlbench.run(frame(0, {}), "mean", "new-study", jobs=0)


def test_its_board_is_printed_beside_that_of_a_protocol_with_skill(cli, small_matrix):
    text = cli("run", small_matrix, "-m", "mean", "-m", "random", "-p", "lolo", "-p", "new-study").stdout
    assert "skill under lolo" in text
    assert "regret under new-study" in text


def test_one_matrix_advice_comes_from_another_study_of_the_task(registry):
    predicted = xlbench.evaluate("ours-a", "one-matrix", "new-study", registry=[registry], jobs=0).predictions
    first = predicted.sort_values("predicted").groupby("target").source.last()
    assert set(first.drop("tur")) == {"tur"}


def test_one_matrix_may_use_no_prior_from_the_judged_study(registry):
    harness = xlbench.Harness(registry=[registry], jobs=0)
    method = harness.method("one-matrix")
    [other] = method.predictor.fitted_on(harness.pairs(harness.matrix("ours-a"), method).evidence)
    assert set(other.pairs.evidence.withheld) == {"ours", "theirs"}


def test_featurize_names_the_study_of_a_matrix_or_its_copy():
    for matrix in ("atlas-24", xlbench.load_matrix("atlas-24").to_frame()):
        assert "atlas" in xlbench.featurize(matrix, ["metadata:geo_km"]).evidence.withheld


def test_langrank_learns_from_other_studies_what_holds_in_this_one():
    harness = xlbench.Harness(jobs=0)
    method = harness.method("langrank-studies").with_features(["metadata:geo_km"])

    def nearest_is_best(codes):
        pairs = xlbench.featurize(frame(0, {}, codes), method.features, harness=harness)
        return pairs, -pairs.numeric["metadata:geo_km"]

    ours, scores = nearest_is_best(CODES)
    theirs = nearest_is_best(["kor", "vie", "tha", "ita", "pol", "ell", "tam", "yor", "heb", "swe", "cat"])
    other = xlbench.OtherMatrix("theirs", xlbench.MatrixInfo(), *theirs, np.zeros((10, 11), bool))
    ours.evidence = xlbench.Evidence(others=(other,))
    predicted = method.predictor.fit(ours[:0], scores[:0]).predict(ours)
    assert pd.Series(predicted).corr(pd.Series(scores), method="spearman") > 0.8


def test_proxylm_follows_a_side_matrix():
    ours = frame(0, {})
    side = ours.assign(score=ours.score + np.random.default_rng(1).normal(0, 0.3, len(ours)))
    method = xlbench.Harness().method("proxylm").with_features(["metadata:geo_km"])
    skill = [
        xlbench.run(ours, method, "groups-3", repeats=1, sides=sides, jobs=0)
        .query("metric == 'skill'")
        .iloc[0]
        for sides in ([], [side])
    ]
    assert skill[0].value < 0.1 < 0.6 < skill[1].value
    assert [row.uses for row in skill] == [(), ("side-matrix",)]


def test_records_say_what_they_use_and_boards_can_be_limited(cli, tmp_path):
    table = frame(0, {})
    table.assign(overlap=np.random.default_rng(3).random(len(table))).to_csv(tmp_path / "m.csv", index=False)
    (tmp_path / "own.toml").write_text('version = 1\npredictor = "ridge"\nfeatures = ["matrix"]\n')
    run = ["run", tmp_path / "m.csv", "--feature", "overlap", "-p", "lolo", "-j", "0"]
    run = [*map(str, run), "-m", "mean", "-m", "nearest-udhr", "-m", str(tmp_path / "own.toml")]

    def uses(*more):
        return {row["method"]: row["uses"] for row in json.loads(cli(*run, "--format", "json", *more).stdout)}

    assert uses("--out", str(tmp_path / "out")) == {
        "mean": [],
        "nearest-udhr": ["model"],
        "own": ["own-columns"],
    }
    assert set(xlbench.load_results(tmp_path / "out")["scores"].uses) == {(), ("model",), ("own-columns",)}
    assert set(uses("--uses", "none")) == {"mean"}
    assert set(uses("--uses", "Model")) == {"mean", "nearest-udhr"}
    assert "uses: c own-columns   m model" in cli(*run).stdout
    assert "Did you mean model" in cli(*run, "--uses", "modle").stderr


def test_priors_from_other_studies_count_as_their_use():
    scores = xlbench.run(frame(0, {}), ["mean", "xlpredict"], "groups-3", repeats=1, uses="model", jobs=0)
    assert set(scores.method) == {"mean"}


def test_a_misspelt_use_fails_its_method_and_cannot_pass_for_none():
    class Borrower(xlbench.TwoWayMeans):
        name, uses = "borrower", ("other_studies",)

    scores = xlbench.run(frame(0, {}), ["mean", Borrower], "groups-3", repeats=1, jobs=0).set_index("method")
    assert scores.status["borrower"] == "failed" and "Did you mean other-studies" in scores.reason["borrower"]
    assert set(scores.status["mean"]) == {"ok"}
