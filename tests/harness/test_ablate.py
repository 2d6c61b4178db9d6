import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbench
from xlbench_builtin.predictors.effects_ridge import EffectsRidge

CODES = [
    "eng",
    "deu",
    "fra",
    "fin",
    "rus",
    "ukr",
    "hin",
    "mar",
    "tur",
    "swh",
    "yor",
    "jpn",
    "kor",
    "tha",
    "vie",
    "heb",
    "ell",
    "hun",
    "eus",
    "tam",
]
LANGUAGES = tuple(map(xlbench.resolve, CODES))
N = len(CODES)
KINDS = ("number", "category", "distance", "embedding")
KEYS = ["matrix", "provider", "setting", "protocol", "metric", "value", "low", "high"]


class Given(xlbench.FeatureProvider):
    def __init__(self, table=None):
        self.table = table

    def compute(self, languages):
        if isinstance(self.table, Exception):
            raise self.table
        return self.table


def drawn(rng, kind):
    """A feature, and what it would add to the scores."""
    x = rng.normal(size=(N, 3))
    if kind == "number":
        return xlbench.Features(pd.DataFrame({"x": x[:, 0]})), 3 * x[:, :1] + 3 * x[:, 0]
    if kind == "category":
        group = rng.permutation(N) % 3
        return xlbench.Features(pd.DataFrame({"x": group.astype(str)})), 6.0 * (group[:, None] == group)
    distance = np.linalg.norm(x[:, None] - x, axis=2)
    if kind == "embedding":
        return xlbench.Features(pd.DataFrame(x @ rng.normal(size=(3, 30)))), -3 * distance
    return xlbench.Features(pairs={"d": distance}), -3 * distance


def made_up(rng, planted=0, measured=1):
    scores = planted + rng.normal(size=(N, N)) + rng.normal(size=(N, 1)) + rng.normal(size=N)
    source, target = np.nonzero((rng.random((N, N)) < measured) & ~np.eye(N, dtype=bool))
    return xlbench.Matrix("made-up", LANGUAGES, source, target, scores[source, target])


def ablated(matrix, tables, protocol="lolo", method="two-way-means"):
    harness = xlbench.Harness(cache=False)
    harness.features.providers |= {name: Given(table) for name, table in tables.items()}
    return xlbench.ablate(matrix, list(tables), protocol, method=method, repeats=1, harness=harness)


def rows(table, metric="skill"):
    return table[table["metric"] == metric].set_index(["provider", "setting"])


@pytest.mark.parametrize("measured", [1, 0.5])
@pytest.mark.parametrize("kind", KINDS)
def test_a_planted_feature_is_found_alone_and_added(kind, measured):
    rng = np.random.default_rng(0)
    table, effect = drawn(rng, kind)
    found = rows(ablated(made_up(rng, effect, measured), {"planted": table}, method="xlpredict"))
    assert list(found.index) == [("planted", "alone"), ("planted", "added")]
    assert (found["low"] > 0).all()


def test_random_features_are_found_no_more_often_than_the_level():
    rng = np.random.default_rng(1)
    tables = [
        ablated(made_up(rng), {f"{kind} {i}": drawn(rng, kind)[0] for kind in KINDS for i in range(2)})
        for _ in range(5)
    ]
    alone = pd.concat(tables).query("setting == 'alone' and metric in ('skill', 'regret')")
    assert len(alone) == 80
    assert (alone["low"] > 0).mean() <= 0.05
    assert abs(alone.query("metric == 'skill'")["value"].mean()) < 0.02


def test_a_feature_that_says_nothing_is_worth_exactly_nothing():
    blank = xlbench.Features(
        pd.DataFrame({"same": 1.0, "unknown": np.nan, "name": CODES}),
        {"flat": np.ones((N, N)), "gaps": np.full((N, N), np.nan)},
    )
    table = ablated(made_up(np.random.default_rng(0)), {"blank": blank})
    assert (rows(table)[["value", "low", "high"]] == 0).all(axis=None)


def test_a_trend_is_not_followed_far_past_the_measured_languages():
    rng = np.random.default_rng(0)
    far = np.arange(N) >= 15
    level = rng.uniform(-5, 5, N)
    feature = xlbench.Features(pd.DataFrame({"x": np.where(far, 100, level)}))
    matrix = made_up(rng, level)
    pairs = matrix.pairs.with_features({"mine": feature})
    train = ~far[pairs.source] & ~far[pairs.target]
    predicted = EffectsRidge().fit(pairs[train], matrix.scores[train]).predict(pairs[far[pairs.target]])
    assert matrix.scores[train].min() < predicted.mean() < matrix.scores[train].max()


@given(st.sampled_from(KINDS), st.floats(1e-6, 1e6), st.floats(-100, 100), st.integers(1, N * (N - 1)))
def test_predictions_follow_the_scores_units_on_any_number_of_pairs(kind, scale, shift, count):
    rng = np.random.default_rng(count)
    table, effect = drawn(rng, kind)
    matrix = made_up(rng, effect)
    pairs, train = matrix.pairs.with_features({"mine": table}), rng.permutation(len(matrix))[:count]
    plain, scaled = (
        EffectsRidge().fit(pairs[train], scores[train]).predict(pairs)
        for scores in (matrix.scores, scale * (matrix.scores + shift))
    )
    assert np.isfinite(plain).all()
    np.testing.assert_allclose(scaled / scale - shift, plain, atol=1e-4)


