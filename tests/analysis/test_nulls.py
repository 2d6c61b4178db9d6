import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, pearsonr

import xlbench
from xlbench.analysis import shuffled_languages_null, shuffled_scores_null
from xlbench.analysis.nulls import exchangeable_languages


def invented(number, key=None):
    family = f"family {number % 3}"
    return xlbench.Language(f"l{number:02}", "Invented", None, None, f"k{key or number:02}", family=family)


def synthetic(seed, effect=0.0, n=8):
    """Languages have strong levels that no feature explains. `effect` adds the distance in feature space."""
    rng = np.random.default_rng(seed)
    source, target = np.nonzero(~np.eye(n, dtype=bool))
    traits, (gives, takes) = rng.normal(size=(n, 2)), rng.normal(size=(2, n))
    distance = np.linalg.norm(traits[source] - traits[target], axis=1)
    values = gives[source] + 2 * takes[target] - effect * distance + 0.3 * rng.normal(size=len(source))
    features = xlbench.Features(pd.DataFrame(traits, columns=["x", "y"]))
    return xlbench.Matrix("made", tuple(map(invented, range(n))), source, target, values, features=features)


class Neighbours(xlbench.Predictor):
    """Like a forest, it recognises a language by its features, whatever they mean."""

    features = ("matrix",)

    def place(self, pairs):
        traits = pairs.derived("traits", pairs.features["matrix"].languages.to_numpy)
        return np.hstack([traits[pairs.source], traits[pairs.target]])

    def fit(self, pairs, scores):
        self.places_, self.scores_ = self.place(pairs), scores
        return self

    def predict(self, pairs):
        distances = abs(self.place(pairs)[:, None] - self.places_).sum(axis=2)
        weights = np.exp(-3 * distances)
        return weights @ self.scores_ / weights.sum(axis=1)


class Closest(Neighbours):
    ranks_only = True

    def predict(self, pairs):
        return -np.linalg.norm(np.subtract(*np.hsplit(self.place(pairs), 2)), axis=1)


class LevelsAndDistance(Closest):
    ranks_only = False

    def fit(self, pairs, scores):
        self.weights_ = np.linalg.lstsq(self.design(pairs), scores - scores.mean(), rcond=1e-8)[0]
        self.mean_ = scores.mean()
        return self

    def design(self, pairs):
        one, distance = np.eye(len(pairs.languages)), Closest.predict(self, pairs)
        return np.column_stack([one[pairs.source], one[pairs.target], distance - distance.mean()])

    def predict(self, pairs):
        return self.mean_ + self.design(pairs) @ self.weights_


@pytest.fixture(scope="module")
def harness():
    return xlbench.Harness(jobs=0, cache=False)


def rejections(null, matrices, method, harness, protocol="lolo"):
    """With 19 replicates, p <= 0.05 is ruled out by the first that does as well."""
    return sum(
        null(matrix, method, protocol, replicates=19, stop_after=1, seed=seed, harness=harness).p <= 0.05
        for seed, matrix in enumerate(matrices)
    )


def test_shuffled_languages_rejects_one_in_twenty_when_no_feature_explains_the_levels(harness):
    count = rejections(shuffled_languages_null, map(synthetic, range(160)), Neighbours, harness)
    low, high = binom.interval(0.95, 160, 0.05)
    assert low <= count <= high


def test_shuffled_scores_is_passed_by_those_same_matrices(harness):
    assert rejections(shuffled_scores_null, map(synthetic, range(4)), Neighbours, harness) >= 3


def test_shuffled_scores_keeps_a_symmetric_matrix_symmetric(harness, monkeypatch):
    """Otherwise its replicates hold twice as many independent scores as it does, and vary too little."""
    whole = synthetic(0)
    table = np.random.default_rng(0).normal(size=(8, 8))
    source, target = whole.source[3:], whole.target[3:]  # three pairs lack their reverse
    matrix = replace(whole, source=source, target=target, values=(table + table.T)[source, target])
    seen, split = [], harness.split
    monkeypatch.setattr(harness, "split", lambda each, *more: seen.append(each) or split(each, *more))
    shuffled_scores_null(matrix, Neighbours, replicates=12, harness=harness)
    assert len({each.values.tobytes() for each in seen}) == 13
    for each in seen:
        table = np.full((8, 8), np.nan)
        table[each.source, each.target] = each.values
        assert np.nanmax(abs(table - table.T)) == 0
        assert sorted(each.values) == sorted(matrix.values)


@pytest.mark.parametrize("method", [LevelsAndDistance, Closest])
def test_shuffled_languages_detects_a_planted_effect(harness, method):
    matrices = [synthetic(seed, effect=3, n=10) for seed in range(4)]
    assert rejections(shuffled_languages_null, matrices, method, harness) == 4


