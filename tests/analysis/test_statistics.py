from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import xlbench
from xlbench import analysis
from xlbench.analysis.resampling import bootstrapped


@pytest.fixture
def matrix(small_matrix):
    return xlbench.load_matrix(small_matrix)


def predictions(matrix, method, protocol="lolo"):
    harness = xlbench.Harness()
    [outcome] = harness.predict(matrix, [harness.method(method)], [harness.split(matrix, protocol)])
    return outcome.to_frame()


def pearson(rows):
    return stats.pearsonr(rows["score"], rows["predicted"]).statistic


def test_the_cluster_bootstrap_agrees_with_scipy(matrix):
    rows = predictions(matrix, "two-way-means")
    errors = (rows["score"] - rows["predicted"]).abs().groupby(rows["source"]).mean()
    theirs = stats.bootstrap([errors], np.mean, method="percentile", random_state=0).confidence_interval
    ours = analysis.bootstrap(matrix, "two-way-means", by="source", metrics="mae").iloc[0]
    assert ours["value"] == pytest.approx(errors.mean())
    assert (ours["low"], ours["high"]) == pytest.approx(theirs, abs=0.05 * (theirs.high - theirs.low))


def test_the_language_bootstrap_weighs_a_pair_by_both_ends(matrix):
    rows, rng, draws = predictions(matrix, "ridge"), np.random.default_rng(0), []
    ends = [pd.Index(matrix.labels).get_indexer(rows[end]) for end in ("source", "target")]
    errors = (rows["score"] - rows["predicted"]).abs().to_numpy()
    for _ in range(4000):
        counts = np.bincount(rng.integers(0, 8, 8), minlength=8)
        draws.append(np.average(errors, weights=counts[ends[0]] * counts[ends[1]]))
    low, high = np.percentile(draws, [2.5, 97.5])
    ours = analysis.bootstrap(matrix, "ridge", by="language", metrics="mae").iloc[0]
    assert (ours["low"], ours["high"]) == pytest.approx((low, high), abs=0.08 * (high - low))


def test_paired_differences(planted, planted_ridge, planted_harness):
    options = {"harness": planted_harness, "metrics": "skill"}
    same = analysis.bootstrap(planted, planted_ridge, rival=planted_ridge, **options).iloc[0]
    assert (same["value"], same["low"], same["high"], same["p"]) == (0, 0, 0, 1)
    lead = analysis.bootstrap(planted, planted_ridge, rival="two-way-means", **options).iloc[0]
    assert lead["low"] > 0.5
    assert lead["p"] < 0.001


@pytest.mark.parametrize("protocol", ["lolo", "loso"])
def test_compare_and_the_analysis_give_one_answer(matrix, protocol):
    metrics, numbers = ["skill", "mae", "pearson", "regret"], ["low", "high", "p"]
    ours = analysis.bootstrap(matrix, "ridge", protocol, rival="mean", metrics=metrics)
    table = xlbench.compare("ridge", "mean", matrix, protocol).query("view == 'all' or metric == 'regret'")
    np.testing.assert_allclose(ours[numbers], table.set_index("metric").loc[metrics, numbers])


@given(st.lists(st.one_of(st.floats(-9, 9), st.just(np.nan)), max_size=50))
def test_a_bootstrap_s_interval_is_numpy_s_percentiles(values):
    _, low, high, _ = bootstrapped(np.array([0, *values, 1]))
    assert [low, high] == pytest.approx(np.nanpercentile([*values, 1], [2.5, 97.5]), abs=1e-9)


def test_subsets_and_groups(matrix):
    lolo, loso = (predictions(matrix, "two-way-means", protocol) for protocol in ("lolo", "loso"))
    subsets = {"to English": matrix.to_frame()["target"] == "eng"}
    table = analysis.subset_scores(matrix, "two-way-means", subsets=subsets, metrics="pearson")
    assert (table["pairs"][0], table["value"][0]) == pytest.approx(
        (7, pearson(lolo[lolo["target"] == "eng"]))
    )

    groups = analysis.group_scores(matrix, "two-way-means", "loso")
    cyrillic = groups.set_index("group").loc["Cyrillic"]
    touched = lolo[["source", "target"]].isin(["rus", "ukr"]).any(axis=1)
    assert list(cyrillic) == pytest.approx(
        [26, pearson(loso[loso["fold"] == "Cyrillic"]), pearson(lolo[touched])]
    )
    means = [groups["value"].mean(), np.average(groups["value"], weights=groups["pairs"])]
    assert list(analysis.macro_scores(groups)["value"]) == pytest.approx(means)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"among": [1, 2]}, "True or False for each"),
        ({"among": np.zeros(56, bool)}, "No fold predicts"),
        ({"by": "pair"}, "Unknown unit"),
        ({"metrics": "regret", "by": "source"}, "not pooled over pairs"),
        ({"metrics": "rho"}, "Unknown metric"),
    ],
)
def test_bad_requests(matrix, options, message):
    with pytest.raises(xlbench.InputError, match=message):
        analysis.bootstrap(matrix, "ridge", **options)


@pytest.mark.parametrize("kept", [1, 0.6])
def test_mantel_and_mrm(planted, kept):
    rng = np.random.default_rng(0)
    matrix = analysis.with_scores(planted, planted.scores, rng.random(len(planted)) < kept)
    scores = np.zeros((12, 12))
    scores[planted.source, planted.target] = planted.scores
    noise = rng.random((12, 12))
    factors = {"real": 1.0 * (scores + scores.T < 1), "noise": noise + noise.T}
    ends = np.sort([matrix.source, matrix.target], axis=0)
    loss = -pd.Series(matrix.scores).groupby(list(ends)).mean()
    loss = (loss - loss.min()) / (loss.max() - loss.min())
    columns = pd.DataFrame({name: [table[cell] for cell in loss.index] for name, table in factors.items()})

    mantel, mrm = (test(matrix, factors, permutations=199) for test in (analysis.mantel, analysis.mrm))
    assert list(mantel["r"]) == pytest.approx([stats.pearsonr(columns[c], loss).statistic for c in columns])
    largest = [table[np.triu_indices(12, 1)].max() for table in factors.values()]
    assert list(mrm["coefficient"]) == pytest.approx(LinearRegression().fit(columns / largest, loss).coef_)
    for table in (mantel, mrm):
        assert table["p"][0] <= 0.01 < 0.05 < table["p"][1]


