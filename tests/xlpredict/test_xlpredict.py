"""xlpredict on invented scores over real languages, where the truth is known."""

import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

import xlbench
from xlbench_builtin.xlpredict import XLPredict, priors

# With two varieties of Serbian, an isolate, an extinct language and a code that no provider knows.
CODES = """eng deu nld swe dan fra spa por ita ron rus ukr bul pol ces srp_Latn srp_Cyrl hin mar
ben fin est hun tur kaz arb heb ind tgl cmn jpn eus got qaa"""
LABELS = CODES.split()
N = len(LABELS)


@pytest.fixture(scope="module")
def pairs():
    rows = [(s, t, float(i)) for i, s in enumerate(LABELS) for t in LABELS if s != t]
    frame = pd.DataFrame(rows, columns=["source", "target", "score"])
    return xlbench.featurize(frame, XLPredict.features, jobs=0)


@pytest.fixture(scope="module")
def scores(pairs):
    rng = np.random.default_rng(0)
    kinship = np.nan_to_num(1 - pairs.features["metadata"].pairs["lineage_distance"])
    source, target = rng.normal(size=(2, N))
    effects = source[pairs.source] + 2 * target[pairs.target]
    return 50 + effects + 12 * kinship[pairs.source, pairs.target] + rng.normal(size=len(pairs))


def position(pairs, label):
    return [language.label for language in pairs.languages].index(label)


def touching(pairs, *labels):
    held = [position(pairs, label) for label in labels]
    return np.isin(pairs.source, held) | np.isin(pairs.target, held)


def answers(train, scores, test):
    fitted = XLPredict().fit(train, scores)
    return np.array([fitted.predict(test), *fitted.predict_interval(test, 0.9)])


def with_own(pairs, columns=None, tables=None):
    own = xlbench.Features(pd.DataFrame(columns), tables or {})
    return pairs.with_features(pairs.features | {"matrix": own})


@pytest.mark.parametrize(
    ("target", "relatives"), [("por", {"spa", "fra", "ita"}), ("ukr", {"rus"}), ("est", {"fin"})]
)
def test_a_new_target_gets_a_relative_as_its_best_source(pairs, scores, target, relatives):
    held = touching(pairs, target)
    test = pairs[pairs.target == position(pairs, target)]
    best = test.source[XLPredict().fit(pairs[~held], scores[~held]).predict(test).argmax()]
    assert pairs.languages[best].label in relatives


@pytest.mark.parametrize("share", [0.15, 0.8])
def test_filling_comes_near_the_true_model_and_its_intervals_cover(pairs, scores, share):
    known = np.random.default_rng(1).random(len(pairs)) < share
    predicted, low, high = answers(pairs[known], scores[known], pairs[~known])
    truth = scores[~known]
    kinship = np.nan_to_num(1 - pairs.numeric["metadata:lineage_distance"])
    design = np.column_stack([np.eye(N)[pairs.source], np.eye(N)[pairs.target], kinship])
    oracle = LinearRegression().fit(design[known], scores[known]).predict(design[~known])
    assert np.linalg.norm(predicted - truth) < 1.15 * np.linalg.norm(oracle - truth)
    assert 0.83 < np.mean((low <= truth) & (truth <= high)) < 0.97


def test_intervals_widen_with_the_level_and_with_each_new_end(pairs, scores):
    held = touching(pairs, "tur", "ita")
    fitted = XLPredict().fit(pairs[~held], scores[~held])
    eng, deu, tur, ita = (position(pairs, label) for label in ("eng", "deu", "tur", "ita"))
    test = pairs.between([eng, eng, ita], [deu, tur, tur])
    narrow, wide = (np.diff(fitted.predict_interval(test, level), axis=0)[0] for level in (0.5, 0.9))
    assert (narrow < wide).all()
    assert (np.diff(wide) > 0).all()
    with pytest.raises(xlbench.InputError, match="between 0 and 1"):
        fitted.predict_interval(test, 90)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 999),
    cells=st.sampled_from([2, 3, 6, 20, 100, 600]),
    factor=st.sampled_from([1e-6, 0.01, 1e5]),
)
def test_units_row_order_and_other_questions_change_nothing(pairs, scores, seed, cells, factor):
    order = np.random.default_rng(seed).permutation(len(pairs))
    train, test = order[:cells], order[-200:]
    expected = answers(pairs[train], scores[train], pairs[test])
    moved = answers(pairs[train[::-1]], factor * (scores[train[::-1]] - 70), pairs[test[::7]])
    assert np.isfinite(expected).all()
    np.testing.assert_allclose(moved / factor + 70, expected[:, ::7], atol=1e-4)