def test_a_predictor_that_reads_the_languages_is_tested_too(harness):
    class SameFamily(xlbench.Predictor):
        ranks_only = True

        def fit(self, pairs, scores):
            return self

        def predict(self, pairs):
            family = np.array([language.family for language in pairs.languages])
            return 1.0 * (family[pairs.source] == family[pairs.target])

    matrix = synthetic(0, n=12)
    kin = replace(matrix, values=matrix.values + 9 * (matrix.source % 3 == matrix.target % 3))
    null = shuffled_languages_null(kin, SameFamily, replicates=19, harness=harness)
    assert (null.metric, null.p, null.is_idle) == ("spearman", 0.05, False)


def test_a_method_without_features_is_idle_and_stops_early(harness):
    null = shuffled_languages_null(synthetic(0), "mean", stop_after=3, harness=harness)
    assert (null.is_idle, len(null), null.p) == (True, 3, 1)


def test_p_counts_replicates_in_the_direction_of_the_metric(harness):
    def null(**options):
        return shuffled_languages_null(synthetic(1), Neighbours, replicates=19, harness=harness, **options)

    full = null(metric="rmse")
    as_good = full.replicates["all", "rmse"] <= full.observed["all", "rmse"]
    assert 2 <= as_good.sum() < 19
    assert full.p == (1 + as_good.sum()) / 20 == null(metric="skill").p
    assert null(metric="rmse", stop_after=2).p == 2 / (np.flatnonzero(as_good)[1] + 1)
    assert full.to_frame().dropna(subset="p")[["view", "metric"]].to_numpy().tolist() == [["all", "rmse"]]


def test_the_observed_score_is_the_plain_one(harness):
    matrix = synthetic(2)
    rows = xlbench.evaluate(matrix, Neighbours, "lolo", harness=harness).predictions
    null = shuffled_scores_null(matrix, Neighbours, replicates=1, harness=harness)
    assert null.observed["all", "pearson"] == pytest.approx(pearsonr(rows["score"], rows["predicted"])[0])


FITS = []


class Spy(xlbench.Predictor):
    def fit(self, pairs, scores):
        cells = zip(pairs.source, pairs.target, strict=True)
        FITS.append((dict(zip(cells, scores, strict=True)), pairs.languages))
        return self

    def predict(self, pairs):
        return np.sin(pairs.source + 3.0 * pairs.target)


def test_no_fold_trains_on_a_shuffled_score_that_it_is_tested_on(harness):
    FITS.clear()
    matrix = synthetic(0, n=5)
    shuffled_scores_null(matrix, Spy, replicates=1, harness=harness)
    folds = [cells for cells, _ in FITS[5:]]
    whole = {cell: score for cells in folds for cell, score in cells.items()}
    assert sorted(whole.values()) == sorted(matrix.values)
    assert [whole[cell] for cell in sorted(whole)] != list(matrix.values)
    for cells in folds:
        assert not set(cells.values()) & {score for cell, score in whole.items() if cell not in cells}


def test_folds_by_family_follow_the_shuffled_profiles(harness):
    FITS.clear()
    shuffled_languages_null(synthetic(0, n=9), Spy, "lofo", replicates=3, harness=harness)
    assert len(FITS) == 12
    for cells, languages in FITS:
        assert len({languages[source].family for source, _ in cells}) == 2


@given(st.lists(st.tuples(st.integers(1, 6), st.booleans(), st.booleans()), min_size=1, max_size=12))
def test_swaps_keep_roles_and_keep_varieties_together(made):
    made = [(7, True, True), (8, True, True), *made]
    languages = tuple(invented(number, key) for number, (key, _, _) in enumerate(made))
    cells = [(s, t) for s, t in itertools.permutations(range(len(made)), 2) if made[s][1] and made[t][2]]
    source, target = np.array(cells).T
    classes = exchangeable_languages(xlbench.Matrix("m", languages, source, target, np.zeros(len(cells))))
    groups = [row for members in classes for row in members]
    assert sorted(np.concatenate(groups)) == [i for i, (_, gives, takes) in enumerate(made) if gives or takes]
    assert sorted(made[row[0]][0] for row in groups) == sorted({made[i][0] for row in groups for i in row})
    for members in classes:
        assert len({tuple(made[i][1:] for i in row) for row in members}) == 1


def test_bad_options_are_named(harness):
    with pytest.raises(xlbench.InputError, match=r"Closest under lolo has no skill to test.*spearman"):
        shuffled_languages_null(synthetic(0), Closest, metric="skill", harness=harness)
    with pytest.raises(xlbench.InputError, match="at least one replicate"):
        shuffled_scores_null(synthetic(0), Closest, replicates=0, harness=harness)