def test_mantel_takes_features_by_name(matrix):
    table = analysis.mantel(matrix, ["metadata:script_differs"], permutations=99)
    assert table["factor"][0] == "metadata:script_differs"
    assert table["r"][0] > 0.3
    with pytest.raises(xlbench.InputError, match="pair tables"):
        analysis.mantel(matrix, ["metadata:family"])


@given(st.integers(0, 1000))
def test_the_bias_layer_is_a_standardised_ridge(seed):
    rng = np.random.default_rng(seed)
    x = pd.DataFrame(rng.normal(size=(30, 3)) * [1, 1000, 0] + 0.1)
    y, train = rng.normal(size=30), np.arange(30) < 20
    expected = make_pipeline(StandardScaler(), Ridge()).fit(x[train], y[train]).predict(x)
    assert analysis.BiasLayer.fit(x, y, train).fitted == pytest.approx(expected)


def test_the_ablation_fits_its_layer_inside_the_fold(matrix):
    script = ["metadata:script_differs"]
    table = analysis.bias_ablation(matrix, "two-way-means", descriptors=script)
    x, y, errors = xlbench.featurize(matrix, script).frame, matrix.scores, []
    for held in range(8):
        test = (matrix.source == held) | (matrix.target == held)
        bias = make_pipeline(StandardScaler(), Ridge()).fit(x[~test], y[~test]).predict(x)
        rest = xlbench.TwoWayMeans().fit(matrix.pairs[~test], (y - bias)[~test]).predict(matrix.pairs[test])
        errors.append(np.abs(bias[test] + rest - y[test]))
    assert list(table["descriptors"]) == ["none", *script]
    assert (table["mae"][1], table["shift"][1], table["bias_r2"][0]) == pytest.approx((np.mean(errors), 0, 0))


def cells(rows, **info):
    return xlbench.Matrix.from_pairs("m", *zip(*rows, strict=True), xlbench.MatrixInfo(**info))


def test_a_source_gains_nothing_from_easy_targets():
    rows = [("eng", "fin", 10), ("eng", "hun", 20), ("deu", "hun", 19), ("deu", "tur", 89), ("fra", "fin", 5)]
    table = analysis.source_rankings(cells(rows))
    assert list(table["source"]) == ["eng", "deu", "fra"]
    assert np.diff(table["measured"]) == pytest.approx([-1, -4])
    assert analysis.source_rankings(cells(rows, higher_is_better=False))["source"][0] == "fra"


def test_debiasing_removes_what_a_descriptor_explains(matrix):
    size = xlbench.featurize(matrix, ["metadata:log_wikipedia"]).numeric["metadata:log_wikipedia@source"]
    helped = replace(matrix, values=size + 0.5 * (matrix.source == matrix.labels.index("fin")))
    table = analysis.source_rankings(helped, "two-way-means").set_index("source")
    assert (table["measured_rank"].idxmin(), table["debiased_rank"].idxmin()) == ("eng", "fin")
    assert table["predicted_rank"]["eng"] == 1


def test_coverage_and_gap_by_hand():
    rows = [("eng", "fin", 3), ("eng", "hun", -1), ("eng", "tur", 10), ("deu", "fin", 3), ("deu", "hun", -3)]
    table = analysis.source_coverage(cells(rows))
    assert table.to_numpy().tolist() == [["eng", 3, 4, 2, 3, 2], ["deu", 2, 0, 1, 1, 0]]
    gap, test = analysis.source_gap(cells(rows), "eng", "deu").iloc[0], stats.ttest_rel([3, -1], [3, -3])
    assert (gap["low"], gap["high"], gap["p"]) == pytest.approx(
        (*test.confidence_interval(), test.pvalue), rel=1e-4
    )
    gap = analysis.source_gap(cells(rows), "eng", "deu", bootstrap=True).iloc[0]
    assert (gap["gap"], gap["low"], gap["high"]) == (1, 0, 2)
    assert gap["p"] == pytest.approx(0.5, abs=0.06)  # both draws are Finnish a quarter of the time
    assert analysis.source_gap(cells(rows), "eng", "deu", shared_targets=False)["gap"][0] == 4
    with pytest.raises(xlbench.InputError, match="Unknown source 'fin'"):
        analysis.source_gap(cells(rows), "eng", "fin")


def test_a_debiased_matrix_cannot_learn_from_its_own_study():
    harness = xlbench.Harness()
    published = harness.matrix("atlas-24")
    copy = replace(published, name="mine", info=xlbench.MatrixInfo())
    derived = [analysis.debias(each, harness=harness) for each in (published, copy)]
    for each in (*derived, analysis.with_scores(published, published.scores**2)):
        evidence = harness.evidence.about(each)
        assert "atlas" in evidence.withheld
        assert "atlas-38" not in [other.name for other in evidence.others]


def test_groups_without_a_score_have_no_mean():
    groups = pd.DataFrame({"group": ["Latin"], "pairs": [2], "value": [np.nan], "matched": [0.5]})
    with pytest.raises(xlbench.InputError, match="No group has a score"):
        analysis.macro_scores(groups, bootstrap=True)
