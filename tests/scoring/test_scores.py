"""Scores, recomputed from the table of predictions with other libraries."""

import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_absolute_error, mean_squared_error, r2_score

import xlbench


def value(scores, method, metric, view="all", column="value"):
    return scores.query("method == @method and metric == @metric and view == @view")[column].item()


def rows_of(results, method):
    return results.predictions.query("method == @method").reset_index(drop=True)


class Lookup(xlbench.Predictor):
    """Knows the answers, apart from the given errors."""

    def __init__(self, name, table):
        self.name, self.table = name, table

    def fit(self, pairs, scores):
        return self

    def predict(self, pairs):
        return self.table[pairs.source, pairs.target]


class Banded(Lookup):
    def predict_interval(self, pairs, level):
        return self.predict(pairs) - 1, self.predict(pairs) + 1


def square(matrix):
    table = np.zeros((len(matrix.languages),) * 2)
    table[matrix.source, matrix.target] = matrix.scores
    return table


@pytest.mark.parametrize("protocol", ["lolo", "leave-2", "loso"])
@pytest.mark.parametrize("view", ["all", "new-source", "new-target"])
def test_pooled_metrics(small_matrix, protocol, view):
    results = xlbench.evaluate(small_matrix, ["script-ridge", "two-way-means"], protocol)
    ours, control = rows_of(results, "script-ridge"), rows_of(results, "two-way-means")
    assert ours.groupby(["source", "target"])["weight"].sum().to_numpy() == pytest.approx(1)
    if view != "all":
        ours, control = ours[ours["view"] == view], control[control["view"] == view]
    y, p, w = ours["score"], ours["predicted"], ours["weight"]
    covariance = np.cov(y, p, aweights=w)
    mse = mean_squared_error(y, p, sample_weight=w)
    expected = {
        "pearson": covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1]),
        "r2": r2_score(y, p, sample_weight=w),
        "rmse": mse**0.5,
        "mae": mean_absolute_error(y, p, sample_weight=w),
        "skill": 1 - mse / mean_squared_error(y, control["predicted"], sample_weight=w),
    }
    assert {name: value(results.scores, "script-ridge", name, view) for name in expected} == pytest.approx(
        expected
    )


def test_within_skill_gives_nothing_for_knowing_a_target(small_matrix):
    results = xlbench.evaluate(small_matrix, ["script-ridge", "two-way-means"], "lolo")

    def within(rows):
        error = rows["predicted"] - rows["score"]
        return ((error - error.groupby([rows["fold"], rows["target"]]).transform("mean")) ** 2).sum()

    expected = 1 - within(rows_of(results, "script-ridge")) / within(rows_of(results, "two-way-means"))
    assert value(results.scores, "script-ridge", "within-skill") == pytest.approx(expected)


def test_macro_scores_are_means_over_groups(small_matrix):
    results = xlbench.evaluate(small_matrix, "uriel-ridge", "loso")
    each = {
        fold: np.corrcoef(rows["score"], rows["predicted"])[0, 1]
        for fold, rows in results.predictions.groupby("fold")
    }
    groups = results.groups.set_index("group")
    assert groups["pearson"].to_dict() == pytest.approx(each)
    assert groups.loc["Latin", ["languages", "train_pairs", "test_pairs"]].tolist() == [4, 12, 44]
    assert value(results.scores, "uriel-ridge", "macro-pearson") == pytest.approx(
        np.mean(list(each.values()))
    )


def test_regret_is_averaged_per_target(small_matrix):
    results = xlbench.evaluate(small_matrix, "uriel-ridge", "leave-3")
    held = results.predictions.query("view != 'new-source'")
    regret = held.groupby(["target", "fold"]).apply(
        lambda r: (
            (r["score"].max() - r["score"][r["predicted"].idxmax()]) / (r["score"].max() - r["score"].mean())
        )
    )
    assert value(results.scores, "uriel-ridge", "regret", "new-target") == pytest.approx(
        regret.groupby("target").mean().mean()
    )


def test_methods_that_trade_wins_are_tied_and_a_worse_one_is_not(small_matrix):
    matrix = xlbench.load_matrix(small_matrix)
    truth, odd = square(matrix), np.arange(8) % 2
    methods = [
        Lookup("odd", truth + odd),
        Lookup("even", truth + 1.05 * (1 - odd)),
        Lookup("worse", truth + 2),
    ]
    scores = xlbench.run(matrix, methods, "lolo").query("metric == 'skill' and view == 'all'")
    assert scores[["method", "rank", "tied"]].to_numpy().tolist() == [
        ["odd", 1, True],
        ["even", 2, True],
        ["worse", 3, False],
    ]
    compared = (
        xlbench.compare(methods[0], methods[2], matrix, "lolo")
        .query("metric == 'mae' and view == 'all'")
        .iloc[0]
    )
    assert (compared["difference"], compared["better"]) == (pytest.approx(0.5 - 2), "odd")
    assert compared["p"] < 0.001


def test_interval_coverage_and_width(small_matrix):
    matrix = xlbench.load_matrix(small_matrix)
    scores = xlbench.run(matrix, Banded("banded", square(matrix) + 3 * (np.arange(8) < 2)), "lolo")
    assert (value(scores, "banded", "coverage"), value(scores, "banded", "width")) == pytest.approx((0.75, 2))


def test_rankers_have_ranking_metrics_only_and_the_paper_view_ranks_nothing(small_matrix):
    scores = xlbench.run(small_matrix, ["english-first", "mean"], ["lolo", "unseen"])
    ranker = scores.query("method == 'english-first'")
    assert set(ranker["metric"]) == {"regret", "ndcg@3", "spearman"}
    assert (set(ranker["view"]), set(ranker["protocol"])) == ({"new-target"}, {"lolo"})
    assert scores.query("view == 'paper'")["rank"].isna().all()


def test_a_suite_takes_unweighted_means_and_does_not_rank_a_method_with_a_gap(small_matrix, tmp_path):
    class NeedsMany(Lookup):
        def predict(self, pairs):
            return np.zeros(len(pairs) if len(pairs.languages) > 10 else 1)

    suite = tmp_path / "two.toml"
    suite.write_text(f'version = 1\nmatrices = ["atlas-24", "{small_matrix}"]\nprotocols = ["lolo"]\n')
    scores = xlbench.run(suite=str(suite), methods=["script-ridge", NeedsMany("many", None)])
    skill = scores.query("metric == 'skill' and view == 'all'").set_index(["method", "matrix"])
    ridge = skill.loc["script-ridge", "value"]
    assert ridge["two"] == pytest.approx((ridge["atlas-24"] + ridge["small"]) / 2)
    assert pd.isna(skill.loc[("many", "two"), "rank"])
    assert skill.loc[("many", "two"), "reason"] == "lacks small"


def test_skill_is_unknown_when_the_control_is_exact():
    codes = ["eng", "deu", "fra", "fin", "rus", "ukr"]
    source, target = zip(*itertools.permutations(codes, 2), strict=True)
    scores = xlbench.run(xlbench.Matrix.from_pairs("flat", source, target, [0.7] * 30), "mean", "lolo")
    assert set(scores["metric"]) == {"rmse", "mae"}
