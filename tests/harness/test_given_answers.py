"""Scores reach a method neither by its loading a matrix nor as a feature."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbench
from xlbench.reading import TomlMatrix
from xlbench.scoring.score_features import refuse_score_features

LOADERS = {
    "name": lambda _: xlbench.load_matrix("atlas-24"),
    "file": xlbench.read_matrix,
    "toml": lambda path: TomlMatrix(path.with_suffix(".toml")).load(),
    "harness": lambda _: xlbench.Harness().matrix(),
    "catalog": lambda _: xlbench.Harness().catalog.matrices["atlas-38"].load(),
    "featurize": lambda path: xlbench.featurize(path, ["metadata"]),
}


@pytest.mark.parametrize("step", ["fit", "predict"])
@pytest.mark.parametrize("loader", LOADERS)
def test_a_method_cannot_load_a_matrix(small_matrix, loader, step):
    small_matrix.with_suffix(".toml").write_text('version = 1\nfile = "small.csv"\n')

    class Looks(xlbench.Predictor):
        def fit(self, pairs, scores):
            _ = step == "fit" and LOADERS[loader](small_matrix)
            return self

        def predict(self, pairs):
            _ = step == "predict" and LOADERS[loader](small_matrix)
            return pairs.source

    assert "tried to load the matrix" in xlbench.run(small_matrix, Looks, "lolo")["reason"].item()
    assert len(LOADERS[loader](small_matrix))


def test_a_provider_in_a_worker_cannot_load_a_matrix(small_matrix):
    class Looks(xlbench.FeatureProvider):
        def compute(self, languages):
            return xlbench.load_matrix("atlas-24").features

    harness = xlbench.Harness(jobs=1)
    harness.features.providers["looks"] = Looks()
    with pytest.raises(xlbench.MethodFailed, match="tried to load the matrix atlas-24"):
        xlbench.featurize(small_matrix, ["looks"], harness=harness)


FORMS = {
    "copy": lambda table: table["score"],
    "rounded": lambda table: table["score"].round(),
    "error": lambda table: np.log(100 - table["score"]),
    "overall": lambda table: table["score"].rank(),
    "place": lambda table: table.groupby("target")["score"].rank(ascending=False),
    "in_source": lambda table: table.groupby("source")["score"].rank(),
    "partly": lambda table: table["score"].where(table.index % 3 == 0),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_column_that_is_the_score_stops_the_run(cli, small_matrix, form):
    table = pd.read_csv(small_matrix)
    table.assign(**{form: FORMS[form](table)}).to_csv(small_matrix, index=False)
    ran = cli("run", small_matrix, "--score", "score", "--feature", form, "-m", "xlpredict")
    assert ran.status == 2
    assert f"'matrix:{form}' is the score" in ran.stderr


@pytest.mark.parametrize("header", ["source,target,score", "target,source,score"])
def test_the_matrix_as_its_own_feature_file_stops_the_run(cli, small_matrix, tmp_path, header):
    (tmp_path / "own.csv").write_text(small_matrix.read_text().replace("source,target,score", header))
    ran = cli("run", small_matrix, "--features", tmp_path / "own.csv", "-m", "mean")
    assert ran.status == 2
    assert "own.csv:distance' is the score" in ran.stderr


def test_a_provider_of_the_score_fails_only_its_own_methods(small_matrix):
    matrix, table = xlbench.load_matrix(small_matrix), np.zeros((8, 8))
    table[matrix.source, matrix.target] = np.sqrt(matrix.scores)

    class Roots(xlbench.FeatureProvider):
        def compute(self, languages):
            return xlbench.Features(pairs={"root": table})

    harness = xlbench.Harness()
    harness.features.providers["roots"] = Roots()
    methods = [harness.method("ridge").with_features(["roots"]), "mean"]
    ridge, mean = xlbench.evaluate(matrix, methods, "lolo", harness=harness).outcomes
    assert "'roots:root' is the score" in str(ridge.error)
    assert mean.status == "ok"


@given(st.integers(3, 8), st.integers(0, 999))
def test_a_strong_feature_of_a_tiny_matrix_is_no_score(size, seed):
    rng, codes = np.random.default_rng(seed), ["eng", "deu", "fra", "fin", "rus", "ukr", "hin", "mar"][:size]
    source, target = zip(*itertools.permutations(codes, 2), strict=True)
    close, alike = rng.random((size, size)), rng.integers(0, 2, (size, size)).astype(float)
    rows, columns = np.nonzero(~np.eye(size, dtype=bool))
    values = close[rows, columns] + 5 * alike[rows, columns] + rng.normal(0, 0.2, len(rows))
    matrix = xlbench.Matrix.from_pairs("tiny", source, target, np.zeros(len(rows)))
    matrix.values[:] = values
    assert refuse_score_features(matrix, "made-up", {"close": close, "alike": alike}) is None


def test_a_feature_file_is_not_sent_to_options_that_cannot_reach_it(cli, small_matrix, tmp_path):
    pairs = [line.rsplit(",", 1)[0] for line in small_matrix.read_text().splitlines()[1:]]
    rows = [f"{pair},{model},0.{n}{len(model)}" for model in ("a", "bb") for n, pair in enumerate(pairs)]
    (tmp_path / "two.csv").write_text("\n".join(["source,target,model,distance", *rows]))
    ran = cli("run", small_matrix, "--features", tmp_path / "two.csv", "-m", "mean")
    assert ran.status == 2 and "--where apply to the matrix, not to a file of features" in ran.stderr
