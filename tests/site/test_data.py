"""What the page is given to draw."""

import base64
import itertools

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import xlbench
from xlbench.harness import run_page as heatmaps
from xlbench.report.web import glossary
from xlbench.report.web.boards import packed, rounded
from xlbench.scoring.metrics import MACRO_METRICS, METRICS, VIEWS


def unpacked(text, maps):
    return np.frombuffer(base64.b64decode(text), "<f4").reshape(len(maps["sources"]), -1)


def test_every_metric_and_view_is_explained():
    assert set(glossary.METRICS) == {*METRICS, *MACRO_METRICS}
    assert tuple(glossary.VIEWS) == VIEWS


@given(st.integers(-5000, 5000), st.sampled_from(["skill", "rmse"]))
def test_the_last_bit_does_not_tip_a_half(thousandths, metric):
    half = (thousandths + 0.5) / 1000
    assume(metric == "skill" or abs(half) > 1)
    below, above = (rounded(np.nextafter(half, towards), metric) for towards in (-9, 9))
    assert repr(below) == repr(above) and abs(below - half) < 6e-4


@given(st.lists(st.lists(st.none() | st.floats(-1e20, 1e20).map(rounded), min_size=1), min_size=1))
def test_a_packed_table_reads_back(rows):
    for row, text in zip(rows, packed(rows).split(";"), strict=True):
        read = [float(cell) if cell else None for cell in text.split(",")]
        assert read + [None] * (len(row) - len(read)) == pytest.approx(row)


def test_perplexities_are_drawn_in_their_own_units(page_data, tmp_path):
    pairs = list(itertools.permutations(["eng", "deu", "fra", "rus", "hin"], 2))
    values = np.random.default_rng(0).uniform(5, 500, len(pairs))
    info = xlbench.MatrixInfo(higher_is_better=False, transform="log")
    matrix = xlbench.Matrix.from_pairs("m", *zip(*pairs, strict=True), values, info)
    results = xlbench.evaluate(matrix, "two-way-means", "lolo", out=tmp_path)
    maps = page_data(tmp_path)["contests"][0]["boards"][0]["heatmaps"]
    rows, columns = ([label for label, *_ in maps[axis]] for axis in ("sources", "targets"))
    new_targets = results.predictions.query("view == 'new-target'")
    assert maps["cases"][0]["name"] == "new-target"
    for column, text in [("score", maps["measured"]), ("predicted", maps["predicted"][0]["maps"][0])]:
        expected = new_targets.pivot(index="source", columns="target", values=column).loc[rows, columns]
        np.testing.assert_allclose(unpacked(text, maps), expected, rtol=1e-6)


def test_large_heatmaps_show_a_part_of_the_languages(local_run, monkeypatch):
    outcomes = local_run[0].outcomes
    whole = heatmaps.heatmaps(outcomes)["one", "lolo"]
    monkeypatch.setattr(heatmaps, "FEWEST_SHOWN", 2)
    monkeypatch.setattr(heatmaps, "MOST_CELLS", 2 * 5 * 2 * 4**2)  # protocols, methods, cases, cells
    part = heatmaps.heatmaps(outcomes)["one", "lolo"]
    assert (len(part["sources"]), len(part["targets"]), part["whole"]) == (4, 4, [10, 10])
    kept = np.ix_(*([whole[axis].index(each) for each in part[axis]] for axis in ("sources", "targets")))
    expected = unpacked(whole["measured"], whole)[kept]
    assert unpacked(part["measured"], part) == pytest.approx(expected, abs=1e-3, nan_ok=True)


def test_a_run_does_not_replace_a_page_that_it_did_not_write(cli, small_matrix, tmp_path):
    (tmp_path / "index.html").write_text("My site")
    ran = cli("run", small_matrix, "-m", "mean", "--out", tmp_path)
    assert ran.status == 2 and (tmp_path / "index.html").read_text() == "My site"


def test_a_local_page_holds_no_path_or_address_from_the_settings(small_matrix, tmp_path):
    class Private(xlbench.TwoWayMeans):
        name = "private"

        def __init__(self, folder="/home/private-folder", contact="private@example.org"):
            self.folder, self.contact = folder, contact

    xlbench.evaluate(small_matrix, Private, "lolo", out=tmp_path / "out")
    page = (tmp_path / "out/index.html").read_text(encoding="utf-8")
    assert "folder = " in page and "private-folder" not in page and "private@" not in page
