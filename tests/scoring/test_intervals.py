"""Intervals, ties and p-values, against deleting languages by hand and on matrices with a known answer."""

import importlib
import itertools
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import xlbench
from xlbench.scoring.jackknife import differences, estimate, without_each
from xlbench.scoring.metrics import metric_named
from xlbench.scoring.ranking import Rankings
from xlbench.scoring.student import critical_t, two_sided_p
from xlbench.scoring.table import Record, score_table
from xlbench.scoring.tally import Scorer, Tally


@pytest.fixture
def simulate(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("calibration").simulate


def test_for_a_plain_mean_it_is_student_s_t():
    sample, counts = np.linspace(-1, 3, 10), without_each(10)
    test = stats.ttest_1samp(sample, 0)
    expected = (1, *test.confidence_interval(), test.pvalue)
    assert estimate(counts @ sample / counts.sum(axis=1)) == pytest.approx(expected, rel=1e-4)


@given(st.floats(-30, 30), st.floats(1, 4000))
def test_student_s_t_is_scipy_s(t, freedom):
    t, freedom = np.array([t]), np.array([freedom])
    assert two_sided_p(t, freedom) == pytest.approx(2 * stats.t.sf(abs(t), freedom), rel=1e-4)
    assert critical_t(0.05, freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-5)


@given(st.lists(st.floats(-1, 1), min_size=3, max_size=30))
def test_a_winner_is_named_exactly_when_the_interval_excludes_zero(values):
    [gap] = differences(np.array(values), np.zeros(len(values)), "skill")
    assert (gap.sign != 0) == (gap.p <= 0.05) == (gap.low > 0 or gap.high < 0)


def test_a_shift_beyond_all_others_together_counts_in_full_only_on_its_own_side():
    shifts = np.array([12, -4, -2, -2, -0.6, 0.8])  # all but the first are 5 together
    freedom = 2 / ((shifts**4).sum() / 169**2 - 1 / 6)
    below, above = np.sqrt(np.array([5**2 + 25, 12**2 + 25]) * 5 / 6)
    t = stats.t(freedom)
    expected = (30, 30 - t.ppf(0.975) * below, 30 + t.ppf(0.975) * above, 2 * t.sf(30 / below))
    assert estimate(30.0 + np.append(0, shifts)) == pytest.approx(expected, rel=1e-4)
    assert estimate(30.0 - np.append(0, shifts)).p == pytest.approx(2 * t.sf(30 / above), rel=1e-4)


def test_among_few_units_every_shift_counts_in_full():
    value, low, high, _ = estimate(30.0 + np.array([0, 12, -3, -4, 0, 0, 0]))
    assert value - low == pytest.approx(high - value)


@given(st.lists(st.integers(-99, 99), min_size=3, max_size=12), st.integers(-999, 999))
def test_the_order_of_two_methods_does_not_matter(values, dominant):
    one, other = np.append(values, dominant) / 100, np.zeros(len(values) + 1)
    [(gap, low, high, p)], [swapped] = differences(one, other, "skill"), differences(other, one, "skill")
    assert swapped == pytest.approx((-gap, -high, -low, p), nan_ok=True)
    assert estimate(one) == pytest.approx((gap, low, high, p), nan_ok=True)


@pytest.mark.parametrize(("without_it", "tied"), [(-6, False), (0.5, True)])
def test_one_erratic_matrix_hides_a_suite_s_lead_only_if_the_lead_rests_on_it(without_it, tied):
    units, wobble = tuple("abcdefghij"), np.append(0, np.linspace(-0.02, 0.02, 10))
    rows = {
        ("good", "steady"): 0.5 + wobble,
        ("poor", "steady"): 0.4 - wobble,
        ("good", "erratic"): 0.5 + wobble,
    }
    rows["poor", "erratic"] = np.array([-2, without_it, *[-2] * 9], float)
    records = [
        Record(on, name, "lolo", Tally(units, {("all", "skill"): v})) for (name, on), v in rows.items()
    ]
    assert list(score_table(records, "suite").query("matrix == 'suite'")["tied"]) == [True, tied]


@pytest.mark.parametrize(
    ("protocol", "fact"), [("lolo", "key"), ("leave-2", "key"), ("loso", "script_group")]
)
def test_a_unit_leaves_at_both_ends(small_matrix, protocol, fact):
    results = xlbench.evaluate(small_matrix, "script-ridge", protocol)
    rows, tally = results.predictions, results.records[0].tally
    ends = rows[["source", "target"]].map(lambda label: getattr(xlbench.resolve(label), fact))
    keys = rows[["source", "target"]].map(lambda label: xlbench.resolve(label).key)
    latin = set(keys["source"][ends["source"] == "Latin"])  # the largest group's languages leave singly too
    assert sorted(tally.units) == sorted(set(ends["source"]) | latin)
    left = [rows[((ends != unit) & (keys != unit)).all(axis=1)] for unit in tally.units]
    expected = [np.average(abs(r["predicted"] - r["score"]), weights=r["weight"]) for r in left]
    assert tally.values["all", "mae"][1:] == pytest.approx(expected)


@pytest.mark.parametrize("protocol", ["leave-2", "loso"])
@pytest.mark.parametrize("view", ["all", "new-source"])
def test_within_skill_without_a_unit_is_centred_anew(small_matrix, view, protocol):
    results = xlbench.evaluate(small_matrix, ["script-ridge", "two-way-means"], protocol, repeats=1)
    rows, tally = results.predictions.eval("error = predicted - score"), results.records[0].tally
    keys = rows[["source", "target"]]
    scripts = keys.map(lambda label: xlbench.resolve(label).script_group)
    for unit, value in zip(tally.units, tally.values[view, "within-skill"][1:], strict=True):
        left = rows[((keys != unit) & (scripts != unit)).all(axis=1)]
        left = left if view == "all" else left[left["view"] == view]
        sums = left.eval("weighted = weight * error").groupby(["method", "fold", "target"])
        errors = left["error"] - sums["weighted"].transform("sum") / sums["weight"].transform("sum")
        squares = (left["weight"] * errors**2).groupby(left["method"]).sum()
        assert value == pytest.approx(1 - squares["script-ridge"] / squares["two-way-means"])


@given(st.integers(0, 9999))
def test_regret_without_a_unit_is_that_of_the_remaining_sources(seed):
    group, unit, truth, predicted = np.random.default_rng(seed).integers(0, [3, 5, 9, 6], (30, 4)).T
    rankings = Rankings(group, truth * 1.0, unit)
    results = rankings.score(predicted * 1.0)["regret"][len(rankings.groups) :]
    lists = rankings.groups[rankings.lists[len(rankings.groups) :]]
    for regret, which, without in zip(results, lists, rankings.without, strict=True):
        left = (group == which) & (unit != without)
        y, p = truth[left], predicted[left]
        if len(set(y)) > 1:
            assert regret == pytest.approx((y.max() - y[p == p.max()].mean()) / (y.max() - y.mean()))


def test_regret_without_a_script_or_one_of_its_languages(small_matrix):
    results = xlbench.evaluate(small_matrix, "random", "loso")
    [outcome], rows = results.outcomes, results.predictions.query("view != 'new-source'")
    scorer = Scorer(outcome.split, outcome.matrix.scores, None)
    scorer.swap_weight = 1
    keys = rows[["source", "target"]]
    scripts = keys.map(lambda label: xlbench.resolve(label).script_group)

    def regret(own):
        y = own["score"]
        return (y.max() - y[own["predicted"] == own["predicted"].max()].mean()) / (y.max() - y.mean())

    left = [rows[((keys != unit) & (scripts != unit)).all(axis=1)] for unit in scorer.units]
    expected = [np.mean([regret(own) for _, own in each.groupby("target")]) for each in left]
    assert scorer.units == ("Cyrillic", "Devanagari", "Latin", "deu", "eng", "fin", "fra")
    assert scorer.tally(outcome.predicted).values["new-target", "regret"][1:] == pytest.approx(expected)


def test_scores_that_only_varieties_have_get_no_interval():
    labels = ["eng", "fin", "srp_Latn", "srp_Cyrl", "hin_Deva", "hin_Latn", "kaz_Cyrl", "kaz_Arab"]
    source, target = np.nonzero(~np.eye(8, dtype=bool))
    scores = np.random.default_rng(0).normal(size=len(source))
    matrix = xlbench.Matrix("varieties", tuple(map(xlbench.resolve, labels)), source, target, scores)
    table = xlbench.run(matrix, "random", "lolo").query("metric in ('skill', 'within-skill')")
    lacking = table.dropna(subset="value").query("low.isna()")[["view", "metric"]].to_numpy().tolist()
    assert lacking == [["both-new", "skill"], ["new-source", "within-skill"]]


def test_matrices_that_share_languages_do_not_narrow_a_suite_s_interval():
    values = {("all", "skill"): np.array([0.2, 0.1, 0.3, 0.15, 0.25, 0.1, 0.3])}

    def widths(*units):
        records = [Record(str(i), "m", "lolo", Tally(tuple(each), values)) for i, each in enumerate(units)]
        return score_table(records, "suite").eval("high - low").tolist()

    one, _, shared = widths("abcdef", "abcdef")
    assert shared == pytest.approx(one)
    assert widths("abcdef", "uvwxyz")[-1] < 0.75 * one


def test_intervals_stay_in_range_and_pearson_names_no_winner(small_matrix):
    methods = ["script-ridge", "random"]
    scores = xlbench.run(small_matrix, methods, ["lolo", "loso"]).dropna(subset="low")
    for row in scores.itertuples():
        least, most = metric_named(row.metric).bounds
        assert least <= row.low <= row.value <= row.high <= most
    assert scores.query("metric == 'pearson'")["tied"].isna().all()
    table = xlbench.compare(*methods, small_matrix, "lolo")
    assert table.query("metric == 'pearson'")["p"].isna().all()
    assert list(table["better"] != "tied") == list(table["p"] <= 0.05)


def test_ranks_and_ties_do_not_depend_on_the_scale(small_matrix):
    matrix, methods = xlbench.load_matrix(small_matrix), ["mean", "random", "script-ridge", "two-way-means"]
    usual, tiny = (
        xlbench.run(replace(matrix, values=matrix.values * unit), methods, "lolo") for unit in (1, 1e-14)
    )
    columns = ["method", "metric", "rank", "tied"]
    assert tiny[columns].equals(usual[columns])
    assert list(tiny.query("metric == 'rmse' and view == 'all'")["rank"]) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "setting",
    [("noise", 24, 0.15, "lolo"), ("symmetric", 24, 1.0, "leave-2"), ("effects", 24, 1.0, "loso")],
    ids=str,
)
def test_meaningless_features_earn_no_skill_and_seldom_win(simulate, setting):
    table = simulate([setting], 12)
    kinds = table.assign(measure=table["measure"].str.split().str[0])
    means = kinds.groupby(["measure", "metric"])["mean"].mean()
    assert {"skill", "regret", "spearman"} <= set(means["false"].index)
    assert means["false"].max() <= 0.08
    assert table[kinds["measure"] == "skill"]["mean"].max() < 0.03


def test_a_planted_effect_is_found(simulate):
    table = simulate(itertools.product(["noise"], [24], [1.0], ["lolo", "lofo"]), 5, True)
    assert table.query("metric == 'skill' and view == 'all'")["mean"].min() >= 0.8


def test_a_dominant_script_makes_no_winner_of_equal_rivals(simulate):
    table = simulate([("dominant", 24, 1.0, "loso")], 15).query("view == 'all' and metric == 'skill'")
    false = table[table["measure"].str.startswith("false")]
    assert len(false) == 6
    assert false["mean"].mean() <= 0.08


def test_a_dominant_script_does_not_hide_a_lead_over_random_scores(simulate):
    table = simulate([("dominant", 60, 0.3, "loso")], 15, True).query("view == 'all' and metric == 'skill'")
    assert table.set_index("measure")["mean"]["power random"] >= 0.5


@pytest.mark.mirror
@pytest.mark.slow
def test_xlpredict_s_lead_on_core_is_significant():
    table = xlbench.compare("xlpredict", "two-way-means", suite="core", protocols="lolo")
    means = table.query("matrix == 'core' and (metric == 'regret' or (metric == 'skill' and view == 'all'))")
    assert list(means["better"]) == ["xlpredict"] * 2