@pytest.mark.parametrize(
    ("sources", "targets"),
    [
        (["eng"], ["deu"]),
        (["eng"], LABELS),
        (LABELS, ["qaa"]),
        (LABELS[:3], LABELS[:3]),
        (LABELS[:5], LABELS[20:]),
        (["srp_Latn", "srp_Cyrl"], ["srp_Latn", "srp_Cyrl"]),
    ],
)
def test_any_shape_gives_sane_answers_for_every_pair(pairs, scores, sources, targets):
    sources, targets = ([position(pairs, label) for label in labels] for labels in (sources, targets))
    known = np.isin(pairs.source, sources) & np.isin(pairs.target, targets)
    predicted, low, high = answers(pairs[known], scores[known], pairs)
    assert (abs(predicted - scores[known].mean()) <= 2 * np.ptp(scores[known]) + 1e-9).all()
    assert ((low <= predicted) & (predicted <= high)).all()


def test_constant_scores_are_predicted_as_they_are(pairs):
    np.testing.assert_allclose(answers(pairs[:100], np.full(100, 0.3), pairs), 0.3)


def test_no_scores_is_an_input_error(pairs):
    with pytest.raises(xlbench.InputError, match="at least one"):
        XLPredict().fit(pairs[:0], np.zeros(0))


def test_explanations_add_up_and_name_the_planted_cause(pairs, scores):
    held = touching(pairs, "est")
    fitted = XLPredict().fit(pairs[~held], scores[~held])
    parts = fitted.explain(pairs[held])
    np.testing.assert_allclose(parts.sum(axis=1), fitted.predict(pairs[held]))
    assert parts.drop(columns=["mean", "source", "target"]).std().idxmax() == "lineage"
    assert fitted.explain(pairs[:0]).shape == (0, parts.shape[1])


@pytest.mark.parametrize("distractors", [0, 3])
def test_a_size_column_tells_the_level_of_a_new_target(pairs, distractors):
    rng = np.random.default_rng(2)
    size = np.exp(rng.uniform(3, 12, N))
    size[position(pairs, "hun")] = np.exp(11)
    noise = {f"noise {i}": rng.normal(size=N) for i in range(distractors)}
    own = with_own(pairs, {"size": size, "kind": "text", "flat": 1.0, "empty": np.nan, **noise})
    truth, held = np.log(size)[pairs.target], touching(pairs, "hun")
    predicted = answers(own[~held], truth[~held], own[held])[0]
    assert abs(predicted - truth[held]).max() < 0.7  # the mean misses by 3.5


def test_a_pair_table_of_the_matrix_is_used(pairs):
    table = np.random.default_rng(3).normal(size=(N, N))
    own, truth = with_own(pairs, tables={"probe": table}), table[pairs.source, pairs.target]
    held = touching(pairs, "hun")
    assert np.corrcoef(answers(own[~held], truth[~held], own[held])[0], truth[held])[0, 1] > 0.95


@pytest.mark.parametrize("n_columns", [1, 300])
def test_a_new_language_without_own_columns_is_predicted_as_if_there_were_none(pairs, scores, n_columns):
    columns = np.random.default_rng(4).normal(size=(N, n_columns))
    columns[position(pairs, "hun")] = np.nan
    own, held = with_own(pairs, columns), touching(pairs, "hun")
    expected = answers(pairs[~held], scores[~held], pairs[held])
    np.testing.assert_allclose(answers(own[~held], scores[~held], own[held]), expected)


@pytest.mark.mirror
def test_it_beats_the_control_on_a_published_matrix():
    table = xlbench.run("langrank-dep", methods=["xlpredict"], protocols=["lolo"], jobs=0)
    value = table[(table.method == "xlpredict") & (table.view == "all")].set_index("metric").value
    assert value["skill"] > 0.5
    assert 0.8 <= value["coverage"] <= 0.95


def error_on_new_languages(pairs, truth, **providers):
    given = pairs.with_features(pairs.features | providers)
    errors = []
    for start in range(5):
        held = touching(pairs, *LABELS[start::5])
        errors.append(XLPredict().fit(given[~held], truth[~held]).predict(given[held]) - truth[held])
    return np.mean(np.concatenate(errors) ** 2)


def invented_provider(kind, rng):
    """Features among distractors, and a table by source and target that follows from them."""
    x, kinds = rng.normal(size=(N, 3)), rng.choice(["a", "b", "c"], (N, 3))
    distance = abs(x[:, None, 0] - x[:, 0])
    lacking = np.arange(N) % 8 == 0
    gappy = np.where(lacking | lacking[:, None], np.nan, distance)
    wide = np.hstack([x, rng.normal(size=(N, 100))])
    columns, tables, table = {
        "a number": (x, {}, x[:, None, 0] + x[:, 0]),
        "one of many numbers": (wide, {}, x[:, None, 0] + x[:, 0]),
        "closeness in a number": (x, {}, -distance),
        "a category": (kinds, {}, np.ones((N, 1)) * (kinds[:, 0] == "a")),
        "a shared category": (kinds, {}, 1.0 * (kinds[:, None, 0] == kinds[:, 0])),
        "a distance": (None, {"d": distance}, -distance),
        "a similarity with gaps": (None, {"s": -gappy}, -distance),
    }[kind]
    return xlbench.Features(pd.DataFrame(columns).rename(columns=str), tables), table / table.std()


