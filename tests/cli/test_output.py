import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbench


def test_saved_results_load_whole_and_min_nan_stays_a_language(small_matrix, tmp_path):
    small_matrix.write_text(small_matrix.read_text().replace("fin", "nan").replace("mar", "=1+1"))
    results = xlbench.evaluate(
        small_matrix, "uriel-ridge", "loso", out=tmp_path / "out", reading={"label": {"=1+1": "mar"}}
    )
    saved = xlbench.load_results(tmp_path / "out")
    assert {"nan", "=1+1"} < set(saved["predictions"]["target"])
    assert '"=1+1' not in (tmp_path / "out/predictions.csv").read_text()
    for name in ("scores", "predictions", "groups"):
        assert xlbench.render(saved[name], "json") == xlbench.render(getattr(results, name), "json")
    sources = (
        saved["provenance"]["methods"]["uriel-ridge"]["data"]
        + saved["provenance"]["matrices"]["small"]["data"]
    )
    assert any("1.1.2" in source["release"] for source in sources)
    assert {len(source["sha256"]) for source in sources} == {64}


def test_out_replaces_its_own_files_and_no_others(cli, small_matrix, tmp_path):
    options = ["run", small_matrix, "-p", "lolo", "--out", tmp_path]
    (tmp_path / "scores.csv").write_text("mine")
    refused = cli(*options, "-m", "mean")
    assert (refused.status, (tmp_path / "scores.csv").read_text()) == (2, "mine")
    assert not (tmp_path / "predictions.csv").exists()
    (tmp_path / "scores.csv").unlink()
    assert [cli(*options, "-m", method).status for method in ("mean", "random")] == [0, 0]
    edited = (tmp_path / "scores.csv").read_text() + "my note\n"
    (tmp_path / "scores.csv").write_text(edited)
    assert (cli(*options, "-m", "mean").status, (tmp_path / "scores.csv").read_text()) == (2, edited)
    assert cli("run", small_matrix, "--out", small_matrix).status == 2


@given(st.text(st.characters(codec="utf-8", exclude_characters="\x00"), min_size=1))
def test_any_text_stays_one_inert_cell(text):
    frame = pd.DataFrame({"name": [text], "value": [-1.5]})
    assert json.loads(xlbench.render(frame, "json")) == [{"name": text, "value": -1.5}]
    [_, [cell, value]] = csv.reader(io.StringIO(xlbench.render(frame, "csv"), newline=""))
    assert (cell.removeprefix("'"), value) == (text, "-1.5")
    assert not cell.lstrip().startswith(("=", "+", "-", "@"))
    assert xlbench.render(frame, "markdown").count("\n") == 3


@pytest.mark.parametrize(
    ("format", "expected"),
    [("markdown", r"| &lt;b&gt;\|\_&amp;% |"), ("latex", r"\textless{}b\textgreater{}\textbar{}\_\&\% \\")],
)
def test_markup_is_escaped(format, expected):
    assert expected in xlbench.render(pd.DataFrame({"name": ["<b>|_&%"]}), format)


def test_unknown_is_null_in_json():
    frame = pd.DataFrame({"a": [np.nan, np.inf], "b": pd.array([None, 2], "Int64"), "c": [None, "x"]})
    assert json.loads(xlbench.render(frame, "json")) == [
        {"a": None, "b": None, "c": None},
        {"a": None, "b": 2, "c": "x"},
    ]


@pytest.mark.parametrize("through", ["path", "link", "toml", "python"])
def test_a_run_does_not_replace_its_own_input(cli, small_matrix, tmp_path, through):
    out = tmp_path / "out"
    cli("run", small_matrix, "-m", "mean", "-p", "random-pairs", "--out", out)
    before = (out / "predictions.csv").read_bytes()
    (tmp_path / "link.csv").symlink_to(out / "predictions.csv")
    (tmp_path / "again.toml").write_text('version = 1\nfile = "out/predictions.csv"\nscore = "score"')
    if through == "python":
        results = xlbench.evaluate(out / "predictions.csv", "mean", "lolo", reading={"score": "score"})
        with pytest.raises(xlbench.InputError, match="would replace the input"):
            results.save(out)
    else:
        given = {"path": "out/predictions.csv", "link": "link.csv", "toml": "again.toml"}[through]
        ran = cli("run", tmp_path / given, "-m", "mean", "--out", out)
        assert (ran.status, "would replace the input" in ran.stderr) == (2, True)
    assert (out / "predictions.csv").read_bytes() == before


def test_a_second_audit_leaves_nothing_of_the_first(cli, small_matrix, tmp_path):
    def files_after(method, folder):
        assert cli("audit", small_matrix, "-m", method, "--replicates", 19, "--out", folder).status == 0
        return {(path.name, path.stat().st_mtime_ns) for path in folder.iterdir()}

    first = files_after("script-ridge", tmp_path)
    second = files_after("mean", tmp_path)
    assert len(second) < len(first)
    assert [name for name, _ in first & second] == [small_matrix.name]


def test_many_predictions_are_saved_as_parquet_with_nothing_lost(small_matrix, tmp_path, monkeypatch):
    small_matrix.write_text(small_matrix.read_text().replace("fin", "nan").replace("mar", "=mar"))
    setup = {"protocols": ["lolo", "loso"], "reading": {"label": {"=mar": "mar"}}, "jobs": 0}
    elsewhere = xlbench.evaluate(small_matrix, "random", **setup).predictions
    results = xlbench.evaluate(small_matrix, ["mean", "two-way-means"], predictions=elsewhere, **setup)
    results.save(out := tmp_path / "out")
    from_csv = xlbench.load_results(out)["predictions"]

    monkeypatch.setattr("xlbench.harness.results.MOST_CSV_PREDICTIONS", len(from_csv) - 1)
    results.save(out)
    assert [path.name for path in out.glob("predictions.*")] == ["predictions.parquet"]
    saved = xlbench.load_results(out)["predictions"]
    pd.testing.assert_frame_equal(saved.fillna(np.nan), from_csv, check_exact=True)
    assert saved["predicted"].tolist() == results.predictions["predicted"].tolist()

    again = xlbench.run(small_matrix, "mean", predictions=out / "predictions.parquet", **setup)
    skill = again.query("metric == 'skill'").groupby("method")["value"].agg(list)
    assert skill["predictions/mean"] == skill["mean"]
    where = {"protocol": "lolo", "view": "new-source", "method": "mean"}
    matrix = xlbench.read_matrix(
        out / "predictions.parquet", score="score", where=where, label={"'=mar": "mar"}
    )
    assert sorted(matrix.values) == sorted(pd.read_csv(small_matrix)["score"])
