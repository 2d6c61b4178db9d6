"""Arguments as people give them: the right result, or a message that names the cause."""

import pandas as pd
import pytest

import xlbench


def test_one_name_serves_for_a_list_of_them(small_matrix, tmp_path):
    (tmp_path / "lone.py").touch()
    assert "lone.py" in set(xlbench.list_registered("plugins", plugins=str(tmp_path / "lone.py"))["name"])
    assert xlbench.Harness(registry=str(tmp_path)).catalog.folders[-1] == tmp_path
    assert list(xlbench.featurize(small_matrix, "metadata:geo_km").frame) == ["metadata:geo_km"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rows": "source"}, 'reading={"rows"'),
        ({"reading": {"row": "source"}}, "Did you mean rows"),
        ({"matrices": 3}, "int is not a matrix"),
        ({"matrices": "core"}, 'suite="core"'),
        ({"reading": {"feature": ["score"]}}, "leaves no column for the score"),
        ({"harness": xlbench.Harness(), "corpus": "sib-200"}, "Give corpus to xlbench.Harness"),
        ({"settings": {"ridge": 1}}, "NAME.OPTION"),
    ],
)
def test_a_misplaced_argument_is_named(small_matrix, arguments, message):
    with pytest.raises(xlbench.InputError, match=message):
        xlbench.run(**{"matrices": small_matrix, "methods": "mean"} | arguments)


@pytest.mark.parametrize("alpha", [-1, "x"])
def test_a_ridge_refuses_a_penalty_that_is_none(small_matrix, alpha):
    [reason] = xlbench.run(small_matrix, "ridge", "lolo", settings={"ridge.alpha": alpha})["reason"]
    assert "alpha must be a number, 0 or more" in reason


def test_own_labels_keep_their_cells():
    languages = {"a": xlbench.resolve("en"), "b": xlbench.resolve("de")}
    matrix = xlbench.Matrix.from_pairs("m", ["a", "b"], ["b", "a"], [1, 2], languages=languages)
    assert matrix.to_frame().iloc[:, :3].to_numpy().tolist() == [["a", "b", 1], ["b", "a", 2]]
    with pytest.raises(xlbench.InputError, match="lacks c"):
        xlbench.Matrix.from_pairs("m", ["c"], ["a"], [1], languages=languages)
    with pytest.raises(xlbench.InputError, match="one length"):
        xlbench.Matrix.from_pairs("m", ["a", "b"], ["b", "a"], [1], languages=languages)


def test_equal_scores_are_named_as_the_cause(cli, small_matrix):
    pd.read_csv(small_matrix).assign(score=1).to_csv(small_matrix, index=False)
    ran = cli("run", small_matrix, "-m", "mean", "-p", "lolo")
    assert "all its scores are equal" in ran.stderr
    assert "--rank-by takes rmse, mae here" in ran.stderr
    assert cli("run", small_matrix, "-m", "mean", "-p", "lolo", "--rank-by", "RMSE").status == 0
    assert "rmse" in cli("compare", "mean", "random", small_matrix, "-p", "lolo").stdout


def test_a_suite_s_means_are_never_mixed_with_a_matrix_of_its_name(small_matrix, tmp_path):
    def run(*matrices):
        suite = tmp_path / f"{small_matrix.stem}.toml"
        suite.write_text(
            f'version = 1\nprotocols = ["lolo"]\nmatrices = {[m.as_posix() for m in matrices]}\n'
        )
        return xlbench.run(methods="mean", suite=suite)

    assert not run(small_matrix).duplicated(["matrix", "view", "metric"]).any()
    (other := tmp_path / "other.csv").write_bytes(small_matrix.read_bytes())
    with pytest.raises(xlbench.InputError, match="has the name of one of its matrices"):
        run(small_matrix, other)
