"""xlpredict on few targets, far from the languages measured, and with a wild score."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbench
from xlbench.scoring.control import TwoWayMeans
from xlbench_builtin.xlpredict import XLPredict
from xlbench_builtin.xlpredict.outliers import winsorised

SOURCES = ["eng", "deu", "spa", "rus", "hin", "tur", "arb", "jpn"]
REMOTE = ["quy", "grn", "smo", "fij", "mri"]  # all unrelated to the sources, and far from them
LABELS = [*SOURCES, *REMOTE, "nld", "por", "ukr", "mar", "azj", "heb", "kor", "som", "yor", "fin", "vie"]
N = len(LABELS)


@pytest.fixture(scope="module")
def pairs():
    frame = pd.DataFrame(itertools.permutations(LABELS, 2), columns=["source", "target"])
    return xlbench.featurize(frame.assign(score=np.arange(len(frame))), XLPredict.features, jobs=0)


def cells(pairs, sources, targets):
    labels = np.array([language.label for language in pairs.languages])
    return np.isin(labels[pairs.source], sources) & np.isin(labels[pairs.target], targets)


def invented(pairs, rng):
    kinship = np.nan_to_num(1 - pairs.numeric["metadata:lineage_distance"])
    source, target = rng.normal(size=(2, N))
    return 50 + 4 * source[pairs.source] + 7 * target[pairs.target] + rng.normal(15 * kinship, 3)


def test_pilots_are_predicted_as_well_as_by_the_control_and_their_intervals_cover(pairs):
    rng, ratios, covered = np.random.default_rng(0), [], []
    for _ in range(150):
        scores, sources = invented(pairs, rng), rng.permutation(LABELS)[: rng.integers(3, 11)]
        train = cells(pairs, sources, rng.permutation(LABELS)[: rng.integers(2, 6)])
        test = cells(pairs, sources, LABELS) & ~train
        both = [method.fit(pairs[train], scores[train]) for method in (XLPredict(), TwoWayMeans())]
        ours, control = (np.mean((each.predict(pairs[test]) - scores[test]) ** 2) for each in both)
        low, high = both[0].predict_interval(pairs[test], 0.9)
        ratios.append(ours / control)
        covered.append(np.mean((low <= scores[test]) & (scores[test] <= high)))
    assert np.mean(ratios) < 1.1  # nothing that xlpredict knows explains these targets' levels
    assert max(ratios) < 3
    assert 0.85 < np.mean(covered) < 0.95


@pytest.mark.parametrize(
    "targets", [*itertools.combinations(REMOTE, 2), REMOTE[:3], REMOTE[2:]], ids="+".join
)
def test_remote_targets_do_not_magnify_a_new_targets_closeness_to_a_source(pairs, targets):
    quality = dict(zip(SOURCES, [70, 67, 66, 62, 60, 59, 45, 57], strict=True))
    rows = [
        (s, t, quality[s] - 6 * j + (i + j) % 3) for j, t in enumerate(targets) for i, s in enumerate(SOURCES)
    ]
    frame = pd.DataFrame(rows, columns=["source", "target", "score"])
    position = {language.label: i for i, language in enumerate(pairs.languages)}
    train = pairs.between(frame.source.map(position), frame.target.map(position))
    fitted = XLPredict().fit(train, frame.score.to_numpy(float))
    for target in ("som", "heb", "yor", "fin", "vie"):
        asked = pairs.between([position[s] for s in SOURCES], [position[target]] * len(SOURCES))
        predicted, (low, high) = fitted.predict(asked), fitted.predict_interval(asked)
        assert SOURCES[predicted.argmin()] == "arb"
        assert 30 < predicted.min() < predicted.max() < 85
        assert (high - low > 15).all()


@pytest.mark.parametrize("factor", [10, 1e6, -1e3])
def test_one_wild_cell_does_not_move_the_level_of_new_targets(pairs, factor):
    scores = invented(pairs, np.random.default_rng(1))
    train, test = cells(pairs, SOURCES, REMOTE[:3]), cells(pairs, SOURCES, LABELS[13:])
    spoilt = np.where(cells(pairs, ["rus"], ["grn"]), factor * scores, scores)
    clean, moved = (XLPredict().fit(pairs[train], y[train]).predict(pairs[test]) for y in (scores, spoilt))
    assert abs(moved - clean).mean() < 0.6 * scores.std()


@pytest.mark.parametrize("role", ["source", "target"])
def test_a_wild_language_keeps_its_level_to_itself(pairs, role):
    scores, new = invented(pairs, np.random.default_rng(2)), ["por", "kor"]
    wild = cells(pairs, ["spa"], LABELS) if role == "source" else cells(pairs, LABELS, ["spa"])
    test = cells(pairs, new, LABELS) | cells(pairs, LABELS, new)
    spoilt = scores + 1000 * wild
    errors = abs(XLPredict().fit(pairs[~test], spoilt[~test]).predict(pairs) - spoilt)
    assert errors[test & ~wild].mean() < 1.5 * scores.std()  # the mean alone moves by 45
    assert np.median(errors[wild]) < 50


def test_large_gains_of_a_few_close_relatives_are_not_taken_for_outliers(pairs):
    close = [("spa", "por"), ("rus", "ukr"), ("deu", "nld"), ("tur", "azj"), ("hin", "mar")]
    related = np.any([cells(pairs, two, two) for two in close], axis=0)
    scores = np.random.default_rng(8).normal(2 + 30 * related, 0.5)
    train = ~cells(pairs, LABELS, ["ukr"])
    assert XLPredict().fit(pairs[train], scores[train]).predict(pairs[cells(pairs, ["rus"], ["ukr"])])[0] > 20


def test_a_wild_value_in_a_pair_column_is_not_followed(pairs):
    table = np.random.default_rng(3).normal(size=(N, N))
    scores, test = table[pairs.source, pairs.target], cells(pairs, ["eng"], ["kor"])
    table[pairs.source[test], pairs.target[test]] = 40
    own = pairs.with_features(pairs.features | {"matrix": xlbench.Features(pd.DataFrame(), {"probe": table})})
    assert 0 < XLPredict().fit(own[~test], scores[~test]).predict(own[test])[0] < 10


@given(st.integers(0, 999), st.integers(3, 8), st.integers(3, 8))
def test_winsorising_caps_a_lone_cell_and_spares_a_row_that_stands_out(seed, rows, columns):
    table = np.random.default_rng(seed).permutation(rows * columns).reshape(rows, columns).astype(float)
    lone, row = table.copy(), table.copy()
    lone[1, 1], row[1] = 1e6, row[1] + 1e6
    np.testing.assert_array_equal(winsorised(row), row)
    assert np.argwhere(winsorised(lone) != lone).tolist() == [[1, 1]]
    assert table.max() < winsorised(lone)[1, 1] < 3 * table.size


def test_meaningless_columns_earn_no_skill_on_noise(pairs):
    rng, errors = np.random.default_rng(4), np.zeros(2)
    for held in range(N):
        junk = xlbench.Features(pd.DataFrame(rng.normal(size=(N, 3))), {"junk": rng.normal(size=(N, N))})
        own, scores = pairs.with_features(pairs.features | {"matrix": junk}), rng.normal(size=len(pairs))
        test = (pairs.source == held) | (pairs.target == held)
        train = ~test & (rng.random(len(pairs)) < 0.3)
        for i, method in enumerate((XLPredict(), TwoWayMeans())):
            errors[i] += np.sum(
                (method.fit(own[train], scores[train]).predict(own[test]) - scores[test]) ** 2
            )
    assert -0.15 < 1 - errors[0] / errors[1] < 0.03


def test_an_earlier_fit_on_the_same_pairs_leaves_no_trace(pairs):
    first, second = (invented(pairs, np.random.default_rng(seed)) for seed in (5, 6))
    used, fresh = (pairs.with_features(pairs.features) for _ in range(2))
    XLPredict().fit(used, first).predict_interval(used)
    after, alone = (XLPredict().fit(each[::3], second[::3]).predict_interval(each) for each in (used, fresh))
    np.testing.assert_array_equal(after, alone)


@pytest.mark.parametrize("question", ["predict", "predict_interval", "explain"])
def test_pairs_over_other_languages_are_refused(pairs, question):
    fitted = XLPredict().fit(pairs, invented(pairs, np.random.default_rng(7)))
    with pytest.raises(xlbench.InputError, match="languages"):
        getattr(fitted, question)(xlbench.Pairs(pairs.languages[::-1], [0], [1], pairs.features))