KINDS = ["a number", "one of many numbers", "closeness in a number", "a category", "a shared category"]
KINDS += ["a distance", "a similarity with gaps"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_planted_feature_of_any_provider_is_found(pairs, scores, kind):
    provider, table = invented_provider(kind, np.random.default_rng(5))
    truth = scores + 6 * table[pairs.source, pairs.target]
    assert error_on_new_languages(pairs, truth, mine=provider) < 0.55 * error_on_new_languages(pairs, truth)


def test_meaningless_providers_cost_next_to_nothing(pairs, scores):
    rng = np.random.default_rng(6)
    errors = [error_on_new_languages(pairs, scores, mine=invented_provider(kind, rng)[0]) for kind in KINDS]
    assert np.mean(errors) < 1.03 * error_on_new_languages(pairs, scores)


@pytest.mark.parametrize("kept", [(), ("uriel",), ("metadata",), ("vocab-overlap", "ngram-overlap")], ids=str)
def test_it_does_without_any_of_its_own_providers(pairs, scores, kept):
    fewer = pairs.with_features({name: pairs.features[name] for name in kept})
    assert error_on_new_languages(fewer, scores) < 1.15 * scores.var()
    predicted, low, high = answers(fewer[::2], scores[::2], fewer[1::2])
    assert ((low < predicted) & (predicted < high)).all()


def with_evidence(pairs, **evidence):
    return xlbench.Pairs(
        pairs.languages, pairs.source, pairs.target, pairs.features, False, xlbench.Evidence(**evidence)
    )


def with_side(pairs, scores, known=slice(None)):
    side = xlbench.OtherMatrix(
        "side", xlbench.MatrixInfo(), pairs[known], scores[known].copy(), np.eye(N, dtype=bool)
    )
    return with_evidence(pairs, sides=(side,))


@pytest.fixture(scope="module")
def side_and_truth(pairs, scores):
    """Two models that share what no feature explains, but for an offset for each target, and noise."""
    rng = np.random.default_rng(7)
    side = scores + 4 * rng.normal(size=len(pairs))
    return side, side + rng.normal(size=N)[pairs.target] + rng.normal(size=len(pairs))


def test_with_few_cells_a_side_matrix_does_as_well_as_itself_plus_offsets(pairs, side_and_truth):
    side, truth = side_and_truth
    given, known = with_side(pairs, side / 100), np.random.default_rng(8).random(len(pairs)) < 0.1
    predicted, low, high = answers(given[known], truth[known], given[~known])
    offsets = pd.Series(truth - side)[known].groupby(pairs.target[known]).mean()
    rival = side + offsets.reindex(pairs.target).fillna(0).to_numpy()
    assert np.linalg.norm(predicted - truth[~known]) < 1.05 * np.linalg.norm((rival - truth)[~known])
    assert 0.83 < np.mean((low <= truth[~known]) & (truth[~known] <= high)) < 0.97
    parts = XLPredict().fit(given[known], truth[known]).explain(given)
    assert parts.std().idxmax() == "side matrices"


def test_intervals_cover_where_a_side_matrix_has_gaps(pairs, side_and_truth):
    (side, truth), held = side_and_truth, touching(pairs, "hun", "ita", "ben")
    given = with_side(pairs, side, ~held)
    _, low, high = answers(given[~held], truth[~held], given[held])
    assert 0.83 < np.mean((low <= truth[held]) & (truth[held] <= high)) < 0.97


@pytest.mark.parametrize("spread", [0, 1])
def test_a_meaningless_side_matrix_costs_next_to_nothing(pairs, scores, spread):
    given = with_side(pairs, spread * np.random.default_rng(9).normal(size=len(pairs)))
    assert error_on_new_languages(given, scores) < 1.1 * error_on_new_languages(pairs, scores)


def test_a_study_that_the_priors_were_learnt_from_gets_those_learnt_without_it(pairs, scores):
    learnt = json.loads(priors.FILE.read_text())

    def shifts(*withheld):
        return XLPredict().fit(with_evidence(pairs, withheld=withheld), scores).shifts_

    assert shifts() == shifts("my study") == learnt[""]
    assert shifts("my study", "xpos") == learnt["xpos"] != learnt[""]
    assert shifts("atlas", "xpos") == {}


@pytest.mark.mirror
def test_the_shipped_priors_are_those_learnt_from_the_other_studies_of_core():
    learn = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "learn_priors.py"))["learn"]
    matrices = list(map(xlbench.load_matrix, xlbench.Harness().catalog.suites["core"].matrices))
    shipped = json.loads(priors.FILE.read_text())
    assert set(shipped) == {"", *(matrix.study for matrix in matrices)}
    others = [
        (m, xlbench.featurize(m, XLPredict.features, jobs=0)) for m in matrices if m.study != "langrank"
    ]
    pd.testing.assert_frame_equal(
        pd.DataFrame(learn(others)), pd.DataFrame(shipped["langrank"]), check_like=True, atol=0.021
    )


def test_a_providers_name_changes_nothing(pairs, scores):
    provider, _ = invented_provider("a distance", np.random.default_rng(10))
    assert error_on_new_languages(pairs, scores, target=provider) == pytest.approx(
        error_on_new_languages(pairs, scores, mine=provider)
    )
