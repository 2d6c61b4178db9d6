"""The control on made-up matrices whose effects are known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

import xlbench


def made_up(seed, n, share, effects):
    rng = np.random.default_rng(seed)
    source, target = np.nonzero((rng.random((n, n)) < share) & ~np.eye(n, dtype=bool))
    truth = effects * (rng.normal(size=(n, 1)) + rng.normal(size=n))
    return (
        xlbench.Pairs(range(n), source, target),
        truth[source, target] + rng.normal(size=len(source)),
        truth,
    )


def fitted(pairs, scores):
    return xlbench.TwoWayMeans().fit(pairs, scores).predict(pairs)


def design(pairs):
    each = np.eye(len(pairs.languages))
    return np.hstack([each[pairs.source], each[pairs.target]])


def test_on_a_dense_matrix_it_is_close_to_least_squares():
    pairs, scores, _ = made_up(0, 30, 1, 2)
    plain = LinearRegression().fit(design(pairs), scores).predict(design(pairs))
    assert np.std(fitted(pairs, scores) - plain) < 0.02 * plain.std()


@pytest.mark.parametrize("effects", [0, 0.5, 3])
def test_on_a_sparse_matrix_it_is_nearly_as_good_as_knowing_the_variances(effects):
    errors = []
    for seed in range(30):
        pairs, scores, truth = made_up(seed, 24, 0.15, effects)
        x, every = design(pairs), pairs.between(*np.indices((24, 24)).reshape(2, -1))
        weights = effects**2 * x.T @ np.linalg.solve(effects**2 * x @ x.T + np.eye(len(x)), scores)
        both = xlbench.TwoWayMeans().fit(pairs, scores).predict(every), design(every) @ weights
        errors.append([1 + np.mean((each - truth.ravel()) ** 2) for each in both])
    ours, best = np.mean(errors, axis=0)
    assert ours < 1.15 * best


@given(st.integers(0, 999), st.sampled_from([1e-12, 1e9]), st.integers(4, 12))
def test_the_unit_of_the_scores_does_not_matter(seed, unit, n):
    pairs, scores, _ = made_up(seed, n, 0.8, 1)
    assert fitted(pairs, (scores + 7) * unit) / unit - 7 == pytest.approx(fitted(pairs, scores), abs=1e-6)


def test_an_unseen_language_has_no_effect():
    pairs, scores, _ = made_up(0, 8, 1, 3)
    train = (pairs.source != 0) & (pairs.target != 0)
    model = xlbench.TwoWayMeans().fit(pairs[train], scores[train])
    assert model.predict(pairs.between([0], [0])) == pytest.approx(scores[train].mean(), abs=1e-3)


def test_sparse_noise_earns_no_skill():
    labels, skills = np.array(xlbench.load_matrix("atlas-24").labels), []
    for seed in range(8):
        pairs, scores, _ = made_up(seed, 24, 0.15, 0)
        noise = xlbench.Matrix.from_pairs("noise", labels[pairs.source], labels[pairs.target], scores)
        table = xlbench.run(noise, "mean", "lolo", cache=False).query("view == 'all' and metric == 'skill'")
        skills.append(table["value"].item())
    assert abs(np.mean(skills)) < 0.03
