from dataclasses import replace

import numpy as np
import pytest

import xlbench
from xlbench.display.heatmaps import _spelt
from xlbench.report import figure_bytes, heatmap


@pytest.fixture(scope="module")
def matrix():
    cells = [("eng", "fin", 1), ("eng", "deu", 2), ("fin", "deu", 3), ("deu", "est", -4), ("fin", "hin", 5)]
    return xlbench.Matrix.from_pairs("m", *zip(*cells, strict=True))


def labels(axis):
    return [text.get_text() for text in axis.get_ticklabels()]


def drawn(figure):
    axes = figure.axes[0]
    grid = axes.images[0].get_array()
    rows, columns = labels(axes.yaxis), labels(axes.xaxis)
    return {(rows[y], columns[x]): grid[y, x] for y, x in zip(*np.nonzero(~grid.mask), strict=True)}


def test_each_value_lies_under_its_labels(matrix):
    cells = {(s, t): score for s, t, score in matrix.to_frame()[["source", "target", "score"]].to_numpy()}
    assert drawn(heatmap(matrix)) == cells
    assert drawn(heatmap(matrix, rows="target")) == {(t, s): score for (s, t), score in cells.items()}


def test_families_stay_together_and_share_a_colour(matrix):
    axis = heatmap(matrix).axes[0].xaxis
    assert set(labels(axis)[:2]) == {"deu", "hin"}
    colours = [text.get_color() for text in axis.get_ticklabels()]
    assert len(set(colours[:2])) == len(set(colours[2:])) == 1 and colours[0] != colours[3]


def test_diverging_colours_are_white_at_zero(matrix):
    assert heatmap(matrix, diverging=True).axes[0].images[0].norm(0) == 0.5


def test_marks_lie_on_their_cells(matrix):
    axes = heatmap(matrix, marked=matrix.values == 5).axes[0]
    [(x, y)] = axes.collections[-1].get_offsets().round().astype(int)
    assert (labels(axes.yaxis)[y], labels(axes.xaxis)[x]) == ("fin", "hin")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("value", [0.0, np.nan, 1e9])
def test_odd_labels_and_values_are_drawn(matrix, value):
    odd = {"eng": r"$\frac$", "hin": "हिन्दी"}
    languages = [replace(each, label=odd.get(each.label, each.label)) for each in matrix.languages]
    figure = heatmap(xlbench.Pairs(languages, matrix.source, matrix.target), np.full(5, value), title="$")
    assert figure_bytes(figure, "png").startswith(b"\x89PNG")
    assert r"$\frac$" in labels(figure.axes[0].yaxis) and "Hindi" in labels(figure.axes[0].xaxis)


def test_hundreds_of_languages_are_labelled_by_family():
    languages = [
        xlbench.Language(f"l{i}", "Invented", None, None, f"l{i}", family=f"F{i % 5}") for i in range(300)
    ]
    source, target = np.nonzero(~np.eye(300, dtype=bool))
    figure = heatmap(xlbench.Pairs(languages, source, target), source - target)
    assert labels(figure.axes[0].yaxis) == ["F0", "F1", "F2", "F3", "F4"]
    assert max(figure.get_size_inches()) < 10


def perplexities(labels=("eng", "deu", "fin")):
    info = xlbench.MatrixInfo(metric="perplexity", higher_is_better=False, transform="log")
    languages = dict(zip(labels, xlbench.resolve_all(["eng", "deu", "fin"]), strict=True))
    return xlbench.Matrix.from_pairs("m", labels, np.roll(labels, 1), [10, 100, 1000], info, languages)


def test_log_scores_get_log_colours_in_their_own_units():
    axes, bar = perplexities().plot().axes
    assert axes.images[0].norm(100) == pytest.approx(0.5)
    assert bar.get_ylabel() == "perplexity, log scale\nlower is better"
    assert {"10", "100", "1000"} <= {text.get_text() for text in bar.get_yticklabels()}


@pytest.mark.parametrize(
    ("limits", "pointed"), [(None, "neither"), ((10, 500), "max"), ((50, 1000), "min"), ((50, 500), "both")]
)
def test_a_colour_bar_points_to_values_beyond_it(limits, pointed):
    assert heatmap(perplexities(), limits=limits).axes[0].images[0].colorbar.extend == pointed


def test_long_labels_stay_distinct():
    codes = ("eng", "deu", "fin")
    long = [f"a_rather_long_name_{code}_of_a_data_set" for code in codes]
    assert set(labels(perplexities(long).plot().axes[0].yaxis)) == set(long)
    cut = labels(perplexities([f"a_rather_long_name_of_a_dataset_{c}" for c in codes]).plot().axes[0].yaxis)
    assert set(cut) == {f"a_rather_lon…dataset_{code}" for code in codes}


def test_a_target_with_no_score_keeps_its_column():
    matrix = xlbench.Matrix.from_pairs("m", ["eng", "deu", "eng"], ["deu", "eng", "zul"], [1, 2, np.nan])
    axes = matrix.plot().axes[0]
    assert (set(labels(axes.xaxis)), set(labels(axes.yaxis))) == ({"eng", "deu", "zul"}, {"eng", "deu"})


@pytest.mark.parametrize(
    ("usual", "outlier", "written"),
    [(0.71, 85, "0.71"), (0.71, 1e9, "0.71"), (0.014, 0.02, "0.014"), (71.2, 80, "71"), (1e-5, 1, "1e-05")],
)
def test_a_cell_has_the_digits_that_the_usual_values_need(usual, outlier, written):
    values = np.append(usual * np.linspace(1, 1.2, 41), outlier)
    assert _spelt(values, None, log=False)[0] == written


def test_fill_s_figure_says_what_is_predicted(tmp_path, monkeypatch):
    figures = []
    monkeypatch.setattr(xlbench.report, "figure_bytes", lambda figure, _: figures.append(figure) or b"")
    xlbench.fill(perplexities(), method="mean", out=tmp_path)
    axes = figures[0].axes[0]
    assert axes.get_title("left") == "m: 3 pairs measured, 3 predicted"
    assert "predicted" in figures[0].legends[0].get_texts()[-1].get_text()
    assert axes.images[0].norm(100) == pytest.approx(0.5)


def test_an_outlier_leaves_the_others_their_colours():
    source, target = np.nonzero(1 - np.eye(7))
    pairs = xlbench.Pairs(tuple(xlbench.all_languages()[:7]), source, target)
    [image] = heatmap(pairs, [*range(1, 42), 7665]).axes[0].images
    assert (image.norm.vmin, image.norm.vmax, image.colorbar.extend) == (1, 41, "max")
