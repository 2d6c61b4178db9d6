import ast
import json
from dataclasses import replace
from pathlib import Path

from PIL import Image

import xlbench

NOTEBOOK = Path(__file__).parents[2] / "examples/results-to-paper.ipynb"
MARKUP = "<img src=x onerror=alert(1)>"


def test_the_example_notebook_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names, shown = {}, []
    for cell in json.loads(NOTEBOOK.read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            *statements, last = ast.parse("".join(cell["source"])).body
            exec(compile(ast.Module(statements, []), "cell", "exec"), names)
            shown.append(eval(compile(ast.Expression(last.value), "cell", "eval"), names))
    matrix, heatmap, results, board = (each for each in shown if each is not None)
    assert repr(matrix) == "<Matrix stand-in: 24 sources x 24 targets, 552 pairs; score, higher is better>"
    assert repr(results) == "<Results of 3 methods on stand-in under lolo, loso>"
    assert "<b>" in results._repr_html_() and matrix._repr_html_().count("<tr") == 9
    assert heatmap._repr_png_()[0][1:4] == board._repr_png_()[0][1:4] == b"PNG"
    assert {r"\toprule", "@misc{xlbench,"} <= set(capsys.readouterr().out.splitlines())


def test_users_text_stays_text(small_matrix):
    small_matrix.write_text(small_matrix.read_text().replace("fin", MARKUP))
    matrix = xlbench.read_matrix(small_matrix, label={MARKUP: "fin"})
    matrix = replace(matrix, name=MARKUP, info=replace(matrix.info, description=MARKUP))
    results = xlbench.evaluate(matrix, {MARKUP: "mean", "$x^$": "random"}, "lolo")
    for shown in (matrix, results):
        assert "<img" not in shown._repr_html_() and "&lt;img" in shown._repr_html_()
        assert len(repr(shown)) < 200
    assert "$x^$" in [text.get_text() for text in results.plot("by-matrix").axes[0].texts]


def test_a_board_s_dots_are_its_scores(small_matrix):
    results = xlbench.evaluate(small_matrix, ["mean", "script-ridge", "two-way-means"], "lolo")
    [axes] = results.plot(rank_by="mae").axes
    dots = {axes.texts[int(y)].get_text(): x for x, y in axes.collections[-1].get_offsets()}
    rows = results.scores.query("metric == 'mae' and view == 'all'")
    assert dots == dict(zip(rows["method"], rows["value"], strict=True))


def test_savefig_keeps_a_heatmap_s_labels(small_matrix, tmp_path):
    figure = xlbench.read_matrix(small_matrix).plot()
    figure.savefig(tmp_path / "map.png", dpi=50)
    assert Image.open(tmp_path / "map.png").width > 50 * (figure.get_figwidth() + 1)


class Broken(xlbench.TwoWayMeans):
    name = "broken"

    def predict(self, pairs):
        raise ValueError


def test_a_run_without_a_score_is_shown_and_saved(small_matrix, tmp_path):
    results = xlbench.evaluate(small_matrix, Broken(), "lolo", out=tmp_path / "out")
    assert repr(results) == "<Results of broken on small under lolo; 1 failed>"
    assert results._repr_html_() is None and results.table() == ""
    assert not list((tmp_path / "out").glob("*.png"))


def test_a_recommendation_shows_its_sources(small_matrix):
    small_matrix.write_text(small_matrix.read_text().replace("fin", MARKUP))
    advice = xlbench.recommendation("bel,nld", small_matrix, top=7, reading={"label": {MARKUP: "fin"}})
    assert "<img" not in advice._repr_html_() and "&lt;img" in advice._repr_html_()
    assert repr(advice).startswith("<Recommendation for bel, nld: ") and len(repr(advice)) < 120
    [axes] = advice.plot().axes
    assert list(axes.lines[-1].get_xdata()) == list(advice.table["predicted"])
    assert axes.get_yticklabels()[-1].get_text().endswith("→ nld")
