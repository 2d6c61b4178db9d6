"""The paper's procedures, against slow and literal versions of them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import xlbench
from xlbench_paper.folds import KeepLast, PaperUnseen
from xlbench_paper.forest_grid import GRID, GRID_PLUS, by_rank_sum
from xlbench_paper.published import published, tolerances, verdicts
from xlbench_paper.recipe import mean_table
from xlbench_paper.ridge_importance import fold_importance, global_importance


@pytest.fixture(scope="module")
def atlas():
    return xlbench.load_matrix("atlas-24-harmsen")


def test_a_pair_is_tested_in_its_last_fold_only(atlas):
    groups = np.random.default_rng(0).permutation(24).reshape(-1, 3)
    last = np.empty(552, object)
    for group in groups:
        last[np.isin(atlas.source, group) | np.isin(atlas.target, group)] = set(group)
    split = xlbench.Harness().split(atlas, KeepLast(groups))
    assert sorted(split.rows) == list(range(552))
    for fold in split.folds:
        assert all(kept == set(fold.held_out) for kept in last[fold.test])
        assert fold.train(552).sum() == 21 * 20


def test_unseen_makes_460_predictions(atlas):
    split = xlbench.Harness().split(atlas, PaperUnseen())
    assert (len(split.folds), len(split.rows)) == (25, 460)


def test_the_grid_and_its_rule():
    assert (len(GRID), len(GRID_PLUS), GRID[1]["max_samples"]) == (168, 170, 1.0)
    scores = pd.DataFrame(
        [("grid_2", 0.3, 0.1, 0.5), ("grid_10", 0.1, 0.3, 0.5), ("grid_3", 0.2, 0.2, 0.6), ("a", 0, 0, 0.9)],
        columns=["name", "r2", "unseen_r2", "pearson"],
    )
    assert list(by_rank_sum(scores)["name"]) == ["grid_3", "grid_10", "grid_2", "a"]


@pytest.fixture(scope="module")
def small(atlas):
    matrix = atlas.restrict(atlas.labels[:6])
    table = pd.DataFrame(
        {"a": list("xyxyzz"), "empty": None, "b": ["x", "x|y", None, "y", "x", "y"]}, dtype=object
    )
    pairs = matrix.pairs.with_features({"p": xlbench.Features(table)})
    # The design has a's three codes and b's two for each end, then three deltas.
    columns = {0: [0, 5, 1, 6, 2, 7, 10], 2: [3, 8, 4, 9, 12]}
    tests = [(pairs.source == held) | (pairs.target == held) for held in range(6)]
    return pairs, matrix.scores + np.random.default_rng(0).normal(0, 0.1, 30), columns, tests


def shuffled(design, columns, train, rng):
    design = design.copy()
    for column in columns:
        design[train, column] = design[train, column][rng.permutation(train.sum())]
    return design


def ridge(design, y, test):
    return Ridge().fit(design[~test], y[~test]).predict(design[test])


def test_fold_importance_equals_refitting(small):
    pairs, y, columns, tests = small
    rng, expected = np.random.default_rng(42), np.full((3, 6), -np.inf)
    for fold, test in enumerate(tests):
        for feature, own in columns.items():
            designs = pairs.design, shuffled(pairs.design, own, ~test, rng)
            expected[feature, fold] = np.subtract(
                *(np.corrcoef(ridge(x, y, test), y[test])[0, 1] for x in designs)
            )
    assert fold_importance(pairs, y) == pytest.approx(expected, abs=1e-5)


def test_global_importance_equals_refitting(small):
    pairs, y, columns, tests = small

    def lolo(design):
        predicted = np.empty(30)
        for test in tests:
            predicted[test] = ridge(design, y, test)
        return np.corrcoef(predicted, y)[0, 1]

    rng, expected = np.random.default_rng(42), np.zeros(3)
    for feature, own in columns.items():
        design = pairs.design
        for test in tests:
            design = shuffled(design, own, ~test, rng)
        expected[feature] = lolo(pairs.design) - lolo(design)
    assert global_importance(pairs, y) == pytest.approx(expected, abs=1e-5)


def test_only_corpus_figures_lack_a_tolerance():
    figures = published()
    allowed = tolerances(figures)
    assert (allowed.isna() == (figures["kind"] == "corpus")).all()
    assert allowed[figures.index.str.endswith((".rho", ".matched"))].max() <= 0.05
    assert list(allowed[["e1.lolo.glm.rho", "e1.lolo.glm.mae", "e5.bias.mean"]]) == pytest.approx(
        [1e-4, 5e-4, 5e-3]
    )


def test_verdicts():
    ours = {"e1.lolo.glm.rho": 0.1623, "e1.lolo.glm.mae": 0.2774, "e1.lolo.tuned_rf.rho": np.nan}
    table = verdicts(ours | {"e1.baseline.bpe.rho": 0.2218, "unpublished": 1})
    assert dict(zip(table["id"], table["status"], strict=True)) == {
        "e1.lolo.glm.rho": "differs",
        "e1.lolo.tuned_rf.rho": "differs",
        "e1.lolo.glm.mae": "match",
        "e1.baseline.bpe.rho": "not-comparable",
    }


def test_runs_are_averaged():
    runs = [pd.DataFrame({"n": [3], "score": [score], "top": [top]}) for score, top in ((1, "en"), (2, "he"))]
    assert mean_table(runs).to_numpy().tolist() == [[3, 1.5, "en / he"]]
