"""An author's whole job, outside the checkout: from features and a model to a compiled paper."""

import io
import os
import subprocess
import sys

import pandas as pd
import pytest
from PIL import Image

STUDY = """
import xlbench
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

matrices, pipeline = ["small.csv", "r&d_1.csv"], make_pipeline(StandardScaler(), Ridge())
methods = {"ǃXóõ": pipeline, "a_b&c": "uriel-ridge", "two-way-means": "two-way-means"}
sweep = {"script-ridge.alpha": xlbench.Sweep([1, 1000])}
methods = [methods, "script-ridge"]
results = xlbench.evaluate(matrices, methods, "lolo", features="mine.csv", settings=sweep, out="run")
test = xlbench.compare({"ǃXóõ": pipeline}, ["uriel-ridge", "two-way-means", "mean"], matrices, "lolo")
test.to_csv("test.csv")
open("test.tex", "w", encoding="utf-8").write(xlbench.render(test.query("metric == 'skill'"), "latex"))
"""
SCRIPTS = {"eng": 0, "deu": 0, "fra": 0, "fin": 0, "rus": 1, "ukr": 1, "hin": 2, "mar": 2}


def python(folder, *arguments):
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=os.environ | {"PYTHONUTF8": "1"}, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def test_from_own_features_to_a_compiled_paper(tmp_path, small_matrix, pdflatex):
    pairs = pd.read_csv(small_matrix)
    pairs.assign(score=pairs["score"] ** 2 / 100).to_csv(tmp_path / "r&d_1.csv", index=False)
    vectors = pd.get_dummies(pd.Series(SCRIPTS).rename_axis("language"), prefix="script", dtype=float)
    vectors.to_csv(tmp_path / "mine.csv")
    python(tmp_path, "-c", STUDY)

    scores = pd.read_csv(tmp_path / "run/scores.csv").query("metric == 'skill' and view == 'all'")
    assert (scores["method"] == "mine-ridge").sum() == 2
    assert scores["method"].str.startswith("script-ridge").sum() == 4
    table = (tmp_path / "run/scores.tex").read_text(encoding="utf-8")
    for row in scores[scores["rank"] == 1].itertuples():
        assert rf"\textbf{{{row.value:.3f}}}" in table
    assert "!Xóõ &" in table and r"r\&d\_1" in table and "True" not in table

    test = pd.read_csv(tmp_path / "test.csv").query("metric == 'skill' and view == 'all'")
    ours = scores[scores["method"] == "ǃXóõ"]
    assert list(test["value"]) == pytest.approx(list(ours["value"]))
    assert set(test["rival"]) == {"two-way-means"} and test["p"].between(0, 1).all()

    for name in ("board", "by-matrix"):
        picture = Image.open(io.BytesIO((tmp_path / f"run/{name}.png").read_bytes())).convert("L")
        edges = [(0, 0, picture.width, 2), (0, 0, 2, picture.height), (picture.width - 2, 0, *picture.size)]
        assert [picture.crop(edge).getextrema() for edge in edges] == [(255, 255)] * 3  # nothing is cut off
    bibliography = python(tmp_path, "-m", "xlbench", "cite", "run")
    assert bibliography == (tmp_path / "run/xlbench.bib").read_text(encoding="utf-8")
    figures = "".join(
        rf"\par\noindent\includegraphics[scale=0.6]{{run/{n}.pdf}}" for n in ("board", "by-matrix")
    )
    body = r"With \cite{xlbench,harmsen2026}.\input{run/scores}\par\input{test}" + figures
    assert "Output written" in pdflatex(body, bibliography)
    assert "Zero-Compute" in (tmp_path / "paper.bbl").read_text(encoding="utf-8")