def test_a_sign_turns_so_that_above_zero_is_better(small_matrix):
    table = xlbench.ablate(small_matrix, "metadata:script_differs", "lolo", method="two-way-means")
    method = xlbench.Method.of(EffectsRidge()).with_features(["metadata:script_differs"])
    gaps = xlbench.compare(method, "two-way-means", small_matrix, "lolo")
    for metric, view, sign in (("skill", "all", 1), ("rmse", "all", -1), ("regret", "new-target", -1)):
        gap = gaps.set_index(["metric", "view"]).loc[metric, view]
        expected = [sign * gap["difference"], *sorted(sign * gap[["low", "high"]])]
        assert list(rows(table, metric).iloc[0][KEYS[-3:]]) == pytest.approx(expected)
        assert expected[0] > 0


@pytest.mark.parametrize(
    ("reads", "asked", "having", "lacking"),
    [
        (["uriel:genetic"], "metadata:geo_km", ["uriel:genetic", "metadata:geo_km"], ["uriel:genetic"]),
        (["uriel:genetic", "metadata:geo_km"], "metadata", None, ["uriel:genetic"]),
        (["metadata:*_differs"], "metadata:script_differs", None, ["metadata:family_differs"]),
        (["metadata:geo_km"], "metadata:*_differs", ["metadata:geo_km", "metadata:*_differs"], None),
    ],
)
def test_added_is_the_method_with_the_provider_against_without(small_matrix, reads, asked, having, lacking):
    ridge = xlbench.Harness().method("ridge").with_features
    added = rows(xlbench.ablate(small_matrix, asked, "lolo", method=ridge(reads))).loc[asked, "added"]
    both = {"with": ridge(having or reads), "without": ridge(lacking or reads)}
    skill = xlbench.run(small_matrix, both, "lolo").query("metric == 'skill' and view == 'all'")
    skill = skill.set_index("method")["value"]
    assert added["value"] == pytest.approx(skill["with"] - skill["without"])
    assert added["value"] != 0


def test_a_provider_that_fails_spares_the_others():
    rng = np.random.default_rng(0)
    table = ablated(made_up(rng), {"broken": KeyError("x"), "fine": drawn(rng, "number")[0]})
    assert set(table["provider"]) == {"fine"}
    assert not table.attrs["complete"]


def test_an_unavailable_provider_is_named_and_the_rest_get_verdicts(cli, small_matrix, no_mirror):
    ran = cli("ablate", small_matrix, "--provider", "wals", "--provider", "metadata:script", "-p", "lolo")
    assert ran.status == 0
    assert "unavailable: wals" in ran.stderr
    assert "helps" in next(line for line in ran.stdout.splitlines() if "alone" in line)


def test_a_file_is_tried_under_its_own_name(cli, small_matrix, tmp_path):
    path = tmp_path / "scripts.csv"
    path.write_text("language,kind\neng,a\ndeu,a\nfra,a\nfin,a\nrus,b\nukr,b\nhin,c\nmar,c\n")
    records = cli("ablate", small_matrix, "--features", path, "-p", "lolo", "--format", "json").json
    assert all(list(record) == KEYS for record in records)
    table = pd.DataFrame(records)
    assert not table.duplicated(KEYS[:5]).any()
    assert set(table["provider"]) == {"scripts"}
    assert rows(table).loc["scripts", "alone"]["value"] > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--provider", "metadta"], "metadata"),
        (["--provider", "metadata:geo_kn"], "geo_km"),
        (["--features", "missing.csv"], "no such file"),
        (["--provider", "metadata", "-p", "new-study"], "Nothing could be compared"),
    ],
)
def test_bad_input_is_named(cli, small_matrix, arguments, message):
    ran = cli("ablate", small_matrix, *arguments)
    assert ran.status == 2
    assert message in ran.stderr


def test_out_replaces_no_other_file(cli, small_matrix):
    before = small_matrix.read_bytes()
    ran = cli("ablate", small_matrix, "--provider", "metadata", "--out", small_matrix)
    assert (ran.status, small_matrix.read_bytes()) == (2, before)
    assert "not replaced" in ran.stderr


def test_a_saved_result_reaches_the_leaderboard(cli, small_matrix, tmp_path):
    (tmp_path / "board/entries").mkdir(parents=True)
    (tmp_path / "suites").mkdir()
    (tmp_path / "small.toml").write_text('version = 1\nfile = "small.csv"')
    (tmp_path / "flipped.toml").write_text('version = 1\nfile = "small.csv"\nlower_is_better = true')
    suite = 'version = 1\nmatrices = ["small", "flipped"]\nprotocols = ["lolo", "lofo"]'
    (tmp_path / "suites/tiny.toml").write_text(suite)
    path, readme = tmp_path / "board/ablation.json", tmp_path / "board/README.md"
    for provider in ("metadata:geo_km", "metadata:script"):  # the second replaces the first
        table = xlbench.ablate((), provider, suite="tiny", method="ridge", out=path, registry=[tmp_path])
    skill = table.query("metric == 'skill' and setting == 'alone' and protocol == 'lolo'")
    small, flipped, mean = skill.set_index("matrix").loc[["small", "flipped", "tiny"], "value"]
    assert mean == pytest.approx((small + flipped) / 2)

    assert cli("leaderboard", path.parent).status == 0
    [line, _] = [line for line in readme.read_text().splitlines() if "metadata:" in line]
    assert line.split("|")[2].strip().startswith(f"{mean:+.3f}")

    stored = json.loads(path.read_text())
    path.write_text(json.dumps(stored | {"scoring": 1}))
    assert "another version of scoring" in cli("leaderboard", path.parent).stderr
    assert "metadata:" not in readme.read_text()
    path.write_text(json.dumps(stored | {"version": 2}))
    ran = cli("leaderboard", path.parent)
    assert ran.status == 2
    assert "version" in ran.stderr
