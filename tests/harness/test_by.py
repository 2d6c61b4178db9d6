"""`--by`: a matrix for each combination of values, run as a suite."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

import xlbench
from xlbench.reading.files import File

PAIRS = list(itertools.permutations(["en", "de", "fi", "ru", "tr", "hi"], 2))
KINDS = [("mbert", "ner"), ("mbert", "pos"), ("xlmr", "ner")]
NAMES = [f"all/{model}/{task}" for model, task in KINDS]


@pytest.fixture
def frame():
    rows = [(*kind, *pair) for kind in KINDS for pair in PAIRS]
    table = pd.DataFrame(rows, columns=["model", "task", "source", "target"])
    return table.assign(f1=np.random.default_rng(0).integers(40, 60, len(rows)))


@pytest.fixture
def file(frame, tmp_path):
    frame.to_csv(tmp_path / "all.csv", index=False)
    return tmp_path / "all.csv"


def test_each_combination_is_a_matrix_and_the_file_is_read_once(frame, file, monkeypatch):
    reads, read = [], File.read
    monkeypatch.setattr(File, "read", lambda path: reads.append(path) or read(path))
    matrices = xlbench.read_matrices(file, by="model,task")
    assert ([matrix.name for matrix in matrices], reads) == (NAMES, [file])
    for matrix, (kind, rows) in zip(matrices, frame.groupby(["model", "task"]), strict=True):
        assert (matrix.info.model, matrix.info.task, matrix.values.sum()) == (*kind, rows.f1.sum())
    assert len({matrix.study for matrix in matrices}) == 1


def test_they_run_as_a_suite(file, cli, tmp_path):
    options = ("--by", "model,task", "-p", "lolo", "-j", "0", "--format", "json")
    scores = pd.DataFrame(cli("run", file, "-m", "mean", *options, "--out", tmp_path / "out").json)
    skill = scores.query("metric == 'skill' and view == 'all'").set_index("matrix")["value"]
    assert skill["all"] == pytest.approx(skill[NAMES].mean())
    alone = xlbench.run(file, "mean", "lolo", reading={"where": {"model": "xlmr"}}, jobs=0)
    assert skill[NAMES[2]] == alone.query("metric == 'skill' and view == 'all'")["value"].item()
    compared = cli("compare", "mean", "two-way-means", file, *options).json
    assert {row["matrix"] for row in compared} == {*NAMES, "all"}


def test_a_command_for_one_matrix_asks_for_one(file, cli):
    ran = cli("fill", file, "--by", "model")
    assert ran.status == 2 and "--where" in ran.stderr


def test_inspect_lists_each_and_shows_their_agreement(file, cli):
    assert {row["matrix"] for row in cli("inspect", file, "--by", "model,task", "--format", "json").json} == {
        *NAMES
    }
    assert "same_best" in cli("inspect", file, "--by", "model", "--by", "task").stdout


def test_agreement_is_scipys(frame):
    frame = frame.drop(index=[0, 7, 33])
    [row] = xlbench.agreement(xlbench.read_matrices(frame, by="task", where={"model": "mbert"})).itertuples()
    both = (
        frame.query("model == 'mbert'")
        .pivot(index=["target", "source"], columns="task", values="f1")
        .dropna()
    )
    targets = [rows for _, rows in both.groupby("target")]
    assert (row.pairs, row.targets) == (27, 6)
    assert row.spearman == pytest.approx(spearmanr(both).statistic)
    assert row.target_spearman == pytest.approx(np.mean([spearmanr(rows).statistic for rows in targets]))
    assert row.same_best == np.mean([(rows == rows.max()).all(axis=1).any() for rows in targets])


def test_agreement_allows_for_direction_and_for_nothing_shared(frame):
    one = frame.head(30)
    matrices = [
        xlbench.read_matrix(one),
        xlbench.read_matrix(one.assign(error=100 - one.f1), score="error"),
        xlbench.read_matrix(pd.DataFrame({"source": ["sw"], "target": ["yo"], "f1": [1]})),
    ]
    table = xlbench.agreement(matrices)
    assert table.iloc[0, 2:].tolist() == pytest.approx([30, 1, 6, 1, 1])
    assert table.pairs[1] == 0 and np.isnan(table.spearman[1])
