import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbench
from xlbench.advice import design, gaussian
from xlbench.languages.kinship import Kinship

CODES = ["eng", "deu", "fra", "fin", "rus", "ukr", "hin", "mar"]


def pairs(table):
    table = pd.DataFrame(table)
    return list(zip(table.source, table.target, strict=True))


@given(st.sets(st.integers(0, 55)), st.integers(1, 70), st.booleans())
def test_no_pair_is_measured_repeated_or_on_the_diagonal(measured, budget, constant):
    cells = list(itertools.permutations(CODES, 2))
    values = [(1.0 if constant else i**2 % 7) if i in measured else np.nan for i in range(56)]
    matrix = xlbench.Matrix.from_pairs("m", *zip(*cells, strict=True), values)
    table = xlbench.plan(matrix, budget, cache=False)
    assert len(table) == len(set(pairs(table))) == min(budget, 56 - len(measured))
    assert set(pairs(table)) <= {cell for i, cell in enumerate(cells) if i not in measured}
    assert all(table.reason)


def test_each_choice_is_the_best_by_conditioning_the_full_covariance(scores, monkeypatch):
    monkeypatch.setattr(gaussian, "CHUNK", 7)
    monkeypatch.setattr(design, "REVERSED", 1)
    matrix = xlbench.load_matrix(scores)
    known = np.random.default_rng(0).random(56) < 0.3
    cells, ends = (matrix.source, matrix.target), (np.arange(8), np.arange(8))
    measured = (matrix.source[known], matrix.target[known])
    model = gaussian.BayesianLinearModel(Kinship.of(matrix.languages), ends, measured, matrix.scores[known])
    rows = np.array([model.rows(cells)[cell] for cell in range(56)])
    prior = rows @ np.linalg.inv(model.prior_precision) @ rows.T + np.diag(model.noise(cells))

    def variance_left(seen):
        return np.trace(prior - prior[:, seen] @ np.linalg.solve(prior[np.ix_(seen, seen)], prior[seen]))

    seen, gaps = list(np.flatnonzero(known)), np.flatnonzero(~known)
    for pick in design.greedy(model, (matrix.source[gaps], matrix.target[gaps])):
        best = min(variance_left([*seen, cell]) for cell in gaps if cell not in seen)
        seen.append(gaps[pick])
        assert variance_left(seen) == pytest.approx(best, abs=1e-8)
    assert sorted(seen) == list(range(56))


def test_the_weight_space_posterior_is_that_of_the_dense_process(scores, monkeypatch):
    monkeypatch.setattr(gaussian, "CHUNK", 7)
    matrix = xlbench.load_matrix(scores)
    known = np.random.default_rng(1).random(56) < 0.5
    cells, ends = (matrix.source, matrix.target), (np.arange(8), np.arange(8))
    measured = (matrix.source[known], matrix.target[known])
    model = gaussian.BayesianLinearModel(Kinship.of(matrix.languages), ends, measured, matrix.scores[known])
    x = np.array([model.rows(cells)[cell] for cell in range(56)])
    k = x @ np.linalg.inv(model.prior_precision) @ x.T
    k_y = k[np.ix_(known, known)] + np.diag(model.noise(measured))
    expected = np.diag(k - k[:, known] @ np.linalg.solve(k_y, k[known]))
    np.testing.assert_allclose(model.rows(cells).quadratic(model.covariance), expected, atol=1e-9)


def test_a_short_plan_reaches_every_language_at_both_ends():
    table = xlbench.plan(CODES, 10)
    assert set(table.source) == set(table.target) == set(CODES)
    assert table.reason[0].startswith(f"first run from {table.source[0]} and on {table.target[0]}")
    assert pairs(xlbench.plan(CODES[::-1], 4)) == pairs(table)[:4]


def test_a_pair_and_its_reverse_are_not_both_run_early():
    first = xlbench.plan(CODES, 8)
    chosen = pairs(first) + pairs(xlbench.plan(first[["source", "target"]].assign(f1=50), 6, square=True))
    assert len({frozenset(pair) for pair in chosen}) == 14


def test_a_new_language_is_measured_first(small_matrix, scores):
    table = xlbench.plan(scores.sample(frac=0.7, random_state=0), 2, add="Swahili")
    assert sorted([*table.source, *table.target]).count("Swahili") == 2


@pytest.mark.parametrize(("end", "wording"), [("target", "on fra"), ("source", "from fra")])
def test_an_erratic_language_gets_more_runs_at_that_end(end, wording):
    codes = [*CODES, "swh", "yor", "jpn", "kor", "tur", "vie", "tha", "heb"]
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(itertools.permutations(codes, 2), columns=["source", "target"])
    frame["score"] = rng.normal(0, np.where(frame[end] == "fra", 10, 1))
    table = xlbench.plan(frame[np.arange(len(frame)) % 2 == 0], 5)
    assert set(table[end]) == {"fra"}
    assert f"scores {wording} are erratic" in table.reason[0]


def test_large_budgets_go_on_evenly(monkeypatch):
    monkeypatch.setattr(design, "POOL", 20)
    monkeypatch.setattr(design, "MOST_STEPS", 3)
    table = xlbench.plan(CODES, 32, cache=False)
    assert len(set(pairs(table))) == 32
    assert min(table.source.value_counts().min(), table.target.value_counts().min()) >= 3


@pytest.mark.parametrize(
    "content",
    [
        "en\nModern Greek\nnan\nsw\n",
        "\ufeffLanguage\r\n\r\nen\r\n Modern Greek \r\nnan\r\nsw\r\nen\r\nEnglish",
        "Languages of the study\n# from the grant\nen\nModern Greek\nnan\nsw\n",
        "en, Modern Greek, nan, sw\n",
        "en,\nModern Greek,\nnan,\nsw\n",
        "source\\target,en,Modern Greek,nan,sw\nen,,,,\nModern Greek,,,,\nnan,,,,\nsw,,,,\n",
    ],
)
def test_lists_as_people_write_them(cli, tmp_path, content):
    (tmp_path / "languages.txt").write_bytes(content.encode())
    ran = cli("plan", tmp_path / "languages.txt", "--budget", 99, "--format", "json")
    assert sorted(pairs(ran.json)) == sorted(itertools.permutations(["en", "Modern Greek", "nan", "sw"], 2))
    assert "covers them all" in ran.stderr


def test_varieties_stay_apart_and_labels_can_be_corrected(cli, tmp_path):
    (tmp_path / "list.txt").write_text("nb\nnn\nsrp_Latn\nsrp_Cyrl\nmine\n")
    ran = cli("plan", tmp_path / "list.txt", "--budget", 99, "--label", "mine=qaa", "--format", "json")
    assert len(ran.json) == 20


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("en\nxxq9\nde\nswhh\n", "swhh"),
        ("en\n", "two languages"),
        ("en\nEnglish\n", "two languages"),
        ("", "empty"),
    ],
)
def test_bad_lists(cli, tmp_path, content, message):
    (tmp_path / "list.txt").write_text(content)
    ran = cli("plan", tmp_path / "list.txt", "--budget", 3)
    assert ran.status == 2 and message in ran.stderr


def test_nothing_left_and_no_budget(cli, small_matrix):
    ran = cli("plan", small_matrix, "--budget", 5, "--format", "json")
    assert (ran.status, ran.json) == (0, []) and "Every pair" in ran.stderr
    assert cli("plan", small_matrix, "--budget", 0).status == 2
