"""Exporting folds, and scoring predictions that were made elsewhere."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbench
from xlbench.scoring.splits import split

PROTOCOLS = list(xlbench.Harness().catalog.protocols)
SCORES = ["protocol", "view", "metric", "value", "low", "high"]


def scores_of(scores, method):
    rows = scores.loc[scores["method"] == method, SCORES].astype({"low": float, "high": float})
    return rows.reset_index(drop=True)


def training_means(folds):
    """The method `mean`, from the export alone."""
    means = folds.groupby(["matrix", "protocol", "fold"])["score"].transform("mean")
    return folds.assign(predicted=means).query("role == 'test'").drop(columns=["role", "score"])


@pytest.fixture
def answers(small_matrix):
    table = training_means(xlbench.folds(small_matrix, "lolo", scores=True))
    return table[["fold", "source", "target", "predicted"]].reset_index(drop=True)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_shuffled_predictions_score_as_their_method(protocol, small_matrix, tmp_path, cli):
    method = "nearest" if protocol == "new-study" else "two-way-means"
    ran = xlbench.evaluate(small_matrix, method, protocol, seed=3)
    folds = pd.read_csv(io.StringIO(cli("folds", small_matrix, "-p", protocol, "--seed", 3).stdout))
    key = ["fold", "source", "target"]
    tested = folds.query("role == 'test'")[key].merge(ran.predictions[[*key, "predicted"]], validate="1:1")
    tested.sample(frac=1, random_state=0).to_csv(tmp_path / "mine.csv", index=False)
    options = ["--predictions", tmp_path / "mine.csv", "-m", "mean", "--seed", 3, "--format", "json"]
    scores = pd.DataFrame(cli("run", small_matrix, "-p", protocol, *options).json)
    pd.testing.assert_frame_equal(scores_of(scores, "mine"), scores_of(ran.scores, method), check_dtype=False)


def test_the_training_rows_are_those_that_methods_get(small_matrix, tmp_path):
    other = tmp_path / "other.csv"
    pd.read_csv(small_matrix).assign(score=lambda table: table["score"] ** 2).to_csv(other, index=False)
    matrices, protocols = [small_matrix, other], ["lolo", "new-target", "unseen"]
    folds = xlbench.folds(matrices, protocols, scores=True, repeats=2)
    assert list(folds) == ["matrix", "protocol", "fold", "source", "target", "role", "score"]
    assert folds.query("role == 'test'")["score"].isna().all()
    table = training_means(folds)
    scores = xlbench.run(matrices, "mean", predictions={"r": table}, repeats=2)
    assert list(scores["protocol"].unique()) == protocols
    errors = scores[scores["metric"] == "rmse"]
    pd.testing.assert_frame_equal(scores_of(errors, "r"), scores_of(errors, "mean"))
    with pytest.raises(xlbench.InputError, match="without the column protocol"):
        xlbench.run(matrices, "mean", protocols, predictions=table.drop(columns="protocol"), repeats=2)


def test_our_own_file_comes_back_with_units_intervals_and_rankers(small_matrix, tmp_path):
    reading, methods = {"lower_is_better": True, "transform": "log"}, ["xlpredict", "english-first"]
    first = xlbench.run(small_matrix, methods, ["loso", "new-target"], reading=reading, out=tmp_path / "a")
    again = xlbench.run(small_matrix, "mean", reading=reading, predictions=tmp_path / "a/predictions.csv")
    assert "coverage" in set(again["metric"])
    for method in methods:
        pd.testing.assert_frame_equal(scores_of(again, f"predictions/{method}"), scores_of(first, method))


@pytest.mark.parametrize("protocol", ["lolo", "new-target", "random-pairs", "leave-3"])
def test_the_protocol_is_found_from_the_folds(protocol, small_matrix):
    table = training_means(xlbench.folds(small_matrix, protocol, scores=True)).drop(columns="protocol")
    assert set(xlbench.run(small_matrix, "mean", predictions=table)["protocol"]) == {protocol}


def test_missing_surplus_and_repeated_rows_are_listed(small_matrix, answers, tmp_path, cli):
    absent = answers.iloc[0]
    extra = pd.DataFrame([["eng", "deu", "fra", 1.0]], columns=answers.columns)
    pd.concat([extra, answers[1:2], answers[1:]]).to_csv(tmp_path / "mine.csv", index=False)
    ran = cli("run", small_matrix, "--predictions", tmp_path / "mine.csv")
    assert ran.status == 2
    assert f"1 missing row:\n    {absent.source} -> {absent.target} in '{absent.fold}'" in ran.stderr
    assert "1 surplus row:\n    line 2: deu -> fra in 'eng'" in ran.stderr
    assert "1 repeated row:\n    line 4: " in ran.stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.drop(columns="predicted"), "no column predicted"),
        (lambda t: t.assign(predicted=t["predicted"].mask(t.index == 4)), "row 5: `predicted` is empty"),
        (lambda t: t.assign(predicted=np.inf), "is not a number"),
        (lambda t: t.assign(low=1), "needs both"),
        (lambda t: t.assign(low=2, high=1), "low is above high"),
        (lambda t: t.assign(matrix="xpos"), "its matrix is xpos, but this run's is small"),
        (lambda t: t[:0], "no rows of data"),
    ],
)
def test_faulty_tables_are_refused(change, message, small_matrix, answers):
    with pytest.raises(xlbench.InputError, match=message):
        xlbench.run(small_matrix, "mean", "lolo", predictions=change(answers))


def test_a_file_as_a_spreadsheet_saves_it(small_matrix, answers, tmp_path):
    text = answers.rename(columns=str.title).to_csv(sep=";", decimal=",").upper()
    (tmp_path / "mine.csv").write_text("My model\n\n" + text, encoding="utf-8-sig")
    scores = xlbench.run(small_matrix, "mean", predictions=tmp_path / "mine.csv").query("metric == 'rmse'")
    pd.testing.assert_frame_equal(scores_of(scores, "mine"), scores_of(scores, "mean"))


def test_they_are_marked_everywhere_and_never_an_entry(small_matrix, answers, tmp_path, cli):
    answers.to_csv(path := tmp_path / "mine.csv", index=False)
    for format in ("table", "json", "csv", "markdown", "latex"):
        options = [small_matrix, "--predictions", path, "--format", format]
        assert "not re-run" in cli("run", "-m", "mean", *options).stdout
        assert "not re-run" in cli("compare", "two-way-means", *options).stdout
    results = xlbench.evaluate(small_matrix, "mean", predictions=path, out=tmp_path / "out")
    for name in ("scores.csv", "predictions.csv", "index.html"):
        assert "not re-run" in (tmp_path / "out" / name).read_text()
    methods = json.loads((tmp_path / "out/provenance.json").read_text())["methods"]
    assert (methods["mine"]["rerun"], methods["mean"]["rerun"]) == (False, True)
    with pytest.raises(xlbench.InputError, match="an entry must be re-run"):
        xlbench.submit(results.outcomes[-1].method, matrix="atlas-24", author="a", out=tmp_path / "board")


def test_predictions_take_either_side_of_compare(small_matrix, answers, tmp_path, cli):
    answers.to_csv(path := tmp_path / "mine.csv", index=False)
    for words, sides in [(["mean"], ["mine", "mean"]), (["mean", "mine"], ["mean", "mine"])]:
        row = cli("compare", *words, small_matrix, "--predictions", path, "--format", "json").json[0]
        assert [row["method"], row["rival"], row["difference"]] == [*sides, pytest.approx(0, abs=1e-9)]


def test_a_file_cannot_pass_for_a_registered_method(small_matrix, answers, tmp_path):
    answers.to_csv(path := tmp_path / "mean.csv", index=False)
    assert set(xlbench.run(small_matrix, "mean", predictions=path)["method"]) == {"mean", "mean.csv"}


class Named(xlbench.Protocol):
    name = "named"

    def __init__(self, names):
        self.names = names

    def folds(self, pairs, rng):
        for number, name in enumerate(self.names):
            yield xlbench.Fold(name, np.arange(len(pairs)) != number, [number])


@given(st.lists(st.sampled_from(["a", "A", "a #2", "1: 2", "01", "=1", "", "fold 01"]), min_size=1))
def test_fold_names_are_unique_and_stay_text(names):
    ends = np.argwhere(~np.eye(8, dtype=bool)).T
    pairs = xlbench.Pairs(xlbench.resolve_all(["en", "de", "fr", "fi", "ru", "uk", "hi", "mr"]), *ends)
    found = [fold.name for fold in split(pairs, Named(names)).folds]
    assert len({name.lower() for name in found}) == len(names)
    assert all(name[0].isalpha() for name in found)


def test_protocols_that_cannot_run_are_passed_over_in_the_search(small_matrix):
    matrix = xlbench.load_matrix(small_matrix).restrict(["eng", "deu", "fra", "fin", "rus"])
    table = training_means(xlbench.folds(matrix, "random-pairs", scores=True)).drop(columns="protocol")
    assert set(xlbench.run(matrix, "mean", predictions=table)["protocol"]) == {"random-pairs"}


def test_a_limit_on_uses_leaves_outside_predictions_out(small_matrix, answers):
    def rows(uses):
        return set(xlbench.run(small_matrix, "mean", "lolo", predictions={"mine": answers}, uses=uses).method)

    assert rows(None) == {"mean", "mine"}
    assert rows("none") == rows("model,own-columns") == {"mean"}


def test_predictions_for_a_new_study_meet_the_methods_that_need_no_scores(small_matrix):
    answers = xlbench.folds(small_matrix, "new-study").assign(predicted=1.0)
    assert "nearest" in set(xlbench.run(small_matrix, predictions=answers).method)


def test_a_stand_in_cannot_also_run_as_itself(small_matrix, tmp_path):
    suite = tmp_path / "suite.toml"
    suite.write_text(
        f'version = 1\nmatrices = ["{small_matrix.as_posix()}"]\nprotocols = ["lolo", "leave-2"]\n'
        f'[instead.{small_matrix.stem}]\nlolo = "leave-2"\n'
    )
    with pytest.raises(xlbench.InputError, match="leave-2 for both lolo and leave-2"):
        xlbench.folds(suite=str(suite))


@pytest.mark.parametrize("asked", [[], ["lolo", "new-study"]])
def test_a_saved_run_comes_back_whole_though_some_methods_need_scores(asked, small_matrix, tmp_path):
    ran = xlbench.evaluate(small_matrix, {"a": "two-way-means", "b": "nearest"}, ["lolo", "new-study"])
    back = xlbench.run(small_matrix, "mean", asked, predictions={"old": ran.predictions})
    for name, protocols in (("a", {"lolo"}), ("b", {"lolo", "new-study"})):
        assert set(back[back.method == f"old/{name}"].protocol) == protocols
        assert list(back[back.method == f"old/{name}"].value) == pytest.approx(
            list(ran.scores[ran.scores.method == name].value), nan_ok=True
        )


@pytest.mark.parametrize("order", [1, -1])
def test_each_table_brings_its_own_protocols_but_must_answer_those_asked_for(order, small_matrix):
    names = ["lolo", "new-target"][::order]
    tables = {name: training_means(xlbench.folds(small_matrix, name, scores=True)) for name in names}
    scores = xlbench.run(small_matrix, "mean", predictions=tables).query("method != 'mean'")
    assert set(scores.method) == set(names) and (scores.method == scores.protocol).all()
    with pytest.raises(xlbench.InputError, match="missing rows"):
        xlbench.run(small_matrix, "mean", names, predictions=tables)


def test_a_label_may_start_with_an_apostrophe(small_matrix):
    table, own = pd.read_csv(small_matrix), xlbench.load_matrix(small_matrix).languages
    languages = {f"'{language.label}": language for language in own}
    matrix = xlbench.Matrix.from_pairs(
        "m", "'" + table.source, "'" + table.target, table.score, None, languages
    )
    answers = training_means(xlbench.folds(matrix, "lolo", scores=True))
    errors = xlbench.run(matrix, "mean", predictions={"r": answers}).query("metric == 'rmse'")
    pd.testing.assert_frame_equal(scores_of(errors, "r"), scores_of(errors, "mean"))
